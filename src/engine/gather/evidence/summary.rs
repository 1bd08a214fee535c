//! Signals that sum up a shortlisted commit's steps on all the trails, and its other signals.

use super::candidate::UnrankedCandidate;
use super::scale::flag;
use crate::data::Signal::{self, *};
use crate::data::{Signals, SkipReason, Trail, TrailStep, fixed_lines};

/// A commit would earn these signals merely for writing a function's head and braces around older code.
#[rustfmt::skip]
const EARNED_BY_SCAFFOLDING: [Signal; 8] = [
    FunctionOrigin, SignatureOwned, DefinitionOwned, DefinitionWritten, ContextOwned, ContextOrigin, WroteNearby,
    WroteInFunction,
];

/// Any of these signals shows that a commit did more than refactor.
const MORE_THAN_REFACTORING: [Signal; 4] = [EditedWhileMoving, DroppedGuard, RemovedGuard, RemovedLineLocal];

/// Any trace of one of these signals connects a commit to the fix through its code.
#[rustfmt::skip]
const CONNECTED_BY_CODE: [Signal; 11] = [
    Depth, Forerunner, ContextEdited, FunctionsTouched, DefinitionOwned, RemovedGuardFar, RemovedLine, AddedLine,
    AddedLikeLine, IntroducedNewName, IntroducedMessageName,
];
/// Shared names, expressions and words also turn up by chance, so they connect a commit only from these values on.
const MIN_SHARED_TERMS: f32 = 0.1;
const MIN_SHARED_WORDS: f32 = 0.2;
const CONNECTED_BY_TERMS: [Signal; 7] =
    [RemovedExpression, AddedLikeExpression, RemovedName, AddedNewName, ChangedMessageName, ChangedCalls, CitedAlike];
const CONNECTED_BY_WORDS: [Signal; 4] = [SubjectInMessage, SubjectInCode, MessageHasSubject, CodeInSubject];

/// The steps that one commit makes on the trails.
struct StepsOfCommit<'a> {
    /// Its steps on the trails of the fixed lines, since each line was last written anew.
    on_fixed_lines: Vec<&'a TrailStep>,
    /// All of its steps, on any trail.
    anywhere: Vec<&'a TrailStep>,
}

pub(super) fn add_signals(trails: &[Trail], candidates: &mut [UnrankedCandidate]) {
    let newest_owner = fixed_lines(trails).filter_map(Trail::owner).map(|step| step.distance).min().unwrap_or(u32::MAX);
    for candidate in candidates {
        let is_own = |step: &&TrailStep| step.commit() == candidate.id;
        let steps = StepsOfCommit {
            on_fixed_lines: fixed_lines(trails).flat_map(Trail::since_rewrite).filter(is_own).collect(),
            anywhere: trails.iter().flat_map(|trail| &trail.steps).filter(is_own).collect(),
        };
        let signals = &mut candidate.signals;
        signals[Unwrapped] = flag(steps.anywhere.iter().any(|step| step.nesting < 0));
        signals[Wrapped] = flag(steps.anywhere.iter().any(|step| step.nesting > 0));
        signals[EditedWhileMoving] = flag(steps.on_fixed_lines.iter().any(|step| step.edited_around));
        if candidate.distance >= newest_owner {
            // The guard was gone before the fixed lines took their present form, so it never protected them.
            signals[DroppedGuard] = 0.0;
        }
        // This looks at the signals of scaffolding too, so it comes before they are cleared.
        signals[Unconnected] = flag(!is_connected_to_fix(signals));
        let only_refactored = steps.only_refactor(signals);
        signals[OnlyRefactored] = flag(only_refactored);
        if only_refactored && steps.extract_or_inline() {
            for signal in EARNED_BY_SCAFFOLDING {
                signals[signal] = 0.0;
            }
        }
    }
}

impl StepsOfCommit<'_> {
    /// Tells whether the commit touched the fixed lines, and did nothing but refactor them.
    fn only_refactor(&self, signals: &Signals) -> bool {
        let is_skipped = |step: &&TrailStep| step.skipped.is_some();
        if self.on_fixed_lines.is_empty() || !self.on_fixed_lines.iter().all(is_skipped) {
            return false;
        }
        // Extracting or inlining a function writes new lines around the ones that it moves.
        let wrote_other_lines = !self.extract_or_inline() && !self.anywhere.iter().all(is_skipped);
        // A rename shows as a change of every condition that holds the name, so conditions count only beside a change
        // of whitespace.
        let changed_conditions = signals[LocalConditions] > 0.0
            && self.on_fixed_lines.iter().all(|step| step.skipped == Some(SkipReason::Whitespace));
        !wrote_other_lines && !changed_conditions && largest(signals, &MORE_THAN_REFACTORING) == 0.0
    }

    fn extract_or_inline(&self) -> bool {
        self.on_fixed_lines.iter().any(|step| matches!(step.skipped, Some(SkipReason::Extract | SkipReason::Inline)))
    }
}

/// Tells whether anything but its place in history connects the commit to the fix.
fn is_connected_to_fix(signals: &Signals) -> bool {
    largest(signals, &CONNECTED_BY_CODE) > 0.0
        || largest(signals, &CONNECTED_BY_TERMS) >= MIN_SHARED_TERMS
        || largest(signals, &CONNECTED_BY_WORDS) >= MIN_SHARED_WORDS
}

fn largest(signals: &Signals, among: &[Signal]) -> f32 {
    among.iter().map(|&signal| signals[signal]).fold(0.0, f32::max)
}
