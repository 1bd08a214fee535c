//! The names under which values are kept on disk.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::data::Id;

/// Names one value in the cache on disk. A key must hold everything that its value depends on.
#[derive(Serialize)]
pub enum CacheKey<'a> {
    /// The diff of two blobs.
    Hunks { old: StoredId, new: StoredId, ignores_whitespace: bool },
    /// What the change from one blob to another adds and removes, when both are read as this language.
    EditSummary { old: Option<StoredId>, new: Option<StoredId>, language: &'a str },
    /// The files that differ between two commits.
    Changes { old: Option<StoredId>, new: StoredId },
    /// The words of a commit's message, and what it cites.
    Message { commit: StoredId },
    /// The trees and parents of the stretch of history that starts at a commit.
    StretchLinks { start: StoredId },
    /// What such a stretch changes in one folder, whose path is given by the hashes of its names.
    StretchFolder { start: StoredId, folder: &'a [u64] },
}

impl CacheKey<'_> {
    /// Returns the key as bytes. No key's bytes are the start of another's, since every list comes with its length.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        /// Nearly every key fits in this many bytes.
        const USUAL_BYTES: usize = 96;
        postcard::to_extend(self, Vec::with_capacity(USUAL_BYTES)).expect("a key holds only plain data")
    }
}

/// An object's hash, which is stored as its bytes and not as hexadecimal digits.
#[derive(Clone, Copy)]
pub struct StoredId(pub Id);

impl Serialize for StoredId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

impl<'de> Deserialize<'de> for StoredId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Id::try_from(<&[u8]>::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}
