//! Signals that compare each candidate with the others on the shortlist. The network scores one candidate at a time,
//! and so could not otherwise see which is best at what.

use super::candidate::UnrankedCandidate;
use super::scale::flag;
use crate::data::Signal::{self, *};

/// Pairs each compared signal with the signal that holds its share of the largest value on the shortlist.
const COMPARED: [(Signal, Signal); 10] = [
    (SubjectInMessage, RelativeSubjectInMessage),
    (SubjectInSubject, RelativeSubjectInSubject),
    (MessageInMessage, RelativeMessageInMessage),
    (CodeInMessage, RelativeCodeInMessage),
    (AddedNewName, RelativeAddedNewName),
    (AddedExpression, RelativeAddedExpression),
    (ChangedMessageName, RelativeChangedMessageName),
    (LocalAdded, RelativeLocalAdded),
    (WroteInFunction, RelativeWroteInFunction),
    (Closeness, RelativeCloseness),
];
/// This is added to the largest value, so that a signal which no candidate has is not divided by zero.
const DIVISOR_FLOOR: f32 = 1e-3;
/// The logarithms of two distances count as differing by at most this much, which is a factor of about twenty.
const LARGEST_LOG_GAP: f32 = 3.0;

pub(super) fn add_signals(candidates: &mut [UnrankedCandidate]) {
    for (own, relative) in COMPARED {
        let largest = candidates.iter().map(|candidate| candidate.signals[own]).fold(0.0, f32::max);
        for candidate in candidates.iter_mut() {
            candidate.signals[relative] = candidate.signals[own] / (largest + DIVISOR_FLOOR);
        }
    }
    let owners = candidates.iter().filter(|candidate| candidate.signals[Owns] > 0.0);
    let Some(newest_owner) = owners.map(|owner| owner.signals[Distance]).reduce(f32::min) else { return };
    for candidate in candidates {
        let distance = candidate.signals[Distance];
        candidate.signals[BeyondNewestOwner] = (distance - newest_owner).clamp(-LARGEST_LOG_GAP, LARGEST_LOG_GAP);
        candidate.signals[NewerThanOwners] = flag(distance < newest_owner);
    }
}
