//! The network: a weighted sum of the signals, plus one small hidden layer.

use crate::data::{HIDDEN, NetworkInput, NetworkLayer, Signal, SignalContribution, Signals, Weights};

impl Weights {
    /// For the scores of a whole pool, that of "none of these" among them.
    pub(super) fn probabilities(&self, scores: &[f32]) -> Vec<f64> {
        softmax(scores).into_iter().map(|probability| probability * f64::from(self.trust)).collect()
    }

    /// The score and the hidden layer's activations, for standardised signals.
    pub(super) fn forward(&self, values: impl Iterator<Item = f32>) -> (f32, NetworkLayer) {
        let (mut score, mut hidden) = (0.0, self.bias);
        for (input, value) in self.inputs.iter().zip(values) {
            score += input.direct * value;
            hidden.iter_mut().zip(input.hidden).for_each(|(sum, weight)| *sum += weight * value);
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        (score + hidden.iter().zip(self.output).map(|(active, weight)| active * weight).sum::<f32>(), hidden)
    }

    pub(super) fn score(&self, signals: &Signals) -> f32 {
        self.forward(self.inputs.iter().zip(signals.0).map(|(input, value)| input.standardise(value))).0
    }

    /// What each signal adds to the score beyond that of `reference`, largest first. The effects are gradients summed
    /// along the line between the two, so they add up to the difference in score.
    pub(super) fn explain(&self, signals: &Signals, reference: &Signals) -> Vec<SignalContribution> {
        const STEPS: usize = 16;
        let mut open = [0.0; HIDDEN];
        for along in (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32) {
            let between = self
                .inputs
                .iter()
                .zip(signals.0.iter().zip(reference.0))
                .map(|(input, (to, from))| input.standardise(from + along * (to - from)));
            let (_, hidden) = self.forward(between);
            (0..HIDDEN)
                .filter(|&unit| hidden[unit] > 0.0)
                .for_each(|unit| open[unit] += self.output[unit] / STEPS as f32);
        }
        let contribution = |(&signal, input): (&Signal, &NetworkInput)| {
            let slope = input.direct + input.hidden.iter().zip(open).map(|(weight, open)| weight * open).sum::<f32>();
            SignalContribution::new(
                signal,
                signals[signal],
                slope * (signals[signal] - reference[signal]) / input.scale,
            )
        };
        SignalContribution::largest_first(Signal::ALL.iter().zip(&self.inputs).map(contribution))
    }
}

pub(super) fn softmax(scores: &[f32]) -> Vec<f64> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f64> = scores.iter().map(|score| f64::from(score - highest).exp()).collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odd| odd / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Goal;

    #[test]
    fn effects_add_up_to_the_difference_in_score() {
        let (weights, mut signals) = (Weights::built_in(Goal::Regression), Signals::default());
        (signals[Signal::Owns], signals[Signal::WroteTokens], signals[Signal::Age]) = (1.0, 1.0, 3.0);
        let total: f32 = weights.explain(&signals, &Signals::default()).iter().map(|one| one.effect).sum();
        assert!((total - (weights.score(&signals) - weights.score(&Signals::default()))).abs() < 0.05);
    }
}
