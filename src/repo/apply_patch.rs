//! Applying a diff to a commit in memory, to learn which files it changes and what they become.

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;

use super::repository::Repo;
use crate::base::error::{Error, Result};
use crate::data::{Change, File, Id, Path};
use crate::text::lines::unified::{self, FilePatch, NameChange};

/// These numbers of leading folders are stripped from a name in turn, as by `patch -p`. Git's `a/` makes 1 the
/// likeliest.
const STRIP_COUNTS: [usize; 3] = [1, 0, 2];
/// The hash of the base commit is shown with this many digits in an error.
const SHOWN_DIGITS: usize = 12;

impl Repo {
    /// Returns the changes that a diff makes to `base`. The new blobs are held in memory. `diff_name` is what errors
    /// call the diff.
    pub(super) fn apply_diff(&self, diff_name: &str, diff: &[u8], base: Id) -> Result<Vec<Change>> {
        let file_patches = unified::parse(diff)
            .map_err(|error| Error::new(format!("{diff_name}, line {}: {}", error.line, error.cause)))?;
        let mut tree = PatchedTree {
            repo: self,
            base,
            diff_name,
            diff_has_submodule: diff.contains_str("Subproject commit"),
            patched_files: BTreeMap::new(),
        };
        for file_patch in &file_patches {
            tree.apply(file_patch)?;
        }
        tree.into_changes()
    }
}

/// The files of a commit while a diff is being applied to them.
struct PatchedTree<'a> {
    repo: &'a Repo,
    base: Id,
    diff_name: &'a str,
    diff_has_submodule: bool,
    /// What the diff has made of each path so far, since a series may touch one file twice. A deleted one has no blob.
    patched_files: BTreeMap<Path, Option<Id>>,
}

/// The file that a patch starts from.
struct PatchSource {
    file: File,
    /// The number of leading folders that had to be stripped from its name in the patch.
    strip_count: usize,
}

impl PatchedTree<'_> {
    fn apply(&mut self, patch: &FilePatch) -> Result<()> {
        let source = self.find_source(patch)?;
        if let Some(old_name) = &patch.old
            && source.is_none()
        {
            // The name may be that of a submodule, which is no file.
            if patch.hunks.is_empty() || self.diff_has_submodule {
                return Ok(());
            }
            return Err(self.does_not_apply(&format!("there is no file {}", old_name.as_bstr())));
        }
        let new_blob = self.patched_blob(patch, source.as_ref().map(|source| source.file.blob))?;
        let target = self.target_path(patch, source.as_ref());
        if let Some(source) = source
            && patch.name_change != NameChange::Copied
        {
            self.patched_files.insert(source.file.path, None);
        }
        if let Some(target) = target {
            self.patched_files.insert(target, Some(new_blob));
        }
        Ok(())
    }

    /// Returns the first file that one of the patch's names can stand for. Returns `None` when there is none, and for
    /// a patch that adds its file.
    fn find_source(&self, patch: &FilePatch) -> Result<Option<PatchSource>> {
        let Some(old_name) = &patch.old else { return Ok(None) };
        let mut source = None;
        for name in std::iter::once(old_name).chain(&patch.new) {
            for strip_count in STRIP_COUNTS {
                for path in self.possible_paths(name, strip_count) {
                    if let Some(blob) = self.blob_to_patch(&path, patch.name_change)? {
                        source.get_or_insert(PatchSource { file: File { path, blob }, strip_count });
                    }
                }
            }
        }
        Ok(source)
    }

    /// Returns the content that a patch of this path starts from, or `None` when there is no such file by now.
    fn blob_to_patch(&self, path: &Path, name_change: NameChange) -> Result<Option<Id>> {
        // A copy is made of the file as it was before the whole diff.
        if name_change == NameChange::Copied
            && let Ok(Some(original)) = self.repo.file_at(self.base, path)
        {
            return Ok(Some(original.blob));
        }
        match self.patched_files.get(path) {
            Some(&blob) => Ok(blob),
            None => Ok(self.repo.file_at(self.base, path)?.map(|file| file.blob)),
        }
    }

    /// Returns the blob that the patch makes of the old one. A file that is binary or too large stays as it is.
    fn patched_blob(&self, patch: &FilePatch, old_blob: Option<Id>) -> Result<Id> {
        let old_text = old_blob.map(|blob| self.repo.text(blob)).transpose()?.unwrap_or_default();
        if let Some(blob) = old_blob
            && old_text.opaque.is_some()
        {
            return Ok(blob);
        }
        let new_bytes = unified::apply(&old_text, &patch.hunks)
            .map_err(|line| self.does_not_apply(&format!("the hunk at line {line} fits nowhere")))?;
        self.repo.hold_in_memory(new_bytes)
    }

    /// Returns the path of the file after the patch, or `None` when the patch deletes it.
    fn target_path(&self, patch: &FilePatch, source: Option<&PatchSource>) -> Option<Path> {
        let new_name = patch.new.as_ref()?;
        let strip_count = match source {
            Some(source) if patch.name_change == NameChange::SameFile => return Some(source.file.path.clone()),
            Some(source) => source.strip_count,
            None => usize::from(new_name.starts_with(b"b/")),
        };
        self.possible_paths(new_name, strip_count).into_iter().next()
    }

    /// Returns what a name can mean without its first folders: a path from the top of the tree, and then one from the
    /// current folder. The list is empty when the name has too few folders.
    fn possible_paths(&self, name: &[u8], strip_count: usize) -> Vec<Path> {
        let Some(stripped) = name.splitn_str(strip_count + 1, "/").nth(strip_count) else { return Vec::new() };
        let stripped = stripped.strip_prefix(b"./").unwrap_or(stripped);
        let current_folder = self.repo.prefix.as_os_str().as_encoded_bytes();
        vec![Path::new(stripped), Path::new([current_folder, stripped].concat())]
    }

    fn does_not_apply(&self, cause: &str) -> Error {
        let base = self.base.to_hex_with_len(SHOWN_DIGITS);
        Error::new(format!("{} does not apply to {base}: {cause}", self.diff_name))
            .hint("name the commit that it was made against: git szz --patch <file> <commit>")
    }

    fn into_changes(self) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (path, new_blob) in self.patched_files {
            let old = self.repo.file_at(self.base, &path)?;
            changes.push(Change { old, new: new_blob.map(|blob| File { path, blob }) });
        }
        Ok(changes)
    }
}
