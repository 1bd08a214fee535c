//! Whether one commit reaches another.
//!
//! No commit reaches one of a higher generation, so where git's commit-graph file gives generations, these walks stop
//! at the generation of the commit that they look for. Without that file, a walk that seems to have passed that commit
//! asks a `GrowingSubgraph` to prove it.

use std::collections::{BinaryHeap, VecDeque};

use super::bit_set::BitSet;
use super::growing::GrowingSubgraph;
use super::view::Dag;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::store::{Generation, NodeIndex};

/// A walk without generations looks at one date in this many commits, to see whether it has passed what it looks for.
const COMMITS_PER_DATE: usize = 4096;

impl<'r> Dag<'r> {
    /// Tells whether `ancestor` is one of the tips or an ancestor of one.
    pub fn reaches(self, tips: &[Id], ancestor: Id) -> Result<bool> {
        Ok(self.distance(tips, ancestor)?.is_some())
    }

    /// Returns the number of steps from the nearest tip to `ancestor`, or `None` when no tip reaches it.
    pub fn distance(self, tips: &[Id], ancestor: Id) -> Result<Option<u32>> {
        let mut may_give_up = !self.repo.graph.has_generations();
        for (reached, walked) in self.ancestors_down_to(tips, self.repo.graph.generation(ancestor)).zip(1..) {
            let reached = reached?;
            if reached.id == ancestor {
                return Ok(Some(reached.distance));
            }
            if may_give_up && walked % COMMITS_PER_DATE == 0 && self.is_dated_before(reached.id, ancestor) {
                if self.targets_reached(tips, &[ancestor]).is_ok_and(|reached| reached.iter().all(Vec::is_empty)) {
                    return Ok(None);
                }
                may_give_up = false;
            }
        }
        Ok(None)
    }

    /// Tells whether both commits can be read, and the first has the earlier date.
    fn is_dated_before(self, first: Id, second: Id) -> bool {
        self.commit_date(first).is_ok_and(|first| self.commit_date(second).is_ok_and(|second| first < second))
    }

    /// Returns the one of two commits that is an ancestor of the other, or `None` when neither is. The two are walked
    /// in turn, so that an answer costs only the way between them.
    pub fn older_of(self, first: Id, second: Id) -> Result<Option<Id>> {
        let mut below_first = self.ancestors(&[first]).ids();
        let mut below_second = self.ancestors(&[second]).ids();
        loop {
            let reached_from_first = below_first.next().transpose()?;
            let reached_from_second = below_second.next().transpose()?;
            if reached_from_first == Some(second) {
                return Ok(Some(second));
            }
            if reached_from_second == Some(first) {
                return Ok(Some(first));
            }
            if reached_from_first.is_none() && reached_from_second.is_none() {
                return Ok(None);
            }
        }
    }

    /// Returns, for each tip, the ascending positions in `targets` of the commits that it reaches.
    pub fn targets_reached(self, tips: &[Id], targets: &[Id]) -> Result<Vec<Vec<usize>>> {
        let graph = GrowingSubgraph::new([tips, targets].concat()).including(self.repo, targets)?;
        let mut reached_by_tip = vec![Vec::new(); tips.len()];
        for (position, &target) in targets.iter().enumerate() {
            let descendants = graph.descendants(target);
            for (&tip, reached) in tips.iter().zip(&mut reached_by_tip) {
                if descendants.contains(tip) {
                    reached.push(position);
                }
            }
        }
        Ok(reached_by_tip)
    }

    /// Prepares to be asked of many commits whether these tips reach them.
    pub fn reachable_from(self, tips: &[Id]) -> Result<Reachable<'r>> {
        let mut reachable = Reachable { dag: self, seen: BitSet::default(), postponed: BinaryHeap::new() };
        let tips = tips.iter().map(|&tip| self.node(tip));
        let unread = tips.filter(|&node| reachable.seen.insert(node as usize)).collect();
        reachable.walk(unread, Generation::UNKNOWN)?;
        Ok(reachable)
    }
}

/// Tells of one commit after another whether some tips reach it. It walks only as deep as the questions so far have
/// needed, and passes no commit twice.
pub struct Reachable<'r> {
    dag: Dag<'r>,
    seen: BitSet,
    /// The commits whose parents no question has needed yet, with the highest generation on top.
    postponed: BinaryHeap<PostponedCommit>,
}

/// A commit at which a [`Reachable`] has stopped for now.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PostponedCommit {
    generation: Generation,
    node: NodeIndex,
}

impl Reachable<'_> {
    /// Tells whether the commit is one of the tips or an ancestor of one.
    pub fn contains(&mut self, id: Id) -> Result<bool> {
        let node = self.dag.node(id);
        if !self.seen.contains(node as usize) && !self.postponed.is_empty() {
            self.resume_down_to(self.dag.repo.graph.generation(id))?;
        }
        Ok(self.seen.contains(node as usize))
    }

    fn resume_down_to(&mut self, lowest_generation: Generation) -> Result<()> {
        let mut unread = VecDeque::new();
        while self.postponed.peek().is_some_and(|commit| commit.generation >= lowest_generation) {
            unread.extend(self.postponed.pop().map(|commit| commit.node));
        }
        self.walk(unread, lowest_generation)
    }

    /// Marks the ancestors of the unread commits as seen, and postpones each commit that is below the generation.
    fn walk(&mut self, mut unread: VecDeque<NodeIndex>, lowest_generation: Generation) -> Result<()> {
        while let Some(node) = unread.pop_front() {
            let links = self.dag.repo.links(node)?;
            if links.generation < lowest_generation {
                self.postponed.push(PostponedCommit { generation: links.generation, node });
                continue;
            }
            for edge in &links.parents {
                if self.seen.insert(edge.parent as usize) {
                    unread.push_back(edge.parent);
                }
            }
        }
        Ok(())
    }
}
