//! Signals about the code that stood in a line's place before it was rewritten, and about where that code began.

use std::cmp::Reverse;

use super::steps::candidate_for_line;
use crate::data::{AnchorKind, FoundBy, Signal, Trail};
use crate::engine::gather::evidence::candidate::CandidateTable;
use crate::engine::gather::evidence::fact::{Fact, TracedLine};
use crate::engine::gather::evidence::scale::reciprocal_rank;
use crate::engine::gather::evidence::strength;

/// Credits the commits that wrote the forerunners of these lines. The commit at which a trail ends, after every
/// rewrite, gets its share of `origin_signal`.
pub fn add_signals(trails: &[&Trail], origin_signal: Signal, table: &mut CandidateTable) {
    let share = 1.0 / trails.len() as f32;
    for trail in trails {
        let before_rewrite = &trail.steps[trail.since_rewrite().len()..];
        for step in before_rewrite.iter().filter(|step| step.skipped.is_none()) {
            let candidate = candidate_for_line(table, trail, step, FoundBy::BlameAncestor);
            if trail.anchor.kind == AnchorKind::Removed {
                candidate.signals[Signal::Forerunner] += share;
            }
            candidate.record_fact(strength::FORERUNNER, Fact::Forerunner(TracedLine::new(trail, step)));
        }
        if let Some(oldest) = trail.steps.last()
            && oldest.skipped.is_none()
            && trail.end.is_exhausted()
        {
            table.get_or_add(oldest.commit(), oldest.distance, FoundBy::BlameAncestor).signals[origin_signal] += share;
        }
    }
}

/// Ranks the commits that the changed lines go back to, with the oldest first.
pub fn rank_by_age(table: &mut CandidateTable) {
    let mut origins: Vec<_> = table.iter_mut().filter(|origin| origin.signals[Signal::DeepOrigin] > 0.0).collect();
    origins.sort_by_key(|origin| Reverse(origin.distance));
    for (rank, origin) in origins.into_iter().enumerate() {
        origin.signals[Signal::OriginOrder] = reciprocal_rank(rank);
    }
}
