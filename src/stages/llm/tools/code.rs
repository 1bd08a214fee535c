//! Answers the tools about lines of code at one commit: `expand_context`, `blame` and `grep`.

use regex::bytes::RegexBuilder;

use super::arguments::{MAX_PATTERN_BYTES, ToolArguments};
use super::excerpts::{code_around, numbered_lines};
use super::resolve::{commit_argument, line_argument};
use super::search::{MAX_MATCHES, MatchingLine, files_nearest_first, search_files};
use super::toolbox::Toolbox;
use crate::base::error::{Context, Result};
use crate::data::{FileLine, Id};
use crate::render::put;

/// One call blames at most this many lines, since each is traced through the history.
const MAX_BLAMED_LINES: u32 = 200;

/// The blamed lines that one commit wrote.
struct BlamedLines {
    commit: Id,
    numbered_code: String,
}

/// Returns the function around a line, or as much of it as lies near.
pub fn expand_context(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    code_around(toolbox.repo(), &line_argument(toolbox, arguments, "line")?)
}

/// Returns each commit that wrote some of the lines once, with all of its lines below it.
pub fn blame(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let FileLine { version, line: start } = line_argument(toolbox, arguments, "start")?;
    let text = toolbox.repo().text(version.blob)?;
    let requested_end = arguments.number("end").unwrap_or(0).clamp(start + 1, text.len());
    let end = requested_end.min(start + MAX_BLAMED_LINES);
    let lines = (start..end).map(|line| FileLine { version: version.clone(), line }).collect();

    let mut groups: Vec<BlamedLines> = Vec::new();
    for trail in toolbox.trace_to_owners(lines)? {
        let commit = trail.last().commit();
        let line = trail.anchor.place.line;
        let numbered_code = numbered_lines(&text, line..line + 1);
        match groups.iter_mut().find(|group| group.commit == commit) {
            Some(group) => group.numbered_code += &numbered_code,
            None => groups.push(BlamedLines { commit, numbered_code }),
        }
    }

    let mut out = String::new();
    for group in groups {
        put!(out, "{}\n{}", toolbox.heading(group.commit)?, group.numbered_code.trim_end());
    }
    if end < requested_end {
        put!(out, "[cut: at most {MAX_BLAMED_LINES} lines are blamed at once]");
    }
    Ok(out)
}

/// Returns the lines that match a regular expression, in the files whose path starts with the `path` argument.
pub fn grep(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let pattern = RegexBuilder::new(arguments.required_text("pattern"))
        .multi_line(true)
        .size_limit(MAX_PATTERN_BYTES)
        .build()
        .context(|| "bad pattern")?;
    // A path of `.` or `./` means every file.
    let prefix = arguments.text("path").unwrap_or_default().trim_start_matches("./").trim_end_matches('.');
    let commit = commit_argument(toolbox, arguments)?;
    let files = files_nearest_first(toolbox, commit, |file| file.path.bytes().starts_with(prefix.as_bytes()))?;
    search_files(toolbox, &files, |_, text| {
        let matches = pattern.find_iter(text.bytes()).take(MAX_MATCHES);
        Ok(matches.map(|matched| MatchingLine::at(text.line_at(matched.start()))).collect())
    })
}
