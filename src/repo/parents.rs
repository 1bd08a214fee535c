//! The parents and the tree of a commit, as git sees them: with grafts and shallow boundaries applied.

use gix::objs::Kind;

use super::repository::Repo;
use super::store::{CommitLinks, CommitRecord, NodeIndex, PerParent};
use super::stretches::{LoadedStretches, starts_a_stretch};
use crate::base::error::{Error, Result};
use crate::data::Id;

impl Repo {
    pub fn parents(&self, id: Id) -> Result<Vec<Id>> {
        let links = self.links(self.graph.index(id))?;
        Ok(links.parents.iter().map(|edge| self.graph.id(edge.parent)).collect())
    }

    pub fn tree_of(&self, id: Id) -> Result<Id> {
        Ok(self.links(self.graph.index(id))?.tree)
    }

    /// Tells whether the clone lacks this commit's parents.
    pub fn is_shallow_boundary(&self, id: Id) -> bool {
        // Git lists a true first commit too, when the requested depth reached exactly that far.
        self.graph.listed_as_shallow().contains(&id) && !self.is_first_commit(id)
    }

    /// Tells whether the clone lacks the parents of any commit.
    pub fn is_shallow(&self) -> bool {
        self.graph.listed_as_shallow().iter().any(|&id| self.is_shallow_boundary(id))
    }

    /// Tells whether the commit can be read, and names no parent.
    fn is_first_commit(&self, id: Id) -> bool {
        self.read_links(id).is_ok_and(|(_, parents)| parents.is_empty())
    }

    /// Reads the tree and the parents that a commit itself names, which costs less than reading it whole.
    pub(super) fn read_links(&self, id: Id) -> Result<(Id, PerParent<Id>)> {
        let links = match self.objects.read_start_of_packed_commit(id, &mut [0; _]) {
            Some(start) => parse_links(start, id.kind()),
            None => parse_links(&self.read(id, Kind::Commit)?, id.kind()),
        };
        links.ok_or_else(|| Error::new(format!("commit {id} is corrupt: bad tree or parent line")))
    }

    /// Returns the links of a commit, which is read the first time that they are asked for.
    pub(super) fn links(&self, node: NodeIndex) -> Result<&CommitLinks> {
        if let Some(links) = self.graph.loaded_links(node) {
            return Ok(links);
        }
        let id = self.graph.id(node);
        if starts_a_stretch(id) {
            LoadedStretches::load_links(&self.disk_cache, &self.graph, node);
            if let Some(links) = self.graph.loaded_links(node) {
                return Ok(links);
            }
        }
        let mut record = self.stored_record(node)?;
        if let Some(parents) = self.overriding_parents(id) {
            record.parents = PerParent::from_slice(parents);
            record.parent_places.clear();
            // The filter compares the commit with a parent that it no longer has.
            record.filter = None;
        }
        Ok(self.graph.store_links(node, record))
    }

    /// Reads a commit's own tree and parents, from the commit-graph file where that has them.
    fn stored_record(&self, node: NodeIndex) -> Result<CommitRecord> {
        if let Some(record) = self.graph.record_in_file(node) {
            return Ok(record);
        }
        let id = self.graph.id(node);
        let (tree, parents) = self.read_links(id)?;
        Ok(CommitRecord {
            tree,
            parents,
            parent_places: PerParent::new(),
            generation: self.graph.generation(id),
            filter: None,
        })
    }

    /// Returns the parents that a shallow boundary or a graft gives the commit, or `None` when it keeps its own.
    fn overriding_parents(&self, id: Id) -> Option<&[Id]> {
        if self.is_shallow_boundary(id) { Some(&[]) } else { self.graph.grafted_parents(id) }
    }
}

/// Returns the tree and the parents from the start of a commit's bytes, or `None` when one of their lines is damaged.
fn parse_links(bytes: &[u8], hash: gix::hash::Kind) -> Option<(Id, PerParent<Id>)> {
    let (tree, mut rest) = parse_hash_line(bytes.strip_prefix(b"tree ")?, hash)?;
    let mut parents = PerParent::new();
    while let Some(line) = rest.strip_prefix(b"parent ") {
        let (parent, after_line) = parse_hash_line(line, hash)?;
        parents.push(parent);
        rest = after_line;
    }
    Some((tree, parents))
}

/// Returns the hash that fills the rest of a line, and the bytes after that line.
fn parse_hash_line(bytes: &[u8], hash: gix::hash::Kind) -> Option<(Id, &[u8])> {
    let (digits, rest) = bytes.split_at_checked(hash.len_in_hex())?;
    Some((Id::from_hex(digits).ok()?, rest.strip_prefix(b"\n")?))
}
