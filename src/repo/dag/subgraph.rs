//! A part of the history that is loaded whole, so that each further question costs one pass over an array.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bit_set::BitSet;
use super::commit_set::CommitSet;
use super::topology::Topology;
use super::view::Dag;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::repository::Repo;

/// Some tips and all their ancestors, listed so that every commit comes after its parents.
#[derive(Default)]
pub struct Subgraph {
    ids: Vec<Id>,
    positions: FxHashMap<Id, usize>,
    topology: Topology,
}

impl Dag<'_> {
    /// Loads the tips and all their ancestors. This walks the whole history, so it pays only for many questions.
    pub fn subgraph(self, tips: &[Id]) -> Result<Subgraph> {
        let nodes = self.parents_first(tips)?;
        let mut ids = Vec::with_capacity(nodes.len());
        let mut parents = Vec::with_capacity(nodes.len());
        let mut positions = FxHashMap::default();
        for node in nodes {
            // A parent has no position yet only where grafts make a cycle, and that edge is dropped.
            let listed_parents = self.parent_nodes(node)?.filter_map(|parent| positions.get(&self.id(parent)));
            parents.push(listed_parents.copied().collect());
            positions.insert(self.id(node), ids.len());
            ids.push(self.id(node));
        }
        Ok(Subgraph { ids, positions, topology: Topology::parents_first(parents) })
    }
}

impl Subgraph {
    /// Returns all the commits, with parents before their children.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// Returns the commit's place in [`Self::ids`], or `None` when it lies outside the subgraph.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    /// Returns the commit and its descendants. The set is empty for a commit outside the subgraph.
    pub fn descendants(&self, id: Id) -> CommitSet<'_> {
        self.set_of(self.topology.descendants(self.position(id)))
    }

    /// Returns the commits of the subgraph that the tips reach. The tips themselves may lie outside it.
    pub fn ancestors(&self, repo: &Repo, tips: &[Id]) -> Result<CommitSet<'_>> {
        let mut entry_points = Vec::new();
        let mut seen_outside = FxHashSet::default();
        let mut pending = tips.to_vec();
        while let Some(id) = pending.pop() {
            if let Some(position) = self.position(id) {
                entry_points.push(position);
            } else if seen_outside.insert(id) {
                pending.extend(repo.parents(id)?);
            }
        }
        Ok(self.set_of(self.topology.ancestors(entry_points)))
    }

    /// Tells whether `ancestor` is the tip or one of its ancestors. Either may lie outside the subgraph.
    pub fn reaches(&self, repo: &Repo, tip: Id, ancestor: Id) -> Result<bool> {
        match self.position(tip) {
            Some(_) => Ok(self.descendants(ancestor).contains(tip)),
            None => repo.dag().reaches(&[tip], ancestor),
        }
    }

    /// Returns the last commit of `line` that the tip reaches, or `None` when the two share no history.
    pub fn fork_point(&self, repo: &Repo, tip: Id, line: &CommitSet<'_>) -> Result<Option<Id>> {
        let reached = self.ancestors(repo, &[tip])?;
        let is_shared = |&position: &usize| reached.members.contains(position) && line.members.contains(position);
        Ok((0..self.ids.len()).rfind(is_shared).map(|position| self.ids[position]))
    }

    /// Returns the first commit that reaches all of `commits`, or `None` when there is none. With a `tip`, only the
    /// commits that it reaches are considered. A single commit is its own merge point, whatever the tip.
    pub fn merge_point(&self, repo: &Repo, commits: &[Id], tip: Option<Id>) -> Result<Option<Id>> {
        if let [only] = commits {
            return Ok(Some(*only));
        }
        let mut sets: Vec<CommitSet<'_>> = commits.iter().map(|&id| self.descendants(id)).collect();
        if let Some(tip) = tip {
            sets.push(self.ancestors(repo, &[tip])?);
        }
        let is_in_every_set = |&position: &usize| sets.iter().all(|set| set.members.contains(position));
        Ok((0..self.ids.len()).find(is_in_every_set).map(|position| self.ids[position]))
    }

    /// Returns the merges that reach the commit while their first parents do not, with parents before children.
    pub fn merges_bringing(&self, id: Id) -> Vec<Id> {
        let descendants = self.topology.descendants(self.position(id));
        let mut merges = Vec::new();
        for (position, &id) in self.ids.iter().enumerate() {
            if descendants.contains(position)
                && let [first_parent, _, ..] = self.topology.parents(position)
                && !descendants.contains(*first_parent)
            {
                merges.push(id);
            }
        }
        merges
    }

    fn set_of(&self, members: BitSet) -> CommitSet<'_> {
        CommitSet { positions: &self.positions, members }
    }
}
