//! A part of the history that is loaded whole, so that each further question costs one pass over an array.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::bit_set::BitSet;
use super::commit_set::{CommitSet, ListedCommits};
use super::topology::Topology;
use super::view::Dag;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::repository::Repo;
use crate::repo::store::{NodeIndex, PathHashes};

/// The history of some tips or its newest part, listed so that every commit comes after its parents. With a commit it
/// has all that commit's descendants, and any two commits come in the same order however much has been loaded.
pub struct Subgraph {
    listed: Arc<ListedCommits>,
    nodes: Vec<NodeIndex>,
    topology: Topology,
    /// The ascending positions of the commits that have a parent which was left out.
    lowest: Vec<usize>,
    has_every_tip: bool,
}

impl Dag<'_> {
    /// Loads the tips and all their ancestors. This walks the whole history, so it pays only for many questions.
    pub(super) fn subgraph(self, tips: &[Id]) -> Result<Subgraph> {
        self.subgraph_within(tips, |_| true)
    }

    /// Loads the wanted ones of those commits. The descendants of a wanted commit must be wanted too.
    pub(super) fn subgraph_within(self, tips: &[Id], is_wanted: impl Fn(NodeIndex) -> bool) -> Result<Subgraph> {
        let nodes = self.parents_first(tips, &is_wanted)?;
        let mut position_of_node: Vec<Option<u32>> = vec![None; self.repo.graph.seen_count()];
        let mut topology = Topology::parents_first(nodes.len());
        let mut lowest = Vec::new();
        for (position, &node) in nodes.iter().enumerate() {
            if !self.parent_nodes(node)?.all(&is_wanted) {
                lowest.push(position);
            }
            // A wanted parent has no position yet only where grafts make a cycle, and that edge is dropped.
            let listed_parents = self.parent_nodes(node)?.filter_map(|parent| position_of_node[parent as usize]);
            topology.push(listed_parents.map(|parent| parent as usize));
            position_of_node[node as usize] = Some(position as u32);
        }
        let listed = Arc::new(ListedCommits::new(nodes.iter().map(|&node| self.id(node)).collect()));
        let has_every_tip = tips.iter().all(|&tip| listed.position(tip).is_some());
        Ok(Subgraph { listed, nodes, topology, lowest, has_every_tip })
    }
}

impl Subgraph {
    /// Tells whether no commit that the tips reach was left out.
    pub fn is_whole(&self) -> bool {
        self.has_every_tip && self.lowest.is_empty()
    }

    /// Returns the position of a commit's first parent, or `None` when it has none or one of its parents was left out.
    pub fn first_parent(&self, position: usize) -> Option<usize> {
        self.topology.parents(position).first().copied().filter(|_| self.lowest.binary_search(&position).is_err())
    }

    /// Tells whether a changed-path filter shows that the commit at this position leaves all the paths alone.
    pub(in crate::repo) fn shows_unchanged(&self, repo: &Repo, position: usize, paths: &[PathHashes]) -> Result<bool> {
        let links = repo.links(self.nodes[position])?;
        Ok(paths.iter().all(|path| repo.graph.shows_unchanged(links, path)))
    }

    /// Returns all the commits, with parents before their children.
    pub fn ids(&self) -> &[Id] {
        &self.listed.ids
    }

