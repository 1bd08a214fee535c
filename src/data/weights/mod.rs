//! The weights of the ranking's network, the built-in sets of them, and their file format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Goal, Signal};
use crate::base::error::{Context, Error, Result};

/// This is the version of the file format.
const VERSION: u32 = 1;
/// No fit gives a weight this large, and one that is could make a score overflow.
const LARGEST_WEIGHT: f32 = 1e6;
/// This is the multiplier of the FNV hash.
const FNV_PRIME: u64 = 0x100_0000_01b3;
/// The network has one hidden layer, of this many units.
pub const HIDDEN_UNITS: usize = 32;

/// One number for each hidden unit.
pub type NetworkLayer = [f32; HIDDEN_UNITS];

/// The weights of one signal: how it is scaled, and how it feeds the score directly and through the hidden units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NetworkInput {
    /// The signal is first centred on `mean` and divided by `scale`.
    pub mean: f32,
    pub scale: f32,
    pub direct: f32,
    pub hidden: NetworkLayer,
}

impl NetworkInput {
    pub const UNUSED: Self = Self { mean: 0.0, scale: 1.0, direct: 0.0, hidden: [0.0; HIDDEN_UNITS] };

    pub fn standardise(&self, value: f32) -> f32 {
        (value - self.mean) / self.scale
    }

    fn rounded(&self) -> Self {
        Self {
            mean: four_decimals(self.mean),
            scale: four_decimals(self.scale),
            direct: four_decimals(self.direct),
            hidden: self.hidden.map(four_decimals),
        }
    }
}

/// All the numbers of the small neural network that scores a candidate from its signals.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights {
    /// There is one input for each signal, in the order of `Signal::ALL`.
    pub inputs: Vec<NetworkInput>,
    pub bias: NetworkLayer,
    pub output: NetworkLayer,
    /// Every probability is multiplied by this. It is below 1 where too few labels were fitted to justify certainty.
    pub trust: f32,
}

/// The fields of a weights file, as JSON has them.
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

    /// Returns the built-in weights for a bug that has no fix yet.
    pub fn for_lines() -> Arc<Self> {
        static LINES: LazyLock<Arc<Weights>> = LazyLock::new(|| load(include_str!("lines.json")));
        LINES.clone()
    }

    /// Reads a weights file. A signal that the file lacks gets its prior, so a file outlives the release that wrote it.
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
        let mut inputs: Vec<NetworkInput> = Vec::new();
        for signal in Signal::ALL {
            let fitted = stored.signals.remove(signal.name()).filter(|input| *input != NetworkInput::UNUSED);
            inputs.push(fitted.unwrap_or(NetworkInput { direct: signal.prior(), ..NetworkInput::UNUSED }));
        }
        if let Some(unknown) = stored.signals.keys().find(|name| !Signal::RETIRED.contains(&name.as_str())) {
            return Err(Error::new(format!("'{name}' weighs the unknown signal '{unknown}'"))
                .hint("upgrade git szz, or fit the weights again"));
        }
        let trust = stored.trust.unwrap_or(1.0).clamp(0.0, 1.0);
        let weights = Self { inputs, bias: stored.bias, output: stored.output, trust };
        if !weights.is_in_range() {
            return Err(Error::new(format!("'{name}' holds a weight that is out of range")));
        }
        Ok(weights)
    }

    fn is_in_range(&self) -> bool {
        // A signal is divided by its scale, so it is a scale near zero that does harm.
        let of_inputs = self
            .inputs
            .iter()
            .flat_map(|input| input.hidden.into_iter().chain([input.mean, input.direct, 1.0 / input.scale]));
        of_inputs.chain(self.bias).chain(self.output).all(|number| number.abs() < LARGEST_WEIGHT)
    }

    /// Returns a hash that changes whenever any weight does.
    pub fn fingerprint(&self) -> u64 {
        let inputs = self
            .inputs
            .iter()
            .flat_map(|input| input.hidden.into_iter().chain([input.mean, input.scale, input.direct]));
        let numbers = inputs.chain(self.bias).chain(self.output).chain([self.trust]);
        numbers.fold(0, |sum, number| (sum.rotate_left(5) ^ u64::from(number.to_bits())).wrapping_mul(FNV_PRIME))
    }

    /// Returns the weights file, with a line for each signal so that a refit reads well in a diff.
    pub fn to_json(&self) -> String {
        let mut rows: Vec<String> = Vec::new();
        for (signal, input) in Signal::ALL.iter().zip(&self.inputs) {
            rows.push(format!("    \"{}\": {}", signal.name(), compact_json(&input.rounded())));
        }
        let rows = rows.join(",\n");
        let trust = four_decimals(self.trust);
        let bias = compact_json(&self.bias.map(four_decimals));
        let output = compact_json(&self.output.map(four_decimals));
        format!(
            "{{\n  \"version\": {VERSION},\n  \"trust\": {trust},\n  \"bias\": {bias},\n  \"output\": {output},\n  \"signals\": {{\n{rows}\n  }}\n}}\n"
        )
    }
}

fn four_decimals(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}

fn compact_json(numbers: &impl Serialize) -> String {
    serde_json::to_string(numbers).expect("numbers serialize")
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
