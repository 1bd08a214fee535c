//! Where stretches start, and the form in which they are kept on disk.

use serde::{Deserialize, Serialize};

use crate::data::Id;
use crate::repo::disk_cache::StoredId;
use crate::repo::store::PerParent;

/// One commit in this many starts a stretch. A walk goes about half of that before it can leap.
pub const USUAL_LENGTH: u8 = 64;

pub fn starts_a_stretch(commit: Id) -> bool {
    commit.as_bytes()[0].is_multiple_of(USUAL_LENGTH)
}

/// What one commit of a stretch points to.
#[derive(Serialize, Deserialize)]
pub struct StoredLinks {
    pub tree: StoredId,
    pub parents: PerParent<StoredId>,
}

/// What the commits of a stretch add or change in one folder, each against its first parent.
#[derive(Serialize, Deserialize)]
pub struct FolderInStretch {
    /// The number of commits in the stretch.
    pub length: u32,
    /// The first parent of its last commit.
    pub after_last: StoredId,
    /// The sorted hashes of the names of the subfolders that it changes.
    pub subfolders: Vec<u64>,
    /// The changes of the folder's own files, newest first.
    pub files: Vec<FileInStretch>,
}

/// One commit's change of one file.
#[derive(Serialize, Deserialize)]
pub struct FileInStretch {
    pub name_hash: u64,
    /// The number of commits of the stretch that are newer than this one.
    pub position: u32,
    pub commit: StoredId,
    pub first_parent: StoredId,
    /// The file's blob in the parent. It is `None` when the commit adds the file, and for a merge, whose other parents
    /// matter too.
    pub old_blob: Option<StoredId>,
}
