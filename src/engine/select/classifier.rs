//! A logistic regression over clues: its probability, its reasons and its file format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::clue::{Clue, Place};
use crate::base::error::{Context, Error, Result};

/// The version of the file format.
const VERSION: u32 = 1;
const REASONS_OF_A_KIND: usize = 2;
/// In log odds.
const LEAST_REASON: f32 = 0.05;

#[derive(Debug, Default, PartialEq)]
pub struct Classifier {
    pub(super) bias: f32,
    pub(super) weights: BTreeMap<Place, FxHashMap<String, f32>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<Keys> {
    version: u32,
    bias: f32,
    clues: BTreeMap<Place, Keys>,
}

impl Classifier {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Classifier>> = LazyLock::new(|| {
            Arc::new(
                Classifier::parse("the built-in weights", include_str!("weights.json")).expect("a test reads them"),
            )
        });
        BUILT_IN.clone()
    }

    /// A clue that the file lacks counts for nothing, so a file outlives the release that wrote it.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let unreadable = || format!("'{name}' is not a file of weights for selecting fixes");
        let Versioned { version } = serde_json::from_str(text).context(unreadable)?;
        if version != VERSION {
            return Err(Error::new(format!(
                "'{name}' has version {version}, and this git szz reads weights of version {VERSION}"
            )));
        }
        let Stored::<FxHashMap<String, f32>> { bias, clues, .. } = serde_json::from_str(text).context(unreadable)?;
        if !clues.values().flat_map(|keys| keys.values()).chain([&bias]).all(|weight| weight.abs() < 1e6) {
            return Err(Error::new(format!("'{name}' holds a weight that is out of range")));
        }
        Ok(Self { bias, weights: clues })
    }

    /// Sorted, with a line for each weight, so that a refit reads well in a diff.
    pub fn to_json(&self) -> String {
        let sorted = |(place, keys): (&Place, &FxHashMap<String, f32>)| (*place, BTreeMap::from_iter(keys.clone()));
        let stored = Stored { version: VERSION, bias: self.bias, clues: self.weights.iter().map(sorted).collect() };
        serde_json::to_string_pretty(&stored).expect("numbers serialize") + "\n"
    }

    fn effect(&self, clue: &Clue) -> f32 {
        self.weights.get(&clue.place).and_then(|keys| keys.get(&clue.key)).map_or(0.0, |weight| weight * clue.value)
    }

    pub fn probability(&self, clues: &[Clue]) -> f64 {
        logistic(f64::from(clues.iter().map(|clue| self.effect(clue)).sum::<f32>() + self.bias))
    }

    /// The clues that speak most for a fix, or most against one: `subject says "avoid", adds a guard`.
    pub fn reason(&self, clues: &[Clue], is_fix: bool) -> String {
        // By whether it quotes a word, and the phrase.
        let mut effects: BTreeMap<(bool, String), f32> = BTreeMap::new();
        for clue in clues {
            let said = |part: &str| Some(format!("{part} says \"{}\"", clue.spelling.as_ref()?.to_lowercase()));
            let phrase = match clue.place {
                Place::Trait => Some(clue.key.clone()),
                Place::Scope | Place::Verb | Place::Subject => said("subject"),
                Place::Body => said("body"),
                Place::Shape | Place::Added | Place::Removed => None,
            };
            if let Some(phrase) = phrase {
                *effects.entry((clue.place != Place::Trait, phrase)).or_default() +=
                    if is_fix { self.effect(clue) } else { -self.effect(clue) };
            }
        }
        let mut strongest: Vec<_> = effects.into_iter().filter(|(_, effect)| *effect >= LEAST_REASON).collect();
        strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = |quotes: bool| strongest.iter().filter(move |((its, _), _)| *its == quotes).take(REASONS_OF_A_KIND);
        let phrases: Vec<&str> = best(true).chain(best(false)).map(|((_, phrase), _)| phrase.as_str()).collect();
        if phrases.is_empty() { "the size and shape of its diff".into() } else { phrases.join(", ") }
    }
}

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
        assert!(built_in.weights[&Place::Trait]["adds a guard"] > 0.0);
    }

    #[test]
    fn a_version_1_file_opens_and_a_later_one_is_refused() {
        let file = |version| format!(r#"{{"version":{version},"bias":-1,"clues":{{"trait":{{"is small":1}}}}}}"#);
        let clues = [Clue::new(Place::Trait, "is small"), Clue::new(Place::Verb, "unseen")];
        assert_eq!(Classifier::parse("w", &file(1)).unwrap().probability(&clues), 0.5);
        assert!(Classifier::parse("w", &file(2)).unwrap_err().message.starts_with("'w' has version 2"));
    }
}
