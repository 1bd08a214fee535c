//! The objects of the repository in which picks are tried: those that git made there, and copies of the user's.

use std::collections::BTreeMap;
use std::sync::Arc;

use gix::objs::{Kind, Write};
use gix::odb::loose;

use crate::base::error::{Context, Result, unless_damaged};
use crate::data::{Change, File, Id, Path};
use crate::repo::Repo;
use crate::repo::tree_entries::{TreeEntryKind, TreeReader};

/// What a tree holds under one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TreeItem {
    pub kind: TreeEntryKind,
    pub id: Id,
}

impl TreeItem {
    fn folder(self) -> Option<Id> {
        (self.kind == TreeEntryKind::Folder).then_some(self.id)
    }

    fn blob(self) -> Option<Id> {
        matches!(self.kind, TreeEntryKind::File | TreeEntryKind::Link).then_some(self.id)
    }
}

/// A file or folder at which two trees differ.
pub(super) struct TreeDifference {
    pub path: Path,
    pub old: Option<TreeItem>,
    pub new: Option<TreeItem>,
}

impl TreeDifference {
    /// Returns the difference as the change to a file, or `None` when neither side is a file.
    pub fn as_change(&self) -> Option<Change> {
        let file = |item: Option<TreeItem>| Some(File { path: self.path.clone(), blob: item?.blob()? });
        let change = Change { old: file(self.old), new: file(self.new) };
        (change.old.is_some() || change.new.is_some()).then_some(change)
    }
}

/// The three trees of a cherry-pick.
#[derive(Clone, Copy)]
pub struct PickTrees {
    /// The tree of the picked commit's parent.
    pub base: Id,
    /// The tree that the commit is picked onto.
    pub ours: Id,
    /// The tree of the picked commit.
    pub theirs: Id,
}

/// How much is copied for a merge. Git fails when it misses an object, and is then given more.
#[derive(Clone, Copy)]
pub enum CopyExtent {
    /// The three versions of each path that the pick changes.
    PickedPaths,
    /// Also the files that the branch added or deleted, among which git looks for renames.
    PossibleRenames,
    Everything,
}

/// Reads objects from the temporary repository or else from the user's, and writes them to the former.
pub(super) struct SandboxObjects<'r> {
    repo: &'r Repo,
    own: loose::Store,
}

impl<'r> SandboxObjects<'r> {
    pub fn new(repo: &'r Repo, folder: std::path::PathBuf) -> Self {
        Self { repo, own: loose::Store::at(folder, repo.objects.hash) }
    }

    pub fn write(&self, kind: Kind, bytes: &[u8]) -> Result<Id> {
        self.own.write_buf(kind, bytes).context(|| "could not write to the temporary folder")
    }

    /// Returns an object that git made here, or `None` when the user's repository is the place to read it.
    fn read_made_here(&self, id: Id) -> Result<Option<Vec<u8>>> {
        if !self.own.contains(&id) || self.repo.objects.header(id)?.is_some() {
            return Ok(None);
        }
        let mut buffer = Vec::new();
        let object = self.own.try_find(&id, &mut buffer).context(|| "could not read the temporary folder")?;
        Ok(object.map(|object| object.data.to_vec()))
    }

    /// Makes a blob that came of a merge readable through the user's `Repo`, without storing it there.
    pub fn make_readable(&self, blob: Id) -> Result<()> {
        if self.repo.objects.held_in_memory(blob).is_none()
            && let Some(bytes) = self.read_made_here(blob)?
        {
            self.repo.hold_in_memory(bytes)?;
        }
        Ok(())
    }

    fn items(&self, tree: Option<Id>) -> Result<BTreeMap<Vec<u8>, TreeItem>> {
        let mut items = BTreeMap::new();
        let Some(tree) = tree else { return Ok(items) };
        let bytes = match self.read_made_here(tree)? {
            Some(bytes) => Arc::new(bytes),
            None => self.repo.read_tree(tree)?,
        };
        let mut reader = TreeReader::new(tree, &bytes);
        while let Some(entry) = reader.next_entry()? {
            items.insert(entry.name.to_vec(), TreeItem { kind: entry.kind, id: entry.id() });
        }
        Ok(items)
    }

