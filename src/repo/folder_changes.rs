//! Whether one file differs between a commit and its parent, which the history of a file asks at every commit.
//!
//! Each edge of the commit graph remembers which names differ across it, one folder at a time and only for the
//! folders that some walk has entered. The first walk over a stretch of history reads its trees; later ones do not.

use std::sync::OnceLock;

use super::repository::Repo;
use super::store::{ChangedFile, ChangedFolder, CommitLinks, FolderDelta, ParentEdge};
use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::text::lines::hash;

/// A path as the hashes of its names, by which a [`FolderDelta`] is searched.
pub(super) struct HashedNames {
    pub folders: Vec<u64>,
    pub file: u64,
}

impl HashedNames {
    pub fn new(path: &Path) -> Self {
        let mut folders: Vec<u64> = path.bytes().split(|&byte| byte == b'/').map(hash).collect();
        let file = folders.pop().expect("a path has a name");
        Self { folders, file }
    }
}

/// How a file in a parent compares with the same path in the child.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileInParent {
    Same,
    /// The parent has this blob there. It is the child's own blob when only the mode differs.
    Differs(Id),
    Absent,
}

impl Repo {
    /// Compares a file that a commit has with the same path in one of its parents.
    pub(super) fn file_in_parent(
        &self,
        child: &CommitLinks,
        edge: &ParentEdge,
        path: &HashedNames,
    ) -> Result<FileInParent> {
        let mut delta = self.top_delta(child, edge)?;
        for &name_hash in &path.folders {
            let Some(folder) = delta.folder(name_hash) else { return Ok(FileInParent::Same) };
            let Some(old_tree) = folder.old_tree else { return Ok(FileInParent::Absent) };
            delta = self.folder_delta(&folder.delta, old_tree, folder.new_tree)?;
        }
        Ok(match delta.file(path.file) {
            None => FileInParent::Same,
            Some(file) => file.old_blob.map_or(FileInParent::Absent, FileInParent::Differs),
        })
    }

    /// Reads a commit and the top of its tree, for a walk that another thread is making. A commit with a Bloom filter
    /// seldom needs its tree.
    pub fn read_ahead(&self, commit: Id) -> Result<()> {
        let links = self.links(self.graph.index(commit))?;
        if let Some(edge) = links.parents.first()
            && !links.has_filter()
        {
            self.top_delta(links, edge)?;
        }
        Ok(())
    }

    /// Returns what differs at the top of the trees of a commit and its parent.
    fn top_delta<'a>(&self, child: &CommitLinks, edge: &'a ParentEdge) -> Result<&'a FolderDelta> {
        match edge.delta.get() {
            Some(delta) => Ok(delta),
            None => self.folder_delta(&edge.delta, self.links(edge.parent)?.tree, child.tree),
        }
    }

    /// Returns what differs between two trees, which is computed once and then kept in `slot`.
    fn folder_delta<'a>(&self, slot: &'a OnceLock<FolderDelta>, old_tree: Id, new_tree: Id) -> Result<&'a FolderDelta> {
        if let Some(delta) = slot.get() {
            return Ok(delta);
        }
        let mut files = Vec::new();
        let mut folders = Vec::new();
        self.compare_trees(Some(old_tree), Some(new_tree), |before, after| {
            let Some(after) = after else { return };
            let name_hash = hash(after.name);
            // A file that becomes a link, or the reverse, starts a new history.
            let old = before.filter(|before| before.kind == after.kind).map(|before| before.id());
            if after.is_folder() {
                folders.push(ChangedFolder { name_hash, old_tree: old, new_tree: after.id(), delta: OnceLock::new() });
            } else {
                files.push(ChangedFile { name_hash, old_blob: old });
            }
        })?;
        Ok(slot.get_or_init(|| FolderDelta::new(files, folders)))
    }
}
