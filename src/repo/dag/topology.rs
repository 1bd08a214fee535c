//! The shape of a history alone, with no repository and no hashes.

use super::bit_set::BitSet;

/// The parents of each commit of a sorted list, all given by their positions in that list. Since the list is sorted,
/// one pass over it finds all the ancestors or all the descendants of any commits.
#[derive(Clone, Default)]
pub struct Topology {
    parents: Vec<Box<[usize]>>,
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
        Self { parents: parents.into_iter().map(Vec::into_boxed_slice).collect(), order: ListOrder::ChildrenFirst }
    }

    /// Takes the parents of each commit of a list in which every commit comes after its parents.
    pub(super) fn parents_first(parents: Vec<Box<[usize]>>) -> Self {
        Self { parents, order: ListOrder::ParentsFirst }
    }

    pub fn commit_count(&self) -> usize {
        self.parents.len()
    }

    pub fn parents(&self, position: usize) -> &[usize] {
        &self.parents[position]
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
