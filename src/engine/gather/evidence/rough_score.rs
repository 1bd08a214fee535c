//! A rough score, by which the many commits of a file's history are cut to a shortlist.
//!
//! Its weights are set by hand. It only has to keep the culprit on the shortlist; `decide` does the real ranking.

use crate::data::Signal::{self, *};
use crate::data::Signals;

/// Signals that each add the same amount to the rough score.
struct SignalTier {
    weight: f32,
    signals: &'static [Signal],
}

impl SignalTier {
    fn score(&self, signals: &Signals) -> f32 {
        self.weight * self.signals.iter().map(|&signal| signals[signal]).sum::<f32>()
    }
}

/// The commit wrote what the fix changes.
const DIRECT: SignalTier = SignalTier { weight: 3.0, signals: &[Owns, OwnedWeight, WroteTokens, Origin] };

#[rustfmt::skip]
const STRONG: SignalTier = SignalTier { weight: 1.5, signals: &[
    ContextEdited, EarlierForm, PlainBlame, WroteNearby, RemovedLine, RemovedExpression, RemovedGuard, DroppedGuard,
    SubjectInSubject, SubjectInMessage, SubjectCovered,
] };

#[rustfmt::skip]
const MODERATE: SignalTier = SignalTier { weight: 1.0, signals: &[
    Closeness, FunctionOrder, Depth, ContextOrder, UseWritten, DefinitionWritten, FunctionOrigin, AddedNewName,
    IntroducedNewName, IntroducedMessageName, SubjectInCode, MessageInMessage, CodeInSubject, CitedAlike, CitedRecently,
    Forerunner, FirstInCode,
] };

#[rustfmt::skip]
const WEAK: SignalTier = SignalTier { weight: 0.5, signals: &[
    FunctionsTouched, FilesTouched, CreatedFile, ControlOwned, ControlOrigin, UseOwned, DefinitionOwned, RemovedName,
    AddedLikeExpression, ChangedMessageName, ChangedCalls, RemovedGuardFar,
] };

/// The commit is where the fixed code or its feature began, which is where vulnerabilities tend to come from.
#[rustfmt::skip]
const BEGINNINGS: SignalTier = SignalTier { weight: 2.0, signals: &[
    CreatedFile, DeepOrigin, ContextDeepOrigin, FunctionOrigin, FirstInSubject, FirstInCode, FirstForMessage,
] };

/// The weight of being among a fixed file's latest commits, which is where regressions tend to come from.
const RECENCY_WEIGHT: f32 = 1.5;

/// Returns the rough score of a candidate for a regression, which favours recent commits.
pub fn favouring_recent(signals: &Signals) -> f32 {
    regardless_of_age(signals) + RECENCY_WEIGHT * signals[FileOrder].sqrt()
}

/// Returns the rough score of a candidate for a vulnerability, which favours the commits where the code began.
pub fn favouring_beginnings(signals: &Signals) -> f32 {
    regardless_of_age(signals) + BEGINNINGS.score(signals)
}

fn regardless_of_age(signals: &Signals) -> f32 {
    DIRECT.score(signals) + STRONG.score(signals) + MODERATE.score(signals) + WEAK.score(signals)
}
