//! Tools about the code at one commit.

use std::ops::Range;

use super::functions::absent;
use super::{Arguments, Toolbox};
use crate::base::error::{Context, Error, Result};
use crate::data::{File, FileLine, Id};
use crate::render::put;
use crate::text::lines::Text;
use crate::text::syntax::{Function, Language, declares, function_at, lex, lines_with_word};

/// Lines on each side of one that lies in no function, or in a very long one.
const AROUND: u32 = 25;
const BLAMED_LINES: u32 = 200;
pub(super) const MATCHES: usize = 300;
pub(super) const SEARCHED_BYTES: usize = 256 << 20;

pub fn expand_context(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    tools.context(&spot_in(tools, arguments, "line")?)
}

/// Each commit once, with all of its lines.
pub fn blame(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let FileLine { version, line: start } = spot_in(tools, arguments, "start")?;
    let text = tools.repo().text(version.blob)?;
    let wanted = arguments.number("end").unwrap_or(0).clamp(start + 1, text.len());
    let lines = start..wanted.min(start + BLAMED_LINES);
    let mut owners: Vec<(Id, String)> = Vec::new();
    for trail in tools.trace(lines.clone().map(|line| FileLine { version: version.clone(), line }).collect(), false)? {
        let (owner, line) = (trail.last().commit(), trail.anchor.spot.line);
        match owners.iter_mut().find(|known| known.0 == owner) {
            Some((_, written)) => *written += &numbered(&text, line..line + 1),
            None => owners.push((owner, numbered(&text, line..line + 1))),
        }
    }
    let mut out = String::new();
    for (owner, written) in owners {
        put!(out, "{}\n{}", tools.heading(owner)?, written.trim_end());
    }
    if lines.end < wanted {
        put!(out, "[cut: at most {BLAMED_LINES} lines are blamed at once]");
    }
    Ok(out)
}

pub fn grep(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let pattern = regex::bytes::RegexBuilder::new(arguments.given("pattern"))
        .multi_line(true)
        .size_limit(1 << 20)
        .build()
        .context(|| "bad pattern")?;
    let below = arguments.text("path").unwrap_or_default().trim_start_matches("./").trim_end_matches('.');
    search(
        tools,
        tools.commit_in(arguments)?,
        |file| file.path.bytes().starts_with(below.as_bytes()),
        |_, text| {
            let lines = pattern.find_iter(text.bytes()).take(MATCHES).map(|found| text.line_at(found.start()));
            Ok(lines.map(|line| (line, String::new())).collect())
        },
    )
}

pub fn locate_symbol(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let name = arguments.given("name").trim().as_bytes();
    let definitions = |file: &File, text: &Text| {
        let language = Language::of(&file.path);
        let heads_function = |line: u32| {
            function_at(language, text, line)
                .is_some_and(|function| function.lines.start == line && function.name.as_bytes() == name)
        };
        let lines = lines_with_word(text, 0..u32::MAX, name).take(MATCHES);
        let lines = lines.filter(|&line| declares(&lex(language, text, line..line + 1), name) || heads_function(line));
        Ok(lines.map(|line| (line, String::new())).collect())
    };
    let commit = tools.commit_in(arguments)?;
    let found = search(tools, commit, |file| tools.is_kin(file), definitions)?;
    // Only of a function can we tell when it came.
    Ok(if found.is_empty() { absent(tools, commit, arguments.given("name"), None).unwrap_or(found) } else { found })
}

/// `find` gives lines of a file, each with what to say after its number.
pub(super) fn search(
    tools: &Toolbox,
    commit: Id,
    wanted: impl Fn(&File) -> bool,
    find: impl Fn(&File, &Text) -> Result<Vec<(u32, String)>>,
) -> Result<String> {
    let files = tools.files_nearest_first(commit, wanted)?;
    let (mut out, mut matches, mut bytes, mut unreadable) = (String::new(), 0, 0, 0);
    for (done, file) in files.iter().enumerate() {
        if matches >= MATCHES || bytes >= SEARCHED_BYTES {
            put!(out, "[cut: {} files were not searched]", files.len() - done);
            break;
        }
        let Ok(text) = tools.repo().text(file.blob) else {
            unreadable += 1;
            continue;
        };
        let mut lines = find(file, &text)?;
        lines.dedup();
        (matches, bytes) = (matches + lines.len(), bytes + text.bytes().len());
        for (line, place) in lines {
            put!(out, "{}:{}{place}: {}", file.path, line + 1, shown(text.line(line).trim_ascii()));
        }
    }
    if unreadable > 0 {
        put!(out, "[cut: {unreadable} files could not be read]");
    }
    Ok(out)
}

/// The line that `path`, `commit` and the argument of this name point at.
pub(super) fn spot_in(tools: &Toolbox, arguments: &Arguments<'_>, name: &str) -> Result<FileLine> {
    let version = tools.version_in(arguments)?;
    let length = tools.repo().text(version.blob)?.len();
    let number = arguments.number(name).filter(|number| (1..=length).contains(number));
    let line = number.ok_or_else(|| Error::new(format!("give a line from 1 to {length}")))? - 1;
    Ok(FileLine { version, line })
}

pub(super) fn shown(line: &[u8]) -> String {
    String::from_utf8_lossy(line[..line.len().min(1000)].trim_ascii_end()).into_owned()
}

pub fn numbered(text: &Text, lines: Range<u32>) -> String {
    (lines.start..lines.end.min(text.len())).map(|line| format!("{} {}\n", line + 1, shown(text.line(line)))).collect()
}

impl Toolbox {
    /// The function around a line, or as much of it as lies near.
    pub fn context(&self, spot: &FileLine) -> Result<String> {
        let (text, function) =
            (self.repo().text(spot.version.blob)?, self.repo().function_at(&spot.version.file(), spot.line)?);
        let near = spot.line.saturating_sub(AROUND)..spot.line + AROUND + 1;
        let (lines, place) = match function {
            Some(Function { name, lines }) => (
                lines.start.max(near.start)..lines.end.min(near.end),
                format!(", in {name} (lines {}-{})", lines.start + 1, lines.end),
            ),
            None => (near, String::new()),
        };
        Ok(format!("{}{place}\n{}", spot.version.path, numbered(&text, lines)))
    }

    /// `path:line in function`
    pub fn place(&self, spot: &FileLine) -> Result<String> {
        let function = self.repo().function_at(&spot.version.file(), spot.line)?;
        let within = function.map(|function| format!(" in {}", function.name)).unwrap_or_default();
        Ok(format!("{}:{}{within}", spot.version.path, spot.line + 1))
    }

    /// Whether code in the file could call the fixed code.
    pub(super) fn is_kin(&self, file: &File) -> bool {
        let family = Language::of(&file.path).family();
        self.changes.iter().any(|change| Language::of(change.path()).family() == family)
    }

    /// The fixed files and their folders come first and tests last, so that what is cut matters least.
    pub(super) fn files_nearest_first(&self, commit: Id, wanted: impl Fn(&File) -> bool) -> Result<Vec<File>> {
        let mut files: Vec<File> = self.repo().files(commit)?.into_iter().filter(wanted).collect();
        let near = |file: &File| {
            let closeness = |fixed: &File| (fixed.path == file.path, fixed.path.folder() == file.path.folder());
            (self.is_source(&file.path), self.fixed_files().map(closeness).max())
        };
        files.sort_by_cached_key(|file| std::cmp::Reverse(near(file)));
        self.repo().prefetch(files.iter().map(|file| file.blob))?;
        Ok(files)
    }
}
