//! Writes which releases and branches have the bug.

use super::options::ListLength;
use crate::data::{BugOrigin, CopyOrRevert, Releases, UnsureReason};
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
    vec![
        ("Affected", vec![surely_affected_text(releases, length)]),
        ("Fixed in", vec![fixed_in]),
        ("Needs fix", Vec::from_iter((!unfixed.is_empty()).then(|| join_names(unfixed, length)))),
        ("Unsure", unsure_lines(repo, look, releases, length)),
        ("Copies", copies.into_iter().map(|copy| copy_text(repo, look, copy)).collect()),
    ]
}

/// Returns the affected tags on one line, such as `v1.0 to v1.4 (5 tags); unsure of 1 tag`.
pub fn affected_text(releases: &Releases, length: ListLength) -> String {
    let affected = surely_affected_text(releases, length);
    match releases.unsure.iter().filter(|unsure| unsure.is_tag).count() {
        0 => affected,
        unsure_tags => format!("{affected}; unsure of {}", counted(unsure_tags, "tag", "tags")),
    }
}

fn surely_affected_text(releases: &Releases, length: ListLength) -> String {
    let ranges: Vec<String> = releases.affected.iter().map(|run| range_text(run)).collect();
    let tags = match releases.affected.iter().map(Vec::len).sum() {
        0 => "no release".to_owned(),
        1 => join_names(&ranges, length),
        count => format!("{} ({})", join_names(&ranges, length), counted(count, "tag", "tags")),
    };
    match releases.origin {
        BugOrigin::Commit => tags,
        BugOrigin::FirstCommit => format!("{tags}, and any from before the first commit"),
        BugOrigin::ShallowBoundary => format!("{tags}, and perhaps older ones beyond this shallow clone"),
        BugOrigin::Unknown => "unknown, since no culprit was found".into(),
    }
}

/// Names an unbroken run of tags by its ends, as in `v1.0 to v1.4`.
fn range_text(tags: &[String]) -> String {
    if tags.len() == 1 { tags[0].clone() } else { format!("{} to {}", tags[0], tags[tags.len() - 1]) }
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
