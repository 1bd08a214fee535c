//! Bounded memos. A cache only ever saves work; it never changes an answer.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::{Cache, DefaultLifecycle};
use rustc_hash::FxBuildHasher;

use super::{List, Revision};
use crate::base::error::Result;
use crate::base::meter;
use crate::data::{Change, Commit, File, FileVersion, Id, Path};
use crate::text::lines::{Fingerprint, Hunk, Text, Whitespace};
use crate::text::syntax::Outline;

/// The bytes that an entry costs beyond its key and value.
const OVERHEAD: usize = 96;

type Weigh<V> = fn(&V) -> usize;

#[derive(Clone)]
struct Scale<V> {
    weigh: Weigh<V>,
    /// No entry counts for more. One too heavy to be kept would be made anew at each use, though it costs the most.
    heaviest: u64,
}

impl<K, V> Weighter<K, V> for Scale<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        self.heaviest.min((OVERHEAD + size_of::<K>() + size_of::<V>() + (self.weigh)(value)) as u64)
    }
}

pub struct Memo<K, V>(Cache<K, V, Scale<V>, FxBuildHasher>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `weigh` gives the heap bytes behind a value.
    pub fn new(mebibytes: u64, weigh: Weigh<V>) -> Self {
        let mut options = quick_cache::OptionsBuilder::new();
        options.shards(2).hot_allocation(0.5).estimated_items_capacity(4096).weight_capacity(mebibytes << 20);
        let options = options.build().expect("the options are complete");
        Self(Cache::with_options(
            options,
            Scale { weigh, heaviest: (mebibytes << 20) / 8 },
            FxBuildHasher,
            DefaultLifecycle::default(),
        ))
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.0.get(key)
    }

    pub fn insert(&self, key: K, value: V) {
        self.0.insert(key, value);
    }

    pub fn get_or(&self, key: K, compute: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(value) = self.0.get(&key) {
            return Ok(value);
        }
        let value = meter::unmeasured(compute)?;
        self.0.insert(key, value.clone());
        Ok(value)
    }
}

/// A blob, its language, and the lines that were parsed.
type Section = (Id, &'static str, Vec<Range<u32>>);

pub(super) struct Caches {
    pub commits: Memo<Id, Arc<Commit>>,
    pub texts: Memo<Id, Arc<Text>>,
    pub outlines: Memo<Section, Option<Arc<Outline>>>,
    pub hunks: Memo<(Id, Id, Whitespace), Option<List<Hunk>>>,
    pub revisions: Memo<FileVersion, Arc<Revision>>,
    pub changes: Memo<(Option<Id>, Id), List<Change>>,
    pub renames: Memo<(Id, Id, Path), Option<File>>,
    /// How far back from a revision a partial clone has asked for its history.
    pub prefetched: Memo<FileVersion, u32>,
    pub fingerprints: Memo<Id, Arc<Fingerprint>>,
    pub requests: super::requests::RequestRefs,
    pub tips: std::sync::OnceLock<Result<super::refs::Tips>>,
}

impl Caches {
    pub fn new() -> Self {
        Self {
            commits: Memo::new(32, |commit| 300 + commit.message.len()),
            texts: Memo::new(24, |text| 100 + text.bytes().len() * 9 / 8),
            outlines: Memo::new(16, |outline| outline.as_ref().map_or(0, |outline| outline.statements.len() * 180)),
            hunks: Memo::new(48, |hunks| hunks.as_deref().map_or(0, size_of_val)),
            revisions: Memo::new(48, |revision| 120 + revision.parents.len() * size_of::<FileVersion>()),
            changes: Memo::new(48, |changes| changes.len() * (size_of::<Change>() + 64)),
            renames: Memo::new(4, |_| 64),
            prefetched: Memo::new(8, |_| 64),
            fingerprints: Memo::new(32, |fingerprint| fingerprint.heap_bytes()),
            requests: Default::default(),
            tips: Default::default(),
        }
    }
}
