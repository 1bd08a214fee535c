//! Finds the lines of releases that forked off before a fix, and tells which of them took it.
//!
//! A *line* is a stable branch with its tags: all the refs that leave the fix's history at one commit, if a tag is among
//! them. The tag sets it apart from a topic branch.

use std::collections::BTreeMap;

use super::catalog::TrackingContext;
use super::fix_tracker::FixTracker;
use super::presence::Presence;
use crate::base::error::Result;
use crate::data::{DAY, FileRole, Id, Path};

/// A line that is worked on this long after the fix had time to take it.
const TIME_TO_BACKPORT: i64 = 14 * DAY;
/// At most this many of a line's newest commits are read to tell whether it was still maintained.
const MAX_LATE_COMMITS: usize = 100;

/// One line of releases that does not descend from the fix.
pub struct ReleaseLine {
    /// This is its newest tag that lacks the fix, if it has one.
    pub last_unfixed_release: Option<Id>,
    pub stance: LineStance,
}

/// What a line's maintainers did about the fix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineStance {
    Took,
    /// They went on to this commit without it, although only newer lines took it.
    PassedOver {
        tip: Id,
    },
    /// The line was no longer maintained, or nothing tells that the fix was offered to it.
    Silent,
}

/// One ref of a line.
struct RefOnLine {
    commit: Id,
    is_tag: bool,
    seconds: i64,
    fix: Presence,
}

/// Returns the lines, starting with the one that forked last.
pub fn release_lines(context: TrackingContext<'_>, fix: &mut FixTracker<'_>, fix_id: Id) -> Result<Vec<ReleaseLine>> {
    let repo = context.repo;
    let fixed_at = repo.commit(fix_id)?.committer.seconds().unwrap_or(i64::MAX);
    let mut lines = Vec::new();
    for positions in refs_by_fork(context, fix_id)?.into_values().rev() {
        let mut refs = Vec::new();
        for position in positions {
            let commit = context.catalog.tips[position];
            let seconds = repo.commit(commit)?.committer.seconds().unwrap_or(0);
            let is_tag = position < context.catalog.tags().len();
            refs.push(RefOnLine { commit, is_tag, seconds, fix: fix.presence(commit)? });
        }
        refs.sort_by_key(|reference| reference.seconds);
        let last_unfixed = refs.iter().rfind(|reference| reference.is_tag && reference.fix == Presence::Lacks);
        let stance = stance_of(context, &refs, fixed_at)?;
        lines.push(ReleaseLine { last_unfixed_release: last_unfixed.map(|tag| tag.commit), stance });
    }
    // A line that lacks the fix while an older one has it was overlooked. If none has it, none may have been offered it.
    let oldest_taker = lines.iter().rposition(|line| line.stance == LineStance::Took);
    let not_older = oldest_taker.unwrap_or(lines.len());
    for line in lines[..not_older].iter_mut().filter(|line| matches!(line.stance, LineStance::PassedOver { .. })) {
        line.stance = LineStance::Silent;
    }
    Ok(lines)
}

/// Returns the positions in the catalog of each line's refs, by the position in the history at which the line forks.
fn refs_by_fork(context: TrackingContext<'_>, fix: Id) -> Result<BTreeMap<usize, Vec<usize>>> {
    let TrackingContext { repo, catalog, .. } = context;
    let graph = catalog.history.graph.whole(repo)?;
    let earlier = graph.ancestors(repo, &[fix])?;
    let later = graph.descendants(fix);
    let mut by_fork: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (position, &tip) in catalog.tips.iter().enumerate() {
        if !earlier.contains(tip)
            && !later.contains(tip)
            && let Some(fork) = graph.fork_point(repo, tip, &earlier)?.and_then(|fork| graph.position(fork))
        {
            by_fork.entry(fork).or_default().push(position);
        }
    }
    // The catalog lists its tags first.
    by_fork.retain(|_, positions| positions[0] < catalog.tags().len());
    Ok(by_fork)
}

/// `refs` must come oldest first.
fn stance_of(context: TrackingContext<'_>, refs: &[RefOnLine], fixed_at: i64) -> Result<LineStance> {
    if refs.iter().any(|reference| reference.fix.since().is_some()) {
        return Ok(LineStance::Took);
    }
    let surely_lacks_fix = refs.iter().all(|reference| reference.fix == Presence::Lacks);
    let deadline = fixed_at.saturating_add(TIME_TO_BACKPORT);
    Ok(match refs.last() {
        Some(newest) if surely_lacks_fix && changed_source_after(context, newest.commit, deadline)? => {
            LineStance::PassedOver { tip: newest.commit }
        }
        _ => LineStance::Silent,
    })
}

/// Tells whether a line's source was changed after this time. A line that is given up may still have its documentation
/// or its CI mended, years later.
fn changed_source_after(context: TrackingContext<'_>, tip: Id, seconds: i64) -> Result<bool> {
    let TrackingContext { repo, roles, .. } = context;
    let is_source = |path: &Path| roles.of(path) == FileRole::Source;
    let mut commit = tip;
    for _ in 0..MAX_LATE_COMMITS {
        if repo.commit(commit)?.committer.seconds().is_none_or(|made| made <= seconds) {
            break;
        }
        if repo.changes(commit)?.iter().any(|change| is_source(change.path())) {
            return Ok(true);
        }
        let Some(&parent) = repo.parents(commit)?.first() else { break };
        commit = parent;
    }
    Ok(false)
}
