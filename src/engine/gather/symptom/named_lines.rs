//! Turns the arguments of `-L` into lines of a commit.

use crate::base::error::{Error, Result};
use crate::data::{File, Id, LineSpan, Path};
use crate::repo::Repo;
use crate::text::line_ranges::{RangeReading, read_range};

/// At most this many files are suggested in place of one that does not exist.
const MAX_SUGGESTIONS: usize = 3;

/// Returns the lines that the arguments name, file by file in the order in which the files first appear.
pub fn resolve(repo: &Repo, commit: Id, arguments: &[String]) -> Result<Vec<LineSpan>> {
    // As in git, a search for text starts where the file's previous range ended, so a file's ranges go together.
    let mut ranges_by_file: Vec<(File, Vec<String>)> = Vec::new();
    for argument in arguments {
        let (file, reading) = find_file(repo, commit, argument)?;
        if repo.text(file.blob)?.opaque.is_some() {
            return Err(Error::new(format!("-L {argument}: {} is binary or too large", file.path)));
        }
        let ranges = ranges_for_git(repo, &file, reading)?;
        match ranges_by_file.iter_mut().find(|(known, _)| *known == file) {
            Some((_, earlier)) => earlier.extend(ranges),
            None => ranges_by_file.push((file, ranges)),
        }
    }
    let mut spans = Vec::new();
    for (file, ranges) in ranges_by_file {
        for lines in repo.lines_of_ranges(commit, &file.path, &ranges)? {
            spans.push(LineSpan { file: file.clone(), lines });
        }
    }
    Ok(spans)
}

/// An argument with several colons can be read in several ways. Returns the first reading whose file exists, with that
/// file. A file is looked for from the current folder, as in git, and then from the top.
fn find_file<'a>(repo: &Repo, commit: Id, argument: &'a str) -> Result<(File, RangeReading<'a>)> {
    let readings = read_range(argument);
    let Some(likeliest_name) = readings.first().map(|reading| reading.file) else {
        return Err(Error::usage(format!(
            "-L {argument}: expected <start>,<end>:<file>, :<function>:<file> or <file>:<line>"
        )));
    };
    for reading in readings {
        for path in repo.path_from_here(reading.file.as_ref()).into_iter().chain([Path::new(reading.file)]) {
            if let Some(file) = repo.file_at(commit, &path)? {
                return Ok((file, reading));
            }
        }
    }
    let short_id = repo.abbreviate(commit, None);
    let error = Error::new(format!("-L {argument}: there is no file '{likeliest_name}' in {short_id}"));
    // Editors and logs often show a file without its folders.
    let ending = format!("/{likeliest_name}");
    let files = repo.files(commit).unwrap_or_default();
    let mut namesakes: Vec<_> = files.iter().filter(|file| file.path.bytes().ends_with(ending.as_bytes())).collect();
    // Copies in examples and fixtures tend to lie deeper than the product's own file.
    namesakes.sort_by_key(|file| file.path.bytes().len());
    Err(namesakes
        .iter()
        .take(MAX_SUGGESTIONS)
        .fold(error, |error, file| error.hint(format!("did you mean '{}'?", file.path))))
}

/// Returns the ranges to hand to git. A function that our parser knows is given by its line numbers, because without a
/// diff driver git finds no indented method, and can take a call or a longer name for the function.
fn ranges_for_git(repo: &Repo, file: &File, reading: RangeReading<'_>) -> Result<Vec<String>> {
    let Some(name) = reading.function() else { return Ok(vec![reading.range]) };
    let outline = repo.outline(&file.path, file.blob)?;
    let namesakes = outline.iter().flat_map(|outline| &outline.functions).filter(|function| function.name == name);
    let ranges: Vec<String> =
        namesakes.map(|function| format!("{},{}", function.lines.start + 1, function.lines.end)).collect();
    Ok(if ranges.is_empty() { vec![reading.range] } else { ranges })
}

/// Returns a warning for each of these files that differs in the work tree. Line numbers taken from an editor count in
/// the work tree, where they may mean other lines than in HEAD.
pub fn warn_of_uncommitted_changes(repo: &Repo, spans: &[LineSpan]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for spans_of_file in spans.chunk_by(|a, b| a.file == b.file) {
        let File { path, blob } = &spans_of_file[0].file;
        let committed = repo.text(*blob)?;
        let Some(current) = repo.project_file(&path.to_string())? else { continue };
        if !without_carriage_returns(&current).eq(without_carriage_returns(committed.bytes())) {
            warnings.push(format!("{path} has uncommitted changes; its lines are counted in HEAD"));
        }
    }
    Ok(warnings)
}

/// A checkout may convert line endings, which moves no line.
fn without_carriage_returns(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|&&byte| byte != b'\r')
}
