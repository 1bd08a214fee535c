//! Removes repeats from a list without changing its order.

use std::hash::Hash;

use rustc_hash::FxHashSet;

/// Returns the first item with each key, in order.
pub fn distinct_by<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(key(item))).collect()
}
