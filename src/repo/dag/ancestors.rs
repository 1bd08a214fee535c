//! The walk from some tips through their ancestors, nearest first. It reads a commit only when it gets there.

use std::collections::VecDeque;

use super::bit_set::BitSet;
use super::view::Dag;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::store::{Generation, NodeIndex};

/// A commit that a walk has reached.
#[derive(Clone, Copy, Debug)]
pub struct Ancestor {
    pub id: Id,
    /// The number of steps from the nearest tip, which is 0 for a tip.
    pub distance: u32,
}

/// An iterator over some tips and their ancestors, nearest first.
pub struct Ancestors<'r> {
    dag: Dag<'r>,
    queue: VecDeque<QueuedCommit>,
    seen: BitSet,
    /// The walk does not go on to the parents of a commit whose generation is below this one.
    lowest_generation: Generation,
}

/// A commit that the walk has seen but not yet read.
struct QueuedCommit {
    node: NodeIndex,
    distance: u32,
}

impl<'r> Dag<'r> {
    /// Walks the tips and their ancestors, nearest first. A commit that cannot be read gives an error in its place.
    pub fn ancestors(self, tips: &[Id]) -> Ancestors<'r> {
        self.ancestors_down_to(tips, Generation::LOWEST)
    }

    /// Walks like [`Self::ancestors`], but may leave out commits of a lower generation than the given one. All the
    /// others come in the same order and with the same distances.
    pub(super) fn ancestors_down_to(self, tips: &[Id], lowest_generation: Generation) -> Ancestors<'r> {
        let mut walk = Ancestors { dag: self, queue: VecDeque::new(), seen: BitSet::default(), lowest_generation };
        for &tip in tips {
            walk.enqueue(self.node(tip), 0);
        }
        walk
    }
}

impl<'r> Ancestors<'r> {
    /// Gives the commits without their distances.
    pub fn ids(self) -> impl Iterator<Item = Result<Id>> + use<'r> {
        self.map(|ancestor| Ok(ancestor?.id))
    }

    fn enqueue(&mut self, node: NodeIndex, distance: u32) {
        if self.seen.insert(node as usize) {
            self.queue.push_back(QueuedCommit { node, distance });
        }
    }

    fn visit(&mut self, commit: QueuedCommit) -> Result<Ancestor> {
        let links = self.dag.repo.links(commit.node)?;
        if links.generation >= self.lowest_generation {
            for edge in &links.parents {
                self.enqueue(edge.parent, commit.distance + 1);
            }
        }
        Ok(Ancestor { id: self.dag.id(commit.node), distance: commit.distance })
    }
}

impl Iterator for Ancestors<'_> {
    type Item = Result<Ancestor>;

    fn next(&mut self) -> Option<Self::Item> {
        let commit = self.queue.pop_front()?;
        Some(self.visit(commit))
    }
}
