//! The classifier, which is a logistic regression over clues: its probability, its reasons and its file format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::clue::{Clue, ClueKind};
use crate::base::error::{Context, Error, Result};

/// The version of the file format.
const VERSION: u32 = 1;
/// No fit gives a weight this large, so a file that holds one is damaged.
const WEIGHT_LIMIT: f32 = 1e6;
/// A list of reasons has at most this many quoted words, and as many traits.
const REASONS_OF_A_KIND: usize = 2;
/// A clue that moves the log odds by less than this is no reason.
const MIN_REASON: f32 = 0.05;

/// Gives the probability that a commit is a fix, from a weight for each clue that it may have.
#[derive(Debug, Default, PartialEq)]
pub struct Classifier {
    /// The log odds of a commit with no clues.
    pub(super) bias: f32,
    /// The weights, by the kind and then the key of each clue.
    pub(super) weights: BTreeMap<ClueKind, FxHashMap<String, f32>>,
}

/// The JSON form of a classifier. It is read into hash maps, and written from sorted ones.
/// `expecting` keeps the message about a malformed file from changing with the name of this type.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "struct Stored")]
struct ClassifierFile<WeightsByKey> {
    version: u32,
    bias: f32,
    clues: BTreeMap<ClueKind, WeightsByKey>,
}

/// The one field of that form which is read first, since another version may lay the rest out differently.
#[derive(Deserialize)]
#[serde(expecting = "struct Versioned")]
struct ClassifierFileVersion {
    version: u32,
}

impl Classifier {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Classifier>> = LazyLock::new(|| {
            let classifier = Classifier::parse("the built-in weights", include_str!("weights.json"));
            Arc::new(classifier.expect("a test reads them"))
        });
        BUILT_IN.clone()
    }

    /// Reads a file of weights. A clue that the file lacks counts for nothing, so a file outlives the release that
    /// wrote it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let unreadable = || format!("'{name}' is not a file of weights for selecting fixes");
        let ClassifierFileVersion { version } = serde_json::from_str(text).context(unreadable)?;
        if version != VERSION {
            return Err(Error::new(format!(
                "'{name}' has version {version}, and this git szz reads weights of version {VERSION}"
            )));
        }
        let file: ClassifierFile<FxHashMap<String, f32>> = serde_json::from_str(text).context(unreadable)?;
        let is_in_range = |weight: &f32| weight.abs() < WEIGHT_LIMIT;
        if !is_in_range(&file.bias) || !file.clues.values().flat_map(|by_key| by_key.values()).all(is_in_range) {
            return Err(Error::new(format!("'{name}' holds a weight that is out of range")));
        }
        Ok(Self { bias: file.bias, weights: file.clues })
    }

    /// Returns the file's text. It is sorted and has a line for each weight, so that a refit reads well in a diff.
    pub fn to_json(&self) -> String {
        let sorted = self.weights.iter().map(|(&kind, by_key)| (kind, BTreeMap::from_iter(by_key)));
        let file = ClassifierFile { version: VERSION, bias: self.bias, clues: sorted.collect() };
        serde_json::to_string_pretty(&file).expect("numbers serialize") + "\n"
    }

    /// Returns what a clue adds to the log odds.
    fn effect(&self, clue: &Clue) -> f32 {
        let weight = self.weights.get(&clue.kind).and_then(|by_key| by_key.get(&clue.key));
        weight.map_or(0.0, |weight| weight * clue.value)
    }

    pub fn probability(&self, clues: &[Clue]) -> f64 {
        logistic(f64::from(clues.iter().map(|clue| self.effect(clue)).sum::<f32>() + self.bias))
    }

    /// Returns the clues that speak most for a fix, in words: `subject says "avoid", adds a guard`.
    pub fn reasons_for(&self, clues: &[Clue]) -> String {
        strongest_reasons(clues, |clue| self.effect(clue))
    }

    /// Returns the clues that speak most against a fix, in words.
    pub fn reasons_against(&self, clues: &[Clue]) -> String {
        strongest_reasons(clues, |clue| -self.effect(clue))
    }
}

/// Lists the quoted words, and then the traits, that have the greatest effect.
fn strongest_reasons(clues: &[Clue], effect_of: impl Fn(&Clue) -> f32) -> String {
    // One word can be a verb, a word of the subject and a topic at once, so effects are summed by phrase.
    let mut quotations: BTreeMap<String, f32> = BTreeMap::new();
    let mut traits: BTreeMap<String, f32> = BTreeMap::new();
    for clue in clues {
        if clue.kind == ClueKind::Trait {
            *traits.entry(clue.key.clone()).or_default() += effect_of(clue);
        } else if let Some(phrase) = quotation_of(clue) {
            *quotations.entry(phrase).or_default() += effect_of(clue);
        }
    }
    let phrases: Vec<String> = strongest_phrases(quotations).chain(strongest_phrases(traits)).collect();
    if phrases.is_empty() { "the size and shape of its diff".into() } else { phrases.join(", ") }
}

/// Returns a phrase such as `subject says "avoid"`, or `None` for a clue that is no telling word of the message.
fn quotation_of(clue: &Clue) -> Option<String> {
    let part = match clue.kind {
        ClueKind::Scope | ClueKind::Verb | ClueKind::Subject => "subject",
        ClueKind::Body => "body",
        ClueKind::Trait | ClueKind::Shape | ClueKind::Added | ClueKind::Removed => return None,
    };
    Some(format!("{part} says \"{}\"", clue.spelling.as_ref()?.to_lowercase()))
}

fn strongest_phrases(effects: BTreeMap<String, f32>) -> impl Iterator<Item = String> {
    let mut reasons: Vec<(String, f32)> = effects.into_iter().filter(|&(_, effect)| effect >= MIN_REASON).collect();
    reasons.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    reasons.into_iter().take(REASONS_OF_A_KIND).map(|(phrase, _)| phrase)
}

/// Turns log odds into a probability.
pub(super) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_survive_a_round_trip() {
        let built_in = Classifier::built_in();
        assert_eq!(Classifier::parse("copy", &built_in.to_json()).unwrap(), *built_in);
        assert!(built_in.weights[&ClueKind::Trait]["adds a guard"] > 0.0);
    }

    #[test]
    fn a_version_1_file_opens_and_a_later_one_is_refused() {
        let file = |version| format!(r#"{{"version":{version},"bias":-1,"clues":{{"trait":{{"is small":1}}}}}}"#);
        let clues = [Clue::new(ClueKind::Trait, "is small"), Clue::new(ClueKind::Verb, "unseen")];
        assert_eq!(Classifier::parse("w", &file(1)).unwrap().probability(&clues), 0.5);
        assert!(Classifier::parse("w", &file(2)).unwrap_err().message.starts_with("'w' has version 2"));
    }
}
