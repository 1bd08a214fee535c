//! Reads lists of fixes: the output of `git rev-list` or `git log`, CSV, JSON Lines and pyszz's JSON.

use super::file::{InputFile, is_remark};
use super::table::{self, Fields, TableRow};
use crate::base::error::{Error, Result};
use crate::text::dates::DayMonthOrder;
use crate::text::message::pattern;

// Each list holds the names that one field may have, the most preferred first.
#[rustfmt::skip]
const FIX_NAMES: &[&str] = &[
    "fixcommithash", "fixcommit", "fixedcommit", "revisionidfixed", "fixhash", "fixid", "fix", "commithash", "commitsha",
    "commitid", "commit", "sha", "sha1", "hash", "revision",
];
const REPO_NAMES: &[&str] = &["reponame", "repo", "repository"];
const CULPRIT_NAMES: &[&str] = &["bugcommithash", "culprit", "culprits"];
const REPORTED_NAMES: &[&str] = &[EARLIEST_ISSUE_DATE, BEST_SCENARIO_DATE, "reported", "reportdate", "issuedate"];
const EARLIEST_ISSUE_DATE: &str = "earliestissuedate";
const BEST_SCENARIO_DATE: &str = "bestscenarioissuedate";

/// One entry in a user's list of fixes, before it has been looked up in any repository.
#[derive(Debug, Clone, Default)]
pub struct ListedFix {
    /// This is the fix's revision as it was written.
    pub name: String,
    /// The entry stands at this `file:line`, which messages about it give.
    pub place: String,
    /// The fix lies in the repository of this name, if the list spans several.
    pub repo: Option<String>,
    /// The bug had been reported by this time.
    pub reported: Option<i64>,
    /// Tells whether that date is pyszz's `best_scenario_issue_date`, which was worked out from the known culprit.
    pub reported_is_best_scenario: bool,
    /// These revisions are the known answer, for `eval`.
    pub culprits: Vec<String>,
    /// This is everything that the entry holds, to be written back. It is `None` in a plain list of revisions.
    pub fields: Option<Fields>,
    /// This says why the entry cannot be used, if it cannot.
    pub fault: Option<Error>,
}

/// Returns the entries of a list in any of the formats. A bad entry is returned with its `fault`, and fails nothing else.
pub fn read_fixes(file: &InputFile) -> Result<Vec<ListedFix>> {
    let Some(rows) = table::read_rows(file, FIX_NAMES)? else { return read_plain_list(file) };
    let date_order = table::date_order(&rows, REPORTED_NAMES);
    Ok(rows.into_iter().map(|row| entry_of_row(file, row, date_order)).collect())
}

fn entry_of_row(file: &InputFile, row: TableRow, date_order: Option<DayMonthOrder>) -> ListedFix {
    let mut entry = ListedFix { place: format!("{}:{}", file.name, row.line), ..ListedFix::default() };
    let fault = match row.fields {
        Ok(fields) => {
            let filled = fill_entry(&mut entry, &fields, date_order);
            entry.fields = Some(fields);
            filled.err()
        }
        Err(cause) => Some(cause),
    };
    entry.fault = fault.map(|cause| file.error_at(row.line, cause));
    entry
}

/// Fills in an entry from its fields. What was read before a fault stays, so that messages can name the entry.
fn fill_entry(entry: &mut ListedFix, fields: &Fields, date_order: Option<DayMonthOrder>) -> Result<(), String> {
    entry.repo = table::text_field(fields, REPO_NAMES);
    let name = name_of_fix(fields).ok_or("no fix_commit_hash")?;
    entry.name = bare_revision(&name).to_owned();
    if pattern!(r"^[0-9][.,][0-9]+[eE]\+[0-9]+$").is_match(&name) {
        return Err(format!("'{name}' is a hash that a spreadsheet turned into a number; format the column as text"));
    }
    let culprits = table::text_field(fields, CULPRIT_NAMES).unwrap_or_default();
    entry.culprits = pattern!("[0-9A-Za-z]+").find_iter(&culprits).map(|word| word.as_str().to_owned()).collect();
    entry.reported = table::date_field(fields, REPORTED_NAMES, date_order)?.map(|moment| moment.end());
    entry.reported_is_best_scenario = entry.reported.is_some()
        && table::find_field(fields, &[EARLIEST_ISSUE_DATE]).is_none()
        && table::find_field(fields, &[BEST_SCENARIO_DATE]).is_some();
    Ok(())
}

fn name_of_fix(fields: &Fields) -> Option<String> {
    // Our own JSON nests the id, or what was given when there is none.
    let nested = table::find_field(fields, FIX_NAMES)?.as_object();
    nested.and_then(|fix| table::text_field(fix, &["id", "input"])).or_else(|| table::text_field(fields, FIX_NAMES))
}

/// Returns a revision without the quotes of a list, a spreadsheet's apostrophe, or the link around a hash.
fn bare_revision(cell: &str) -> &str {
    let cell = cell.trim_matches(['"', '\'', ',', ';', '`']);
    match cell.rsplit_once("/commit/") {
        Some((_, hash)) if cell.contains("://") => hash,
        _ => cell,
    }
}

/// Reads a list with one revision on each line, or the output of `git log` in any format and with any colours.
fn read_plain_list(file: &InputFile) -> Result<Vec<ListedFix>> {
    let text = pattern!("\x1b\\[[0-9;]*m").replace_all(&file.text, "");
    // In git log's longer formats only the headings name commits; messages, which are indented, may name others.
    let heading = pattern!(r"^(?:[*|/\\ ]*\*[|/\\ ]*)?commit [0-9a-f]{4,64}\b");
    let is_long_log = pattern!(r"(?m)^[|/\\ ]*Author: ").is_match(&text) && heading.is_match(text.trim_start());
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let is_entry = if is_long_log { heading.is_match(line) } else { !is_remark(line.trim_start()) };
        if !is_entry {
            continue;
        }
        let revision = line.split_whitespace().find(|word| !is_log_decoration(word)).map_or("", bare_revision);
        if entries.is_empty() && revision.contains([',', ';']) {
            let error = file.error_at(number, "this looks like a table, but no column is named for the fix");
            return Err(error.hint("name it fix_commit_hash, fix, commit or sha"));
        }
        if !revision.is_empty() {
            let place = format!("{}:{number}", file.name);
            entries.push(ListedFix { name: revision.into(), place, ..ListedFix::default() });
        }
    }
    Ok(entries)
}

/// Tells whether git put this word before a hash: `--graph` draws there, and `rev-list --format` writes "commit".
fn is_log_decoration(word: &str) -> bool {
    word == "commit" || word.chars().all(|character| "*|/\\_-.".contains(character))
}
