//! Ranks for `semantic`: a weighted sum of a few signals, with weights that are set by hand and not fitted.

use super::candidates::to_candidate;
use crate::data::{Basis, Candidate, Signal, SignalContribution, Support};
use crate::engine::gather::{GatheredFacts, Shortlist, UnrankedCandidate};

/// With this lead over the runner-up, the rule is fairly sure of its answer.
const CLEAR_LEAD: f32 = 1.5;

/// The weights count first how much a commit changed the fixed code's behaviour, then how near the report it was made,
/// and then its author.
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

/// Returns the shortlist as candidates, with the highest score first and, of equals, the nearest to the fix.
pub fn rank(facts: &GatheredFacts, shortlist: &Shortlist) -> Vec<Candidate> {
    let mut scored: Vec<(f32, &UnrankedCandidate)> = Vec::new();
    for unranked in &shortlist.candidates {
        scored.push((contributions(unranked).map(|part| part.effect).sum(), unranked));
    }
    scored.sort_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.distance.cmp(&b.distance)));
    let has_clear_winner = match scored[..] {
        [(best, _), (runner_up, _), ..] => best - runner_up >= CLEAR_LEAD,
        _ => true,
    };
    let mut candidates = Vec::new();
    for (rank, (_, unranked)) in scored.into_iter().enumerate() {
        let support = if rank == 0 && has_clear_winner { Support::Unrivalled } else { Support::Weak };
        candidates.push(Candidate {
            basis: Basis::Inferred(support),
            contributions: SignalContribution::largest_first(contributions(unranked)),
            ..to_candidate(facts, unranked, None)
        });
    }
    candidates
}

fn contributions(unranked: &UnrankedCandidate) -> impl Iterator<Item = SignalContribution> {
    RULE.iter().map(|&(signal, weight)| {
        let value = unranked.signals[signal];
        SignalContribution::new(signal, value, weight * value)
    })
}
