//! Trees: finding a file, listing files, and what differs between two.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{List, Repo};
use crate::base::error::{Error, Result};
use crate::data::{Change, File, Id, Path};
use crate::text::lines::common_prefix;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryKind {
    Folder,
    File,
    Link,
    Submodule,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub kind: EntryKind,
    pub name: &'a [u8],
    id: &'a [u8],
}

impl Entry<'_> {
    pub fn id(&self) -> Id {
        Id::from_bytes_or_panic(self.id)
    }

    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }

    pub fn is_blob(&self) -> bool {
        matches!(self.kind, EntryKind::File | EntryKind::Link)
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(&self, other: &Self) -> Ordering {
        let slash = |entry: &Self| entry.is_folder().then_some(&b'/');
        self.name.iter().chain(slash(self)).cmp(other.name.iter().chain(slash(other)))
    }
}

/// The unread part of a tree object.
#[derive(Clone, Copy)]
struct Entries<'a> {
    tree: Id,
    rest: &'a [u8],
}

impl<'a> Entries<'a> {
    /// Where the first entry's name ends, and where the entry does.
    fn bounds(&self) -> Result<(usize, usize)> {
        let name_end = self.rest.iter().skip(7).position(|&byte| byte == 0).map(|at| at + 7);
        let bounds = name_end.map(|end| (end, end + 1 + self.tree.as_bytes().len()));
        bounds
            .filter(|(_, end)| *end <= self.rest.len())
            .ok_or_else(|| Error::new(format!("tree {} is corrupt", self.tree)))
    }

    fn next(&mut self) -> Result<Option<Entry<'a>>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (name_end, end) = self.bounds()?;
        let mode_end = if self.rest[5] == b' ' { 5 } else { 6 };
        let kind = match &self.rest[..mode_end] {
            b"40000" | b"040000" => EntryKind::Folder,
            b"120000" => EntryKind::Link,
            b"160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        let entry = Entry { kind, name: &self.rest[mode_end + 1..name_end], id: &self.rest[name_end + 1..end] };
        self.rest = &self.rest[end..];
        Ok(Some(entry))
    }

    /// Drops the leading entries that both trees share, comparing bytes rather than entries.
    fn skip_shared(&mut self, other: &mut Self) -> Result<()> {
        let mut shared = common_prefix(self.rest, other.rest);
        if shared == self.rest.len() {
            (self.rest, other.rest) = (&[], &other.rest[shared..]);
        }
        while !self.rest.is_empty() {
            let (_, length) = self.bounds()?;
            let Some(remaining) = shared.checked_sub(length) else { break };
            (self.rest, other.rest, shared) = (&self.rest[length..], &other.rest[length..], remaining);
        }
        Ok(())
    }
}

impl Repo {
    /// Calls `visit` with the old and new side of each entry that differs, one level deep.
    pub(super) fn compare_trees(
        &self,
        old: Option<Id>,
        new: Option<Id>,
        mut visit: impl FnMut(Option<Entry<'_>>, Option<Entry<'_>>) -> Result<()>,
    ) -> Result<()> {
        let [new, old] = [new, old].map(|tree| tree.unwrap_or(Id::empty_tree(self.objects.hash)));
        let (new_bytes, old_bytes) = (self.read_tree(new)?, self.read_tree(old)?);
        let (mut old, mut new) = (Entries { tree: old, rest: &old_bytes }, Entries { tree: new, rest: &new_bytes });
        loop {
            old.skip_shared(&mut new)?;
            let (old_before, new_before) = (old, new);
            match (old.next()?, new.next()?) {
                (None, None) => return Ok(()),
                (Some(gone), Some(added)) if gone.order(&added).is_lt() => {
                    new = new_before;
                    visit(Some(gone), None)?;
                }
                (Some(gone), Some(added)) if gone.order(&added).is_gt() => {
                    old = old_before;
                    visit(None, Some(added))?;
                }
                (before, after) => visit(before, after)?,
            }
        }
    }

    /// The first entry of a tree for which `visit` gives something.
    fn find_entry<T>(&self, tree: Id, mut visit: impl FnMut(Entry<'_>) -> Option<T>) -> Result<Option<T>> {
        let bytes = self.read_tree(tree)?;
        let mut entries = Entries { tree, rest: &bytes };
        while let Some(entry) = entries.next()? {
            if let Some(found) = visit(entry) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The tree that holds, or would hold, the path.
    fn folder_of(&self, commit: Id, path: &Path) -> Result<Option<Id>> {
        let mut tree = self.tree_of(commit)?;
        for name in path.folder().split(|&byte| byte == b'/').filter(|name| !name.is_empty()) {
            match self.find_entry(tree, |entry| (entry.name == name && entry.is_folder()).then(|| entry.id()))? {
                Some(inner) => tree = inner,
                None => return Ok(None),
            }
        }
        Ok(Some(tree))
    }

    pub fn file_at(&self, commit: Id, path: &Path) -> Result<Option<File>> {
        let Some(folder) = self.folder_of(commit, path)? else { return Ok(None) };
        self.find_entry(folder, |entry| {
            (entry.name == path.file_name() && entry.is_blob()).then(|| File { path: path.clone(), blob: entry.id() })
        })
    }

    /// The files in the same folder as the path.
    pub fn files_beside(&self, commit: Id, path: &Path) -> Result<Vec<File>> {
        let mut files = Vec::new();
        if let Some(folder) = self.folder_of(commit, path)? {
            self.find_entry(folder, |entry| {
                files.extend(
                    entry
                        .is_blob()
                        .then(|| File { path: Path::new([path.folder(), entry.name].concat()), blob: entry.id() }),
                );
                None::<()>
            })?;
        }
        Ok(files)
    }

    /// Every file of the commit, in path order.
    pub fn files(&self, commit: Id) -> Result<Vec<File>> {
        Ok(self.changes_between(None, commit)?.iter().filter_map(|change| change.new.clone()).collect())
    }

    /// The files that a commit changes against its first parent, with renames not yet paired.
    pub fn changes(&self, commit: Id) -> Result<List<Change>> {
        self.changes_between(self.parents(commit)?.first().copied(), commit)
    }

    pub fn changes_between(&self, old: Option<Id>, new: Id) -> Result<List<Change>> {
        self.caches.changes.get_or((old, new), || {
            let mut changes = Vec::new();
            // A stack rather than recursion: nothing limits how deep a repository's folders go.
            let mut folders =
                vec![(Vec::new(), old.map(|old| self.tree_of(old)).transpose()?, Some(self.tree_of(new)?))];
            while let Some((folder, old, new)) = folders.pop() {
                self.compare_trees(old, new, |before, after| {
                    let entry = after.or(before).expect("an entry has a side");
                    if entry.is_folder() {
                        folders.push((
                            [&folder, entry.name, b"/"].concat(),
                            before.map(|e| e.id()),
                            after.map(|e| e.id()),
                        ));
                        return Ok(());
                    }
                    let path = Path::new([&folder, entry.name].concat());
                    let file = |side: Option<Entry<'_>>| {
                        side.filter(Entry::is_blob).map(|entry| File { path: path.clone(), blob: entry.id() })
                    };
                    let change = Change { old: file(before), new: file(after) };
                    if change.old.is_some() || change.new.is_some() {
                        changes.push(change);
                    }
                    Ok(())
                })?;
            }
            changes.sort_by(|a, b| a.path().cmp(b.path()));
            Ok(Arc::from(changes))
        })
    }
}
