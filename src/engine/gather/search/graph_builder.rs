//! Building a `FixGraph` from the trails of a fix and the histories of its files.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{CommitInGraph, FixGraph, GraphTier};
use super::positions::{FixPositions, PositionWalk};
use crate::base::error::Result;
use crate::data::{FileVersion, Id, Trail};
use crate::engine::gather::fix::{FixProfile, PreparedFix};
use crate::repo::Repo;
use crate::text::lines::Whitespace;

/// The oldest blamed commit is looked for among this many revisions of a file.
const MAX_REVISIONS: usize = 5000;
/// When the graph has more commits than this, those that share only a file with the fix are dropped.
const CROWDED_COMMITS: usize = 200;

/// A graph in the making.
struct FixGraphBuilder<'a> {
    fix: &'a PreparedFix<'a>,
    profile: &'a FixProfile,
    trails: &'a [Trail],
    /// The files and functions so far. The commits are in `nodes` until the end.
    graph: FixGraph,
    nodes: BTreeMap<Id, CommitInGraph>,
}

/// One commit in the history of a fixed file, whether or not it enters the graph.
struct WalkedRevision {
    commit: Id,
    distance: u32,
    /// The fixed functions that it changes, as indices into the graph's functions.
    functions: Vec<usize>,
    /// The commits that last changed the file before it.
    parents: Vec<Id>,
}

/// Returns the graph around a fix. It reaches `Options::graph_depth` revisions behind the commits that the trails
/// blame.
pub fn build_graph(fix: &PreparedFix<'_>, profile: &FixProfile, trails: &[Trail]) -> Result<FixGraph> {
    let mut builder = FixGraphBuilder { fix, profile, trails, graph: FixGraph::default(), nodes: BTreeMap::new() };
    let mut histories = Vec::new();
    for &file_index in &profile.files {
        if let Some(start) = fix.version_before(&fix.files[file_index]) {
            histories.push(builder.add_file(file_index, &start)?);
        }
    }
    builder.add_owners();
    let FixGraphBuilder { mut graph, mut nodes, .. } = builder;
    if nodes.len() > CROWDED_COMMITS {
        nodes.retain(|_, node| node.tier == GraphTier::Blamed || !node.functions.is_empty());
    }
    for history in &histories {
        connect(history, &mut nodes);
    }
    graph.commits = nodes.into_values().collect();
    graph.commits.sort_by_key(|node| (node.tier, node.functions.is_empty(), node.distance));
    Ok(graph)
}

