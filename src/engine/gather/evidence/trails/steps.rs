//! What the checks of every kind of trail share: reading a trail's steps, and finding the candidate of a step.

use std::collections::BTreeMap;

use crate::data::{AnchorKind, FoundBy, Id, Signal, Trail, TrailStep};
use crate::engine::gather::evidence::candidate::{CandidateTable, UnrankedCandidate};
use crate::engine::gather::evidence::scale::reciprocal_rank;
use crate::engine::gather::fix::{FixIdentifier, FixProfile, PreparedFix};
use crate::text::syntax::Token;

/// A step at which a commit really edited a line, rather than only reformatting or moving it.
pub struct EditingStep<'a> {
    pub step: &'a TrailStep,
    /// The number of later edits of the line. The line's owner is at depth 0.
    pub depth: usize,
    /// Whether the commit first wrote the line.
    pub is_origin: bool,
}

/// Returns the real edits of a line since it was last written anew, newest first.
pub fn editing_steps(trail: &Trail) -> impl Iterator<Item = EditingStep<'_>> {
    let edits = trail.since_rewrite().iter().filter(|step| step.skipped.is_none());
    edits.enumerate().map(|(depth, step)| {
        let is_oldest = std::ptr::eq(step, trail.last()) && trail.end.is_exhausted();
        EditingStep { step, depth, is_origin: step.rewrote || is_oldest }
    })
}

/// Returns the tokens of the trail's anchor, as the fix found that line.
pub fn anchor_tokens<'a>(fix: &'a PreparedFix<'_>, trail: &Trail) -> Vec<Token<'a>> {
    let line = trail.anchor.place.line;
    fix.files[trail.anchor.hunk.file].old_tokens(&(line..line + 1))
}

/// Returns what the profile knows of the name whose token has this hash.
pub fn name_in_fix(profile: &FixProfile, token_hash: u64) -> Option<&FixIdentifier> {
    profile.names.iter().find(|name| name.key == token_hash as u32)
}

/// Returns the candidate that made a step, after noting that the trail's line leads to it.
pub fn candidate_for_line<'a>(
    table: &'a mut CandidateTable,
    trail: &Trail,
    step: &TrailStep,
    source: FoundBy,
) -> &'a mut UnrankedCandidate {
    let candidate = table.get_or_add(step.commit(), step.distance, source);
    // Lines that the fix changes say more than lines around them, so a candidate with the former lists only those.
    if trail.anchor.kind == AnchorKind::Removed || !candidate.source.is_on_changed_line() {
        candidate.lines.push((trail.anchor.place.version.path.clone(), trail.anchor.place.line));
    }
    candidate
}

/// Sets a signal to 1 for the newest owner of any of these lines, to a half for the next, and so on.
pub fn rank_owners(trails: &[&Trail], signal: Signal, table: &mut CandidateTable) {
    let distances: BTreeMap<Id, u32> =
        trails.iter().filter_map(|trail| trail.owner()).map(|step| (step.commit(), step.distance)).collect();
    for (&owner, &distance) in &distances {
        let newer_owners = distances.values().filter(|&&other| other < distance).count();
        table.get_or_add(owner, distance, FoundBy::Search).signals[signal] = reciprocal_rank(newer_owners);
    }
}
