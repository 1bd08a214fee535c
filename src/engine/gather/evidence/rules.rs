//! Signals that sum up a commit's steps on all trails, and its other signals.

use super::{Suspect, flag};
use crate::data::{Signal, SkipReason, Trail, TrailStep, fixed_lines};

/// What a commit would be credited with merely for writing a function's head and braces around older code.
const SCAFFOLDING: [Signal; 8] = {
    use Signal::*;
    [
        FunctionOrigin,
        SignatureOwned,
        DefinitionOwned,
        DefinitionWritten,
        ContextOwned,
        ContextOrigin,
        WroteNearby,
        WroteInFunction,
    ]
};

pub(super) fn weigh(trails: &[Trail], suspects: &mut [Suspect]) {
    use Signal::*;
    let newest_owner = fixed_lines(trails).filter_map(Trail::owner).map(|step| step.distance).min().unwrap_or(u32::MAX);
    for suspect in suspects {
        let is_own = |step: &&TrailStep| step.commit() == suspect.id;
        let on_fixed_lines: Vec<&TrailStep> =
            fixed_lines(trails).flat_map(Trail::since_rewrite).filter(is_own).collect();
        let anywhere = || trails.iter().flat_map(|trail| &trail.steps).filter(is_own);
        let signals = &mut suspect.signals;
        signals[Unwrapped] = flag(anywhere().any(|step| step.nesting < 0));
        signals[Wrapped] = flag(anywhere().any(|step| step.nesting > 0));
        signals[EditedWhileMoving] = flag(on_fixed_lines.iter().any(|step| step.edited_around));
        signals[DroppedGuard] *= flag(suspect.distance < newest_owner);
        let most = |among: &[Signal]| among.iter().map(|&signal| signals[signal]).fold(0.0, f32::max);
        // A rename shows as a change of every condition that holds the name.
        let changed_conditions = most(&[LocalConditions]) > 0.0
            && on_fixed_lines.iter().all(|step| step.skipped == Some(SkipReason::Whitespace));
        // Extracting or inlining a function writes new lines around the ones that it moves.
        let changed_a_call =
            on_fixed_lines.iter().any(|step| matches!(step.skipped, Some(SkipReason::Extract | SkipReason::Inline)));
        let only_refactored = !on_fixed_lines.is_empty()
            && on_fixed_lines.iter().all(|step| step.skipped.is_some())
            && (changed_a_call || anywhere().all(|step| step.skipped.is_some()))
            && !changed_conditions
            && most(&[EditedWhileMoving, DroppedGuard, RemovedGuard, RemovedLineLocal]) == 0.0;
        let in_code = most(&[
            Depth,
            Forerunner,
            ContextEdited,
            FunctionsTouched,
            DefinitionOwned,
            RemovedGuardFar,
            RemovedLine,
            AddedLine,
            AddedLikeLine,
            IntroducedNewName,
            IntroducedMessageName,
        ]);
        let by_terms = most(&[
            RemovedExpression,
            AddedLikeExpression,
            RemovedName,
            AddedNewName,
            ChangedMessageName,
            ChangedCalls,
            CitedAlike,
        ]);
        let by_words = most(&[SubjectInMessage, SubjectInCode, MessageHasSubject, CodeInSubject]);
        signals[OnlyRefactored] = flag(only_refactored);
        if only_refactored && changed_a_call {
            SCAFFOLDING.iter().for_each(|&signal| signals[signal] = 0.0);
        }
        signals[Unconnected] = flag(in_code == 0.0 && by_terms < 0.1 && by_words < 0.2);
    }
}
