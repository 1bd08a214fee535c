//! From the arguments of `-L` to lines of a commit.

use crate::base::error::{Error, Result};
use crate::data::{File, Id, LineSpan, Path};
use crate::repo::Repo;
use crate::text::line_ranges::{RangeReading, read_range};

pub(super) fn named(repo: &Repo, commit: Id, arguments: &[String]) -> Result<Vec<LineSpan>> {
    // As in git, a search for text starts where the file's range before it ended, so a file's ranges go together.
    let mut by_file: Vec<(File, Vec<String>)> = Vec::new();
    for argument in arguments {
        let (file, reading) = reading_of(repo, commit, argument)?;
        if repo.text(file.blob)?.opaque.is_some() {
            return Err(Error::new(format!("-L {argument}: {} is binary or too large", file.path)));
        }
        let ranges = as_ranges(repo, &file, reading)?;
        match by_file.iter_mut().find(|(known, _)| *known == file) {
            Some((_, earlier)) => earlier.extend(ranges),
            None => by_file.push((file, ranges)),
        }
    }
    let mut stretches = Vec::new();
    for (file, ranges) in by_file {
        let found = repo.lines_of_ranges(commit, &file.path, &ranges)?;
        stretches.extend(found.into_iter().map(|lines| LineSpan { file: file.clone(), lines }));
    }
    Ok(stretches)
}

/// A file is looked for from the current folder, as in git, and then from the top.
fn reading_of<'a>(repo: &Repo, commit: Id, argument: &'a str) -> Result<(File, RangeReading<'a>)> {
    let readings = read_range(argument);
    let Some(first) = readings.first().map(|reading| reading.file) else {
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
    Err(Error::new(format!("-L {argument}: there is no file '{first}' in {}", repo.abbreviate(commit, None))))
}

/// Without a diff driver, git finds no indented method and can take a call or a longer name for the function.
fn as_ranges(repo: &Repo, file: &File, reading: RangeReading<'_>) -> Result<Vec<String>> {
    let Some(name) = reading.function() else { return Ok(vec![reading.range]) };
    let outline = repo.outline(&file.path, file.blob)?;
    let namesakes = outline.iter().flat_map(|outline| &outline.functions).filter(|function| function.name == name);
    let ranges: Vec<String> = namesakes.map(|one| format!("{},{}", one.lines.start + 1, one.lines.end)).collect();
    Ok(if ranges.is_empty() { vec![reading.range] } else { ranges })
}

/// Line numbers taken from an editor count in the work tree, where they may mean other lines than in HEAD.
pub(super) fn edited_since(repo: &Repo, stretches: &[LineSpan]) -> Result<Vec<String>> {
    let content = |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<u8>>();
    let mut warnings = Vec::new();
    for of_file in stretches.chunk_by(|a, b| a.file == b.file) {
        let File { path, blob } = &of_file[0].file;
        let committed = content(repo.text(*blob)?.bytes());
        if repo.project_file(&path.to_string())?.is_some_and(|now| content(&now) != committed) {
            warnings.push(format!("{path} has uncommitted changes; its lines are counted in HEAD"));
        }
    }
    Ok(warnings)
}
