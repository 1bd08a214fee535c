//! The entries of a tree object. Each is a mode, a space, a name, a NUL and a binary hash.

use std::cmp::Ordering;

use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::text::lines::common_prefix;

/// Git gives this mode to an entry that names a commit of a submodule.
pub(super) const SUBMODULE_MODE: &[u8] = b"160000";
/// A folder's mode usually has five digits, and every other has six.
const SHORT_MODE_LENGTH: usize = 5;
const LONG_MODE_LENGTH: usize = 6;
/// The NUL comes after a mode, a space and at least one letter, so never earlier than this.
const EARLIEST_NAME_END: usize = SHORT_MODE_LENGTH + 2;

/// What an entry of a tree stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TreeEntryKind {
    Folder,
    File,
    Link,
    Submodule,
}

/// One entry of a tree, borrowed from the tree's bytes.
#[derive(Clone, Copy)]
pub(super) struct TreeEntry<'a> {
    pub kind: TreeEntryKind,
    pub name: &'a [u8],
    id: &'a [u8],
}

impl TreeEntry<'_> {
    pub fn id(&self) -> Id {
        Id::from_bytes_or_panic(self.id)
    }

    pub fn is_folder(&self) -> bool {
        self.kind == TreeEntryKind::Folder
    }

    pub fn is_blob(&self) -> bool {
        matches!(self.kind, TreeEntryKind::File | TreeEntryKind::Link)
    }

    /// Compares the places of two entries in a tree.
    pub fn cmp_in_tree(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(other.sort_key())
    }

    /// Returns the bytes by which git sorts the entry: its name, and a slash after that of a folder.
    fn sort_key(&self) -> impl Iterator<Item = &u8> {
        self.name.iter().chain(self.is_folder().then_some(&b'/'))
    }
}

/// Reads the entries of one tree in order. A copy of it goes on from the same place.
#[derive(Clone, Copy)]
pub(super) struct TreeReader<'a> {
    tree: Id,
    unread: &'a [u8],
}

/// The offsets at which the name of an entry ends, and at which the whole entry does.
struct EntryBounds {
    name_end: usize,
    end: usize,
}

impl<'a> TreeReader<'a> {
    pub fn new(tree: Id, bytes: &'a [u8]) -> Self {
        Self { tree, unread: bytes }
    }

    /// Returns the next entry, or `None` at the end of the tree.
    pub fn next_entry(&mut self) -> Result<Option<TreeEntry<'a>>> {
        if self.unread.is_empty() {
            return Ok(None);
        }
        let EntryBounds { name_end, end } = self.next_bounds()?;
        let mode_end = if self.unread[SHORT_MODE_LENGTH] == b' ' { SHORT_MODE_LENGTH } else { LONG_MODE_LENGTH };
        let kind = match &self.unread[..mode_end] {
            b"40000" | b"040000" => TreeEntryKind::Folder,
            b"120000" => TreeEntryKind::Link,
            SUBMODULE_MODE => TreeEntryKind::Submodule,
            _ => TreeEntryKind::File,
        };
        let entry = TreeEntry { kind, name: &self.unread[mode_end + 1..name_end], id: &self.unread[name_end + 1..end] };
        self.unread = &self.unread[end..];
        Ok(Some(entry))
    }

    /// Passes over the next entries for as long as both trees share them. Comparing bytes is quicker than parsing.
    pub fn skip_shared_entries(&mut self, other: &mut Self) -> Result<()> {
        let mut shared_bytes = common_prefix(self.unread, other.unread);
        if shared_bytes == self.unread.len() {
            self.unread = &[];
            other.unread = &other.unread[shared_bytes..];
        }
        while !self.unread.is_empty() {
            let entry_length = self.next_bounds()?.end;
            if entry_length > shared_bytes {
                break;
            }
            self.unread = &self.unread[entry_length..];
            other.unread = &other.unread[entry_length..];
            shared_bytes -= entry_length;
        }
        Ok(())
    }

    fn next_bounds(&self) -> Result<EntryBounds> {
        if let Some(offset) = self.unread.iter().skip(EARLIEST_NAME_END).position(|&byte| byte == 0) {
            let name_end = EARLIEST_NAME_END + offset;
            let end = name_end + 1 + self.tree.as_bytes().len();
            if end <= self.unread.len() {
                return Ok(EntryBounds { name_end, end });
            }
        }
        Err(Error::new(format!("tree {} is corrupt", self.tree)))
    }
}
