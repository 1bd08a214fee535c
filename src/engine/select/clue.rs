//! The clues from which the classifier judges a commit.

use serde::{Deserialize, Serialize};

/// Sizes are told apart up to two to this power. Anything larger is simply large.
const LARGEST_POWER: u32 = 9;
/// This is added to the number of clues in a group before it is scaled, so that a word or two cannot speak too loudly.
const GROUP_SIZE_OFFSET: f32 = 4.0;

/// Says what a clue is and where it was seen. The same word weighs differently in each place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClueKind {
    /// A fact about the message or the diff, named by the phrase that reports it.
    Trait,
    /// A size that helps to weigh the other clues, and is no reason by itself.
    Shape,
    /// A word of the subject's scope, such as the `net` of `net: close the socket`.
    Scope,
    /// The first word after the scope.
    Verb,
    /// A word or a pair of words in the subject.
    Subject,
    /// A word in the body of the message.
    Body,
    /// A token of which the source has more than before.
    Added,
    /// A token of which the source has fewer than before.
    Removed,
}

/// One thing that the classifier sees in a commit.
#[derive(Debug, Clone)]
pub struct Clue {
    pub kind: ClueKind,
    /// The text under which the clue's weight is stored.
    pub key: String,
    /// The words as the message spells them, if they are worth quoting as a reason.
    pub spelling: Option<String>,
    /// What the weight is multiplied by.
    pub value: f32,
}

impl Clue {
    pub fn new(kind: ClueKind, key: impl Into<String>) -> Self {
        Self { kind, key: key.into(), spelling: None, value: 1.0 }
    }

    /// Returns a clue such as "hunks 4", for a count that is rounded down to a power of two.
    pub fn magnitude(name: &str, count: usize) -> Self {
        let rounded = count.checked_ilog2().map_or(0, |power| 1 << power.min(LARGEST_POWER));
        Self::new(ClueKind::Shape, format!("{name} {rounded}"))
    }
}

/// Returns a clue for each phrase whose condition holds.
pub fn traits<const N: usize>(conditions: [(bool, &'static str); N]) -> impl Iterator<Item = Clue> {
    conditions.into_iter().filter(|&(holds, _)| holds).map(|(_, phrase)| Clue::new(ClueKind::Trait, phrase))
}

/// Returns each clue of a group once, scaled so that a long text says no more than a short one. `group_weight` says how
/// much the group counts as a whole.
pub fn scaled_as_group(mut clues: Vec<Clue>, group_weight: f32) -> Vec<Clue> {
    clues.sort_by(|a, b| a.key.cmp(&b.key));
    clues.dedup_by(|a, b| a.key == b.key);
    let value = group_weight / (clues.len() as f32 + GROUP_SIZE_OFFSET).sqrt();
    clues.into_iter().map(|clue| Clue { value, ..clue }).collect()
}