impl FixGraphBuilder<'_> {
    /// Adds a fixed file with its functions and its commits, and returns the part of its history that was walked.
    fn add_file(&mut self, file_index: usize, start: &FileVersion) -> Result<Vec<WalkedRevision>> {
        let graph_file = self.graph.files.len();
        self.graph.files.push(start.path.clone());
        let hunks = self.profile.hunks.iter().filter(|hunk| hunk.file == file_index);
        let names: BTreeSet<&String> = hunks.filter_map(|hunk| Some(&hunk.function.as_ref()?.name)).collect();
        self.graph.functions.extend(names.into_iter().map(|name| (name.clone(), graph_file)));

        let trails = self.trails.iter().filter(|trail| trail.anchor.hunk.file == file_index);
        let blamed: BTreeSet<Id> = trails.filter_map(|trail| Some(trail.owner()?.commit())).collect();
        let depth = self.fix.options.graph_depth;
        let to_oldest_blamed = revisions_to_oldest(self.fix.repo, start, &blamed)?;
        let history = self.walk_history(file_index, graph_file, start, to_oldest_blamed + depth)?;
        let behind_blamed = ancestors_within(&history, &blamed, depth);
        for (position, revision) in history.iter().enumerate() {
            let tier = if blamed.contains(&revision.commit) {
                GraphTier::Blamed
            } else if behind_blamed.contains(&revision.commit) {
                GraphTier::BlameAncestor
            } else if position < to_oldest_blamed || blamed.is_empty() {
                GraphTier::FixAncestor
            } else {
                continue;
            };
            let new_node = || CommitInGraph::new(revision.commit, tier, revision.distance);
            let node = self.nodes.entry(revision.commit).or_insert_with(new_node);
            node.tier = node.tier.min(tier);
            node.files.insert(graph_file);
            node.functions.extend(&revision.functions);
        }
        Ok(history)
    }

    /// Returns the nearest revisions of a file, which is `file_index` in the fix and `graph_file` in the graph.
    fn walk_history(
        &self,
        file_index: usize,
        graph_file: usize,
        start: &FileVersion,
        most_revisions: usize,
    ) -> Result<Vec<WalkedRevision>> {
        let repo = self.fix.repo;
        let mut history = Vec::new();
        let walk = PositionWalk { repo, start, most_revisions, horizon: u32::MAX };
        walk.run(FixPositions::new(self.fix, self.profile, file_index), |revision, distance, positions| {
            let hunks = repo.file_diff(&revision.change())?.hunks;
            let functions =
                positions.functions_changed_by(&hunks).filter_map(|hunk| self.function_of(hunk, graph_file));
            let parents = revision.parents.iter().map(|parent| Ok(repo.last_change(parent)?.version.commit));
            history.push(WalkedRevision {
                commit: revision.version.commit,
                distance,
                functions: functions.collect(),
                parents: parents.collect::<Result<_>>()?,
            });
            Ok(Whitespace::Counts)
        })?;
        Ok(history)
    }

    /// Returns the graph's index of the function that holds one of the profile's hunks.
    fn function_of(&self, hunk_index: usize, graph_file: usize) -> Option<usize> {
        let function = self.profile.hunks[hunk_index].function.as_ref()?;
        self.graph.functions.iter().position(|(name, file)| *name == function.name && *file == graph_file)
    }

    /// Puts the owner of every trail in the top tier. The owner of a line that moved here from another file lies
    /// outside the histories that were walked, so it is tied straight to the fix.
    fn add_owners(&mut self) {
        for owner in self.trails.iter().filter_map(Trail::owner) {
            let node = self.nodes.entry(owner.commit()).or_insert_with(|| CommitInGraph {
                precedes: BTreeSet::from([None]),
                ..CommitInGraph::new(owner.commit(), GraphTier::Blamed, owner.distance)
            });
            node.tier = GraphTier::Blamed;
        }
    }
}

/// Counts the revisions of a file from `start` back to the oldest of these commits.
fn revisions_to_oldest(repo: &Repo, start: &FileVersion, commits: &BTreeSet<Id>) -> Result<usize> {
    let mut unseen = commits.clone();
    let mut count = 0;
    for step in repo.file_history(start).take(MAX_REVISIONS) {
        if unseen.is_empty() {
            break;
        }
        let (_, revision) = step?;
        unseen.remove(&revision.version.commit);
        count += 1;
    }
    Ok(count)
}

/// Returns the commits that lie at most `depth` revisions behind one of `commits` in a file's history.
fn ancestors_within(history: &[WalkedRevision], commits: &BTreeSet<Id>, depth: usize) -> BTreeSet<Id> {
    let parents = parents_by_commit(history);
    let mut ancestors = BTreeSet::new();
    let mut frontier = commits.clone();
    for _ in 0..depth.min(history.len()) {
        let next = frontier.iter().filter_map(|id| parents.get(id).copied()).flatten();
        frontier = next.copied().filter(|id| ancestors.insert(*id)).collect();
    }
    ancestors
}

/// Draws the "precedes" edges along a file's history, passing through the revisions that the graph leaves out.
fn connect(history: &[WalkedRevision], nodes: &mut BTreeMap<Id, CommitInGraph>) {
    let parents = parents_by_commit(history);
    for revision in history {
        if nodes.contains_key(&revision.commit) {
            connect_to(Some(revision.commit), revision.parents.clone(), &parents, nodes);
        }
    }
    if let Some(newest) = history.first() {
        connect_to(None, vec![newest.commit], &parents, nodes);
    }
}

/// Marks the first nodes at or behind the `pending` commits as preceding `later`, which is `None` for the fix.
fn connect_to(
    later: Option<Id>,
    mut pending: Vec<Id>,
    parents: &BTreeMap<Id, &[Id]>,
    nodes: &mut BTreeMap<Id, CommitInGraph>,
) {
    let mut seen = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if let Some(node) = nodes.get_mut(&id) {
            node.precedes.insert(later);
        } else if seen.insert(id) {
            pending.extend(parents.get(&id).copied().unwrap_or_default());
        }
    }
}

fn parents_by_commit(history: &[WalkedRevision]) -> BTreeMap<Id, &[Id]> {
    history.iter().map(|revision| (revision.commit, &revision.parents[..])).collect()
}
