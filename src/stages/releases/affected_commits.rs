//! Restates the statuses of the tags as ranges of commits, for OSV. That format knows no "unsure", so there history
//! decides what the code leaves open.

use super::bug_fixes::BugFixes;
use super::catalog::TrackingContext;
use super::change_tracker::ChangeTracker;
use super::ref_status::RefStatus;
use super::spans::{JudgedTag, covering_spans};
use crate::base::error::Result;
use crate::data::{AffectedCommits, CommitSpan, Id};
use crate::repo::Repo;

/// Returns the ranges that hold exactly the affected tags. `statuses` are those of all the catalog's refs.
/// Without a `culprit` the bug may have been there from the beginning, so every tag without the fix counts.
pub fn affected_commits(
    context: TrackingContext<'_>,
    fixes: &BugFixes<'_>,
    culprit: Option<&ChangeTracker<'_>>,
    statuses: &[RefStatus],
) -> Result<AffectedCommits> {
    let mut tags = Vec::new();
    let mut versions = Vec::new();
    for (tag, &status) in context.catalog.tags().iter().zip(statuses) {
        let is_affected = match status {
            RefStatus::Affected => true,
            RefStatus::Fixed(_) => false,
            RefStatus::Unaffected => culprit.is_none(),
            RefStatus::Unsure { is_affected_by_history, .. } => is_affected_by_history,
        };
        tags.push(JudgedTag { commit: tag.commit, is_affected });
        if is_affected {
            versions.push(tag.name.clone());
        }
    }
    let mut starts = commits_bringing_bug(fixes, culprit);
    let ends = commits_ending_bug(fixes, culprit, statuses)?;
    // A squash may bring the bug and its fix at once. It then starts no range, unless nothing else does.
    let is_no_end = |start: &Option<Id>| start.is_none_or(|id| !ends.contains(&id));
    if starts.iter().any(is_no_end) {
        starts.retain(is_no_end);
    }
    let spans = covering_spans(context, &starts, &ends, &tags)?;
    let latest = latest_date(context.repo, &spans, &tags)?;
    Ok(AffectedCommits { spans, versions, latest })
}

/// Returns the copies of the culprit, and the reverts of a fix that lay the bug bare again. `None` stands for the
/// beginning of history.
fn commits_bringing_bug(fixes: &BugFixes<'_>, culprit: Option<&ChangeTracker<'_>>) -> Vec<Option<Id>> {
    let mut starts = match culprit {
        Some(culprit) => culprit.family.copies().map(Some).collect(),
        None => vec![None],
    };
    for revert in fixes.changes().flat_map(|fix| fix.family.reverts()) {
        let has_bug = culprit.is_none_or(|culprit| culprit.family.live_copy(revert).is_some());
        if has_bug && !starts.contains(&Some(revert)) {
            starts.push(Some(revert));
        }
    }
    starts
}

/// Returns the commits that complete the fixes, and the reverts of the culprit.
fn commits_ending_bug(
    fixes: &BugFixes<'_>,
    culprit: Option<&ChangeTracker<'_>>,
    statuses: &[RefStatus],
) -> Result<Vec<Id>> {
    let mut ends = fixes.completing_commits()?;
    let fixes_in_refs = statuses.iter().filter_map(|status| status.fixed_by());
    let reverts_of_culprit = culprit.into_iter().flat_map(|culprit| culprit.family.reverts());
    for end in fixes_in_refs.chain(reverts_of_culprit) {
        if !ends.contains(&end) {
            ends.push(end);
        }
    }
    Ok(ends)
}

/// Returns the latest commit date among the ends of the spans and the affected tags.
fn latest_date(repo: &Repo, spans: &[CommitSpan], tags: &[JudgedTag]) -> Result<i64> {
    let in_spans = spans.iter().flat_map(|span| span.introduced.iter().flatten().chain(&span.fixed));
    let affected_tags = tags.iter().filter(|tag| tag.is_affected).map(|tag| &tag.commit);
    let mut latest = 0;
    for &id in in_spans.chain(affected_tags) {
        latest = latest.max(repo.commit(id)?.committer.seconds().unwrap_or(0));
    }
    Ok(latest)
}
