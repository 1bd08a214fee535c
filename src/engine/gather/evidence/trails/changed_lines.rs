//! Signals about who wrote the lines that the fix changes, and the very tokens that it changes on them.

use super::steps::{EditingStep, anchor_tokens, candidate_for_line, editing_steps, name_in_fix, rank_owners};
use crate::data::{FoundBy, Signal, SkipReason, Trail};
use crate::engine::gather::evidence::candidate::CandidateTable;
use crate::engine::gather::evidence::fact::{Fact, TracedLine};
use crate::engine::gather::evidence::scale::{flag, reciprocal_rank};
use crate::engine::gather::evidence::strength;
use crate::engine::gather::fix::{FixProfile, PreparedFix};
use crate::text::message::WordStems;
use crate::text::syntax::{Token, is_condition, line_hash};

/// The relevance to the fix of an import, or of a line with no name on it, such as a brace.
const INCIDENTAL_RELEVANCE: f32 = 0.15;
/// The relevance of any other line, before the signs that it matters are added.
const BASE_RELEVANCE: f32 = 0.5;
/// Each sign that a line matters adds this much to its relevance.
const RELEVANCE_OF_SIGN: f32 = 0.5;
/// Sharing a word with the fix's subject is the best sign, and adds this much.
const RELEVANCE_OF_SUBJECT: f32 = 1.0;

/// How much one changed line counts among all the lines that the fix changes.
struct LineWeight {
    /// The line's share if all lines count the same.
    even_share: f32,
    relevance: f32,
    /// The line's share if each line counts by its relevance.
    relevant_share: f32,
    /// The number of changed lines on which the fix changes particular tokens.
    lines_with_focus: f32,
}

pub fn add_signals(fix: &PreparedFix<'_>, profile: &FixProfile, trails: &[&Trail], table: &mut CandidateTable) {
    let even_share = 1.0 / trails.len() as f32;
    let relevances: Vec<f32> = trails.iter().map(|trail| relevance_of(profile, &anchor_tokens(fix, trail))).collect();
    let total_relevance: f32 = relevances.iter().sum();
    let lines_with_focus = trails.iter().filter(|trail| !trail.anchor.focus.is_empty()).count() as f32;
    for (trail, relevance) in trails.iter().zip(relevances) {
        let weight =
            LineWeight { even_share, relevance, relevant_share: relevance / total_relevance, lines_with_focus };
        credit_every_step(trail, even_share, table);
        credit_edits(trail, &weight, table);
    }
    rank_owners(trails, Signal::OwnerOrder, table);
}

/// Returns how much a changed line bears on the fix. Imports, braces and lines that the fix only moves are incidental.
fn relevance_of(profile: &FixProfile, line: &[Token<'_>]) -> f32 {
    let names = || line.iter().filter(|token| token.is_name());
    if is_import(line) || names().next().is_none() {
        return INCIDENTAL_RELEVANCE;
    }
    let words = WordStems::of_names(names().map(|token| token.text));
    let is_gone_after_fix = profile.lines.iter().any(|phrase| !phrase.gained && phrase.key == line_hash(line));
    let flows_into_fix = names().any(|token| name_in_fix(profile, token.hash).is_some_and(|name| name.gained));
    BASE_RELEVANCE
        + RELEVANCE_OF_SIGN * flag(is_gone_after_fix)
        + RELEVANCE_OF_SIGN * flag(flows_into_fix)
        + RELEVANCE_OF_SIGN * flag(is_condition(line))
        + RELEVANCE_OF_SUBJECT * flag(words.shares_any(&profile.subject_words))
        + RELEVANCE_OF_SIGN * flag(words.shares_any(&profile.message_words))
}

/// The keyword may be the second token, as in `#include` and `pub use`.
fn is_import(line: &[Token<'_>]) -> bool {
    let mut opening = line.iter().take(2);
    opening.any(|token| matches!(token.text, b"include" | b"import" | b"use" | b"using" | b"from" | b"require"))
}

/// Makes a candidate of every commit on the line's trail, and credits the one that plain blame names and those that
/// were stepped past.
fn credit_every_step(trail: &Trail, share: f32, table: &mut CandidateTable) {
    for (index, step) in trail.since_rewrite().iter().enumerate() {
        let source = if index == 0 { FoundBy::Blame } else { FoundBy::Reroute };
        let candidate = table.get_or_add(step.commit(), step.distance, source);
        if index == 0 {
            candidate.signals[Signal::PlainBlame] += share;
        }
        let Some(reason) = step.skipped else { continue };
        let moved_the_line =
            matches!(reason, SkipReason::Moved | SkipReason::Extract | SkipReason::Inline | SkipReason::Restored);
        let candidate = candidate_for_line(table, trail, step, FoundBy::Reroute);
        candidate.signals[if moved_the_line { Signal::Moved } else { Signal::Skipped }] += share;
        candidate.record_fact(strength::STEPPED_PAST, Fact::SteppedPast(TracedLine::new(trail, step)));
    }
}

/// Credits each commit that really edited the line, by how recent its form of the line is and which tokens it wrote.
fn credit_edits(trail: &Trail, weight: &LineWeight, table: &mut CandidateTable) {
    let focus_tokens = trail.anchor.focus.len();
    let mut tokens_written_later = 0;
    for EditingStep { step, depth, is_origin } in editing_steps(trail) {
        let candidate = candidate_for_line(table, trail, step, FoundBy::Reroute);
        let signals = &mut candidate.signals;
        if depth == 0 {
            signals[Signal::Owns] = 1.0;
            signals[Signal::OwnedShare] += weight.even_share;
            signals[Signal::OwnedWeight] += weight.relevant_share;
        } else {
            signals[Signal::EarlierForm] += weight.even_share;
        }
        signals[Signal::Origin] += weight.even_share * flag(is_origin);
        signals.raise(Signal::Novelty, step.novelty);
        signals.raise(Signal::Depth, reciprocal_rank(depth));
        signals[Signal::PredatesTokens] +=
            tokens_written_later as f32 / focus_tokens.max(1) as f32 / weight.lines_with_focus.max(1.0);

        let wrote_a_token = !step.introduced.is_empty();
        if wrote_a_token {
            let token_share = step.introduced.len() as f32 / focus_tokens as f32 / weight.lines_with_focus;
            signals[Signal::WroteAnyToken] = 1.0;
            signals[Signal::WroteTokens] += token_share;
            if !is_origin {
                signals[Signal::EditedTokens] += token_share;
                tokens_written_later += step.introduced.len();
            }
        }
        let strength = strength::CHANGED_LINE
            + weight.relevance / strength::RELEVANCE_DIVISOR
            + strength::CHANGED_TOKEN_BONUS * flag(wrote_a_token);
        candidate.record_fact(strength, Fact::ChangedLine(TracedLine::new(trail, step)));
    }
}
