//! The weights from which a fit starts when it is given none.

use super::example::RankingExample;
use crate::data::{HIDDEN_UNITS, NetworkInput, NetworkLayer, Signal, Weights};

/// This is added to each variance, which keeps a signal that seldom varies from being blown up by standardising.
const MIN_VARIANCE: f32 = 0.02;
/// The weights into and out of the hidden layer start at random, at most this far from zero. Each is about one over the
/// square root of the number of values that are summed.
const INPUT_SPREAD: f32 = 0.08;
const OUTPUT_SPREAD: f32 = 0.17;

/// Returns weights that standardise each signal as the examples call for, and that weigh it by its prior.
pub fn initial_weights(examples: &[&RankingExample], random: &mut fastrand::Rng) -> Weights {
    let mut weights = zero_weights();
    for (&signal, input) in Signal::ALL.iter().zip(&mut weights.inputs) {
        let mean = mean_of_power(examples, signal, 1);
        let variance = mean_of_power(examples, signal, 2) - mean * mean;
        let scale = (variance + MIN_VARIANCE).sqrt();
        let hidden = random_layer(INPUT_SPREAD, random);
        *input = NetworkInput { mean, scale, direct: signal.prior() * scale, hidden };
    }
    weights.output = random_layer(OUTPUT_SPREAD, random);
    weights
}

/// Returns only the direct weights of `initial`, which are the priors that a fit from nothing is pulled towards.
pub fn priors_of(initial: &Weights) -> Weights {
    let inputs = initial.inputs.iter().map(|input| NetworkInput { direct: input.direct, ..NetworkInput::UNUSED });
    Weights { inputs: inputs.collect(), ..zero_weights() }
}

pub fn zero_weights() -> Weights {
    Weights {
        inputs: vec![NetworkInput::UNUSED; Signal::ALL.len()],
        bias: [0.0; HIDDEN_UNITS],
        output: [0.0; HIDDEN_UNITS],
        trust: 1.0,
    }
}

/// Returns the mean of a signal, raised to a power, over every choice of every example.
fn mean_of_power(examples: &[&RankingExample], signal: Signal, power: i32) -> f32 {
    let choices = examples.iter().flat_map(|example| &example.choices);
    let count = choices.clone().count().max(1) as f64;
    (choices.map(|choice| f64::from(choice.signals[signal]).powi(power)).sum::<f64>() / count) as f32
}

/// Returns weights that are spread evenly between `-spread` and `spread`.
fn random_layer(spread: f32, random: &mut fastrand::Rng) -> NetworkLayer {
    std::array::from_fn(|_| (random.f32() * 2.0 - 1.0) * spread)
}
