//! One thing that the classifier sees in a commit.

use serde::{Deserialize, Serialize};

/// Where a clue was seen. The same word weighs differently in each place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// A fact about the message or the diff, named by the phrase that reports it.
    Trait,
    /// A fact that helps to weigh the others, and is no reason by itself.
    Shape,
    /// The `net` of `net: close the socket`.
    Scope,
    /// The first word after the scope.
    Verb,
    Subject,
    Body,
    /// A token of which the source has more than before.
    Added,
    Removed,
}

#[derive(Debug, Clone)]
pub struct Clue {
    pub place: Place,
    /// What its weight is stored under.
    pub key: String,
    /// The words as the message spells them.
    pub spelling: Option<String>,
    pub value: f32,
}

impl Clue {
    pub fn new(place: Place, key: impl Into<String>) -> Self {
        Self { place, key: key.into(), spelling: None, value: 1.0 }
    }

    /// `name` with the power of two that `count` reaches.
    pub fn magnitude(name: &str, count: usize) -> Self {
        Self::new(Place::Shape, format!("{name} {}", count.checked_ilog2().map_or(0, |power| 1 << power.min(9))))
    }
}

/// The traits that hold.
pub fn traits<const N: usize>(all: [(bool, &'static str); N]) -> impl Iterator<Item = Clue> {
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, phrase)| Clue::new(Place::Trait, phrase))
}

/// Each clue once, and scaled so that a long text says no more than a short one.
pub fn as_one_voice(mut clues: Vec<Clue>, loudness: f32) -> Vec<Clue> {
    clues.sort_by(|a, b| a.key.cmp(&b.key));
    clues.dedup_by(|a, b| a.key == b.key);
    let value = loudness / (clues.len() as f32 + 4.0).sqrt();
    clues.into_iter().map(|clue| Clue { value, ..clue }).collect()
}
