//! Each commit's ancestors as a set of bits, for a walk that takes parents first.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::Repo;

/// Commits, by their turn in the walk.
#[derive(Clone, Default)]
pub struct Past {
    bits: Vec<u64>,
    /// The length of the longest chain of them.
    pub generation: u32,
}

impl Past {
    pub fn contains(&self, turn: usize) -> bool {
        self.bits.get(turn / 64).is_some_and(|word| word >> (turn % 64) & 1 == 1)
    }

    fn absorb(&mut self, other: &Self) {
        self.bits.resize(self.bits.len().max(other.bits.len()), 0);
        self.bits.iter_mut().zip(&other.bits).for_each(|(word, more)| *word |= more);
        self.generation = self.generation.max(other.generation);
    }
}

/// Holds a commit's set only until its last child has had it.
pub struct Pasts {
    children_to_come: FxHashMap<Id, u32>,
    held: FxHashMap<Id, Past>,
}

impl Pasts {
    pub fn new(repo: &Repo, walk: &[Id]) -> Result<Self> {
        let mut children_to_come: FxHashMap<Id, u32> = FxHashMap::default();
        for &id in walk {
            repo.parents(id)?.into_iter().for_each(|parent| *children_to_come.entry(parent).or_default() += 1);
        }
        Ok(Self { children_to_come, held: FxHashMap::default() })
    }

    pub fn before(&mut self, parents: &[Id]) -> Past {
        let mut past = Past::default();
        for parent in parents {
            let to_come = self.children_to_come.entry(*parent).or_default();
            *to_come = to_come.saturating_sub(1);
            if *to_come > 0 {
                self.held.get(parent).into_iter().for_each(|held| past.absorb(held));
            } else if let Some(mut last) = self.held.remove(parent) {
                last.absorb(&past);
                past = last;
            }
        }
        past
    }

    pub fn keep(&mut self, id: Id, turn: usize, mut past: Past) {
        past.bits.resize(turn / 64 + 1, 0);
        past.bits[turn / 64] |= 1 << (turn % 64);
        past.generation += 1;
        self.held.insert(id, past);
    }
}
