//! The shape of a history alone, with no repository and no hashes.

use super::bit_set::BitSet;

/// The parents of each commit of a sorted list, all given by their positions in that list. Since the list is sorted,
/// one pass over it finds all the ancestors or all the descendants of any commits.
#[derive(Clone, Default)]
pub struct Topology {
    /// The parents of all the commits, one commit after another. A list for each would take three times the memory.
    parents: Vec<usize>,
    /// Where the parents of each commit end in `parents`.
    ends: Vec<usize>,
    order: ListOrder,
}

/// The direction in which the commits of a [`Topology`] are listed.
#[derive(Clone, Copy, Default)]
enum ListOrder {
    #[default]
    ParentsFirst,
    ChildrenFirst,
}

impl Topology {
    /// Takes the parents of each commit of a list in which every commit comes before its parents.
    pub fn children_first(parents: Vec<Vec<usize>>) -> Self {
        let mut topology = Self { order: ListOrder::ChildrenFirst, ..Self::default() };
        parents.into_iter().for_each(|of_commit| topology.push(of_commit));
        topology
    }

    /// Returns an empty list, to which every commit will be added after its parents.
    pub(super) fn parents_first(commit_count: usize) -> Self {
        Self { parents: Vec::new(), ends: Vec::with_capacity(commit_count), order: ListOrder::ParentsFirst }
    }

    /// Adds a commit with these parents to the end of the list.
    pub(super) fn push(&mut self, parents: impl IntoIterator<Item = usize>) {
        self.parents.extend(parents);
        self.ends.push(self.parents.len());
    }

    pub fn commit_count(&self) -> usize {
        self.ends.len()
    }

    pub fn parents(&self, position: usize) -> &[usize] {
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.parents[start..self.ends[position]]
    }

    /// Returns these commits together with all their ancestors.
    pub fn ancestors(&self, commits: impl IntoIterator<Item = usize>) -> BitSet {
        let mut ancestors = BitSet::from_iter(commits);
        for rank in (0..self.commit_count()).rev() {
            let position = self.nth_from_roots(rank);
            if ancestors.contains(position) {
                for &parent in self.parents(position) {
                    ancestors.insert(parent);
                }
            }
        }
        ancestors
    }

    /// Returns these commits together with all their descendants.
    pub fn descendants(&self, commits: impl IntoIterator<Item = usize>) -> BitSet {
        let mut descendants = BitSet::from_iter(commits);
        let first_rank = match self.order {
            ListOrder::ParentsFirst => descendants.first().unwrap_or(self.commit_count()),
            ListOrder::ChildrenFirst => 0,
        };
        for rank in first_rank..self.commit_count() {
            let position = self.nth_from_roots(rank);
            if self.parents(position).iter().any(|&parent| descendants.contains(parent)) {
                descendants.insert(position);
            }
        }
        descendants
    }

    /// Returns the position of the commit that has this rank when the list is read with parents first.
    fn nth_from_roots(&self, rank: usize) -> usize {
        match self.order {
            ListOrder::ParentsFirst => rank,
            ListOrder::ChildrenFirst => self.commit_count() - 1 - rank,
        }
    }
}
