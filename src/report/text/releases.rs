//! Writes which releases and branches have the bug.

use super::options::ListLength;
use crate::data::{BugOrigin, Confidence, CopyOrRevert, RangeCertainty, Releases, UnsureReason, name_of_run, percent};
use crate::render::{DisplayStyle, counted, printable};
use crate::repo::Repo;
use crate::report::field::write_field;

/// A shortened list of refs keeps this many from its start.
const OLDEST_KEPT: usize = 2;
/// It keeps more from its end, because the newest releases matter most to someone who must ship a fix.
const NEWEST_KEPT: usize = 6;

pub fn write_releases(repo: &Repo, look: &DisplayStyle, releases: &Releases, length: ListLength, out: &mut String) {
    for (label, values) in release_fields(repo, look, releases, length) {
        write_field(out, label, values);
    }
}

/// Returns the label of each field about releases, with its lines, of which there may be none.
pub fn release_fields(
    repo: &Repo,
    look: &DisplayStyle,
    releases: &Releases,
    length: ListLength,
) -> Vec<(&'static str, Vec<String>)> {
    let fixed_in =
        if releases.fixed.is_empty() { "no release yet".into() } else { join_names(&releases.fixed, length) };
    let unfixed = &releases.unfixed_branches;
    let mut copies: Vec<&CopyOrRevert> = releases.copies_and_reverts.iter().collect();
    // Sorting shorter names first puts branch 1.9 before 1.10.
    copies.sort_by_key(|copy| (copy.of_fix, copy.found_on.as_ref().map(|name| (name.len(), name))));
    let mut affected = vec![surely_affected_text(releases, length)];
    affected.extend(releases.certainty.iter().flat_map(|certainty| certainty_lines(certainty, length)));
    vec![
        ("Affected", affected),
        ("Fixed in", vec![fixed_in]),
        ("Needs fix", Vec::from_iter((!unfixed.is_empty()).then(|| join_names(unfixed, length)))),
        ("Unsure", unsure_lines(repo, look, releases, length)),
        ("Copies", copies.into_iter().map(|copy| copy_text(repo, look, copy)).collect()),
    ]
}

/// Returns the affected tags on one line, such as `v1.0 to v1.4 (5 tags); possibly v0.9; unsure of 1 tag`.
pub fn affected_text(releases: &Releases, length: ListLength) -> String {
    let mut affected = surely_affected_text(releases, length);
    if let Some(certainty) = releases.certainty.as_ref().filter(|certainty| !certainty.possibly_affected.is_empty()) {
        affected += &format!("; possibly {}", runs_text(&certainty.possibly_affected, length));
    }
    match releases.unsure.iter().filter(|unsure| unsure.is_tag).count() {
        0 => affected,
        unsure_tags => format!("{affected}; unsure of {}", counted(unsure_tags, "tag", "tags")),
    }
}

fn surely_affected_text(releases: &Releases, length: ListLength) -> String {
    let tags = runs_text(&releases.affected, length);
    match releases.origin {
        BugOrigin::Commit => tags,
        BugOrigin::FirstCommit => format!("{tags}, and any from before the first commit"),
        BugOrigin::ShallowBoundary => format!("{tags}, and perhaps older ones beyond this shallow clone"),
        BugOrigin::Unknown => "unknown, since no culprit was found".into(),
    }
}

/// Returns runs of tags on one line, such as `v1.0 to v1.4, v2.0 (6 tags)`.
fn runs_text(runs: &[Vec<String>], length: ListLength) -> String {
    let ranges: Vec<String> = runs.iter().map(|run| name_of_run(run)).collect();
    match runs.iter().map(Vec::len).sum() {
        0 => "no release".to_owned(),
        1 => join_names(&ranges, length),
        count => format!("{} ({})", join_names(&ranges, length), counted(count, "tag", "tags")),
    }
}

/// Returns the lines that say how sure the affected tags are, and which others may be affected.
fn certainty_lines(certainty: &RangeCertainty, length: ListLength) -> Vec<String> {
    let mut lines = Vec::new();
    // The tags of a culprit that was declared, assumed or proved need no comment unless something is in doubt.
    if certainty.agreement.is_some() || certainty.confidence() != Confidence::High {
        let odds = certainty.probability().map(|odds| format!(" ({})", percent(odds))).unwrap_or_default();
        let reasons: Vec<&str> = certainty.doubts.iter().map(|doubt| doubt.reason()).collect();
        let why = if reasons.is_empty() { String::new() } else { format!(", since {}", reasons.join(" and ")) };
        lines.push(format!("{} confidence{odds} in this range{why}", certainty.confidence().name()));
    }
    if !certainty.possibly_affected.is_empty() {
        lines.push(format!("possibly affected too: {}", runs_text(&certainty.possibly_affected, length)));
    }
    lines
}

/// Joins the names by commas. A shortened list counts its middle, unless that would hide only one name.
fn join_names(names: &[String], length: ListLength) -> String {
    let hidden = names.len().saturating_sub(OLDEST_KEPT + NEWEST_KEPT);
    let joined = if length == ListLength::Shortened && hidden > 1 {
        let oldest = names[..OLDEST_KEPT].join(", ");
        let newest = names[OLDEST_KEPT + hidden..].join(", ");
        format!("{oldest}, ({hidden} more), {newest}")
    } else {
        names.join(", ")
    };
    printable(&joined).into_owned()
}

/// Returns a line for each reason to be unsure, which names the refs that the reason applies to.
fn unsure_lines(repo: &Repo, look: &DisplayStyle, releases: &Releases, length: ListLength) -> Vec<String> {
    let mut names_by_reason: Vec<(UnsureReason, Vec<String>)> = Vec::new();
    for unsure in &releases.unsure {
        match names_by_reason.iter_mut().find(|(why, _)| *why == unsure.why) {
            Some((_, names)) => names.push(unsure.name.clone()),
            None => names_by_reason.push((unsure.why, vec![unsure.name.clone()])),
        }
    }
    let mut lines = Vec::new();
    for (why, names) in names_by_reason {
        lines.push(format!("{}: {}", join_names(&names, length), why.reason(|id| look.id(repo, id))));
    }
    lines
}

/// Returns a line such as `a17d3e0 copy of the fix on stable (patch-id)`.
fn copy_text(repo: &Repo, look: &DisplayStyle, copy: &CopyOrRevert) -> String {
    let relation = if copy.reverts { "revert" } else { "copy" };
    let original = if copy.of_fix { "fix" } else { "culprit" };
    let place = copy.found_on.as_ref().map(|name| format!(" on {}", printable(name))).unwrap_or_default();
    let matched_by = look.note(&format!("({})", copy.matched_by.name()));
    format!("{} {relation} of the {original}{place} {matched_by}", look.id(repo, copy.id))
}
