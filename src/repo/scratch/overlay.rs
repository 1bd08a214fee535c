//! Sets of files that are laid over a commit, such as the tests that old commits lack.

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;

use crate::data::{Id, Path};

/// An entry with this mode removes its path.
const REMOVAL_MODE: &str = "000000";

/// Files to write into a commit's tree or to remove from it, each by its path.
#[derive(Debug, Clone, Default)]
pub struct FileOverlay {
    pub(super) entries: BTreeMap<Path, OverlayEntry>,
}

/// What an overlay puts at one path.
#[derive(Debug, Clone)]
pub(super) struct OverlayEntry {
    /// This is a mode and an object in any form that `git update-index --index-info` reads: `<mode> <id>`,
    /// `<mode> <type> <id>` or `<mode> <id> <stage>`. Journals store a hash of it, so it stays as git gave it.
    text: String,
}

impl OverlayEntry {
    pub fn new(mode: &str, object: impl std::fmt::Display) -> Self {
        Self { text: format!("{mode} {object}") }
    }

    pub fn removal(hash_kind: gix::hash::Kind) -> Self {
        Self::new(REMOVAL_MODE, Id::null(hash_kind))
    }

    pub fn mode(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }

    /// Returns the id in an entry that `git ls-tree` gave.
    pub fn id_in_tree(&self) -> &str {
        self.text.rsplit(' ').next().unwrap_or_default()
    }
}

impl FileOverlay {
    /// Reads the output of `git ls-tree -z` or `git ls-files --stage -z`.
    pub(super) fn from_listing(listing: &[u8]) -> Self {
        let mut overlay = Self::default();
        for (entry, path) in nul_separated(listing).filter_map(|line| line.split_once_str("\t")) {
            overlay.entries.insert(Path::new(path), OverlayEntry { text: entry.to_str_lossy().into_owned() });
        }
        overlay
    }

    /// Reads the new side of a diff in git's raw format, with `-z` and without renames.
    pub(super) fn from_raw_diff(diff: &[u8]) -> Self {
        let mut overlay = Self::default();
        let mut fields = nul_separated(diff);
        while let Some(change) = fields.next()
            && let Some(path) = fields.next()
        {
            let words: Vec<&str> = change.to_str().unwrap_or_default().split(' ').collect();
            if let [_old_mode, new_mode, _old_id, new_id, _status] = words[..] {
                overlay.entries.insert(Path::new(path), OverlayEntry::new(new_mode, new_id));
            }
        }
        overlay
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.entries.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds the other overlay's files, which replace any at the same paths.
    pub fn extend(&mut self, other: Self) {
        self.entries.extend(other.entries);
    }

    /// Keeps only the wanted files, and drops every removal.
    pub fn retain_written_files(&mut self, is_wanted: impl Fn(&Path) -> bool) {
        self.entries.retain(|path, entry| is_wanted(path) && entry.mode() != REMOVAL_MODE);
    }

    /// Returns the input with which `git update-index -z --index-info` applies the overlay.
    pub fn index_info(&self) -> Vec<u8> {
        let mut input = Vec::new();
        for (path, entry) in &self.entries {
            input.extend([entry.text.as_bytes(), b"\t", path.bytes(), b"\0"].concat());
        }
        input
    }
}

/// Splits the output of a git command that was given `-z`.
pub(super) fn nul_separated(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split_str("\0").filter(|field| !field.is_empty())
}
