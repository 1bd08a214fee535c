//! Fits the network's weights to fixes whose culprits are known.
//!
//! The fit makes the true culprits as likely as it can under a softmax over each shortlist. It starts from given
//! weights or from `initial` ones, and for each batch of examples takes one step of `adam` down the `gradient`.

mod adam;
mod example;
mod gradient;
mod initial;
mod options;
mod vulnerability;

pub use example::{RankingExample, WeightedExample};
pub use options::TrainingOptions;
pub use vulnerability::start_for_vulnerabilities;

use crate::data::{Goal, NetworkInput, Signal, Weights};
use adam::AdamOptimiser;
use initial::{initial_weights, priors_of, zero_weights};

/// The seed is fixed, so that the same examples in the same order always give the same weights.
const SEED: u64 = 1;

/// Every score of a fit from nothing is scaled by this. Without it, answers in other projects are right two points less
/// often than they say.
const TEMPERING: f32 = 0.94;

/// Returns weights fitted to the examples.
pub fn fit_weights(weighted: &[WeightedExample<'_>], training: &TrainingOptions<'_>) -> Weights {
    let examples: Vec<&RankingExample> = weighted.iter().map(|weighted| weighted.example).collect();
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut weights = match (training.start, training.goal) {
        (None, _) => initial_weights(&examples, &mut random),
        (Some(start), Goal::Regression) => start.clone(),
        (Some(start), Goal::Vulnerability) => {
            vulnerability::restandardised(start, &initial_weights(&examples, &mut random))
        }
    };
    let resting = if training.start.is_some() { weights.clone() } else { priors_of(&weights) };
    let schedule = training.schedule(examples.len());
    let mut optimiser = AdamOptimiser::new(&schedule, resting, examples.len());
    let mut shuffled = weighted.to_vec();
    for _ in 0..schedule.epochs {
        random.shuffle(&mut shuffled);
        for batch in shuffled.chunks(schedule.batch_size) {
            let mut gradient = zero_weights();
            for &example in batch {
                let mask = dropout_mask(training, schedule.dropout, &mut random);
                gradient::add_example(&weights, example, &mask, &mut gradient);
            }
            if training.goal == Goal::Vulnerability {
                vulnerability::keep_to_plain_sum(&mut gradient);
            }
            gradient::hold_to_priors(&mut weights, &mut gradient, batch.len() as f32 / examples.len() as f32);
            optimiser.step(&mut weights, gradient);
        }
    }
    for (input, &signal) in weights.inputs.iter_mut().zip(Signal::ALL) {
        if !training.uses(signal) {
            *input = NetworkInput::UNUSED;
        }
    }
    calibrate(&mut weights, &examples, training);
    weights
}

/// Returns a factor for each signal: 0 for one that is unused or hidden at random, and for the others what makes up for
/// the hidden ones on average.
fn dropout_mask(training: &TrainingOptions<'_>, dropout: f32, random: &mut fastrand::Rng) -> Vec<f32> {
    let mut mask = Vec::with_capacity(Signal::ALL.len());
    for &signal in Signal::ALL {
        let is_shown = training.uses(signal) && random.f32() >= dropout;
        mask.push(if is_shown { 1.0 / (1.0 - dropout) } else { 0.0 });
    }
    mask
}

/// Lowers the probabilities that fitted weights give, so that they match how often the answers are right.
fn calibrate(weights: &mut Weights, examples: &[&RankingExample], training: &TrainingOptions<'_>) {
    if training.goal == Goal::Vulnerability {
        // A weighted sum cannot tell when the culprit is off the shortlist, so that share is held back from every
        // answer.
        let listed = examples.iter().filter(|example| example.lists_a_culprit()).count();
        weights.trust = listed as f32 / examples.len().max(1) as f32;
    } else if training.start.is_none() {
        for weight in weights.inputs.iter_mut().map(|input| &mut input.direct).chain(&mut weights.output) {
            *weight *= TEMPERING;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::example::LabelledChoice;
    use super::*;
    use crate::data::{SignalGroup, Signals};

    #[test]
    fn fitting_finds_the_signal_that_tells_unless_its_group_is_left_out() {
        let choice = |owns: f32| {
            let mut signals = Signals::default();
            signals[Signal::Owns] = owns;
            LabelledChoice { signals, is_right: owns > 0.0 }
        };
        let example =
            RankingExample { choices: vec![choice(0.0), choice(1.0), choice(0.0)], culprit_distance: Some(0) };
        let examples = [WeightedExample { example: &example, importance: 1.0 }; 200];
        let margin = |without| {
            let weights = fit_weights(&examples, &TrainingOptions { start: None, goal: Goal::Regression, without });
            weights.score(&example.choices[1].signals) - weights.score(&example.choices[0].signals)
        };
        assert!(margin(None) > 1.0);
        assert_eq!(margin(Some(SignalGroup::Blame)), 0.0);
    }
}
