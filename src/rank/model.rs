//! The model: a weighted sum of the signals plus one small hidden layer, and its file format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::error::{Context, Error, Result};
use crate::model::{Contribution, Signal, Signals};

/// The version of the file format.
const VERSION: u32 = 1;
pub(super) const HIDDEN: usize = 32;
pub(super) type Layer = [f32; HIDDEN];

/// What one signal feeds into the score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Input {
    /// The signal is first centred on `mean` and divided by `scale`.
    pub mean: f32,
    pub scale: f32,
    pub direct: f32,
    pub hidden: Layer,
}

impl Input {
    pub const UNUSED: Self = Self { mean: 0.0, scale: 1.0, direct: 0.0, hidden: [0.0; HIDDEN] };

    pub fn standardise(&self, value: f32) -> f32 {
        (value - self.mean) / self.scale
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    /// In the order of `Signal::ALL`.
    pub(super) inputs: Vec<Input>,
    pub(super) bias: Layer,
    pub(super) output: Layer,
    /// Scales every probability. Below 1 where too few labels were fitted to justify certainty.
    pub(super) trust: f32,
}

#[derive(Deserialize)]
struct Stored {
    bias: Layer,
    output: Layer,
    trust: Option<f32>,
    signals: BTreeMap<String, Input>,
}

impl Weights {
    pub fn built_in(vulnerability: bool) -> Arc<Self> {
        fn load(text: &str) -> Arc<Weights> {
            Arc::new(Weights::parse("the built-in weights", text).expect("a test reads them"))
        }
        static FIXES: LazyLock<Arc<Weights>> = LazyLock::new(|| load(include_str!("weights/fixes.json")));
        static VULNERABILITIES: LazyLock<Arc<Weights>> =
            LazyLock::new(|| load(include_str!("weights/vulnerabilities.json")));
        if vulnerability { VULNERABILITIES.clone() } else { FIXES.clone() }
    }

    /// A signal that the file lacks counts for nothing, so a file outlives the release that wrote it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let unreadable = || format!("'{name}' is not a weights file");
        let document: serde_json::Value = serde_json::from_str(text).context(unreadable)?;
        if document["version"] != VERSION {
            return Err(Error::new(format!(
                "'{name}' has version {}, and this git szz reads weights of version {VERSION}",
                document["version"]
            )));
        }
        let mut stored: Stored = serde_json::from_value(document).context(unreadable)?;
        let inputs: Vec<Input> =
            Signal::ALL.iter().map(|signal| stored.signals.remove(signal.name()).unwrap_or(Input::UNUSED)).collect();
        if let Some(unknown) = stored.signals.keys().next() {
            return Err(Error::new(format!("'{name}' weighs the unknown signal '{unknown}'"))
                .hint("upgrade git szz, or fit the weights again"));
        }
        let numbers = inputs
            .iter()
            .flat_map(|input| input.hidden.into_iter().chain([input.mean, input.direct, 1.0 / input.scale]));
        if !numbers.chain(stored.bias).chain(stored.output).all(|number| number.abs() < 1e6) {
            return Err(Error::new(format!("'{name}' holds a weight that is out of range")));
        }
        Ok(Self {
            inputs,
            bias: stored.bias,
            output: stored.output,
            trust: stored.trust.unwrap_or(1.0).clamp(0.0, 1.0),
        })
    }

    /// JSON with a line for each signal, so that a refit reads well in a diff.
    pub fn to_json(&self) -> String {
        let short = |number: f32| (number * 1e4).round() / 1e4;
        let layer = |layer: &Layer| serde_json::to_string(&layer.map(short)).expect("numbers serialize");
        let rows = Signal::ALL.iter().zip(&self.inputs).map(|(signal, input)| {
            let rounded = Input {
                mean: short(input.mean),
                scale: short(input.scale),
                direct: short(input.direct),
                hidden: input.hidden.map(short),
            };
            format!("    \"{}\": {}", signal.name(), serde_json::to_string(&rounded).expect("numbers serialize"))
        });
        let trust = short(self.trust);
        let (bias, output, rows) = (layer(&self.bias), layer(&self.output), rows.collect::<Vec<_>>().join(",\n"));
        format!(
            "{{\n  \"version\": {VERSION},\n  \"trust\": {trust},\n  \"bias\": {bias},\n  \"output\": {output},\n  \"signals\": {{\n{rows}\n  }}\n}}\n"
        )
    }

    /// For the scores of a whole pool, that of "none of these" among them.
    pub fn probabilities(&self, scores: &[f32]) -> Vec<f64> {
        softmax(scores).into_iter().map(|probability| probability * f64::from(self.trust)).collect()
    }

    /// The score and the hidden layer's activations, for standardised signals.
    pub(super) fn forward(&self, values: impl Iterator<Item = f32>) -> (f32, Layer) {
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
    pub(super) fn explain(&self, signals: &Signals, reference: &Signals) -> Vec<Contribution> {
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
        let contribution = |(&signal, input): (&Signal, &Input)| {
            let slope = input.direct + input.hidden.iter().zip(open).map(|(weight, open)| weight * open).sum::<f32>();
            Contribution::new(signal, signals[signal], slope * (signals[signal] - reference[signal]) / input.scale)
        };
        Contribution::largest_first(Signal::ALL.iter().zip(&self.inputs).map(contribution))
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

    #[test]
    fn the_built_in_weights_cover_every_signal_and_survive_a_round_trip() {
        let fitted = |(input, signal): (&Input, &Signal)| *input != Input::UNUSED || signal.group() == "rules";
        assert!(
            Weights::built_in(false).inputs.iter().zip(Signal::ALL).all(fitted),
            "refit the weights; see docs/accuracy.md"
        );
        for weights in [false, true].map(Weights::built_in) {
            assert_eq!(Weights::parse("copy", &weights.to_json()).unwrap(), *weights);
        }
    }

    #[test]
    fn a_version_1_file_opens_whatever_signals_came_later() {
        let zeros = format!("{:?}", [0.0; 32]);
        let file = |name: &str| {
            format!(
                r#"{{"version":1,"bias":{zeros},"output":{zeros},"signals":{{"{name}":{{"mean":0,"scale":0.5,"direct":2,"hidden":{zeros}}}}}}}"#
            )
        };
        let mut signals = Signals::default();
        (signals[Signal::Owns], signals[Signal::Age]) = (1.0, 5.0);
        assert_eq!(Weights::parse("w", &file("owns")).unwrap().score(&signals), 4.0);
        assert_eq!(Weights::parse("w", &file("later")).unwrap_err().message, "'w' weighs the unknown signal 'later'");
    }

    #[test]
    fn effects_add_up_to_the_difference_in_score() {
        let (weights, mut signals) = (Weights::built_in(false), Signals::default());
        (signals[Signal::Owns], signals[Signal::WroteTokens], signals[Signal::Age]) = (1.0, 1.0, 3.0);
        let total: f32 = weights.explain(&signals, &Signals::default()).iter().map(|one| one.effect).sum();
        assert!((total - (weights.score(&signals) - weights.score(&Signals::default()))).abs() < 0.05);
    }
}
