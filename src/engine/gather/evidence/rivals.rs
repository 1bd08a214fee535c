//! Each candidate beside the others. The network scores one at a time, and cannot see who is best at what.

use super::{Suspect, flag};
use crate::data::Signal::{self, *};

/// A signal, and its share of the largest value in the pool.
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
/// In the logarithm of the distance.
const FURTHEST: f32 = 3.0;

pub(super) fn weigh(suspects: &mut [Suspect]) {
    for (own, relative) in COMPARED {
        let best = suspects.iter().map(|suspect| suspect.signals[own]).fold(0.0, f32::max);
        suspects.iter_mut().for_each(|suspect| suspect.signals[relative] = suspect.signals[own] / (best + 1e-3));
    }
    let owners = suspects.iter().filter(|suspect| suspect.signals[Owns] > 0.0);
    let Some(newest) = owners.map(|owner| owner.signals[Distance]).reduce(f32::min) else { return };
    for Suspect { signals, .. } in suspects {
        signals[BeyondNewestOwner] = (signals[Distance] - newest).clamp(-FURTHEST, FURTHEST);
        signals[NewerThanOwners] = flag(signals[Distance] < newest);
    }
}
