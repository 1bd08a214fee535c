//! The data from which `page.js` draws one fix's row of the table, and the details that open below it.

use serde_json::{Value, json};

use crate::data::{AnalysisRecord, DAY, RecordedCandidate, RecordedDate, RecordedEdit, RecordedReleases};
use crate::render::DateFormat;
use crate::repo::Repo;
use crate::report::totals::CountedFix;
use crate::stages::releases::FirstRelease;

/// The picture of a trail draws this many commits between the culprit and the fix, and counts the rest.
const MAX_STEPS: usize = 12;
/// Each candidate shows this many sentences of its evidence.
const MAX_EVIDENCE: usize = 3;

/// Returns the data for one fix, with its `top` best candidates and the rest of its verdict.
pub fn fix_row(record: &AnalysisRecord, counted_fix: &CountedFix, repo: Option<&Repo>, top: usize) -> Value {
    let mut candidates = Vec::new();
    for (rank, candidate) in record.candidates.iter().enumerate() {
        if rank < top || record.verdict.contains(&candidate.id) {
            candidates.push(candidate_data(candidate));
        }
    }
    let edits = record.answers().next().map(|best| best.later_edits.as_deref().unwrap_or_default());
    let trail: Option<Vec<Value>> =
        edits.map(|edits| edits.iter().take(MAX_STEPS).map(|edit| step_data(repo, edit)).collect());
    let first_release = match &counted_fix.shipped {
        Some(FirstRelease::In(release)) => Some(release),
        Some(FirstRelease::Never) | None => None,
    };
    let fix = &record.fix;
    json!({
        "id": fix.name(),
        "repo": record.repo,
        "subject": fix.subject,
        "date": day_text(fix.date.as_ref()),
        "selectedBy": fix.selected_by,
        "grounds": fix.reason,
        "reason": record.reason,
        "warnings": record.warnings,
        "days": record.lifetime().map(|seconds| seconds / DAY),
        "release": first_release,
        "unreleased": matches!(counted_fix.shipped, Some(FirstRelease::Never)),
        "leftOut": counted_fix.left_out,
        "files": counted_fix.files,
        "candidates": candidates,
        "trail": trail,
        "moreSteps": edits.map_or(0, |edits| edits.len().saturating_sub(MAX_STEPS)),
    })
}

fn candidate_data(candidate: &RecordedCandidate) -> Value {
    let evidence: Vec<&String> = candidate.evidence.iter().take(MAX_EVIDENCE).map(|evidence| &evidence.text).collect();
    json!({
        "id": candidate.id,
        "subject": candidate.subject,
        "date": day_text(candidate.date.as_ref()),
        "confidence": candidate.confidence.name(),
        "probability": candidate.probability,
        "source": candidate.source,
        "evidence": evidence,
        "affected": candidate.releases.as_deref().and_then(affected_text),
    })
}

/// Returns the data for one commit of a trail. The record holds only its id, so the subject and the date are empty
/// unless the repository is at hand.
fn step_data(repo: Option<&Repo>, edit: &RecordedEdit) -> Value {
    let commit = repo.and_then(|repo| repo.commit(edit.id.id()).ok());
    json!({
        "id": edit.id,
        "subject": commit.as_ref().map(|commit| commit.subject_line()).unwrap_or_default(),
        "date": commit.and_then(|commit| commit.author.time).map(|time| DateFormat::short().show(time)),
        "skipped": edit.skipped,
    })
}

fn day_text(date: Option<&RecordedDate>) -> Option<String> {
    date.map(|date| date.day.to_string())
}

/// Returns the affected tags, such as `v1.0 to v1.4, v2.0`, or `None` when it is unknown where the bug began.
fn affected_text(releases: &RecordedReleases) -> Option<String> {
    let mut ranges = Vec::new();
    for [first, last] in releases.ranges.as_ref()? {
        ranges.push(if first == last { first.clone() } else { format!("{first} to {last}") });
    }
    let mut affected = if ranges.is_empty() { "no release".to_owned() } else { ranges.join(", ") };
    affected.extend(releases.confidence.iter().map(|confidence| format!(" ({confidence} confidence)")));
    let unsure: Vec<&str> = releases.unsure.iter().map(|unsure| unsure.name.as_str()).collect();
    let possible = releases.possibly_affected.iter().flatten().map(String::as_str);
    let possible: Vec<&str> = possible.filter(|tag| !unsure.contains(tag)).collect();
    if !possible.is_empty() {
        affected += &format!("; possibly {}", possible.join(", "));
    }
    Some(if unsure.is_empty() { affected } else { format!("{affected}; unsure of {}", unsure.join(", ")) })
}
