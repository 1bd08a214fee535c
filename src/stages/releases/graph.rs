//! The commits below some tips, parents first, so that a question about ancestry costs one pass over an array.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::Repo;

#[derive(Default)]
pub struct Graph {
    ids: Vec<Id>,
    positions: FxHashMap<Id, usize>,
    parents: Vec<Box<[usize]>>,
}

/// Some of a graph's commits.
pub struct Commits<'g> {
    graph: &'g Graph,
    marks: Vec<bool>,
}

impl Commits<'_> {
    pub fn contains(&self, id: Id) -> bool {
        self.graph.position(id).is_some_and(|position| self.marks[position])
    }
}

impl Graph {
    pub fn new(repo: &Repo, tips: &[Id]) -> Result<Self> {
        let (mut graph, mut entered) = (Self::default(), FxHashSet::default());
        let mut stack: Vec<(Id, Option<Vec<Id>>)> = tips.iter().map(|&tip| (tip, None)).collect();
        while let Some((id, parents)) = stack.pop() {
            if let Some(parents) = parents {
                graph.parents.push(parents.iter().filter_map(|&parent| graph.position(parent)).collect());
                graph.positions.insert(id, graph.ids.len());
                graph.ids.push(id);
            } else if entered.insert(id) {
                let parents = repo.parents(id)?;
                stack.push((id, Some(parents.clone())));
                stack.extend(parents.into_iter().rev().map(|parent| (parent, None)));
            }
        }
        Ok(graph)
    }

    /// Parents first.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    /// With the commit itself; none for a commit outside the graph.
    pub fn descendants(&self, id: Id) -> Commits<'_> {
        let mut marks = vec![false; self.ids.len()];
        if let Some(start) = self.position(id) {
            marks[start] = true;
            for at in start + 1..marks.len() {
                marks[at] = self.parents[at].iter().any(|&parent| marks[parent]);
            }
        }
        Commits { graph: self, marks }
    }

    /// With the commits themselves, which may lie outside the graph.
    pub fn ancestors(&self, repo: &Repo, tips: &[Id]) -> Result<Commits<'_>> {
        let (mut marks, mut outside) = (vec![false; self.ids.len()], FxHashSet::default());
        let mut pending = tips.to_vec();
        while let Some(id) = pending.pop() {
            match self.position(id) {
                Some(position) => marks[position] = true,
                None if outside.insert(id) => pending.extend(repo.parents(id)?),
                None => {}
            }
        }
        for at in (0..marks.len()).rev() {
            if marks[at] {
                self.parents[at].iter().for_each(|&parent| marks[parent] = true);
            }
        }
        Ok(Commits { graph: self, marks })
    }

    pub fn reaches(&self, repo: &Repo, tip: Id, ancestor: Id) -> Result<bool> {
        match self.position(tip) {
            Some(_) => Ok(self.descendants(ancestor).contains(tip)),
            None => repo.reaches(&[tip], ancestor),
        }
    }

    /// The newest of `line` that the tip reaches.
    pub fn fork(&self, repo: &Repo, tip: Id, line: &Commits<'_>) -> Result<Option<Id>> {
        let below = self.ancestors(repo, &[tip])?;
        Ok((0..self.ids.len()).rfind(|&at| below.marks[at] && line.marks[at]).map(|at| self.ids[at]))
    }

    /// The first commit to have all of these, on the way to `tip` if there is one.
    pub fn join(&self, repo: &Repo, ids: &[Id], tip: Option<Id>) -> Result<Option<Id>> {
        if let [only] = ids {
            return Ok(Some(*only));
        }
        let mut sets: Vec<Commits<'_>> = ids.iter().map(|&id| self.descendants(id)).collect();
        sets.extend(tip.map(|tip| self.ancestors(repo, &[tip])).transpose()?);
        Ok((0..self.ids.len()).find(|&at| sets.iter().all(|set| set.marks[at])).map(|at| self.ids[at]))
    }

    /// The merges that brought a commit to their first parent's line.
    pub fn carriers(&self, descendants: &Commits<'_>) -> Vec<Id> {
        let brings = |&at: &usize| {
            descendants.marks[at] && self.parents[at].len() > 1 && !descendants.marks[self.parents[at][0]]
        };
        (0..self.ids.len()).filter(brings).map(|at| self.ids[at]).collect()
    }
}
