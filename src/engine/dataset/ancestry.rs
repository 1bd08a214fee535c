//! The ancestors of each commit in a walk that takes parents before their children.
//!
//! A commit's *turn* is its position in that walk.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::{BitSet, Repo};

/// The ancestors of one commit.
#[derive(Default)]
pub struct AncestorTurns {
    turns: BitSet,
    /// The length of the longest chain of them.
    pub generation: u32,
}

impl AncestorTurns {
    pub fn contains(&self, turn: usize) -> bool {
        self.turns.contains(turn)
    }

    fn union_with(&mut self, other: &Self) {
        self.turns.union_with(&other.turns);
        self.generation = self.generation.max(other.generation);
    }
}

/// Hands the ancestors of each commit on to its children. It holds a commit's set only until the last child has had
/// it, since the sets of all commits together would take quadratic memory.
pub struct AncestorTracker {
    children_to_come: FxHashMap<Id, u32>,
    /// Each of these sets holds a commit itself as well as its ancestors.
    held: FxHashMap<Id, AncestorTurns>,
}

impl AncestorTracker {
    pub fn new(repo: &Repo, walk: &[Id]) -> Result<Self> {
        let mut children_to_come: FxHashMap<Id, u32> = FxHashMap::default();
        for &id in walk {
            for parent in repo.parents(id)? {
                *children_to_come.entry(parent).or_default() += 1;
            }
        }
        Ok(Self { children_to_come, held: FxHashMap::default() })
    }

    /// Returns the ancestors of the next commit of the walk, which has these parents.
    pub fn take_ancestors(&mut self, parents: &[Id]) -> AncestorTurns {
        let mut ancestors = AncestorTurns::default();
        for parent in parents {
            let children_to_come = self.children_to_come.entry(*parent).or_default();
            *children_to_come = children_to_come.saturating_sub(1);
            if *children_to_come > 0 {
                if let Some(inherited) = self.held.get(parent) {
                    ancestors.union_with(inherited);
                }
            } else if let Some(mut inherited) = self.held.remove(parent) {
                // The last child takes the set over, which saves a copy at nearly every commit.
                inherited.union_with(&ancestors);
                ancestors = inherited;
            }
        }
        ancestors
    }

    /// Keeps a commit and its ancestors for its children.
    pub fn keep(&mut self, id: Id, turn: usize, mut ancestors: AncestorTurns) {
        ancestors.turns.insert(turn);
        ancestors.generation += 1;
        self.held.insert(id, ancestors);
    }
}
