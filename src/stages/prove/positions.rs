//! Translates between commit ids and the positions by which a `Bisection` knows commits.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::{BitSet, Repo, Topology};

/// The buggy commit and all its ancestors, listed with children before their parents and otherwise the nearest first.
pub struct CommitPositions {
    ids: Vec<Id>,
    positions: FxHashMap<Id, usize>,
}

impl CommitPositions {
    pub fn below(repo: &Repo, buggy_commit: Id) -> Result<Self> {
        let ids = repo.dag().ancestors_children_first(buggy_commit)?;
        let positions = ids.iter().copied().zip(0..).collect();
        Ok(Self { ids, positions })
    }

    pub fn id(&self, position: usize) -> Id {
        self.ids[position]
    }

    pub fn ids(&self, positions: &[usize]) -> Vec<Id> {
        positions.iter().map(|&position| self.id(position)).collect()
    }

    /// Returns the commit's position, or `None` when the buggy commit does not descend from it.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    pub fn topology(&self, repo: &Repo) -> Result<Topology> {
        let mut parents = Vec::with_capacity(self.ids.len());
        for &id in &self.ids {
            parents.push(repo.parents(id)?.iter().map(|parent| self.positions[parent]).collect());
        }
        Ok(Topology::children_first(parents))
    }

    /// Returns the positions of the listed commits that these tips reach. The tips themselves need not be listed.
    pub fn reached_from(&self, repo: &Repo, tips: &[Id]) -> Result<BitSet> {
        let mut reached = BitSet::default();
        for id in repo.dag().ancestors(tips).ids() {
            if let Some(position) = self.position(id?) {
                reached.insert(position);
            }
        }
        Ok(reached)
    }
}