    /// Returns the commit's place in [`Self::ids`], or `None` when it lies outside the subgraph.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.listed.position(id)
    }

    /// Returns the commit and its descendants. The set is empty for a commit outside the subgraph.
    pub fn descendants(&self, id: Id) -> CommitSet {
        self.set_of(self.topology.descendants(self.position(id)))
    }

    /// Returns the positions of the tips or, for one outside the subgraph, of its nearest ancestors inside.
    fn entry_points(&self, repo: &Repo, tips: &[Id]) -> Result<Vec<usize>> {
        let mut entry_points = Vec::new();
        let mut seen_outside = FxHashSet::default();
        let mut pending = tips.to_vec();
        while let Some(id) = pending.pop() {
            if let Some(position) = self.position(id) {
                entry_points.push(position);
            } else if seen_outside.insert(id) {
                pending.extend(repo.parents(id)?);
            }
        }
        Ok(entry_points)
    }

    /// Returns the commits that the tips reach. The tips themselves may lie outside a whole subgraph.
    pub fn ancestors(&self, repo: &Repo, tips: &[Id]) -> Result<CommitSet> {
        let members = self.topology.ancestors(self.entry_points(repo, tips)?);
        let reaches_lowest = self.lowest.iter().all(|&position| members.contains(position));
        let has_unloaded_commits = self.has_every_tip && !self.is_whole() && reaches_lowest;
        Ok(CommitSet { has_unloaded_commits, ..self.set_of(members) })
    }

    /// Returns the commits that every one of the tips reaches. Without tips, the set is empty.
    pub fn common_ancestors(&self, repo: &Repo, tips: &[Id]) -> Result<CommitSet> {
        let mut common = self.ancestors(repo, tips.first().copied().as_slice())?;
        for &tip in tips.iter().skip(1) {
            let ancestors = self.ancestors(repo, &[tip])?;
            common.members.intersect_with(&ancestors.members);
            common.has_unloaded_commits &= ancestors.has_unloaded_commits;
        }
        Ok(common)
    }

    /// Tells whether `ancestor` is the tip or one of its ancestors. Either may lie outside a whole subgraph.
    pub fn reaches(&self, repo: &Repo, tip: Id, ancestor: Id) -> Result<bool> {
        match self.position(tip) {
            Some(_) => Ok(self.descendants(ancestor).contains(tip)),
            None => repo.dag().reaches(&[tip], ancestor),
        }
    }

    /// Returns the last commit of `line` that the tip reaches, or `None` when the two share no history. The line must
    /// hold the ancestors of its commits. This costs only the way from the tip down to the line.
    pub fn fork_point(&self, repo: &Repo, tip: Id, line: &CommitSet) -> Result<Option<Id>> {
        let mut last = None;
        let mut seen = BitSet::default();
        let mut pending = self.entry_points(repo, &[tip])?;
        while let Some(position) = pending.pop() {
            if line.has_position(position) {
                last = last.max(Some(position));
            } else if seen.insert(position) {
                pending.extend(self.topology.parents(position));
            }
        }
        Ok(last.map(|position| self.ids()[position]))
    }

    /// Returns the first commit that reaches all of `commits`, or `None` when there is none. With a `tip`, only the
    /// commits that it reaches are considered. A single commit is its own merge point, whatever the tip.
    pub fn merge_point(&self, repo: &Repo, commits: &[Id], tip: Option<Id>) -> Result<Option<Id>> {
        if let [only] = commits {
            return Ok(Some(*only));
        }
        let mut sets: Vec<CommitSet> = commits.iter().map(|&id| self.descendants(id)).collect();
        if let Some(tip) = tip {
            sets.push(self.ancestors(repo, &[tip])?);
        }
        let is_in_every_set = |&position: &usize| sets.iter().all(|set| set.members.contains(position));
        Ok((0..self.ids().len()).find(is_in_every_set).map(|position| self.ids()[position]))
    }

    /// Returns the merges that reach the commit while their first parents do not, with parents before children.
    pub fn merges_bringing(&self, id: Id) -> Vec<Id> {
        let descendants = self.topology.descendants(self.position(id));
        let mut merges = Vec::new();
        for (position, &id) in self.ids().iter().enumerate() {
            if descendants.contains(position)
                && let [first_parent, _, ..] = self.topology.parents(position)
                && !descendants.contains(*first_parent)
            {
                merges.push(id);
            }
        }
        merges
    }

    fn set_of(&self, members: BitSet) -> CommitSet {
        CommitSet { listed: self.listed.clone(), members, has_unloaded_commits: false }
    }
}
