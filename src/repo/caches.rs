//! What a repository remembers of the things that it has read or computed, and how much memory each kind may take.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::memo::Memo;
use super::ref_tips::RefTips;
use super::request_refs::RequestRefs;
use super::revision::Revision;
use crate::base::error::Result;
use crate::data::{Change, Commit, File, FileVersion, Id, Path};
use crate::text::lines::{Fingerprint, Hunk, Text, Whitespace};
use crate::text::syntax::Outline;

/// An immutable list that a cache and its callers share.
pub type List<T> = Arc<[T]>;

/// All the caches of one repository.
pub(super) struct Caches {
    pub commits: Memo<Id, Arc<Commit>>,
    pub texts: Memo<Id, Arc<Text>>,
    pub outlines: Memo<OutlineKey, Option<Arc<Outline>>>,
    pub hunks: Memo<HunksKey, Option<List<Hunk>>>,
    /// The commit that gave each version of a file its content.
    pub revisions: Memo<FileVersion, Arc<Revision>>,
    pub changes: Memo<ChangesKey, List<Change>>,
    /// The blob at a path of a commit, for the callers that ask about the same one again and again.
    pub blobs: Memo<PathInCommit, Option<Id>>,
    pub renames: Memo<RenameKey, Option<File>>,
    /// The number of commits behind each revision for which a partial clone has fetched the file's history.
    pub prefetched: Memo<FileVersion, u32>,
    pub fingerprints: Memo<Id, Arc<Fingerprint>>,
    pub requests: RequestRefs,
    pub tips: OnceLock<Result<RefTips>>,
}

/// Names the lines of a blob that were parsed, and the language as which they were.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct OutlineKey {
    pub blob: Id,
    pub language: &'static str,
    pub lines: Vec<Range<u32>>,
}

/// Names a diff of two blobs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HunksKey {
    pub old: Id,
    pub new: Id,
    pub whitespace: Whitespace,
}

/// Names a comparison of two commits. Without an old one, every file counts as added.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ChangesKey {
    pub old: Option<Id>,
    pub new: Id,
}

/// Names a path in a commit, which may have no file there.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PathInCommit {
    pub commit: Id,
    pub path: Path,
}

/// Names a path that a commit has and its parent lacks.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RenameKey {
    pub parent: Id,
    pub commit: Id,
    pub path: Path,
}

// These are estimates of the heap memory behind a value. They only decide when a cache is full.
const PATH_BYTES: usize = 64;
const COMMIT_BYTES_BESIDE_MESSAGE: usize = 300;
const TEXT_BYTES_BESIDE_CONTENT: usize = 100;
const REVISION_BYTES_BESIDE_PARENTS: usize = 120;
const STATEMENT_BYTES: usize = 180;

impl Caches {
    /// Makes empty caches. The number given to each is its size in mebibytes.
    pub fn new() -> Self {
        Self {
            commits: Memo::new(32, |commit| COMMIT_BYTES_BESIDE_MESSAGE + commit.message.len()),
            // The index of a text's lines adds about an eighth.
            texts: Memo::new(24, |text| TEXT_BYTES_BESIDE_CONTENT + text.bytes().len() * 9 / 8),
            outlines: Memo::new(16, |outline| {
                outline.as_ref().map_or(0, |outline| outline.statements.len() * STATEMENT_BYTES)
            }),
            hunks: Memo::new(48, |hunks| hunks.as_deref().map_or(0, size_of_val)),
            revisions: Memo::new(48, |revision| {
                REVISION_BYTES_BESIDE_PARENTS + revision.parents.len() * size_of::<FileVersion>()
            }),
            changes: Memo::new(48, |changes| changes.len() * (size_of::<Change>() + PATH_BYTES)),
            blobs: Memo::new(16, |_| PATH_BYTES),
            renames: Memo::new(4, |_| PATH_BYTES),
            prefetched: Memo::new(8, |_| PATH_BYTES),
            fingerprints: Memo::new(32, |fingerprint| fingerprint.heap_bytes()),
            requests: RequestRefs::default(),
            tips: OnceLock::new(),
        }
    }
}
