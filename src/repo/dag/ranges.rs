//! The commits that some tips reach and others do not, which git writes as `excluded..tip`.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::bit_set::BitSet;
use super::growing::GrowingSubgraph;
use super::view::{Dag, cycle_error, with_cycle_hint};
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::store::NodeIndex;

/// A walk by date reads this many more commits once only excluded history is left, in case dates run backwards.
const EXTRA_COMMITS: usize = 20;

/// A commit as it sorts by date. One without a date is the oldest, and the hash settles ties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DatedCommit {
    date: Option<i64>,
    id: Id,
}

impl Dag<'_> {
    /// Returns exactly the commits that `tips` reach and `excluded` do not, with children before their parents and
    /// otherwise the newest first.
    pub fn range(self, tips: &[Id], excluded: &[Id]) -> Result<Vec<Id>> {
        let nodes = self.unsorted_range(tips, excluded)?;
        let sorted = self.children_first(&nodes, |position| self.dated(self.id(nodes[position])))?;
        sorted.ok_or_else(|| with_cycle_hint(cycle_error()))
    }

    fn unsorted_range(self, tips: &[Id], excluded: &[Id]) -> Result<Vec<NodeIndex>> {
        if excluded.is_empty() || self.repo.graph.has_generations() {
            let mut reachable = self.reachable_from(excluded)?;
            return self.ancestors_until(tips, |id| reachable.contains(id));
        }
        let graph = GrowingSubgraph::new([tips, excluded].concat()).above(self.repo, excluded)?;
        let reachable = graph.ancestors(self.repo, excluded)?;
        self.ancestors_until(tips, |id| Ok(reachable.contains(id)))
    }

    fn ancestors_until(self, tips: &[Id], mut is_excluded: impl FnMut(Id) -> Result<bool>) -> Result<Vec<NodeIndex>> {
        let mut included = Vec::new();
        let mut seen = BitSet::default();
        let mut queue: VecDeque<NodeIndex> = tips.iter().map(|&tip| self.node(tip)).collect();
        while let Some(node) = queue.pop_front() {
            if seen.insert(node as usize) && !is_excluded(self.id(node))? {
                included.push(node);
                queue.extend(self.parent_nodes(node)?);
            }
        }
        Ok(included)
    }

    /// Returns the commits that `tip` reaches and `excluded` does not, newest first, without walking the history below
    /// them. None is ever missed, but where dates run far backwards some ancestors of `excluded` can be among them.
    pub fn commits_since(self, excluded: Id, tip: Id) -> Result<Vec<Id>> {
        let mut walk = WalkByDate::new(self, excluded, tip)?;
        let mut commits = Vec::new();
        let mut extra_commits_left = EXTRA_COMMITS;
        while extra_commits_left > 0
            && let Some(DatedCommit { id, .. }) = walk.queue.pop()
        {
            if walk.queued_included.remove(&id) {
                commits.push(id);
            }
            walk.enqueue_parents(id)?;
            if walk.queued_included.is_empty() {
                extra_commits_left -= 1;
            }
        }
        commits.retain(|id| !walk.is_excluded[id]);
        Ok(commits)
    }

    fn dated(self, id: Id) -> Result<DatedCommit> {
        Ok(DatedCommit { date: self.commit_date(id)?, id })
    }
}

/// The state of a walk that goes down from a tip and from an excluded commit together, always taking the newest next.
struct WalkByDate<'r> {
    dag: Dag<'r>,
    queue: BinaryHeap<DatedCommit>,
    /// Tells for each commit seen so far whether the excluded commit is known to reach it.
    is_excluded: FxHashMap<Id, bool>,
    /// The commits in the queue that are not known to be excluded.
    queued_included: FxHashSet<Id>,
}

impl<'r> WalkByDate<'r> {
    fn new(dag: Dag<'r>, excluded: Id, tip: Id) -> Result<Self> {
        let mut walk = Self {
            dag,
            queue: BinaryHeap::new(),
            is_excluded: FxHashMap::default(),
            queued_included: FxHashSet::default(),
        };
        walk.exclude(excluded)?;
        walk.include(tip)?;
        Ok(walk)
    }

    fn enqueue_parents(&mut self, id: Id) -> Result<()> {
        let is_excluded = self.is_excluded[&id];
        for parent in self.dag.repo.parents(id)? {
            if is_excluded {
                self.exclude(parent)?;
            } else {
                self.include(parent)?;
            }
        }
        Ok(())
    }

    /// Queues a commit that the tip reaches, unless it has been seen.
    fn include(&mut self, id: Id) -> Result<()> {
        if !self.is_excluded.contains_key(&id) {
            self.queue.push(self.dag.dated(id)?);
            self.is_excluded.insert(id, false);
            self.queued_included.insert(id);
        }
        Ok(())
    }

    /// Queues a commit as excluded. One that had been included is queued again, so that its ancestors are excluded too.
    fn exclude(&mut self, id: Id) -> Result<()> {
        let was_excluded = self.is_excluded.insert(id, true) == Some(true);
        if !was_excluded {
            self.queue.push(self.dag.dated(id)?);
            self.queued_included.remove(&id);
        }
        Ok(())
    }
}
