//! One pack file with its index, and the search for an object in that index.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use gix::odb::pack::{Bundle, data, index};

use crate::data::Id;

/// After this many guesses at the place of a hash in an index, a binary search takes over.
const MAX_GUESSES: usize = 12;
/// Hashes are put into groups by this many of their first bits.
const GROUP_BITS: u32 = 12;

/// An open pack.
pub struct Pack {
    pub data: data::File,
    pub index: index::File,
    /// For each group of hashes, how far the last one that was found lay from its first guess. Its neighbours are
    /// off by about as much, so this mostly brings their first guesses within a few entries.
    corrections: Box<[AtomicI32]>,
}

impl Pack {
    pub fn open(index_file: &Path, hash: gix::hash::Kind) -> Option<Self> {
        let Bundle { pack, index } = Bundle::at(index_file, hash).ok()?;
        Some(Self { data: pack, index, corrections: (0..1 << GROUP_BITS).map(|_| AtomicI32::new(0)).collect() })
    }

    /// Returns the offset of an object, or `None` when the pack lacks it. Hashes are spread evenly, so guessing the
    /// place from the hash reaches it with fewer reads of cold memory than a binary search does.
    pub fn offset_of(&self, id: Id) -> Option<u64> {
        let object_count = i64::from(self.index.num_objects());
        let correction = &self.corrections[(leading_bits(&id) >> (u32::BITS - GROUP_BITS)) as usize];
        let first_guess = expected_entries(leading_bits(&id), object_count);
        let mut guess = first_guess + i64::from(correction.load(Relaxed));
        let mut remaining = 0..object_count;
        for _ in 0..MAX_GUESSES {
            if remaining.is_empty() {
                return None;
            }
            guess = guess.clamp(remaining.start, remaining.end - 1);
            let guessed_id = self.index.oid_at_index(guess as u32);
            match leading_bits(guessed_id).cmp(&leading_bits(&id)).then_with(|| guessed_id.cmp(&id)) {
                Ordering::Equal => {
                    correction.store((guess - first_guess) as i32, Relaxed);
                    return Some(self.index.pack_offset_at_index(guess as u32));
                }
                Ordering::Less => remaining.start = guess + 1,
                Ordering::Greater => remaining.end = guess,
            }
            guess += expected_entries(leading_bits(&id) - leading_bits(guessed_id), object_count);
        }
        self.index.lookup(id).map(|position| self.index.pack_offset_at_index(position))
    }
}

/// Returns the first 32 bits of a hash as a number.
fn leading_bits(id: &gix::oid) -> i64 {
    id.as_bytes().first_chunk().map_or(0, |bytes| u32::from_be_bytes(*bytes).into())
}

/// Returns how many entries of an index should lie between two hashes whose leading bits differ by this much.
fn expected_entries(difference: i64, object_count: i64) -> i64 {
    ((i128::from(difference) * i128::from(object_count)) >> u32::BITS) as i64
}
