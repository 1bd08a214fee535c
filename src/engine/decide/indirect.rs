//! Finds the answers that would sound sure although nothing shows that they changed what the fixed code does.
//!
//! The labels that the weights are fitted to flatter whichever commit last touched the fixed lines. So a recent
//! refactoring, or the removal of any call, can get a probability that its evidence does not bear out.

use crate::data::{Candidate, Doubt, Signal};
use crate::engine::gather::{GatheredFacts, PossibleCulprits, UnrankedCandidate};

/// Returns the doubt that lowers the confidence of such a candidate. One that is unsure anyway needs none, and nor does
/// one that the fix's message blames.
pub fn doubt_about(facts: &GatheredFacts, candidate: &Candidate) -> Option<Doubt> {
    let PossibleCulprits::ToRank(input) = &facts.possible_culprits else { return None };
    if candidate.probability().is_none() || input.declared.contains(&candidate.commit.id) {
        return None;
    }
    let unranked = input.shortlist.candidates.iter().find(|unranked| unranked.id == candidate.commit.id)?;
    weakness_of(unranked).filter(|&doubt| candidate.basis.confidence(&[doubt]) < candidate.confidence())
}

fn weakness_of(candidate: &UnrankedCandidate) -> Option<Doubt> {
    let has = |signal: Signal| candidate.signals[signal] > 0.0;
    if candidate.dropped_known_guard || has(Signal::RemovedLineLocal) || has(Signal::WroteAnyToken) {
        return None;
    }
    let edited_a_fixed_line = has(Signal::Depth);
    if edited_a_fixed_line {
        // An extraction that adapts a line to its new function is not stepped past, but did not write the fault either.
        (has(Signal::FunctionOrigin) && !has(Signal::Origin)).then_some(Doubt::Indirect)
    } else if has(Signal::Skipped) || has(Signal::Moved) {
        Some(Doubt::Refactored)
    } else {
        has(Signal::DroppedGuard).then_some(Doubt::Indirect)
    }
}
