//! Reading objects, and blobs as text. A missing or corrupt object is an error, and never counts as empty.

use std::ops::Range;
use std::sync::Arc;

use gix::objs::Kind;
use serde::{Deserialize, Serialize};

use super::caches::{HunksKey, List};
use super::disk_cache::{CacheKey, StoredId};
use super::repository::Repo;
use crate::base::error::{Context, Error, Result};
use crate::base::limits;
use crate::base::meter::{self, WorkKind};
use crate::data::Id;
use crate::text::lines::{self, Hunk, Opaque, Text, Whitespace};

/// A `Hunk`, which is gix's type, in a form that the cache on disk can keep.
#[derive(Serialize, Deserialize)]
struct StoredHunk {
    before: Range<u32>,
    after: Range<u32>,
}

impl Repo {
    /// Returns the bytes of an object, which a partial clone fetches if it must.
    pub(super) fn read(&self, id: Id, expected: Kind) -> Result<Arc<Vec<u8>>> {
        let mut object = self.objects.read(id, expected)?;
        if object.is_none() {
            self.fetch_missing(id, expected)?;
            object = self.objects.read(id, expected)?;
        }
        let object = object.ok_or_else(|| missing(expected, id))?;
        if object.kind != expected {
            return Err(Error::new(format!("object {id} is a {}, not a {expected}", object.kind)));
        }
        Ok(object.bytes)
    }

    /// Returns the bytes of a tree. Git knows the empty tree even where it is not stored.
    pub(super) fn read_tree(&self, id: Id) -> Result<Arc<Vec<u8>>> {
        if id.is_empty_tree() { Ok(Arc::default()) } else { self.read(id, Kind::Tree) }
    }

    pub(super) fn blob_size(&self, blob: Id) -> Result<u64> {
        if let Some(text) = self.objects.held_in_memory(blob) {
            return Ok(text.bytes().len() as u64);
        }
        if let Some(header) = self.objects.header(blob)? {
            return Ok(header.size);
        }
        self.fetch_missing(blob, Kind::Blob)?;
        let header = self.objects.header(blob)?.ok_or_else(|| missing(Kind::Blob, blob))?;
        Ok(header.size)
    }

    /// Returns the content of a blob. One that is binary or too large gives a text with no lines, which says why.
    pub fn text(&self, blob: Id) -> Result<Arc<Text>> {
        if let Some(text) = self.objects.held_in_memory(blob) {
            return Ok(text);
        }
        self.caches.texts.get_or(blob, || self.read_text(blob).map(Arc::new))
    }

    fn read_text(&self, blob: Id) -> Result<Text> {
        // The fast path checks the size itself, which saves a second lookup.
        if let Some(object) = self.objects.read_packed(blob, Kind::Blob)
            && object.kind == Kind::Blob
        {
            return Ok(Text::shared(object.bytes));
        }
        if self.blob_size(blob)? > limits::FILE_BYTES as u64 {
            return Ok(Text::opaque(Opaque::TooLarge));
        }
        Ok(Text::shared(self.read(blob, Kind::Blob)?))
    }

    /// Makes bytes readable as a blob for the rest of the run, without storing them, and returns the blob's hash.
    pub fn hold_in_memory(&self, bytes: Vec<u8>) -> Result<Id> {
        let blob = self.hash_of(&bytes)?;
        let text = if bytes.len() > limits::FILE_BYTES { Text::opaque(Opaque::TooLarge) } else { Text::new(bytes) };
        self.objects.hold_in_memory(blob, text);
        Ok(blob)
    }

    /// Returns the hash that a blob with this content has.
    pub fn hash_of(&self, bytes: &[u8]) -> Result<Id> {
        gix::objs::compute_hash(self.objects.hash, Kind::Blob, bytes).context(|| "cannot hash a file")
    }

    /// Returns the diff of two blobs, or `None` when either is binary or too large.
    pub fn hunks(&self, old: Id, new: Id, whitespace: Whitespace) -> Result<Option<List<Hunk>>> {
        let key = HunksKey { old, new, whitespace };
        meter::note(WorkKind::Diffs, key, 1);
        self.caches.hunks.get_or(key, || {
            let ignores_whitespace = whitespace == Whitespace::Ignored;
            let key = CacheKey::Hunks { old: StoredId(old), new: StoredId(new), ignores_whitespace };
            let hunks = self.disk_cache.get_or(&key, || self.compare_blobs(old, new, whitespace))?;
            Ok(hunks
                .map(|hunks| hunks.into_iter().map(|StoredHunk { before, after }| Hunk { before, after }).collect()))
        })
    }

    fn compare_blobs(&self, old: Id, new: Id, whitespace: Whitespace) -> Result<Option<Vec<StoredHunk>>> {
        // The newer is read first, since packs store old versions as deltas against new ones.
        let new_text = self.text(new)?;
        let old_text = self.text(old)?;
        if old_text.opaque.is_some() || new_text.opaque.is_some() {
            return Ok(None);
        }
        let hunks = lines::diff(old_text.bytes(), new_text.bytes(), whitespace);
        Ok(Some(hunks.into_iter().map(|Hunk { before, after }| StoredHunk { before, after }).collect()))
    }

    /// Returns the shortest unambiguous form of a hash with at least `least_digits`, or as many as git would choose.
    pub fn abbreviate(&self, id: Id, least_digits: Option<usize>) -> String {
        self.objects.abbreviate(id, least_digits.unwrap_or_else(|| self.objects.default_digits()))
    }
}

fn missing(kind: Kind, id: Id) -> Error {
    Error::damaged(format!("{kind} {id} is missing from the repository")).hint("run 'git fsck' to see what is missing")
}
