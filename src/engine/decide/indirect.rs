//! Finds the answers that would sound sure although nothing shows that they changed what the fixed code does.
//!
//! The labels that the weights are fitted to flatter whichever commit last touched the fixed lines. So a recent
//! refactoring, or the removal of any call, can get a probability that its evidence does not bear out.

use crate::data::{Candidate, Doubt, Signal, SignalContribution};
use crate::engine::gather::{GatheredFacts, PossibleCulprits, UnrankedCandidate};

/// Shares of lines are sums of fractions, so all of the lines may come to a little less than 1.
const ALL_LINES: f32 = 0.99;
/// A refactoring's score is held this far below that of the lines' owner, which leaves it two thirds of the odds.
const BELOW_OWNER: f32 = 0.4;

/// Returns what to take from the score of a commit that only refactored every changed line, so that it ranks after the
/// best of those who wrote them. `lead` is how much higher than that owner it scores.
pub fn refactoring_penalty(candidate: &UnrankedCandidate, lead: f32) -> Option<SignalContribution> {
    let signals = &candidate.signals;
    let only_refactored = weakness_of(candidate) == Some(Doubt::Refactored)
        && signals[Signal::Skipped] + signals[Signal::Moved] > ALL_LINES
        && signals[Signal::EditedWhileMoving] == 0.0;
    let effect = -(lead + BELOW_OWNER);
    (only_refactored && effect < 0.0).then_some(SignalContribution {
        signal: "after_owner",
        meaning: "it kept the meaning of every changed line, so it ranks after their author",
        value: 1.0,
        effect,
    })
}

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