    fn item_at(&self, tree: Id, path: &Path) -> Result<Option<TreeItem>> {
        let mut item = Some(TreeItem { kind: TreeEntryKind::Folder, id: tree });
        for name in path.bytes().split(|&byte| byte == b'/') {
            item = self.items(item.and_then(TreeItem::folder))?.remove(name);
        }
        Ok(item)
    }

    pub fn blob_at(&self, tree: Id, path: &Path) -> Result<Option<Id>> {
        Ok(self.item_at(tree, path)?.and_then(TreeItem::blob))
    }

    /// Returns every file and folder whose content differs. Without an old tree, that is all of the new one.
    pub fn differences(&self, old: Option<Id>, new: Id) -> Result<Vec<TreeDifference>> {
        let mut found = Vec::new();
        let mut pending = vec![(Vec::new(), old, Some(new))];
        while let Some((folder, old_tree, new_tree)) = pending.pop() {
            let mut old_items = self.items(old_tree)?;
            let mut pairs = Vec::new();
            for (name, new) in self.items(new_tree)? {
                let old = old_items.remove(&name);
                pairs.push((name, old, Some(new)));
            }
            pairs.extend(old_items.into_iter().map(|(name, old)| (name, Some(old), None)));
            for (name, old, new) in pairs.into_iter().filter(|(_, old, new)| old != new) {
                let path = Path::new([&folder[..], &name].concat());
                let old_folder = old.and_then(TreeItem::folder);
                let new_folder = new.and_then(TreeItem::folder);
                if old_folder.is_some() || new_folder.is_some() {
                    pending.push(([path.bytes(), b"/"].concat(), old_folder, new_folder));
                }
                found.push(TreeDifference { path, old, new });
            }
        }
        Ok(found)
    }

    /// Copies from the user's repository what a merge of these trees reads, as far as `extent` goes.
    pub fn copy_for(&self, trees: PickTrees, extent: CopyExtent) -> Result<()> {
        let roots = [trees.base, trees.ours, trees.theirs];
        let mut wanted = Vec::from(roots.map(|id| TreeItem { kind: TreeEntryKind::Folder, id }));
        match extent {
            CopyExtent::PickedPaths => {
                for TreeDifference { path, old, new } in self.differences(Some(trees.base), trees.theirs)? {
                    wanted.extend([old, new, self.item_at(trees.ours, &path)?].into_iter().flatten());
                }
            }
            CopyExtent::PossibleRenames => {
                for TreeDifference { old, new, .. } in self.differences(Some(trees.base), trees.ours)? {
                    let is_edit = old.and_then(TreeItem::blob).is_some() && new.and_then(TreeItem::blob).is_some();
                    if !is_edit {
                        wanted.extend(old.into_iter().chain(new));
                    }
                }
            }
            CopyExtent::Everything => {
                for root in roots {
                    wanted.extend(self.differences(None, root)?.iter().filter_map(|difference| difference.new));
                }
            }
        }
        self.copy(wanted)
    }

    fn copy(&self, mut items: Vec<TreeItem>) -> Result<()> {
        items.retain(|item| item.kind != TreeEntryKind::Submodule && !self.own.contains(&item.id));
        self.repo.prefetch(items.iter().map(|item| item.id))?;
        for item in items.iter().filter(|item| !self.own.contains(&item.id)) {
            let (kind, bytes) = match item.folder() {
                Some(tree) => (Kind::Tree, Some(self.repo.read_tree(tree)?)),
                // Some mirrors leave out the largest files. Git says so if it does need one.
                None => (Kind::Blob, unless_damaged(self.repo.read(item.id, Kind::Blob))?),
            };
            if let Some(bytes) = bytes {
                // The id is given, since a replaced object has other bytes than its id says.
                let written = self.own.write_buf_with_known_id(kind, &bytes, item.id);
                written.context(|| "could not write to the temporary folder")?;
            }
        }
        Ok(())
    }
}
