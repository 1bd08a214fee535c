//! Signals that sum up the others, for the ranking's fixed rules.

use super::{Suspect, flag};
use crate::data::{Signal, Trail, fixed_lines};

pub(super) fn weigh(trails: &[Trail], suspects: &mut [Suspect]) {
    use Signal::*;
    let newest_owner = fixed_lines(trails).filter_map(Trail::owner).map(|step| step.distance).min().unwrap_or(u32::MAX);
    for suspect in suspects {
        let mut steps =
            fixed_lines(trails).flat_map(Trail::since_rewrite).filter(|step| step.commit() == suspect.id).peekable();
        let signals = &mut suspect.signals;
        let most = |among: &[Signal]| among.iter().map(|&signal| signals[signal]).fold(0.0, f32::max);
        let only_refactored = steps.peek().is_some()
            && steps.all(|step| step.skipped.is_some())
            && most(&[RemovedGuard, RemovedLineLocal]) == 0.0;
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
        signals[Unconnected] = flag(in_code == 0.0 && by_terms < 0.1 && by_words < 0.2);
        signals[DroppedGuard] *= flag(suspect.distance < newest_owner);
    }
}
