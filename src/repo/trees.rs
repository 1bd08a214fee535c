//! The files of a commit: finding one, listing them, and telling which differ between two commits.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::caches::{ChangesKey, List, PathInCommit};
use super::disk_cache::{CacheKey, StoredId};
use super::repository::Repo;
use super::tree_entries::{TreeEntry, TreeReader};
use crate::base::error::Result;
use crate::data::{Change, File, Id, Path};

/// A list of more changes than this, such as all the files of a commit, is too large to be worth keeping on disk.
const MAX_STORED_CHANGES: usize = 1000;

/// A change whose two sides have the same path, in the form that the cache on disk keeps.
#[derive(Serialize, Deserialize)]
struct StoredChange<'a> {
    path: &'a [u8],
    old_blob: Option<StoredId>,
    new_blob: Option<StoredId>,
}

impl<'a> StoredChange<'a> {
    fn of(change: &'a Change) -> Self {
        let blob_of = |side: &Option<File>| side.as_ref().map(|file| StoredId(file.blob));
        Self { path: change.path().bytes(), old_blob: blob_of(&change.old), new_blob: blob_of(&change.new) }
    }

    fn to_change(&self) -> Change {
        let path = Path::new(self.path);
        let file_of = |StoredId(blob)| File { path: path.clone(), blob };
        Change { old: self.old_blob.map(file_of), new: self.new_blob.map(file_of) }
    }
}

/// A folder that differs between two commits and has yet to be compared. A side that lacks it has no tree.
struct PendingFolder {
    /// The folder's path with a slash at the end, which is empty for the top.
    path: Vec<u8>,
    old_tree: Option<Id>,
    new_tree: Option<Id>,
}

impl Repo {
    /// Returns the file or link at a path, or `None` when the commit has none there.
    pub fn file_at(&self, commit: Id, path: &Path) -> Result<Option<File>> {
        let Some(folder) = self.tree_holding(commit, path)? else { return Ok(None) };
        let name = path.file_name();
        let blob = self.find_entry(folder, |entry| entry.name == name && entry.is_blob())?;
        Ok(blob.map(|blob| File { path: path.clone(), blob }))
    }

    /// Works like [`Self::file_at`], and remembers the answer. Every tag is asked for the same file many times.
    pub(super) fn remembered_file_at(&self, commit: Id, path: &Path) -> Result<Option<File>> {
        let key = PathInCommit { commit, path: path.clone() };
        let blob = self.caches.blobs.get_or(key, || Ok(self.file_at(commit, path)?.map(|file| file.blob)))?;
        Ok(blob.map(|blob| File { path: path.clone(), blob }))
    }

    /// Returns the files in the same folder as the path, with the file at that path.
    pub fn files_beside(&self, commit: Id, path: &Path) -> Result<Vec<File>> {
        let Some(folder) = self.tree_holding(commit, path)? else { return Ok(Vec::new()) };
        let bytes = self.read_tree(folder)?;
        let mut reader = TreeReader::new(folder, &bytes);
        let mut files = Vec::new();
        while let Some(entry) = reader.next_entry()? {
            if entry.is_blob() {
                files.push(File { path: Path::new([path.folder(), entry.name].concat()), blob: entry.id() });
            }
        }
        Ok(files)
    }

    /// Returns every file of the commit, in the order of their paths.
    pub fn files(&self, commit: Id) -> Result<Vec<File>> {
        Ok(self.changes_between(None, commit)?.iter().filter_map(|change| change.new.clone()).collect())
    }

    /// Returns the files that a commit changes against its first parent, with renames not yet paired.
    pub fn changes(&self, commit: Id) -> Result<List<Change>> {
        self.changes_between(self.parents(commit)?.first().copied(), commit)
    }

    /// Returns the files that differ between two commits, in the order of their paths and with renames not yet paired.
    /// Without an old commit, every file counts as added.
    pub fn changes_between(&self, old: Option<Id>, new: Id) -> Result<List<Change>> {
        self.caches.changes.get_or(ChangesKey { old, new }, || {
            let key = CacheKey::Changes { old: old.map(StoredId), new: StoredId(new) };
            if let Some(stored) = self.disk_cache.get::<Vec<StoredChange<'_>>>(&key) {
                return Ok(stored.iter().map(StoredChange::to_change).collect());
            }
            let old_tree = old.map(|old| self.tree_of(old)).transpose()?;
            let changes = self.changes_between_trees(old_tree, self.tree_of(new)?)?;
            if changes.len() <= MAX_STORED_CHANGES {
                self.disk_cache.add(&key, &changes.iter().map(StoredChange::of).collect::<Vec<StoredChange<'_>>>());
            }
            Ok(changes.into())
        })
    }

