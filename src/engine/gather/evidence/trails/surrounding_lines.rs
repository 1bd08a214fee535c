//! Signals about who wrote the lines around the fix's hunks. They matter most for a fix that only adds lines.

use super::steps::{EditingStep, anchor_tokens, candidate_for_line, editing_steps, name_in_fix, rank_owners};
use crate::data::{FixHunkId, FoundBy, Signal, Trail};
use crate::engine::gather::evidence::candidate::CandidateTable;
use crate::engine::gather::evidence::fact::{Fact, TracedLine};
use crate::engine::gather::evidence::scale::{flag, share_of};
use crate::engine::gather::evidence::strength;
use crate::engine::gather::fix::{FixProfile, PreparedFix};

/// How one traced line relates to the hunk of the fix that it surrounds.
struct SurroundingLine {
    /// The share of the line's names that the fix starts to use.
    likeness: f32,
    /// Whether the fix puts a guard around the line, and that guard tests one of its names.
    is_guarded: bool,
    /// Whether it is the nearest traced line above the start of the hunk.
    is_just_above: bool,
    /// Whether it is the nearest traced line from the start of the hunk on.
    is_just_below: bool,
}

pub fn add_signals(fix: &PreparedFix<'_>, profile: &FixProfile, trails: &[&Trail], table: &mut CandidateTable) {
    let by_hunk = trails.chunk_by(|a, b| a.anchor.hunk == b.anchor.hunk);
    let line_share = 1.0 / trails.len() as f32;
    let hunk_share = 1.0 / by_hunk.clone().count() as f32;
    for around_hunk in by_hunk {
        for trail in around_hunk {
            let line = SurroundingLine::new(fix, profile, trail, around_hunk);
            credit_edits(trail, &line, line_share, hunk_share, table);
        }
    }
    rank_owners(trails, Signal::ContextOrder, table);
}

impl SurroundingLine {
    /// `around_hunk` holds the trails of all the lines around the same hunk, this one included.
    fn new(fix: &PreparedFix<'_>, profile: &FixProfile, trail: &Trail, around_hunk: &[&Trail]) -> Self {
        let FixHunkId { file, hunk } = trail.anchor.hunk;
        let hunk_lines = &fix.files[file].hunks[hunk].before;
        let own_line = trail.anchor.place.line;
        let traced_lines = around_hunk.iter().map(|other| other.anchor.place.line);

        let tokens = anchor_tokens(fix, trail);
        let names = tokens.iter().filter(|token| token.is_name());
        let mut names_in_fix = names.clone().filter_map(|token| name_in_fix(profile, token.hash));
        Self {
            likeness: share_of(names_in_fix.clone().filter(|name| name.gained).count(), names.count()),
            is_guarded: hunk_lines.contains(&own_line) && names_in_fix.any(|name| name.guarded),
            is_just_above: traced_lines.clone().filter(|&line| line < hunk_lines.start).max() == Some(own_line),
            is_just_below: traced_lines.filter(|&line| line >= hunk_lines.start).min() == Some(own_line),
        }
    }
}

fn credit_edits(trail: &Trail, line: &SurroundingLine, line_share: f32, hunk_share: f32, table: &mut CandidateTable) {
    for EditingStep { step, depth, is_origin } in editing_steps(trail) {
        let candidate = candidate_for_line(table, trail, step, FoundBy::Context);
        let signals = &mut candidate.signals;
        signals[Signal::ContextEdited] += line_share;
        if is_origin {
            signals[Signal::ContextOrigin] += line_share;
            signals.raise(Signal::GuardedUse, flag(line.is_guarded));
        }
        if depth == 0 {
            signals[Signal::ContextOwned] += line_share;
            signals[Signal::ContextAbove] += hunk_share * flag(line.is_just_above);
            signals.raise(Signal::ContextAlike, line.likeness);
        }
        if !candidate.source.is_on_changed_line() {
            let strength = strength::SURROUNDING_LINE
                + strength::LIKE_LINE_BONUS * line.likeness
                + strength::ADJACENT_LINE_BONUS * flag(line.is_just_above || line.is_just_below);
            candidate.record_fact(strength, Fact::SurroundingLine(TracedLine::new(trail, step)));
        }
    }
}
