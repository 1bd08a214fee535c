//! The sets of commits with which a `Subgraph` answers.

use std::sync::Arc;

use super::bit_set::BitSet;
use crate::data::Id;
use crate::repo::store::IdTable;

/// The commits of a `Subgraph` in their order, which it shares with its sets.
pub(super) struct ListedCommits {
    pub ids: Vec<Id>,
    positions: IdTable,
}

impl ListedCommits {
    pub fn new(ids: Vec<Id>) -> Self {
        Self { positions: IdTable::of(&ids), ids }
    }

    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(id, |position| self.ids[position as usize]).map(|position| position as usize)
    }
}

/// Some of the commits of a `Subgraph`, such as the descendants of one of them.
#[derive(Clone)]
pub struct CommitSet {
    /// Every commit of the subgraph.
    pub(super) listed: Arc<ListedCommits>,
    /// The positions of the commits that are in the set.
    pub(super) members: BitSet,
    /// Tells whether the subgraph leaves out some history, and all of that belongs to the set.
    pub(super) has_unloaded_commits: bool,
}

impl CommitSet {
    /// Tells whether the commit is in the set. Unless the subgraph is whole, the commit must be one that the
    /// subgraph's tips reach: any other cannot be told from the history that was left out.
    pub fn contains(&self, id: Id) -> bool {
        self.listed.position(id).map_or(self.has_unloaded_commits, |position| self.has_position(position))
    }

    /// Tells whether the commit at this position of the subgraph is in the set.
    pub fn has_position(&self, position: usize) -> bool {
        self.members.contains(position)
    }
}
