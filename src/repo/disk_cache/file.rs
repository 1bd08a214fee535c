//! The format of one file of the cache.
//!
//! A file has a heading with the format's version, then the entries, then a table with a row for each entry, and last
//! the number of rows. An entry is a checksum, a key and a value. A row is the hash of the key, and the start and length
//! of the entry; the rows are sorted. Damage anywhere can only make an entry go missing.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use memmap2::Mmap;

use crate::text::lines::hash;

const HEADING: &[u8] = b"git-szz cache 1\n";
/// Checksums and the number of rows are each stored in this many bytes.
const NUMBER_BYTES: usize = size_of::<u64>();
const ROW_BYTES: usize = size_of::<u128>();

/// The place of one entry. The order of the fields is the order of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EntryPlace {
    key_hash: u64,
    /// This counts from the end of the heading.
    start: u32,
    length: u32,
}

impl EntryPlace {
    fn from_bytes(bytes: &[u8; ROW_BYTES]) -> Self {
        let bits = u128::from_le_bytes(*bytes);
        Self { key_hash: (bits >> u64::BITS) as u64, start: (bits >> u32::BITS) as u32, length: bits as u32 }
    }

    fn to_bytes(self) -> [u8; ROW_BYTES] {
        let bits = u128::from(self.key_hash) << u64::BITS | u128::from(self.start) << u32::BITS;
        (bits | u128::from(self.length)).to_le_bytes()
    }
}

/// A file of the cache that is open for reading.
pub struct CacheFile {
    bytes: Mmap,
    table_start: usize,
}

impl CacheFile {
    /// Returns `None` for a file that cannot be read, or is not in this format.
    pub fn open(path: &Path) -> Option<Self> {
        // SAFETY: A file gets its name only when it is complete, and no run changes it afterwards.
        let bytes = unsafe { Mmap::map(&File::open(path).ok()?) }.ok()?;
        let (body, row_count) = bytes.strip_prefix(HEADING)?.split_last_chunk::<NUMBER_BYTES>()?;
        let table_bytes = usize::try_from(u64::from_le_bytes(*row_count)).ok()?.checked_mul(ROW_BYTES)?;
        let table_start = HEADING.len() + body.len().checked_sub(table_bytes)?;
        Some(Self { bytes, table_start })
    }

    pub fn value_of(&self, key: &[u8]) -> Option<&[u8]> {
        let key_hash = hash(key);
        let table = self.table();
        let position = table.binary_search_by_key(&key_hash, |row| EntryPlace::from_bytes(row).key_hash).ok()?;
        self.key_and_value(EntryPlace::from_bytes(&table[position]))?.strip_prefix(key)
    }

    fn table(&self) -> &[[u8; ROW_BYTES]] {
        let (rows, _row_count) = self.bytes[self.table_start..].as_chunks();
        rows
    }

    /// Returns an entry without its checksum, or `None` when it is damaged.
    fn key_and_value(&self, row: EntryPlace) -> Option<&[u8]> {
        let entries = &self.bytes[HEADING.len()..self.table_start];
        let entry = entries.get(row.start as usize..)?.get(..row.length as usize)?;
        let (checksum, rest) = entry.split_first_chunk::<NUMBER_BYTES>()?;
        (u64::from_le_bytes(*checksum) == hash(rest)).then_some(rest)
    }
}

/// The entries of a file that has yet to be written.
#[derive(Default)]
pub struct CacheFileBuilder {
    entries: Vec<u8>,
    rows: Vec<EntryPlace>,
}

impl CacheFileBuilder {
    /// Returns about how many bytes the file will have.
    pub fn size(&self) -> usize {
        self.entries.len() + self.rows.len() * ROW_BYTES
    }

    pub fn add(&mut self, key: &[u8], value: &[u8]) {
        self.add_entry(hash(key), &[key, value].concat());
    }

    /// Adds the sound entries of another file, other than those that are here already.
    pub fn add_all_of(&mut self, file: &CacheFile) {
        self.rows.sort_unstable();
        let known_count = self.rows.len();
        for row in file.table().iter().map(EntryPlace::from_bytes) {
            if self.rows[..known_count].binary_search_by_key(&row.key_hash, |known| known.key_hash).is_err()
                && let Some(key_and_value) = file.key_and_value(row)
            {
                self.add_entry(row.key_hash, key_and_value);
            }
        }
    }

    fn add_entry(&mut self, key_hash: u64, key_and_value: &[u8]) {
        let length = NUMBER_BYTES + key_and_value.len();
        self.rows.push(EntryPlace { key_hash, start: self.entries.len() as u32, length: length as u32 });
        self.entries.extend_from_slice(&hash(key_and_value).to_le_bytes());
        self.entries.extend_from_slice(key_and_value);
    }

    pub fn write_to(mut self, file: &mut impl Write) -> io::Result<()> {
        self.rows.sort_unstable();
        let table: Vec<[u8; ROW_BYTES]> = self.rows.iter().map(|row| row.to_bytes()).collect();
        let row_count = (table.len() as u64).to_le_bytes();
        [HEADING, &self.entries, table.as_flattened(), &row_count].into_iter().try_for_each(|part| file.write_all(part))
    }
}
