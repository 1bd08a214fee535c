//! Builds ranges of commits that cover exactly the affected tags, in the terms of OSV's GIT ranges.
//!
//! OSV sorts a range's events, and the last that a commit reaches decides. Ancestry orders only some pairs, so the
//! ranges are built to give one answer in every order: an affected tag reaches no `fixed` of some range that it enters,
//! and any other tag reaches a `fixed` that descends from each `introduced` that it reaches.

use super::catalog::TrackingContext;
use crate::base::error::Result;
use crate::data::{CommitSpan, Id};
use crate::repo::CommitSet;

/// A tag's commit, and whether the ranges must hold it or must not.
#[derive(Clone, Copy)]
pub struct JudgedTag {
    pub commit: Id,
    pub is_affected: bool,
}

/// Returns the ranges. `starts` are the commits that bring the bug, with `None` for the beginning of history, and `ends`
/// are those that take it away. Where these do not explain a tag, its own commit becomes a start or an end.
pub fn covering_spans(
    context: TrackingContext<'_>,
    starts: &[Option<Id>],
    ends: &[Id],
    tags: &[JudgedTag],
) -> Result<Vec<CommitSpan>> {
    let graph = context.catalog.history.graph.whole(context.repo)?;
    let mut tags = tags.to_vec();
    tags.sort_by_cached_key(|tag| graph.position(tag.commit));
    let mut ends = ends.to_vec();
    ends.sort_by_key(|&id| graph.position(id).unwrap_or(usize::MAX));

    let mut intervals = Vec::new();
    for &start in starts {
        intervals.push(BuggyInterval::new(context, start, &ends, &tags)?);
    }
    for tag in &tags {
        if tag.is_affected && !intervals.iter().any(|interval| interval.covers(tag.commit)) {
            intervals.push(BuggyInterval::new(context, Some(tag.commit), &ends, &tags)?);
        }
    }
    Ok(group_compatible(&intervals, &tags).iter().map(|group| span_of(group)).collect())
}

/// A commit at which an interval starts or ends, with the commits that come after it.
struct IntervalBound {
    id: Id,
    descendants: CommitSet,
}

/// The commits from one that brings the bug up to those that take it away.
struct BuggyInterval {
    /// Without a start, the interval reaches back to the beginning of history.
    start: Option<IntervalBound>,
    ends: Vec<IntervalBound>,
}

impl BuggyInterval {
    /// Returns the interval from `start` that holds no unaffected tag. `ends` and `tags` must come oldest first.
    fn new(context: TrackingContext<'_>, start: Option<Id>, ends: &[Id], tags: &[JudgedTag]) -> Result<Self> {
        let graph = context.catalog.history.graph.whole(context.repo)?;
        let bound = |id: Id| IntervalBound { id, descendants: graph.descendants(id) };
        let mut interval = Self { start: start.map(bound), ends: Vec::new() };
        for &end in ends {
            let follows_start = match start {
                Some(start) => end != start && graph.reaches(context.repo, end, start)?,
                None => true,
            };
            let is_redundant = interval.ends.iter().any(|known| known.id == end) || interval.has_ended_at(end);
            if follows_start && !is_redundant {
                interval.ends.push(bound(end));
            }
        }
        for tag in tags {
            if !tag.is_affected && interval.covers(tag.commit) {
                interval.ends.push(bound(end_before_tag(context, start, ends, tag.commit)?));
            }
        }
        Ok(interval)
    }

    fn covers(&self, commit: Id) -> bool {
        self.start.as_ref().is_none_or(|start| start.descendants.contains(commit)) && !self.has_ended_at(commit)
    }

    fn has_ended_at(&self, commit: Id) -> bool {
        self.ends.iter().any(|end| end.descendants.contains(commit))
    }

    /// Tells whether, in one range, this interval's ends would take from the other its start or one of its tags.
    fn cuts_short(&self, other: &Self, tags: &[JudgedTag]) -> bool {
        tags.iter().any(|tag| other.covers(tag.commit) && self.has_ended_at(tag.commit))
            || other.start.as_ref().is_some_and(|start| self.has_ended_at(start.id))
    }
}

/// Returns where to end an interval so that it leaves out an unaffected tag. A fix from another branch ends it where
/// the two branches meet. Failing that, the tag itself does.
fn end_before_tag(context: TrackingContext<'_>, start: Option<Id>, ends: &[Id], tag: Id) -> Result<Id> {
    let Some(start) = start else { return Ok(tag) };
    let mut chosen = tag;
    for &end in ends {
        if let Some(meeting) = context.merge_point(&[start, end], Some(tag))?
            && meeting != start
        {
            chosen = meeting;
        }
    }
    Ok(chosen)
}

/// Puts each interval into the first group in which none cuts another short, so that a group can be one range.
fn group_compatible<'i>(intervals: &'i [BuggyInterval], tags: &[JudgedTag]) -> Vec<Vec<&'i BuggyInterval>> {
    let mut groups: Vec<Vec<&BuggyInterval>> = Vec::new();
    for interval in intervals {
        let is_compatible =
            |other: &&BuggyInterval| !interval.cuts_short(other, tags) && !other.cuts_short(interval, tags);
        match groups.iter_mut().find(|group| group.iter().all(is_compatible)) {
            Some(group) => group.push(interval),
            None => groups.push(vec![interval]),
        }
    }
    groups
}

fn span_of(group: &[&BuggyInterval]) -> CommitSpan {
    let mut span = CommitSpan::default();
    for interval in group {
        span.introduced.push(interval.start.as_ref().map(|start| start.id));
        let new_ends: Vec<Id> = interval.ends.iter().map(|end| end.id).filter(|id| !span.fixed.contains(id)).collect();
        span.fixed.extend(new_ends);
    }
    span
}