    fn changes_between_trees(&self, old_tree: Option<Id>, new_tree: Id) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        // This uses a stack and not recursion, since nothing limits how deep a repository's folders go.
        let mut pending = vec![PendingFolder { path: Vec::new(), old_tree, new_tree: Some(new_tree) }];
        while let Some(folder) = pending.pop() {
            self.compare_trees(folder.old_tree, folder.new_tree, |before, after| {
                let entry = after.or(before).expect("an entry has a side");
                if entry.is_folder() {
                    pending.push(PendingFolder {
                        path: [&folder.path, entry.name, b"/"].concat(),
                        old_tree: before.map(|entry| entry.id()),
                        new_tree: after.map(|entry| entry.id()),
                    });
                    return;
                }
                let path = Path::new([&folder.path, entry.name].concat());
                let change = Change { old: as_file(before, &path), new: as_file(after, &path) };
                // A submodule is a file on neither side.
                if change.old.is_some() || change.new.is_some() {
                    changes.push(change);
                }
            })?;
        }
        changes.sort_by(|left, right| left.path().cmp(right.path()));
        Ok(changes)
    }

    /// Calls `visit` with the old and the new side of each entry that differs, without entering folders.
    pub(super) fn compare_trees(
        &self,
        old_tree: Option<Id>,
        new_tree: Option<Id>,
        mut visit: impl FnMut(Option<TreeEntry<'_>>, Option<TreeEntry<'_>>),
    ) -> Result<()> {
        let empty_tree = Id::empty_tree(self.objects.hash);
        let old_tree = old_tree.unwrap_or(empty_tree);
        let new_tree = new_tree.unwrap_or(empty_tree);
        if old_tree == new_tree {
            return Ok(());
        }
        // The newer is read first, since packs store old versions as deltas against new ones.
        let new_bytes = self.read_tree(new_tree)?;
        let old_bytes = self.read_tree(old_tree)?;
        let mut old = TreeReader::new(old_tree, &old_bytes);
        let mut new = TreeReader::new(new_tree, &new_bytes);
        loop {
            old.skip_shared_entries(&mut new)?;
            // Copies look ahead, so that the side whose entry comes later stays where it is.
            let mut old_ahead = old;
            let mut new_ahead = new;
            let before = old_ahead.next_entry()?;
            let after = new_ahead.next_entry()?;
            let order = match (&before, &after) {
                (None, None) => return Ok(()),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(before), Some(after)) => before.cmp_in_tree(after),
            };
            match order {
                Ordering::Less => {
                    old = old_ahead;
                    visit(before, None);
                }
                Ordering::Greater => {
                    new = new_ahead;
                    visit(None, after);
                }
                Ordering::Equal => {
                    old = old_ahead;
                    new = new_ahead;
                    visit(before, after);
                }
            }
        }
    }

    /// Returns the tree of the folder that holds or would hold the path, or `None` when the commit lacks that folder.
    fn tree_holding(&self, commit: Id, path: &Path) -> Result<Option<Id>> {
        let mut tree = self.tree_of(commit)?;
        for name in path.folder().split(|&byte| byte == b'/').filter(|name| !name.is_empty()) {
            match self.find_entry(tree, |entry| entry.name == name && entry.is_folder())? {
                Some(subtree) => tree = subtree,
                None => return Ok(None),
            }
        }
        Ok(Some(tree))
    }

    /// Returns the object of the first entry of a tree that is wanted, or `None` when none is.
    fn find_entry(&self, tree: Id, is_wanted: impl Fn(&TreeEntry<'_>) -> bool) -> Result<Option<Id>> {
        let bytes = self.read_tree(tree)?;
        let mut reader = TreeReader::new(tree, &bytes);
        while let Some(entry) = reader.next_entry()? {
            if is_wanted(&entry) {
                return Ok(Some(entry.id()));
            }
        }
        Ok(None)
    }
}

/// Returns one side of a change as a file, or `None` when that side is absent or a submodule.
fn as_file(entry: Option<TreeEntry<'_>>, path: &Path) -> Option<File> {
    entry.filter(TreeEntry::is_blob).map(|entry| File { path: path.clone(), blob: entry.id() })
}
