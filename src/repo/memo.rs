//! A cache of bounded size. It only ever saves work, and never changes an answer.

use std::hash::Hash;

use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::FxBuildHasher;

use crate::base::error::Result;
use crate::base::meter;

/// An entry costs about this many bytes beyond its key and value.
const ENTRY_OVERHEAD_BYTES: usize = 96;
/// No entry counts for more than one part in this many of its cache. One too heavy to be kept would be made anew at
/// each use, though it costs the most to make.
const FEWEST_ENTRIES: u64 = 8;
/// Each shard has its own lock and an equal part of the capacity, so few shards leave room for large entries.
const SHARDS: usize = 2;
/// This share of the capacity is kept for entries that are used again, and the rest for newcomers.
const REUSED_SHARE: f64 = 0.5;
/// The cache sizes its own bookkeeping for about this many entries.
const EXPECTED_ENTRIES: usize = 4096;

/// Remembers computed values for all threads, and drops the least used once they outgrow a number of bytes.
pub struct Memo<K, V> {
    cache: Cache<K, V, EntryWeigher<V>, FxBuildHasher>,
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Makes a cache of this many mebibytes. `heap_bytes` estimates the memory that a value points to.
    pub fn new(mebibytes: u64, heap_bytes: fn(&V) -> usize) -> Self {
        let capacity = mebibytes * 1024 * 1024;
        let options = OptionsBuilder::new()
            .shards(SHARDS)
            .hot_allocation(REUSED_SHARE)
            .estimated_items_capacity(EXPECTED_ENTRIES)
            .weight_capacity(capacity)
            .build()
            .expect("the options are complete");
        let weigher = EntryWeigher { heap_bytes, heaviest: capacity / FEWEST_ENTRIES };
        Self { cache: Cache::with_options(options, weigher, FxBuildHasher, DefaultLifecycle::default()) }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.cache.get(key)
    }

    pub fn insert(&self, key: K, value: V) {
        self.cache.insert(key, value);
    }

    /// Returns the remembered value, or computes and remembers it. The computation is left out of the counts of work,
    /// which must not depend on what happens to be cached.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = meter::unmeasured(compute)?;
        self.insert(key, value.clone());
        Ok(value)
    }
}

/// Tells the cache how many bytes an entry counts for.
#[derive(Clone)]
struct EntryWeigher<V> {
    heap_bytes: fn(&V) -> usize,
    heaviest: u64,
}

impl<K, V> Weighter<K, V> for EntryWeigher<V> {
    fn weight(&self, _key: &K, value: &V) -> u64 {
        let bytes = ENTRY_OVERHEAD_BYTES + size_of::<K>() + size_of::<V>() + (self.heap_bytes)(value);
        self.heaviest.min(bytes as u64)
    }
}
