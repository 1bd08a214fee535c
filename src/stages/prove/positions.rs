//! Translates between commit ids and the positions by which a `Bisection` knows commits.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::{BitSet, Repo, Topology};

/// The commits that a search looks among, listed with children before their parents and otherwise the nearest first.
pub struct CommitPositions {
    ids: Vec<Id>,
    positions: FxHashMap<Id, usize>,
}

impl CommitPositions {
    pub fn below(repo: &Repo, buggy_commit: Id) -> Result<Self> {
        Ok(Self::listing(repo.dag().ancestors_children_first(buggy_commit)?))
    }

    /// Lists only the commits that lead from an older commit to one of its descendants, with both of those.
    pub fn between(repo: &Repo, older: Id, newer: Id) -> Result<Self> {
        let mut ids = repo.dag().range(&[newer], &[older])?;
        ids.push(older);
        let range = Self::listing(ids);
        let descendants = range.topology(repo)?.descendants([range.ids.len() - 1]);
        let on_the_way = (0..range.ids.len()).filter(|&position| descendants.contains(position));
        Ok(Self::listing(on_the_way.map(|position| range.id(position)).collect()))
    }

    fn listing(ids: Vec<Id>) -> Self {
        let positions = ids.iter().copied().zip(0..).collect();
        Self { ids, positions }
    }

    pub fn id(&self, position: usize) -> Id {
        self.ids[position]
    }

    pub fn ids(&self, positions: &[usize]) -> Vec<Id> {
        positions.iter().map(|&position| self.id(position)).collect()
    }

    /// Returns the commit's position, or `None` when it is not listed.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    pub fn topology(&self, repo: &Repo) -> Result<Topology> {
        let mut parents = Vec::with_capacity(self.ids.len());
        for &id in &self.ids {
            parents.push(repo.parents(id)?.iter().filter_map(|&parent| self.position(parent)).collect());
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
