//! The graph of commits in memory. It is loaded only as far as walks reach, and all of them share it.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::bloom::{FilterLocation, PathHashes};
use super::commit_graph_file::{CommitGraphFile, CommitRecord, Generation, GraphFilePlace};
use super::folder_delta::FolderDelta;
use super::id_table::IdTable;
use crate::base::error::{Context, Error, Result};
use crate::data::Id;

/// A commit's number in the [`CommitGraph`]. Commits are numbered as they are discovered, so the order means nothing.
pub type NodeIndex = u32;

/// The commits that have been seen so far, with the links of those that have been read.
pub struct CommitGraph {
    nodes: boxcar::Vec<CommitNode>,
    indices: Mutex<IdTable>,
    file: Option<CommitGraphFile>,
    /// The commits that git lists as the boundary of a shallow clone.
    shallow: FxHashSet<Id>,
    /// The parents that `info/grafts` gives to commits in place of their own.
    grafts: FxHashMap<Id, Vec<Id>>,
}

/// A commit that has been seen, and perhaps read.
struct CommitNode {
    id: Id,
    place_in_file: Option<GraphFilePlace>,
    links: OnceLock<CommitLinks>,
}

/// What a commit points to, with grafts and shallow boundaries applied.
pub struct CommitLinks {
    pub tree: Id,
    pub generation: Generation,
    pub parents: Box<[ParentEdge]>,
    /// The Bloom filter of the paths that differ from the first parent.
    filter: Option<FilterLocation>,
}

/// The link from a commit to one of its parents.
pub struct ParentEdge {
    pub parent: NodeIndex,
    /// What differs at the top of the two trees, once some walk has compared them.
    pub delta: OnceLock<FolderDelta>,
}

impl CommitLinks {
    pub fn has_filter(&self) -> bool {
        self.filter.is_some()
    }
}

impl CommitGraph {
    pub fn open(file: Option<CommitGraphFile>, shallow_file: &Path, grafts_file: &Path) -> Result<Self> {
        let shallow = read_rows_of_ids(shallow_file)?.into_iter().flatten().collect();
        let mut grafts = FxHashMap::default();
        for row in read_rows_of_ids(grafts_file)? {
            if let [commit, parents @ ..] = &row[..] {
                grafts.insert(*commit, parents.to_vec());
            }
        }
        Ok(Self { nodes: boxcar::Vec::new(), indices: Mutex::default(), file, shallow, grafts })
    }

    /// Tells whether a shallow boundary or a graft gives some commit other parents than its own.
    pub fn has_overrides(&self) -> bool {
        !self.shallow.is_empty() || !self.grafts.is_empty()
    }

    /// Tells whether the shallow boundaries and the grafts are the same in both graphs.
    pub fn has_same_overrides(&self, other: &Self) -> bool {
        self.shallow == other.shallow && self.grafts == other.grafts
    }

    /// Returns the commit's number, and gives it one when it is new. The commit is not read.
    pub fn index(&self, id: Id) -> NodeIndex {
        self.index_with_place(id, None)
    }

    fn index_with_place(&self, id: Id, place_in_file: Option<GraphFilePlace>) -> NodeIndex {
        let new_node = || CommitNode { id, place_in_file, links: OnceLock::new() };
        let mut indices = self.indices.lock().expect("no holder panics");
        indices.get_or_insert(id, |node| self.id(node), || self.nodes.push(new_node()) as NodeIndex)
    }

    pub fn id(&self, node: NodeIndex) -> Id {
        self.nodes[node as usize].id
    }

    pub fn seen_count(&self) -> usize {
        self.nodes.count()
    }

    pub fn seen_commits(&self) -> impl Iterator<Item = Id> {
        self.nodes.iter().map(|(_, node)| node.id)
    }

    pub fn listed_as_shallow(&self) -> &FxHashSet<Id> {
        &self.shallow
    }

    pub fn grafted_parents(&self, id: Id) -> Option<&[Id]> {
        self.grafts.get(&id).map(Vec::as_slice)
    }

    /// Returns the commit's links, or `None` when it has not been read yet.
    pub fn loaded_links(&self, node: NodeIndex) -> Option<&CommitLinks> {
        self.nodes[node as usize].links.get()
    }

    /// Stores the links of a commit that has just been read, unless another thread was quicker, and returns them.
    pub fn store_links(&self, node: NodeIndex, record: CommitRecord) -> &CommitLinks {
        let edge_to = |(nth, &parent): (usize, &Id)| ParentEdge {
            parent: self.index_with_place(parent, record.parent_places.get(nth).copied()),
            delta: OnceLock::new(),
        };
        let links = CommitLinks {
            tree: record.tree,
            generation: self.trusted(record.generation),
            parents: record.parents.iter().enumerate().map(edge_to).collect(),
            filter: record.filter,
        };
        self.nodes[node as usize].links.get_or_init(|| links)
    }

    /// Returns what the commit-graph file says of a commit, or `None` when the commit itself has to be opened.
    pub fn record_in_file(&self, node: NodeIndex) -> Option<CommitRecord> {
        let node = &self.nodes[node as usize];
        self.file.as_ref()?.record(node.id, node.place_in_file)
    }

    /// Tells whether there is a commit-graph file whose generations can be used.
    pub fn has_generations(&self) -> bool {
        self.file.is_some() && self.grafts.is_empty()
    }

    /// Returns the generation of a commit without opening it, so the commit need not exist.
    pub fn generation(&self, id: Id) -> Generation {
        self.file.as_ref().map_or(Generation::UNKNOWN, |file| self.trusted(file.generation(id)))
    }

    /// Discards the file's generation wherever there are grafts, which can give a commit a parent of a higher one. A
    /// shallow boundary only takes parents away, and so does no harm.
    fn trusted(&self, generation: Generation) -> Generation {
        if self.grafts.is_empty() { generation } else { Generation::UNKNOWN }
    }

    /// Tells whether the commit-graph file shows, with no tree read, that the path is the same as in the first parent.
    pub fn shows_unchanged(&self, links: &CommitLinks, path: &PathHashes) -> bool {
        let Some(filter) = &links.filter else { return false };
        self.file.as_ref().is_some_and(|file| file.rules_out(filter, path))
    }
}

/// Reads the hashes on each line of a file, apart from blank lines and comments. A missing file has no rows.
fn read_rows_of_ids(file: &Path) -> Result<Vec<Vec<Id>>> {
    let text = match std::fs::read_to_string(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        result => result.context(|| format!("could not read '{}'", file.display()))?,
    };
    let parse_id = |word: &str| {
        Id::from_hex(word.as_bytes()).map_err(|_| Error::new(format!("bad commit '{word}' in '{}'", file.display())))
    };
    let rows = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    rows.map(|row| row.split_whitespace().map(parse_id).collect()).collect()
}
