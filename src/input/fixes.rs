//! Lists of fixes: the output of `git rev-list` or `git log`, CSV, JSON Lines and pyszz's JSON.

use super::Source;
use super::table::{self, Fields};
use crate::base::error::{Error, Result};
use crate::text::dates::Order;
use crate::text::message::pattern;

#[rustfmt::skip]
const FIX: &[&str] = &[
    "fixcommithash", "fixcommit", "fixedcommit", "revisionidfixed", "fixhash", "fixid", "fix", "commithash", "commitsha",
    "commitid", "commit", "sha", "sha1", "hash", "revision",
];
const REPO: &[&str] = &["reponame", "repo", "repository"];
const REPORTED: &[&str] = &["earliestissuedate", "bestscenarioissuedate", "reported", "reportdate", "issuedate"];
const CULPRITS: &[&str] = &["bugcommithash", "culprit", "culprits"];

#[derive(Debug, Clone, Default)]
pub struct Listed {
    /// The revision as written.
    pub name: String,
    /// `file:line`
    pub place: String,
    pub repo: Option<String>,
    pub reported: Option<i64>,
    /// Whether that date is pyszz's `best_scenario_issue_date`, which was worked out from the known culprit.
    pub reported_is_best_scenario: bool,
    /// The known answer, for `eval`.
    pub culprits: Vec<String>,
    /// Everything the entry holds, to be written back.
    pub fields: Option<Fields>,
    /// Why the entry cannot be used.
    pub fault: Option<Error>,
}

pub fn read_fixes(source: &Source) -> Result<Vec<Listed>> {
    let Some(rows) = table::read(source, FIX)? else { return plain_list(source) };
    let order = table::date_order(&rows, REPORTED);
    let entry = |(line, fields): table::Row| {
        let mut listed = Listed { place: format!("{}:{line}", source.name), ..Listed::default() };
        let read = fields.as_ref().map_err(String::clone).and_then(|fields| fill(&mut listed, fields, order));
        Listed { fault: read.err().map(|cause| source.error_at(line, cause)), fields: fields.ok(), ..listed }
    };
    Ok(rows.into_iter().map(entry).collect())
}

fn fill(listed: &mut Listed, fields: &Fields, order: Option<Order>) -> Result<(), String> {
    listed.repo = table::text(fields, REPO);
    // Our own JSON nests the id, or what was given when there is none.
    let nested = table::field(fields, FIX).and_then(|fix| table::text(fix.as_object()?, &["id", "input"]));
    let name = nested.or_else(|| table::text(fields, FIX)).ok_or("no fix_commit_hash")?;
    listed.name = revision_in(&name).to_owned();
    if pattern!(r"^[0-9][.,][0-9]+[eE]\+[0-9]+$").is_match(&name) {
        return Err(format!("'{name}' is a hash that a spreadsheet turned into a number; format the column as text"));
    }
    let culprits = table::text(fields, CULPRITS).unwrap_or_default();
    listed.culprits = pattern!("[0-9A-Za-z]+").find_iter(&culprits).map(|word| word.as_str().to_owned()).collect();
    listed.reported = table::date(fields, REPORTED, order)?.map(|moment| moment.end());
    let has = |index: usize| table::field(fields, &REPORTED[index..=index]).is_some();
    listed.reported_is_best_scenario = listed.reported.is_some() && !has(0) && has(1);
    Ok(())
}

/// Without the quotes of a list, a spreadsheet's apostrophe, or the link around a hash.
fn revision_in(cell: &str) -> &str {
    let cell = cell.trim_matches(['"', '\'', ',', ';', '`']);
    cell.rsplit_once("/commit/").filter(|_| cell.contains("://")).map_or(cell, |(_, hash)| hash)
}

fn plain_list(source: &Source) -> Result<Vec<Listed>> {
    let text = pattern!("\x1b\\[[0-9;]*m").replace_all(&source.text, "");
    // In git log's longer formats only the headings name commits; messages, which are indented, may name others.
    let heading = pattern!(r"^(?:[*|/\\ ]*\*[|/\\ ]*)?commit [0-9a-f]{4,64}\b");
    let is_log = pattern!(r"(?m)^[|/\\ ]*Author: ").is_match(&text) && heading.is_match(text.trim_start());
    let is_entry = |line: &str| if is_log { heading.is_match(line) } else { !table::is_remark(line.trim_start()) };
    // `--graph` draws before the hash, and `rev-list --format` writes "commit".
    let is_drawing = |word: &&str| *word == "commit" || word.chars().all(|c| "*|/\\_-.".contains(c));
    let mut listed = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| is_entry(line)) {
        let word = line.split_whitespace().find(|word| !is_drawing(word)).map_or("", revision_in);
        if listed.is_empty() && word.contains([',', ';']) {
            let error = source.error_at(number, "this looks like a table, but no column is named for the fix");
            return Err(error.hint("name it fix_commit_hash, fix, commit or sha"));
        } else if !word.is_empty() {
            listed.push(Listed { name: word.into(), place: format!("{}:{number}", source.name), ..Listed::default() });
        }
    }
    Ok(listed)
}
