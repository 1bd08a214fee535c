//! Prints short pieces of code for a model: numbered lines, the function around a line, and one commit's edit of a line.

use std::cmp::Reverse;
use std::ops::Range;

use super::paging::clipped;
use super::vocabulary::names_on_line;
use crate::base::error::Result;
use crate::data::FileLine;
use crate::render::put;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, Text};

/// At most this many lines are shown on each side of a line, in a long function or outside any.
const LINES_AROUND: u32 = 25;
/// Only this many bytes of a line are decoded, since no page shows more.
const LINE_BYTES: usize = 1000;
/// A line of an edit is clipped to this many characters, since one prompt shows many edits.
const EDIT_LINE_CHARACTERS: usize = 160;
/// The earlier form of an added line is sought among this many of its hunk's removed lines.
const REMOVED_LINES_COMPARED: usize = 500;

/// Returns a line of a file as text, without the whitespace at its end.
pub fn line_as_text(line: &[u8]) -> String {
    String::from_utf8_lossy(line[..line.len().min(LINE_BYTES)].trim_ascii_end()).into_owned()
}

/// Returns those of the lines that the text has, each after its number.
pub fn numbered_lines(text: &Text, lines: Range<u32>) -> String {
    let mut out = String::new();
    for line in lines.start..lines.end.min(text.len()) {
        put!(out, "{} {}", line + 1, line_as_text(text.line(line)));
    }
    out
}

/// Returns the function around a line, or as much of it as lies near, under a heading that says where it is.
pub fn code_around(repo: &Repo, spot: &FileLine) -> Result<String> {
    let text = repo.text(spot.version.blob)?;
    let mut heading = spot.version.path.to_string();
    let mut lines = spot.line.saturating_sub(LINES_AROUND)..spot.line + LINES_AROUND + 1;
    if let Some(function) = repo.function_at(&spot.version.file(), spot.line)? {
        heading += &format!(", in {} (lines {}-{})", function.name, function.lines.start + 1, function.lines.end);
        lines = overlap(&lines, &function.lines);
    }
    Ok(format!("{heading}\n{}", numbered_lines(&text, lines)))
}

/// Returns `path:line in function`, or only `path:line` outside a function.
pub fn describe_place(repo: &Repo, spot: &FileLine) -> Result<String> {
    let mut place = format!("{}:{}", spot.version.path, spot.line + 1);
    if let Some(function) = repo.function_at(&spot.version.file(), spot.line)? {
        place += &format!(" in {}", function.name);
    }
    Ok(place)
}

/// Returns what a line's commit removed and added there, with `radius` lines on each side. The result is empty if the
/// commit left the line alone.
pub fn edit_around(repo: &Repo, spot: &FileLine, radius: u32) -> Result<String> {
    let revision = repo.last_change(&spot.version)?;
    let diff = repo.file_diff(&revision.change())?;
    let mut out = String::new();
    if revision.version.commit == spot.version.commit
        && let Some(hunk) = diff.hunks.iter().find(|hunk| hunk_touches(&diff, hunk, spot))
    {
        let around = |line: u32| line.saturating_sub(radius)..line + radius + 1;
        if let Some(earlier_form) = most_similar_removed_line(&diff, hunk, spot.line) {
            out += &marked_lines('-', &diff.before, overlap(&hunk.before, &around(earlier_form)));
        }
        out += &marked_lines('+', &diff.after, overlap(&hunk.after, &around(spot.line)));
    }
    Ok(out)
}

/// Tells whether a hunk adds a line of the diff's new side, or only removes lines right beside it.
pub fn hunk_touches(diff: &FileDiff, hunk: &Hunk, spot: &FileLine) -> bool {
    let removes_beside = hunk.after.is_empty() && hunk.after.start.abs_diff(spot.line) <= 1;
    spot.version.path == *diff.path() && (hunk.after.contains(&spot.line) || removes_beside)
}

/// Returns the first of the hunk's removed lines that share the most names with an added line, or `None` when the hunk
/// removes nothing.
fn most_similar_removed_line(diff: &FileDiff, hunk: &Hunk, added_line: u32) -> Option<u32> {
    let added_names = names_on_line(diff.language, &diff.after, added_line);
    hunk.before.clone().take(REMOVED_LINES_COMPARED).min_by_key(|&line| {
        Reverse(names_on_line(diff.language, &diff.before, line).intersection(&added_names).count())
    })
}

/// Returns the lines that are not blank, each after a diff's marker and without its indentation.
fn marked_lines(marker: char, text: &Text, lines: Range<u32>) -> String {
    let mut out = String::new();
    for line in lines {
        let code = line_as_text(text.line(line).trim_ascii());
        if !code.is_empty() {
            put!(out, "    {marker} {}", clipped(&code, EDIT_LINE_CHARACTERS));
        }
    }
    out
}

fn overlap(first: &Range<u32>, second: &Range<u32>) -> Range<u32> {
    first.start.max(second.start)..first.end.min(second.end)
}
