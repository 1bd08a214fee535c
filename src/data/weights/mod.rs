//! The numbers of the ranking's network, and their file format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Goal, Signal};
use crate::base::error::{Context, Error, Result};

/// The version of the file format.
const VERSION: u32 = 1;
pub const HIDDEN: usize = 32;
pub type NetworkLayer = [f32; HIDDEN];

/// What one signal feeds into the score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NetworkInput {
    /// The signal is first centred on `mean` and divided by `scale`.
    pub mean: f32,
    pub scale: f32,
    pub direct: f32,
    pub hidden: NetworkLayer,
}

impl NetworkInput {
    pub const UNUSED: Self = Self { mean: 0.0, scale: 1.0, direct: 0.0, hidden: [0.0; HIDDEN] };

    pub fn standardise(&self, value: f32) -> f32 {
        (value - self.mean) / self.scale
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    /// In the order of `Signal::ALL`.
    pub inputs: Vec<NetworkInput>,
    pub bias: NetworkLayer,
    pub output: NetworkLayer,
    /// Scales every probability. Below 1 where too few labels were fitted to justify certainty.
    pub trust: f32,
}

#[derive(Deserialize)]
struct WeightsFile {
    bias: NetworkLayer,
    output: NetworkLayer,
    trust: Option<f32>,
    signals: BTreeMap<String, NetworkInput>,
}

fn load(text: &str) -> Arc<Weights> {
    Arc::new(Weights::parse("the built-in weights", text).expect("a test reads them"))
}

impl Weights {
    pub fn built_in(goal: Goal) -> Arc<Self> {
        static FIXES: LazyLock<Arc<Weights>> = LazyLock::new(|| load(include_str!("fixes.json")));
        static VULNERABILITIES: LazyLock<Arc<Weights>> = LazyLock::new(|| load(include_str!("vulnerabilities.json")));
        match goal {
            Goal::Regression => FIXES.clone(),
            Goal::Vulnerability => VULNERABILITIES.clone(),
        }
    }

    /// For a bug with no fix yet.
    pub fn for_lines() -> Arc<Self> {
        static LINES: LazyLock<Arc<Weights>> = LazyLock::new(|| load(include_str!("lines.json")));
        LINES.clone()
    }

    /// A signal that the file lacks counts for its prior, so a file outlives the release that wrote it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let unreadable = || format!("'{name}' is not a weights file");
        let document: serde_json::Value = serde_json::from_str(text).context(unreadable)?;
        if document["version"] != VERSION {
            return Err(Error::new(format!(
                "'{name}' has version {}, and this git szz reads weights of version {VERSION}",
                document["version"]
            )));
        }
        let mut stored: WeightsFile = serde_json::from_value(document).context(unreadable)?;
        let input = |signal: &Signal| {
            let weighed = stored.signals.remove(signal.name()).filter(|input| *input != NetworkInput::UNUSED);
            weighed.unwrap_or(NetworkInput { direct: signal.prior(), ..NetworkInput::UNUSED })
        };
        let inputs: Vec<NetworkInput> = Signal::ALL.iter().map(input).collect();
        if let Some(unknown) = stored.signals.keys().find(|name| !Signal::RETIRED.contains(&name.as_str())) {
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

    /// Differs whenever any number does.
    pub fn fingerprint(&self) -> u64 {
        let inputs = self
            .inputs
            .iter()
            .flat_map(|input| input.hidden.into_iter().chain([input.mean, input.scale, input.direct]));
        let numbers = inputs.chain(self.bias).chain(self.output).chain([self.trust]);
        numbers.fold(0, |sum, number| (sum.rotate_left(5) ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3))
    }

    /// JSON with a line for each signal, so that a refit reads well in a diff.
    pub fn to_json(&self) -> String {
        let short = |number: f32| (number * 1e4).round() / 1e4;
        let layer = |layer: &NetworkLayer| serde_json::to_string(&layer.map(short)).expect("numbers serialize");
        let rows = Signal::ALL.iter().zip(&self.inputs).map(|(signal, input)| {
            let rounded = NetworkInput {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::SignalGroup;

    #[test]
    fn the_built_in_weights_cover_every_signal_and_survive_a_round_trip() {
        let fitted = |(input, signal): (&NetworkInput, &Signal)| {
            *input != NetworkInput::UNUSED || signal.group() == SignalGroup::Rules
        };
        assert!(
            Weights::built_in(Goal::Regression).inputs.iter().zip(Signal::ALL).all(fitted),
            "refit the weights; see docs/accuracy.md"
        );
        for weights in [Goal::Regression, Goal::Vulnerability].map(Weights::built_in) {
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
        let inputs = Weights::parse("w", &file("owns")).unwrap().inputs;
        assert_eq!(inputs[Signal::Owns as usize], NetworkInput { scale: 0.5, direct: 2.0, ..NetworkInput::UNUSED });
        assert_eq!(inputs[Signal::Age as usize], NetworkInput::UNUSED);
        assert_eq!(inputs[Signal::DroppedGuard as usize].direct, Signal::DroppedGuard.prior());
        assert!(Signal::RETIRED.iter().all(|name| Weights::parse("w", &file(name)).is_ok()));
        assert_eq!(Weights::parse("w", &file("later")).unwrap_err().message, "'w' weighs the unknown signal 'later'");
    }
}
