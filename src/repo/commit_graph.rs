//! The commit graph, loaded as far as walks reach and shared by all of them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use gix::objs::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Repo;
use super::bloom::{Filter, Filters, Probe};
use crate::base::error::{Context, Error, Result};
use crate::data::Id;

/// A commit's position in the graph, in order of discovery. It carries no meaning.
pub(super) type NodeIndex = u32;

/// A number that is never lower for a commit than for any of its ancestors, whatever their dates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Generation(u32);

impl Generation {
    pub const LOWEST: Self = Self(0);
    /// The generation of a commit that the commit-graph file lacks. It is the highest, since that file holds all the
    /// ancestors of its commits.
    pub const UNKNOWN: Self = Self(u32::MAX);
}

pub(super) struct Graph {
    nodes: boxcar::Vec<Node>,
    indices: Mutex<FxHashMap<Id, NodeIndex>>,
    commit_graph: Option<(gix::commitgraph::Graph, Filters)>,
    shallow: FxHashSet<Id>,
    grafts: FxHashMap<Id, Vec<Id>>,
}

struct Node {
    id: Id,
    links: OnceLock<Links>,
}

pub(super) struct Links {
    pub tree: Id,
    pub generation: Generation,
    pub parents: Box<[Edge]>,
    /// Of the paths that differ from the first parent.
    filter: Option<Filter>,
}

pub(super) struct Edge {
    pub parent: NodeIndex,
    /// What differs at the top of the two trees.
    pub delta: OnceLock<FolderDelta>,
}

/// The entries of a folder that a commit adds or changes, keyed and sorted by the hash of their name.
pub(super) struct FolderDelta {
    /// With the parent's blob.
    pub files: Box<[(u64, Option<Id>)]>,
    pub folders: Box<[Subfolder]>,
}

pub(super) struct Subfolder {
    pub name: u64,
    pub old: Option<Id>,
    pub new: Id,
    pub delta: OnceLock<FolderDelta>,
}

impl Graph {
    pub fn open(commit_graph: Option<PathBuf>, shallow: &Path, grafts: &Path, hash: gix::hash::Kind) -> Result<Self> {
        let commit_graph = commit_graph
            .and_then(|folder| Some((gix::commitgraph::at(&folder, hash, None).ok()?, Filters::open(&folder))));
        Ok(Self {
            nodes: boxcar::Vec::new(),
            indices: Mutex::default(),
            commit_graph,
            shallow: read_id_rows(shallow)?.into_iter().flatten().collect(),
            grafts: read_id_rows(grafts)?.into_iter().map(|row| (row[0], row[1..].to_vec())).collect(),
        })
    }

    /// Whether shallow boundaries and grafts are the same in both.
    pub fn has_same_cuts(&self, other: &Self) -> bool {
        self.shallow == other.shallow && self.grafts == other.grafts
    }

    pub fn index(&self, id: Id) -> NodeIndex {
        let mut indices = self.indices.lock().expect("no holder panics");
        *indices.entry(id).or_insert_with(|| self.nodes.push(Node { id, links: OnceLock::new() }) as NodeIndex)
    }

    pub fn id(&self, index: NodeIndex) -> Id {
        self.nodes[index as usize].id
    }

    pub fn generation(&self, id: Id) -> Generation {
        // A graft can give a commit a parent of a higher generation than the file records for it.
        let Some((file, _)) = &self.commit_graph else { return Generation::UNKNOWN };
        match file.commit_by_id(id) {
            Some(commit) if self.grafts.is_empty() => Generation(commit.generation()),
            _ => Generation::UNKNOWN,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.count()
    }

    pub fn known_commits(&self) -> impl Iterator<Item = NodeIndex> {
        self.nodes.iter().map(|(index, _)| index as NodeIndex)
    }

    /// Whether the commit-graph shows, with no tree read, that the path is the same as in the first parent.
    pub fn shows_unchanged(&self, links: &Links, probe: &Probe) -> bool {
        self.commit_graph.as_ref().zip(links.filter.as_ref()).is_some_and(|((_, all), own)| all.rules_out(own, probe))
    }

    /// A damaged commit-graph is passed over, as git passes it over.
    fn recorded(&self, id: Id) -> Option<(Id, Vec<Id>, Option<Filter>)> {
        let (graph, filters) = self.commit_graph.as_ref()?;
        let position = graph.lookup(id)?;
        let commit = graph.commit_at(position);
        let parent = |position: gix::commitgraph::Position| {
            (position.0 < graph.num_commits()).then(|| graph.id_at(position).to_owned())
        };
        Some((
            commit.root_tree_id().to_owned(),
            commit.iter_parents().map(|position| parent(position.ok()?)).collect::<Option<_>>()?,
            filters.of(id, position.0),
        ))
    }
}

impl Links {
    pub fn has_filter(&self) -> bool {
        self.filter.is_some()
    }
}

/// The non-empty rows of a file of hashes, which need not exist.
fn read_id_rows(file: &Path) -> Result<Vec<Vec<Id>>> {
    let text = match std::fs::read_to_string(file) {
        Err(error) if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        other => other.context(|| format!("could not read '{}'", file.display()))?,
    };
    let id = |word: &str| {
        Id::from_hex(word.as_bytes()).map_err(|_| Error::new(format!("bad commit '{word}' in '{}'", file.display())))
    };
    let rows = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    rows.map(|line| line.split_whitespace().map(id).collect()).collect()
}

impl Repo {
    pub(super) fn links(&self, index: NodeIndex) -> Result<&Links> {
        let node = &self.graph.nodes[index as usize];
        if let Some(links) = node.links.get() {
            return Ok(links);
        }
        let (tree, mut parents, mut filter) = match self.graph.recorded(node.id) {
            Some(recorded) => recorded,
            None => {
                let (tree, parents) = super::commits::parse_links(node.id, &self.read_start_of_commit(node.id)?)?;
                (tree, parents, None)
            }
        };
        if self.is_shallow_boundary(node.id) {
            (parents, filter) = (Vec::new(), None);
        } else if let Some(grafted) = self.graph.grafts.get(&node.id) {
            (parents, filter) = (grafted.clone(), None);
        }
        let parents =
            parents.into_iter().map(|id| Edge { parent: self.graph.index(id), delta: OnceLock::new() }).collect();
        Ok(node.links.get_or_init(|| Links { tree, generation: self.graph.generation(node.id), parents, filter }))
    }

    pub fn parents(&self, id: Id) -> Result<Vec<Id>> {
        Ok(self.links(self.graph.index(id))?.parents.iter().map(|edge| self.graph.id(edge.parent)).collect())
    }

    pub fn tree_of(&self, id: Id) -> Result<Id> {
        Ok(self.links(self.graph.index(id))?.tree)
    }

    /// Whether the clone lacks this commit's parents.
    pub fn is_shallow_boundary(&self, id: Id) -> bool {
        // A true first commit can be listed too, when the requested depth reached exactly that far.
        let has_parents = || {
            self.read(id, Kind::Commit)
                .and_then(|bytes| super::commits::parse_links(id, &bytes))
                .map_or(true, |links| !links.1.is_empty())
        };
        self.graph.shallow.contains(&id) && has_parents()
    }

    pub fn is_shallow(&self) -> bool {
        self.graph.shallow.iter().any(|&id| self.is_shallow_boundary(id))
    }
}
