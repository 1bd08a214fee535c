//! From signals to an order: the fitted model of `auto`, and the fixed rule of `semantic`.

mod fit;
mod model;

pub use fit::{Example, Training, fit};
pub use model::Weights;

use crate::model::{Confidence, Contribution, Signal, Signals};

const HIGH_FROM: f64 = 0.8;
const MEDIUM_FROM: f64 = 0.5;

/// Fixed amounts beside the fitted score. Declared culprits are mostly recent regressions that someone found with
/// blame, so labels flatter whichever commit is recent or blamed, and cannot teach these.
const RULES: [(Signal, f32); 4] = [
    (Signal::OnlyRefactored, -2.5),
    (Signal::DroppedGuard, 3.0),
    (Signal::Unconnected, -2.0),
    (Signal::FewOthers, -1.0),
];

pub fn score(weights: &Weights, signals: &Signals) -> f32 {
    weights.score(signals) + RULES.iter().map(|&(signal, amount)| amount * signals[signal]).sum::<f32>()
}

/// What each signal adds to the score beyond that of `reference`, largest first.
pub fn explain(weights: &Weights, signals: &Signals, reference: &Signals) -> Vec<Contribution> {
    let rules =
        RULES.iter().map(|&(signal, amount)| Contribution::new(signal, signals[signal], amount * signals[signal]));
    Contribution::largest_first(weights.explain(signals, reference).into_iter().chain(rules))
}

pub fn confidence(probability: f64) -> Confidence {
    match probability {
        HIGH_FROM.. => Confidence::High,
        MEDIUM_FROM.. => Confidence::Medium,
        _ => Confidence::Low,
    }
}

/// Whether the runner-up is likely enough that the order of the two is in doubt.
pub fn is_close_call(best: f64, runner_up: f64) -> bool {
    runner_up >= 0.2 && runner_up >= best / 2.0
}

/// How much the commit changed the fixed code's behaviour, then nearness to the report, then the author.
pub const SEMANTIC_RULE: &[(Signal, f32)] = &[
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

pub fn semantic_score(signals: &Signals) -> f32 {
    SEMANTIC_RULE.iter().map(|&(signal, weight)| weight * signals[signal]).sum()
}
