//! Measures what the releases say about each candidate for a vulnerability, before the candidates are ranked.
//!
//! Maintainers know which releases have a flaw, and their backports show it: an older line that was maintained and did
//! not take the fix probably lacked the culprit. And a flaw has usually been in some release.

use super::catalog::TrackingContext;
use super::change_tracker::ChangeTracker;
use super::fix_tracker::FixTracker;
use super::presence::Presence;
use super::release_lines::{LineStance, ReleaseLine, release_lines};
use crate::base::error::Result;
use crate::data::{Candidate, Fix, Id, Signal};
use crate::engine::gather::Shortlist;

/// The copies of this many of the likeliest candidates are searched for. The others are judged by ancestry alone.
const SEARCHED_CANDIDATES: usize = 6;

/// Sets the signals about releases. `ranked` holds the shortlist's commits, likeliest first, as ranked without them.
/// Nothing is set where the tags or the history may be incomplete.
pub fn add_release_signals(
    context: TrackingContext<'_>,
    fix: &Fix,
    ranked: &[Candidate],
    shortlist: &mut Shortlist,
) -> Result<()> {
    let TrackingContext { repo, catalog, .. } = context;
    let Some(fix_id) = fix.id.filter(|_| !catalog.tags().is_empty() && !repo.is_shallow()) else { return Ok(()) };
    let graph = catalog.history.graph.whole(repo)?;
    let mut fix_tracker = FixTracker::new(context, fix)?;
    let lines = release_lines(context, &mut fix_tracker, fix_id)?;

    let mut unreleased = in_no_earlier_tag(context, fix_id, shortlist)?;
    for candidate in ranked.iter().take(SEARCHED_CANDIDATES) {
        if unreleased.contains(&candidate.local_id()) && has_released_copy(context, candidate, &fix_tracker, &lines)? {
            unreleased.retain(|&id| id != candidate.local_id());
        }
    }
    let passed_over = |line: &ReleaseLine| match line.stance {
        LineStance::PassedOver { tip } => Some(tip),
        LineStance::Took | LineStance::Silent => None,
    };
    let in_unfixed_line = graph.ancestors(repo, &lines.iter().filter_map(passed_over).collect::<Vec<_>>())?;

    // Nothing is set until all is measured, so that a failure favours no candidate.
    for candidate in &mut shortlist.candidates {
        candidate.signals[Signal::Unreleased] = f32::from(unreleased.contains(&candidate.id));
        candidate.signals[Signal::InUnfixedLine] = f32::from(in_unfixed_line.contains(candidate.id));
    }
    Ok(())
}

/// Returns the candidates from which no tag before the fix descends. If that is all of them, it says nothing against any,
/// and none is returned.
///
/// The tags that the user leaves out count too. Otherwise a question about an old release would count against every newer
/// commit, and so make that release look affected.
fn in_no_earlier_tag(context: TrackingContext<'_>, fix: Id, shortlist: &Shortlist) -> Result<Vec<Id>> {
    let TrackingContext { repo, catalog, .. } = context;
    let after_fix = catalog.history.graph.whole(repo)?.descendants(fix);
    let mut tags: Vec<Id> = catalog.tags().iter().map(|tag| tag.commit).filter(|&id| !after_fix.contains(id)).collect();
    // The catalog's history does not hold the other tags, so their dates stand in for their ancestry.
    let fixed_at = repo.commit(fix)?.committer.seconds();
    for &tag in &catalog.other_tags {
        if repo.commit(tag)?.committer.seconds() < fixed_at {
            tags.push(tag);
        }
    }
    let mut released = repo.dag().reachable_from(&tags)?;
    let mut unreleased = Vec::new();
    for candidate in &shortlist.candidates {
        if !released.contains(candidate.id)? {
            unreleased.push(candidate.id);
        }
    }
    Ok(if unreleased.len() < shortlist.candidates.len() { unreleased } else { Vec::new() })
}

/// Tells whether some line made a release with a backport of the candidate, and without the fix.
fn has_released_copy(
    context: TrackingContext<'_>,
    candidate: &Candidate,
    fix: &FixTracker<'_>,
    lines: &[ReleaseLine],
) -> Result<bool> {
    let releases: Vec<Id> = lines.iter().filter_map(|line| line.last_unfixed_release).collect();
    if releases.is_empty() {
        return Ok(false);
    }
    let mut tracker = ChangeTracker::of_culprit(context, candidate, &fix.whole)?;
    for release in releases {
        if matches!(tracker.bug_in(release, &fix.whole)?, Presence::Has(_) | Presence::Unsure { by_history: true, .. })
        {
            return Ok(true);
        }
    }
    Ok(false)
}
