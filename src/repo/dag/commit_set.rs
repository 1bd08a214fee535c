//! The sets of commits with which a `Subgraph` answers.

use rustc_hash::FxHashMap;

use super::bit_set::BitSet;
use crate::data::Id;

/// Some of the commits of a `Subgraph`, such as the descendants of one of them.
pub struct CommitSet<'g> {
    /// The position of every commit of the subgraph.
    pub(super) positions: &'g FxHashMap<Id, usize>,
    /// The positions of the commits that are in the set.
    pub(super) members: BitSet,
}

impl CommitSet<'_> {
    /// Tells whether the commit is in the set. A commit outside the subgraph never is.
    pub fn contains(&self, id: Id) -> bool {
        self.positions.get(&id).is_some_and(|&position| self.members.contains(position))
    }
}
