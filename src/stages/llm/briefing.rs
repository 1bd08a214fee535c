//! What the roles are told about the fix, and checking the statements that they pick from it.

use serde::Deserialize;
use serde_json::Value;

use super::answers::{is_quoted_from, list_of, object, of_type};
use super::tools::{Filter, Toolbox, as_data, clipped, shortened};
use crate::base::error::{Error, Result};
use crate::data::{FileLine, FileVersion};
use crate::render::{Look, hunks, put};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;

const MESSAGE_ROOM: usize = 6000;
const ADVISORY_ROOM: usize = 6000;
const CANDIDATES: usize = 5;
/// Candidates that come with their edits, which often saves a turn.
const WITH_EDITS: usize = 3;
const EDITS_OF_EACH: usize = 2;
const MOST_STATEMENTS: usize = 3;

/// The advisory and the message.
pub fn the_message(tools: &Toolbox) -> String {
    let advisory = Some(tools.fix.description.trim()).filter(|text| !text.is_empty());
    let advisory = advisory.map(|text| format!("Advisory:\n{}\n\n", clipped(text, ADVISORY_ROOM))).unwrap_or_default();
    format!("{advisory}The fix's message:\n{}", clipped(tools.fix.message.trim(), MESSAGE_ROOM))
}

/// Those, and as much of the diff as there is room for.
pub fn the_fix(tools: &Toolbox, room: usize) -> Result<String> {
    let diff = shortened(&tools.fix_diff(&Filter::default(), room)?, room);
    Ok(format!("{}\n\nThe fix's diff:\n{diff}", the_message(tools)))
}

/// The fix and our best candidates, wrapped as data.
pub fn briefing(tools: &Toolbox) -> Result<String> {
    Ok(as_data(&format!("{}\n{}", the_fix(tools, tools.room * 4 / 3)?, ranking(tools, CANDIDATES)?)))
}

pub fn ranking(tools: &Toolbox, count: usize) -> Result<String> {
    let mut out = "\nCandidates from offline analysis, with their probabilities and parts of their diffs:\n".to_owned();
    for (rank, candidate) in tools.analysis.candidates.iter().take(count).enumerate() {
        out += &tools.candidate(candidate)?;
        let mut shown: Vec<&FileLine> = Vec::new();
        for spot in tools.spots_of(candidate.local_id()) {
            let is_near = |other: &&FileLine| other.version == spot.version && other.line.abs_diff(spot.line) <= 6;
            // The first line stands for a whole new file.
            if rank < WITH_EDITS && shown.len() < EDITS_OF_EACH && spot.line > 0 && !shown.iter().any(is_near) {
                let edit = tools.edit_at(spot, if shown.is_empty() { 3 } else { 1 })?;
                if !edit.is_empty() {
                    put!(out, "  {}\n{}", tools.place(spot)?, edit.trim_end());
                    shown.push(spot);
                }
            }
        }
    }
    for skipped in tools.analysis.skipped.iter().take(3) {
        put!(out, "skipped ({}): {}", skipped.reason.name(), tools.heading(skipped.commit.id)?);
    }
    Ok(out)
}

/// One hunk of the fix, in a file that existed before it.
#[derive(Clone)]
pub struct FixHunk {
    pub text: String,
    pub spot: FileLine,
}

/// Those in source files come first.
pub fn fix_hunks(tools: &Toolbox, most: usize) -> Result<Vec<FixHunk>> {
    let mut found = Vec::new();
    for (change, old) in tools.changes.iter().filter_map(|change| Some((change, change.old.as_ref()?))).take(most) {
        let diff: FileDiff = tools.repo().file_diff(change)?;
        let describe = |hunk: &Hunk| {
            let mut text = String::new();
            hunks::unified(&Look::default(), &diff, std::slice::from_ref(hunk), &mut text);
            let line = hunk.before.start.min(diff.before.len().saturating_sub(1));
            let from_new_name = tools.redacted(text).splitn(3, '\n').last().unwrap_or_default().to_owned();
            let text = shortened(&from_new_name, tools.room / 2).trim_end().to_owned() + "\n";
            FixHunk { text, spot: FileLine { version: FileVersion::of(tools.parent, old), line } }
        };
        found.extend(diff.hunks.iter().take(most - found.len()).map(describe));
    }
    if found.is_empty() { Err(Error::new("the fix changes no existing text")) } else { Ok(found) }
}

/// The code before the fix around these hunks, with line numbers.
pub fn code_around<'a>(tools: &Toolbox, hunks: impl Iterator<Item = &'a FixHunk>) -> Result<String> {
    let (mut shown, mut excerpts): (Vec<&FileLine>, Vec<String>) = (Vec::new(), Vec::new());
    for FixHunk { spot, .. } in hunks {
        let function = |spot: &FileLine| tools.repo().function_at(&spot.version.file(), spot.line).ok().flatten();
        let is_beside = |other: &&FileLine| {
            other.version == spot.version && other.line.abs_diff(spot.line) <= 15 && function(other) == function(spot)
        };
        if !shown.iter().any(is_beside) {
            excerpts.push(tools.context(spot)?);
            shown.push(spot);
        }
    }
    excerpts.dedup();
    Ok(shortened(&excerpts.join("\n"), 2 * tools.room))
}

#[derive(Deserialize)]
pub struct Statements {
    statements: Vec<Statement>,
}

#[derive(Deserialize)]
struct Statement {
    path: String,
    line: i64,
    code: String,
}

impl Statements {
    pub fn schema() -> Value {
        object(&[(
            "statements",
            list_of(object(&[("path", of_type("string")), ("line", of_type("integer")), ("code", of_type("string"))])),
        )])
    }

    /// Models miscount lines, so the quoted code decides and the number only chooses among equals.
    pub fn located(self, tools: &Toolbox) -> Result<Vec<FileLine>> {
        let locate = |statement: &Statement| {
            let version = tools.version(tools.parent, &statement.path)?;
            let (text, code) =
                (tools.repo().text(version.blob)?, statement.code.trim().lines().next().unwrap_or_default());
            let holders =
                (0..text.len()).filter(|&line| is_quoted_from(code, &String::from_utf8_lossy(text.line(line))));
            let line = holders.min_by_key(|&line| i64::from(line + 1).abs_diff(statement.line));
            line.map(|line| FileLine { version, line }).ok_or_else(|| {
                Error::new(format!("'{}' is not in {} before the fix", clipped(code, 80), statement.path))
            })
        };
        let spots = self.statements.iter().take(MOST_STATEMENTS).map(locate).collect::<Result<Vec<_>>>()?;
        if spots.is_empty() { Err(Error::new("name at least one statement")) } else { Ok(spots) }
    }
}
