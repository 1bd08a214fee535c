//! Reads overlays from commits and from the disk, and composes trees of a commit and an overlay.
//!
//! Trees are put together in a second index file, the *composing index*, so that the work tree's own is left alone.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path as DiskPath;
use std::process::Command;

use gix::bstr::ByteSlice;

use super::overlay::{FileOverlay, OverlayEntry};
use super::repository::{ScratchRepository, parse_id};
use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::git::finish;

impl ScratchRepository {
    /// Returns the overlay that turns the old commit's tree into the new one's.
    pub fn changes_between(&self, old: Id, new: Id) -> Result<FileOverlay> {
        let diff = self.run_git(["diff-tree", "-r", "-z", "--no-renames", &old.to_string(), &new.to_string()])?;
        Ok(FileOverlay::from_raw_diff(&diff))
    }

    /// Returns a file, or every file of a folder, as the commit has it.
    pub fn files_in_commit(&self, commit: Id, path: &Path) -> Result<FileOverlay> {
        let mut list = self.git_command(["ls-tree", "-r", "-z", &commit.to_string(), "--"]);
        list.arg(path.bytes().to_os_str_lossy());
        Ok(FileOverlay::from_listing(&finish(list, b"")?))
    }

    /// Returns a file, or every file of a folder, as it is on the disk, with paths counted from `top`. A folder comes
    /// without its ignored files, unless it is ignored itself. Each file will be checked out with the same bytes, and a
    /// link as the same link.
    pub fn files_on_disk(&self, top: &DiskPath, path: &DiskPath) -> Result<FileOverlay> {
        let Ok(metadata) = top.join(path).symlink_metadata() else { return Ok(FileOverlay::default()) };
        self.keep_bytes_of(path)?;
        finish(self.composing_command(["read-tree", "--empty"]), b"")?;
        let add = |option: &str| {
            let mut command = self.composing_command_in(top, ["add", option, "--"]);
            command.arg(path);
            finish(command, b"")
        };
        if !metadata.is_dir() || add("--all").is_err() {
            add("--force")?;
        }
        Ok(FileOverlay::from_listing(&finish(self.composing_command(["ls-files", "--stage", "-z"]), b"")?))
    }

    /// Returns the overlay that removes from a tree each file whose content the repository lacks.
    pub(super) fn removal_of_missing_files(&self, tree: Id) -> Result<FileOverlay> {
        let tree_itself = format!("{tree}^{{tree}}");
        let objects = self.run_git(["rev-list", "--objects", "--quiet", "--missing=print", &tree_itself])?;
        let missing_ids: BTreeSet<&[u8]> = objects.lines().filter_map(|line| line.strip_prefix(b"?")).collect();
        let files = FileOverlay::from_listing(&self.run_git(["ls-tree", "-r", "-z", &tree.to_string()])?);
        let mut removals = FileOverlay::default();
        for (path, entry) in files.entries {
            if missing_ids.contains(entry.id_in_tree().as_bytes()) {
                removals.entries.insert(path, OverlayEntry::removal(self.lender.hash_kind));
            }
        }
        Ok(removals)
    }

    /// Returns the tree that results from laying the overlay over `base`, which is a commit or a tree. With an empty
    /// overlay `base` itself is returned, since git takes a commit wherever it wants a tree.
    pub(super) fn tree_with_overlay(&self, base: Id, overlay: &FileOverlay) -> Result<Id> {
        if overlay.is_empty() {
            return Ok(base);
        }
        self.start_composing(base, overlay)?;
        self.write_composed_tree()
    }

    /// Fills the composing index with the files of `base` and the overlay.
    pub(super) fn start_composing(&self, base: Id, overlay: &FileOverlay) -> Result<()> {
        finish(self.composing_command(["read-tree", &base.to_string()]), b"")?;
        finish(self.composing_command(["update-index", "-z", "--index-info"]), &overlay.index_info())?;
        Ok(())
    }

    /// Stores the composing index as a tree, and returns its id.
    pub(super) fn write_composed_tree(&self) -> Result<Id> {
        parse_id(&finish(self.composing_command(["write-tree", "--missing-ok"]), b"")?)
    }

    /// Returns a git command that works on the composing index.
    pub(super) fn composing_command(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.git_command(args);
        command.env("GIT_INDEX_FILE", self.git_folder().join("composing"));
        command
    }

    /// Returns a git command that works on the composing index, and reads files from a folder of the user's.
    pub(super) fn composing_command_in(
        &self,
        folder: &DiskPath,
        args: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut command = self.composing_command(args);
        command.current_dir(folder).env("GIT_DIR", self.git_folder()).env("GIT_WORK_TREE", folder);
        command
    }
}
