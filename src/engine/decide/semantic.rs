//! `semantic`: a fixed rule over the signals.

use crate::data::{Basis, Candidate, Signal, SignalContribution, Support};
use crate::engine::gather::{Inquiry, Pool, Suspect};

/// The lead over the runner-up at which the rule is fairly sure.
const CLEAR_LEAD: f32 = 1.5;

/// How much the commit changed the fixed code's behaviour, then nearness to the report, then the author.
const RULE: &[(Signal, f32)] = &[
    (Signal::DroppedGuard, 6.0),
    (Signal::RemovedGuard, 2.0),
    (Signal::RemovedGuardFar, 0.5),
    (Signal::RemovedLineLocal, 3.0),
    (Signal::Owns, 1.8),
    (Signal::OwnedWeight, 1.5),
    (Signal::WroteTokens, 4.0),
    (Signal::Origin, 0.5),
    (Signal::ContextEdited, 1.0),
    (Signal::WroteNearby, 1.5),
    (Signal::GuardedUse, 2.5),
    (Signal::UseWritten, 0.5),
    (Signal::DefinitionWritten, 0.3),
    (Signal::ControlOwned, 0.2),
    (Signal::AddedGuarded, 0.5),
    (Signal::AddedAcquisition, 0.5),
    (Signal::LocalAdded, 0.3),
    (Signal::OnlyRefactored, -3.0),
    (Signal::Age, -0.28),
    (Signal::SameAuthor, 0.1),
];

pub fn rank(inquiry: &Inquiry, pool: &Pool) -> Vec<Candidate> {
    let terms = |suspect: &Suspect| {
        let term = |&(signal, weight): &(Signal, f32)| {
            SignalContribution::new(signal, suspect.signals[signal], weight * suspect.signals[signal])
        };
        RULE.iter().map(term).collect::<Vec<SignalContribution>>()
    };
    let mut scored: Vec<(f32, &Suspect)> =
        pool.suspects.iter().map(|suspect| (terms(suspect).iter().map(|term| term.effect).sum(), suspect)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.distance.cmp(&b.1.distance)));
    let is_clear = scored.get(1).is_none_or(|runner_up| scored[0].0 - runner_up.0 >= CLEAR_LEAD);
    let candidate = |(rank, (_, suspect)): (usize, (f32, &Suspect))| Candidate {
        basis: Basis::Inferred(if rank == 0 && is_clear { Support::Unrivalled } else { Support::Weak }),
        contributions: SignalContribution::largest_first(terms(suspect).into_iter()),
        ..super::candidate(inquiry, suspect, None)
    };
    scored.into_iter().enumerate().map(candidate).collect()
}
