//! The network that scores a candidate: a weighted sum of its signals, plus one small hidden layer of rectified units.

use crate::data::{HIDDEN_UNITS, NetworkLayer, Signal, SignalContribution, Signals, Weights};

/// A score is explained by sampling the network's slope at this many points between two sets of signals.
const EXPLANATION_STEPS: usize = 16;

/// What the network computes from one set of signals.
pub(super) struct NetworkPass {
    pub score: f32,
    /// The output of each hidden unit, which is 0 for a unit that is not active.
    pub activations: NetworkLayer,
}

impl Weights {
    /// Turns the scores of a whole shortlist, that of "none of these" among them, into probabilities.
    pub(super) fn probabilities(&self, scores: &[f32]) -> Vec<f64> {
        softmax(scores).into_iter().map(|probability| probability * f64::from(self.trust)).collect()
    }

    /// Returns the signals, each centred and scaled as the network expects.
    pub(super) fn standardised(&self, Signals { values }: &Signals) -> impl Iterator<Item = f32> {
        self.inputs.iter().zip(values).map(|(input, &value)| input.standardise(value))
    }

    /// Runs the network on signals that are already standardised.
    pub(super) fn forward(&self, values: impl Iterator<Item = f32>) -> NetworkPass {
        let mut direct_score = 0.0;
        let mut hidden_sums = self.bias;
        for (input, value) in self.inputs.iter().zip(values) {
            direct_score += input.direct * value;
            for (sum, weight) in hidden_sums.iter_mut().zip(&input.hidden) {
                *sum += weight * value;
            }
        }
        let activations = hidden_sums.map(|sum| sum.max(0.0));
        NetworkPass { score: direct_score + dot_product(&activations, &self.output), activations }
    }

    pub(super) fn score(&self, signals: &Signals) -> f32 {
        self.forward(self.standardised(signals)).score
    }

    /// Returns what each signal adds to the score beyond that of `reference`, largest first. The effects are slopes
    /// averaged along the line between the two sets of signals, so they add up to the difference in score.
    pub(super) fn explain(&self, signals: &Signals, reference: &Signals) -> Vec<SignalContribution> {
        let unit_slopes = self.average_unit_slopes(reference, signals);
        let contributions = Signal::ALL.iter().zip(&self.inputs).map(|(&signal, input)| {
            let slope = input.direct + dot_product(&input.hidden, &unit_slopes);
            let effect = slope * (signals[signal] - reference[signal]) / input.scale;
            SignalContribution::new(signal, signals[signal], effect)
        });
        SignalContribution::largest_first(contributions)
    }

    /// Returns each hidden unit's output weight, times the share of the way from `start` to `end` on which it is
    /// active.
    fn average_unit_slopes(&self, start: &Signals, end: &Signals) -> NetworkLayer {
        let mut slopes = [0.0; HIDDEN_UNITS];
        for step in 0..EXPLANATION_STEPS {
            let progress = (step as f32 + 0.5) / EXPLANATION_STEPS as f32;
            let mut between = Signals::default();
            for &signal in Signal::ALL {
                between[signal] = start[signal] + progress * (end[signal] - start[signal]);
            }
            let activations = self.forward(self.standardised(&between)).activations;
            for unit in (0..HIDDEN_UNITS).filter(|&unit| activations[unit] > 0.0) {
                slopes[unit] += self.output[unit] / EXPLANATION_STEPS as f32;
            }
        }
        slopes
    }
}

fn dot_product(first: &NetworkLayer, second: &NetworkLayer) -> f32 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Turns scores into probabilities that sum to 1. The highest score is taken from each first, so that none overflows.
pub(super) fn softmax(scores: &[f32]) -> Vec<f64> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f64> = scores.iter().map(|score| f64::from(score - highest).exp()).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|own| own / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Goal;

    #[test]
    fn effects_add_up_to_the_difference_in_score() {
        let weights = Weights::built_in(Goal::Regression);
        let mut signals = Signals::default();
        signals[Signal::Owns] = 1.0;
        signals[Signal::WroteTokens] = 1.0;
        signals[Signal::Age] = 3.0;
        let total: f32 = weights.explain(&signals, &Signals::default()).iter().map(|part| part.effect).sum();
        assert!((total - (weights.score(&signals) - weights.score(&Signals::default()))).abs() < 0.05);
    }
}
