//! Finds the number of a hash in a list that is kept elsewhere, in a fifth of the memory of a map from whole hashes.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::data::Id;

/// A map from the first bytes of each hash to its number. A hash whose key is taken gets the next free one, so every
/// lookup is given `id_of`, which returns the whole hash that has a number.
#[derive(Default)]
pub struct IdTable {
    numbers: FxHashMap<u32, u32>,
}

impl IdTable {
    /// Returns the table of a list without repeats.
    pub fn of(ids: &[Id]) -> Self {
        let mut table = Self::default();
        table.numbers.reserve(ids.len());
        for (&id, number) in ids.iter().zip(0..) {
            table.get_or_insert(id, |known| ids[known as usize], || number);
        }
        table
    }

    pub fn get(&self, id: Id, id_of: impl Fn(u32) -> Id) -> Option<u32> {
        let mut key = first_key(id);
        loop {
            let number = *self.numbers.get(&key)?;
            if id_of(number) == id {
                return Some(number);
            }
            key = key.wrapping_add(1);
        }
    }

    /// Returns the number of the hash, which `new_number` gives it when it has none.
    pub fn get_or_insert(&mut self, id: Id, id_of: impl Fn(u32) -> Id, new_number: impl FnOnce() -> u32) -> u32 {
        let mut key = first_key(id);
        loop {
            match self.numbers.entry(key) {
                Entry::Vacant(free) => return *free.insert(new_number()),
                Entry::Occupied(taken) if id_of(*taken.get()) == id => return *taken.get(),
                Entry::Occupied(_) => key = key.wrapping_add(1),
            }
        }
    }
}

fn first_key(id: Id) -> u32 {
    id.as_bytes().first_chunk().map_or(0, |bytes| u32::from_be_bytes(*bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_that_start_alike_keep_their_own_numbers() {
        let ids = ["ffffffff1", "ffffffff2", "000000001", "ffffffff3"]
            .map(|digits| Id::from_hex(format!("{digits:0<40}").as_bytes()).unwrap());
        let table = IdTable::of(&ids[..3]);
        assert_eq!(ids.map(|id| table.get(id, |number| ids[number as usize])), [Some(0), Some(1), Some(2), None]);
    }
}
