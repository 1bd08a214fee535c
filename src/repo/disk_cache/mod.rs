//! The cache on disk, through which one run spares the next ones its work on the same history.
//!
//! It holds only what follows from git's hashes, such as the diff of two blobs, so no entry ever goes stale. A run adds
//! its entries as one new file (`file`), which is never changed afterwards. So runs need no lock, and a killed one
//! leaves nothing that another would read. Every failure counts as a miss. `folder` keeps the total size bounded.

mod file;
mod folder;
mod key;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::text::lines::hash;
use file::{CacheFile, CacheFileBuilder};
use folder::CacheFolder;
pub use key::{CacheKey, StoredId};

/// Fewer new bytes than this are quicker to compute again than to keep, so a small repository gets no file at all.
const MIN_SAVED_BYTES: usize = 32 * 1024;
/// A long run writes a file whenever this many new bytes are waiting, so that they do not fill its memory.
const MAX_UNSAVED_BYTES: usize = 16 * 1024 * 1024;

/// What earlier runs have computed in one repository, and what this run adds to that.
pub struct DiskCache {
    /// This is `None` when the cache is turned off.
    folder: Option<CacheFolder>,
    /// The files as they were when the first entry was asked for, largest first.
    files: OnceLock<Vec<CacheFile>>,
    added: Mutex<AddedEntries>,
}

/// The entries that this run has added.
#[derive(Default)]
struct AddedEntries {
    /// The hashes of all their keys, including those of the entries that are already saved.
    key_hashes: FxHashSet<u64>,
    unsaved: CacheFileBuilder,
}

impl DiskCache {
    /// Returns the cache, in `folder`, of the repository that has this folder of objects. Nothing is read yet.
    pub fn new(folder: PathBuf, objects_folder: &Path) -> Self {
        Self { folder: CacheFolder::new(folder, objects_folder), ..Self::turned_off() }
    }

    /// Returns a cache that holds and keeps nothing.
    pub fn turned_off() -> Self {
        Self { folder: None, files: OnceLock::new(), added: Mutex::default() }
    }

    pub fn is_on(&self) -> bool {
        self.folder.is_some()
    }

    /// Tells whether earlier runs have left nothing.
    pub fn is_empty(&self) -> bool {
        self.files().is_empty()
    }

    /// Returns the value that an earlier run saved, or computes it and keeps it for later runs.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &CacheKey<'_>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let value = compute()?;
        self.add(key, &value);
        Ok(value)
    }

    /// Returns the value that an earlier run saved under this key.
    pub fn get<'c, T: Deserialize<'c>>(&'c self, key: &CacheKey<'_>) -> Option<T> {
        postcard::from_bytes(self.saved_bytes(key)?).ok()
    }

    pub fn contains(&self, key: &CacheKey<'_>) -> bool {
        self.saved_bytes(key).is_some()
    }

    fn saved_bytes(&self, key: &CacheKey<'_>) -> Option<&[u8]> {
        if self.is_empty() {
            return None;
        }
        let key = key.to_bytes();
        self.files().iter().find_map(|file| file.value_of(&key))
    }

    fn files(&self) -> &[CacheFile] {
        self.files.get_or_init(|| self.folder.as_ref().map(CacheFolder::open_files).unwrap_or_default())
    }

    /// Keeps a value for later runs. This run does not see it again, since it has its own caches in memory.
    pub fn add<T: Serialize>(&self, key: &CacheKey<'_>, value: &T) {
        if self.is_on()
            && let Ok(value) = postcard::to_allocvec(value)
        {
            self.add_bytes(&key.to_bytes(), &value);
        }
    }

    fn add_bytes(&self, key: &[u8], value: &[u8]) {
        let mut added = self.added.lock().expect("no holder panics");
        if added.key_hashes.insert(hash(key)) {
            added.unsaved.add(key, value);
        }
        let is_full = added.unsaved.size() > MAX_UNSAVED_BYTES;
        drop(added);
        if is_full {
            self.save();
        }
    }

    /// Writes the new entries to disk, if they are worth a file.
    pub fn save(&self) {
        let Some(folder) = &self.folder else { return };
        let mut added = self.added.lock().expect("no holder panics");
        if added.unsaved.size() >= MIN_SAVED_BYTES {
            let unsaved = std::mem::take(&mut added.unsaved);
            drop(added);
            // A full disk or a read-only home folder costs later runs some time, and is no reason to fail this one.
            let _ = folder.add_file(unsaved);
        }
    }
}
