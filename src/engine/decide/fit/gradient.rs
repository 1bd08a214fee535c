//! The gradient of the loss, which is the negative log of the probability that the right answers get.
//!
//! A gradient has one slope for each weight, so it is kept in a `Weights` too.

use super::example::WeightedExample;
use crate::data::{HIDDEN_UNITS, NetworkLayer, Signal, Weights};
use crate::engine::decide::network::{NetworkPass, softmax};

/// How far the true weight of a signal may lie from its prior. Declared culprits were mostly found with blame, so
/// labels flatter whichever commit touched the line last, and must not overrule the priors lightly.
const PRIOR_SPREAD: f32 = 0.15;
/// A choice whose probability is off by less than this adds nothing worth the time.
const NEGLIGIBLE_ERROR: f32 = 1e-4;
/// The right answers count as having at least this probability, so that nothing is divided by zero.
const MIN_PROBABILITY: f64 = 1e-300;

/// Adds one example's slopes to the gradient. Each signal is first multiplied by its entry in `mask`.
pub fn add_example(weights: &Weights, weighted: WeightedExample<'_>, mask: &[f32], gradient: &mut Weights) {
    let WeightedExample { example, importance } = weighted;
    let mut inputs: Vec<Vec<f32>> = Vec::new();
    for choice in &example.choices {
        inputs.push(weights.standardised(&choice.signals).zip(mask).map(|(value, factor)| value * factor).collect());
    }
    let passes: Vec<NetworkPass> = inputs.iter().map(|values| weights.forward(values.iter().copied())).collect();
    let probabilities = softmax(&passes.iter().map(|pass| pass.score).collect::<Vec<_>>());
    let right_choices = example.choices.iter().zip(&probabilities).filter(|(choice, _)| choice.is_right);
    let total_right: f64 = right_choices.map(|(_, probability)| probability).sum();

    for (index, choice) in example.choices.iter().enumerate() {
        // The right answers should share all of the probability, in the proportions that they have now.
        let target = if choice.is_right { probabilities[index] / total_right.max(MIN_PROBABILITY) } else { 0.0 };
        let error = (probabilities[index] - target) as f32;
        if error.abs() < NEGLIGIBLE_ERROR {
            continue;
        }
        propagate_back(weights, &inputs[index], &passes[index].activations, importance * error, gradient);
    }
}

/// Adds to the gradient what each weight contributed to one choice's error.
fn propagate_back(weights: &Weights, values: &[f32], activations: &NetworkLayer, error: f32, gradient: &mut Weights) {
    let unit_errors: NetworkLayer =
        std::array::from_fn(|unit| if activations[unit] > 0.0 { error * weights.output[unit] } else { 0.0 });
    for unit in 0..HIDDEN_UNITS {
        gradient.output[unit] += error * activations[unit];
        gradient.bias[unit] += unit_errors[unit];
    }
    for (slopes, value) in gradient.inputs.iter_mut().zip(values) {
        slopes.direct += error * value;
        for (slope, unit_error) in slopes.hidden.iter_mut().zip(&unit_errors) {
            *slope += unit_error * value;
        }
    }
}

/// Keeps each signal that has a prior out of the hidden layer, and pulls its direct weight towards that prior, so that
/// it takes many fixes to move. `batch_share` is the batch's share of all the examples.
pub fn hold_to_priors(weights: &mut Weights, gradient: &mut Weights, batch_share: f32) {
    for (index, signal) in Signal::ALL.iter().enumerate().filter(|(_, signal)| signal.prior() != 0.0) {
        let input = &mut weights.inputs[index];
        let slopes = &mut gradient.inputs[index];
        input.hidden = [0.0; HIDDEN_UNITS];
        slopes.hidden = [0.0; HIDDEN_UNITS];
        let excess = input.direct / input.scale - signal.prior();
        slopes.direct += batch_share * excess / input.scale / PRIOR_SPREAD.powi(2);
    }
}
