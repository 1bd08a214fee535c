//! What the roles are told about the fix, and checking the statements that they pick from it.

use serde::Deserialize;
use serde_json::Value;

use super::session::{is_quoted_from, list_of, object, of_type};
use crate::consult::tools::{Toolbox, as_data, capped, clipped};
use crate::data::{Spot, Version};
use crate::error::{Error, Result};
use crate::repo::FileDiff;
use crate::report::{Look, hunks};
use crate::text::lines::Hunk;

const MESSAGE_ROOM: usize = 1000;
const ADVISORY_ROOM: usize = 2500;
const CANDIDATES: usize = 5;
const MOST_HUNKS: usize = 12;
const MOST_STATEMENTS: usize = 3;

/// The advisory, the message and the start of the diff.
pub fn the_fix(tools: &Toolbox) -> Result<String> {
    let advisory = Some(tools.fix.description.trim()).filter(|text| !text.is_empty());
    let advisory = advisory.map(|text| format!("Advisory:\n{}\n\n", clipped(text, ADVISORY_ROOM))).unwrap_or_default();
    let (message, diff) =
        (clipped(tools.fix.message.trim(), MESSAGE_ROOM), capped(&tools.fix_diff(|_| true)?, 0, tools.room));
    Ok(format!("{advisory}The fix's message:\n{message}\n\nThe fix's diff:\n{diff}"))
}

/// The fix and our best candidates, wrapped as data.
pub fn briefing(tools: &Toolbox) -> Result<String> {
    Ok(as_data(&format!(
        "{}\n\nCandidates from offline analysis, with their probabilities:\n{}",
        the_fix(tools)?,
        tools.candidates(CANDIDATES)?
    )))
}

/// One hunk of the fix, in a file that existed before it.
pub struct FixHunk {
    pub text: String,
    pub spot: Spot,
}

pub fn fix_hunks(tools: &Toolbox) -> Result<Vec<FixHunk>> {
    let mut found = Vec::new();
    for (change, old) in tools.changes.iter().filter_map(|change| Some((change, change.old.as_ref()?))).take(MOST_HUNKS)
    {
        let diff: FileDiff = tools.repo().file_diff(change)?;
        let describe = |hunk: &Hunk| {
            let mut text = String::new();
            hunks::unified(&Look::default(), &diff, std::slice::from_ref(hunk), &mut text);
            let line = hunk.before.start.min(diff.before.len().saturating_sub(1));
            FixHunk {
                text: capped(&tools.redacted(text), 2, tools.room / 3),
                spot: Spot { version: Version::of(tools.parent, old), line },
            }
        };
        found.extend(diff.hunks.iter().take(MOST_HUNKS - found.len()).map(describe));
    }
    if found.is_empty() { Err(Error::new("the fix changes no existing text")) } else { Ok(found) }
}

/// The code before the fix around these hunks, with line numbers.
pub fn code_around<'a>(tools: &Toolbox, hunks: impl Iterator<Item = &'a FixHunk>) -> Result<String> {
    let mut excerpts = hunks.map(|hunk| tools.context(&hunk.spot)).collect::<Result<Vec<_>>>()?;
    excerpts.dedup();
    Ok(capped(&excerpts.join("\n"), 0, 2 * tools.room))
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
    pub fn located(self, tools: &Toolbox) -> Result<Vec<Spot>> {
        let locate = |statement: &Statement| {
            let version = tools.version(tools.parent, &statement.path)?;
            let (text, code) =
                (tools.repo().text(version.blob)?, statement.code.trim().lines().next().unwrap_or_default());
            let holders =
                (0..text.len()).filter(|&line| is_quoted_from(code, &String::from_utf8_lossy(text.line(line))));
            let line = holders.min_by_key(|&line| i64::from(line + 1).abs_diff(statement.line));
            line.map(|line| Spot { version, line }).ok_or_else(|| {
                Error::new(format!("'{}' is not in {} before the fix", clipped(code, 80), statement.path))
            })
        };
        let spots = self.statements.iter().take(MOST_STATEMENTS).map(locate).collect::<Result<Vec<_>>>()?;
        if spots.is_empty() { Err(Error::new("name at least one statement")) } else { Ok(spots) }
    }
}
