//! Loads the newest part of a history, and more of it only when a question needs more.
//!
//! Commits are read in the order of their generations, or of their dates where they have none. Dates only steer. A
//! commit is put into a [`Subgraph`] once it is proved that no unread commit descends from it: by its generation, or
//! because it descends from every commit at which the walk has stopped.

use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex};

use super::bit_set::BitSet;
use super::subgraph::Subgraph;
use super::view::Dag;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::repository::Repo;
use crate::repo::store::{Generation, NodeIndex};

/// A walk that goes on reads at least this many further commits.
const SMALLEST_STEP: usize = 64;
/// It also grows by at least one part in this many, so that a batch of questions makes few subgraphs.
const SMALLEST_GROWTH: usize = 8;

/// The history of some tips, of which each question loads as much as it needs. All threads can share one.
pub struct GrowingSubgraph {
    tips: Vec<Id>,
    state: Mutex<LoadedPart>,
}

/// What has been loaded so far.
#[derive(Default)]
struct LoadedPart {
    /// This is `None` before the first question.
    graph: Option<Arc<Subgraph>>,
    walk: NewestFirstWalk,
}

impl GrowingSubgraph {
    pub fn new(tips: Vec<Id>) -> Self {
        Self { tips, state: Mutex::default() }
    }

    /// Returns the whole history.
    pub fn whole(&self, repo: &Repo) -> Result<Arc<Subgraph>> {
        let mut state = self.state.lock().expect("no holder panics");
        if let Some(graph) = state.graph.as_ref().filter(|graph| graph.is_whole()) {
            return Ok(graph.clone());
        }
        Ok(state.graph.insert(Arc::new(repo.dag().subgraph(&self.tips)?)).clone())
    }

    /// Returns a subgraph that has those of the commits which the tips reach, and so all their descendants.
    pub fn including(&self, repo: &Repo, commits: &[Id]) -> Result<Arc<Subgraph>> {
        self.grow_until(repo.dag(), commits, |_| Ok(true))
    }

    /// Returns a subgraph that has the `bases`, and leaves out only commits that one of them reaches.
    pub fn above(&self, repo: &Repo, bases: &[Id]) -> Result<Arc<Subgraph>> {
        if bases.is_empty() {
            return self.whole(repo);
        }
        self.grow_until(repo.dag(), bases, |graph| Ok(graph.ancestors(repo, bases)?.has_unloaded_commits))
    }

    /// Loads commits until there are no more, or until the subgraph has the `wanted` ones and is enough.
    fn grow_until(
        &self,
        dag: Dag<'_>,
        wanted: &[Id],
        is_enough: impl Fn(&Arc<Subgraph>) -> Result<bool>,
    ) -> Result<Arc<Subgraph>> {
        let mut state = self.state.lock().expect("no holder panics");
        let mut step = SMALLEST_STEP;
        loop {
            if let Some(graph) = &state.graph
                && (graph.is_whole() || (wanted.iter().all(|&id| graph.position(id).is_some()) && is_enough(graph)?))
            {
                return Ok(graph.clone());
            }
            // The walk is taken out, so that one which fails half way is not used again.
            let mut walk = std::mem::take(&mut state.walk);
            for &tip in &self.tips {
                walk.enqueue(dag, dag.node(tip))?;
            }
            walk.read_down_to(dag, wanted)?;
            step = step.max(walk.read_count / SMALLEST_GROWTH);
            walk.read_more(dag, step)?;
            step *= 2;
            let graph = walk.proved_part(dag, &self.tips)?;
            // A later question may count on all that an earlier one has loaded.
            if state.graph.as_ref().is_none_or(|earlier| earlier.ids().iter().all(|&id| graph.position(id).is_some())) {
                state.graph = Some(Arc::new(graph));
            }
            state.walk = walk;
        }
    }
}

/// A walk down from some tips that always reads the newest commit next.
#[derive(Default)]
struct NewestFirstWalk {
    unread: BinaryHeap<FrontierCommit>,
    seen: BitSet,
    read: BitSet,
    read_count: usize,
}

/// A commit at which the walk has stopped. The date is looked up only for one that has no generation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FrontierCommit {
    generation: Generation,
    date: Option<i64>,
    node: NodeIndex,
}

impl NewestFirstWalk {
    fn enqueue(&mut self, dag: Dag<'_>, node: NodeIndex) -> Result<()> {
        if self.seen.insert(node as usize) {
            let generation = dag.repo.links(node)?.generation;
            let date = if generation == Generation::UNKNOWN { dag.commit_date(dag.id(node))? } else { None };
            self.unread.push(FrontierCommit { generation, date, node });
        }
        Ok(())
    }

    fn read_more(&mut self, dag: Dag<'_>, count: usize) -> Result<()> {
        for _ in 0..count {
            let Some(commit) = self.unread.pop() else { break };
            self.read.insert(commit.node as usize);
            self.read_count += 1;
            for parent in dag.parent_nodes(commit.node)? {
                self.enqueue(dag, parent)?;
            }
        }
        Ok(())
    }

    fn read_down_to(&mut self, dag: Dag<'_>, wanted: &[Id]) -> Result<()> {
        for &id in wanted {
            let node = dag.node(id);
            while !self.read.contains(node as usize) && !self.unread.is_empty() {
                self.read_more(dag, 1)?;
            }
        }
        Ok(())
    }

    /// Returns the commits that have been read, and from which no unread one can descend.
    fn proved_part(&self, dag: Dag<'_>, tips: &[Id]) -> Result<Subgraph> {
        if self.unread.peek().is_none_or(|newest| newest.generation.is_exact()) {
            return dag.subgraph_within(tips, |node| self.read.contains(node as usize));
        }
        let read = dag.parents_first(tips, |node| self.read.contains(node as usize))?;
        let mut proved = self.read.clone();
        // Each pass follows as many unread commits as a word has bits, and finds out which commits reach them all.
        for group in self.unread.as_slice().chunks(u64::BITS as usize) {
            let mut reached = vec![0u64; dag.repo.graph.seen_count()];
            for (bit, commit) in group.iter().enumerate() {
                reached[commit.node as usize] = 1 << bit;
            }
            for &node in &read {
                let bits = dag.parent_nodes(node)?.fold(0, |bits, parent| bits | reached[parent as usize]);
                reached[node as usize] = bits;
                if bits.count_ones() as usize != group.len() {
                    proved.remove(node as usize);
                }
            }
        }
        dag.subgraph_within(tips, |node| proved.contains(node as usize))
    }
}
