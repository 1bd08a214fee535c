//! Measures what the releases say about each candidate for a vulnerability, before the candidates are ranked.
//!
//! Maintainers know which releases have a flaw, and their backports show it. A line that took the fix had the culprit. An
//! older line that was maintained and did not take it probably had not. And a flaw has usually been in some release.

use super::catalog::TrackingContext;
use super::change_tracker::ChangeTracker;
use super::fix_tracker::FixTracker;
use super::presence::Presence;
use super::release_lines::{LineStance, ReleaseLine, release_lines};
use crate::base::error::Result;
use crate::data::{Candidate, Fix, Id, Signal};
use crate::engine::gather::Shortlist;
use crate::repo::CommitSet;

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
    let after_fix = graph.descendants(fix_id);
    let tags: Vec<Id> = catalog.tags().iter().map(|tag| tag.commit).filter(|&tag| !after_fix.contains(tag)).collect();
    let released = graph.ancestors(repo, &tags)?;
    let has_releases = shortlist.candidates.iter().any(|candidate| released.contains(candidate.id));
    let mut found = Vec::new();
    for candidate in &shortlist.candidates {
        let searched = ranked.iter().take(SEARCHED_CANDIDATES).find(|known| known.local_id() == candidate.id);
        let mut reach = CandidateReach {
            context,
            fix: &fix_tracker.whole,
            descendants: graph.descendants(candidate.id),
            searched,
            tracker: None,
        };
        let mut signals = reach.conflicts_with(&lines)?;
        if has_releases && !released.contains(candidate.id) && !reach.is_released_on(&lines)? {
            signals.push(Signal::Unreleased);
        }
        found.push(signals);
    }
    // Nothing is set until all are measured, so that a failure favours no candidate.
    for (candidate, signals) in shortlist.candidates.iter_mut().zip(found) {
        signals.into_iter().for_each(|signal| candidate.signals[signal] = 1.0);
    }
    Ok(())
}

/// Tells which commits have one candidate's change.
struct CandidateReach<'a, 'f> {
    context: TrackingContext<'a>,
    fix: &'f ChangeTracker<'a>,
    descendants: CommitSet,
    /// This is the candidate, if it is worth a search for its copies.
    searched: Option<&'f Candidate>,
    /// The search is put off until ancestry fails to answer.
    tracker: Option<ChangeTracker<'a>>,
}

impl CandidateReach<'_, '_> {
    fn may_be_in(&mut self, commit: Id) -> Result<bool> {
        if self.descendants.contains(commit) {
            return Ok(true);
        }
        let Some(candidate) = self.searched else { return Ok(false) };
        let tracker = match &mut self.tracker {
            Some(tracker) => tracker,
            empty => empty.insert(ChangeTracker::of_culprit(self.context, candidate, self.fix)?),
        };
        Ok(matches!(tracker.bug_in(commit, self.fix)?, Presence::Has(_) | Presence::Unsure { by_history: true, .. }))
    }

    /// Returns a signal for each line whose maintainers acted as if the candidate were not the culprit.
    fn conflicts_with(&mut self, lines: &[ReleaseLine]) -> Result<Vec<Signal>> {
        let mut signals = Vec::new();
        for line in lines {
            match line.stance {
                LineStance::Took { onto } if !self.may_be_in(onto)? => signals.push(Signal::MissingFromFixedLine),
                LineStance::PassedOver { tip } if self.descendants.contains(tip) => signals.push(Signal::InUnfixedLine),
                _ => {}
            }
        }
        Ok(signals)
    }

    fn is_released_on(&mut self, lines: &[ReleaseLine]) -> Result<bool> {
        for release in lines.iter().filter_map(|line| line.last_unfixed_release) {
            if self.may_be_in(release)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
