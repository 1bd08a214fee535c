//! Questions about ancestry. Dates may order equals, and never decide what descends from what.

use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::Repo;
use super::commit_graph::NodeIndex;
use crate::base::error::{Error, Result};
use crate::data::Id;

/// A set of commits.
#[derive(Default)]
struct Marks(Vec<bool>);

impl Marks {
    fn contains(&self, index: NodeIndex) -> bool {
        self.0.get(index as usize).copied().unwrap_or(false)
    }

    /// Whether it was new.
    fn insert(&mut self, index: NodeIndex) -> bool {
        if self.0.len() <= index as usize {
            self.0.resize(index as usize * 2 + 1, false);
        }
        !std::mem::replace(&mut self.0[index as usize], true)
    }
}

/// Commits and their ancestors, nearest first, each with its distance in commits.
pub struct Ancestors<'r> {
    repo: &'r Repo,
    queue: VecDeque<(NodeIndex, u32)>,
    seen: Marks,
}

impl Ancestors<'_> {
    fn start_at(&mut self, tips: &[Id]) {
        for index in tips.iter().map(|&tip| self.repo.graph.index(tip)) {
            if self.seen.insert(index) {
                self.queue.push_back((index, 0));
            }
        }
    }
}

impl Iterator for Ancestors<'_> {
    type Item = Result<(Id, u32)>;

    fn next(&mut self) -> Option<Self::Item> {
        let (index, distance) = self.queue.pop_front()?;
        Some(self.repo.links(index).map(|links| {
            let unseen = links.parents.iter().filter(|edge| self.seen.insert(edge.parent));
            self.queue.extend(unseen.map(|edge| (edge.parent, distance + 1)));
            (self.repo.graph.id(index), distance)
        }))
    }
}

impl Repo {
    pub fn ancestors(&self, tips: &[Id]) -> Ancestors<'_> {
        let mut walk = Ancestors { repo: self, queue: VecDeque::new(), seen: Marks::default() };
        walk.start_at(tips);
        walk
    }

    /// How many commits lie from the nearest tip to `ancestor`; `None` if it is neither a tip nor an ancestor of one.
    pub fn distance(&self, tips: &[Id], ancestor: Id) -> Result<Option<u32>> {
        let found = self.ancestors(tips).find(|step| step.as_ref().map_or(true, |(id, _)| *id == ancestor));
        Ok(found.transpose()?.map(|(_, distance)| distance))
    }

    pub fn reaches(&self, tips: &[Id], ancestor: Id) -> Result<bool> {
        Ok(self.distance(tips, ancestor)?.is_some())
    }

    /// Of two commits, the one that is an ancestor of the other. Both are walked in turn, so the cost is the way between.
    pub fn older_of(&self, pair: [Id; 2]) -> Result<Option<Id>> {
        let mut walks = pair.map(|tip| self.ancestors(&[tip]));
        loop {
            let steps = [walks[0].next().transpose()?, walks[1].next().transpose()?].map(|step| Some(step?.0));
            if let Some(other) = [1, 0].into_iter().find(|&other| steps[1 - other] == Some(pair[other])) {
                return Ok(Some(pair[other]));
            } else if steps == [None, None] {
                return Ok(None);
            }
        }
    }

    /// What `tips` reach and `excluded` do not: children before parents, and otherwise newest first.
    pub fn range(&self, tips: &[Id], excluded: &[Id]) -> Result<Vec<Id>> {
        let mut walk = self.ancestors(excluded);
        walk.by_ref().try_for_each(|step| step.map(drop))?;
        walk.start_at(tips);
        let mut children: FxHashMap<Id, u32> = walk.map(|step| Ok((step?.0, 0))).collect::<Result<_>>()?;
        for id in children.keys().copied().collect::<Vec<_>>() {
            for parent in self.parents(id)? {
                children.entry(parent).and_modify(|count| *count += 1);
            }
        }
        let dated = |id: Id| Ok((self.commit(id)?.committer.seconds(), id));
        let mut ready = children
            .iter()
            .filter(|(_, count)| **count == 0)
            .map(|(id, _)| dated(*id))
            .collect::<Result<BinaryHeap<_>>>()?;
        let mut ordered = Vec::with_capacity(children.len());
        while let Some((_, id)) = ready.pop() {
            ordered.push(id);
            for parent in self.parents(id)? {
                if let Some(count) = children.get_mut(&parent) {
                    *count -= 1;
                    if *count == 0 {
                        ready.push(dated(parent)?);
                    }
                }
            }
        }
        if ordered.len() == children.len() { Ok(ordered) } else { Err(cycle()) }
    }

    /// For each tip, which of the `targets` it reaches, as a sorted list of their positions.
    pub fn targets_reached(&self, tips: &[Id], targets: &[Id]) -> Result<Vec<Vec<usize>>> {
        let tips: Vec<NodeIndex> = tips.iter().map(|&tip| self.graph.index(tip)).collect();
        let order = self.parents_first(&tips)?;
        let mut reached = vec![Vec::new(); tips.len()];
        for (position, &target) in targets.iter().enumerate() {
            let mut descendants = Marks::default();
            descendants.insert(self.graph.index(target));
            for &index in &order {
                if self.links(index)?.parents.iter().any(|edge| descendants.contains(edge.parent)) {
                    descendants.insert(index);
                }
            }
            tips.iter()
                .zip(&mut reached)
                .filter(|(tip, _)| descendants.contains(**tip))
                .for_each(|(_, list)| list.push(position));
        }
        Ok(reached)
    }

    fn parents_first(&self, tips: &[NodeIndex]) -> Result<Vec<NodeIndex>> {
        let (mut order, mut entered) = (Vec::new(), Marks::default());
        let mut stack: Vec<(NodeIndex, bool)> = tips.iter().map(|&tip| (tip, false)).collect();
        while let Some((index, parents_done)) = stack.pop() {
            if parents_done {
                order.push(index);
            } else if entered.insert(index) {
                stack.push((index, true));
                stack.extend(self.links(index)?.parents.iter().map(|edge| (edge.parent, false)));
            }
        }
        Ok(order)
    }

    /// A walk longer than the graph has come round again, which only grafts and replacements can bring about.
    pub fn check_walk(&self, commits_walked: u32) -> Result<()> {
        if commits_walked as usize > self.graph.len() { Err(cycle()) } else { Ok(()) }
    }
}

fn cycle() -> Error {
    Error::new("a commit is its own ancestor")
        .hint("check 'git replace --list' and info/grafts, or run with 'git --no-replace-objects'")
}
