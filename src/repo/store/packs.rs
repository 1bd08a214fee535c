//! The fast path into pack files.
//!
//! History is stored as chains of deltas, and a walk asks for one link after another. gix's object database keeps only
//! the end of each chain that it resolves, for one thread, and inflates the chain's base every time. Keeping every link,
//! for all threads, halves the cost of a batch. Anything unusual is left to the object database, errors included.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use gix::objs::Kind;
use gix::odb::pack::data::Entry;
use gix::odb::pack::data::entry::Header;
use gix::zlib::{Decompress, FlushDecompress, Status};

use super::delta::apply_delta;
use super::pack::Pack;
use crate::base::limits;
use crate::data::Id;
use crate::repo::memo::Memo;

/// Only this many of the largest packs are searched here, since a search may have to try the index of each.
const MAX_PACKS: usize = 16;
/// Git writes chains of at most 4095 deltas, so a longer one is damaged and may never end.
const LONGEST_CHAIN: usize = 4096;
const TREE_CACHE_MEBIBYTES: u64 = 12;
const OTHER_CACHE_MEBIBYTES: u64 = 48;

/// Room for the first lines of a commit, with the longest kind of hash. A walk reads so many that it keeps them on the stack.
pub type CommitStartBuffer = [u8; 256];

/// An object of any kind, inflated and with its deltas applied.
#[derive(Clone)]
pub struct RawObject {
    pub kind: Kind,
    pub bytes: Arc<Vec<u8>>,
}

/// The place of an entry: the number of its pack in [`PackReader`], and its offset there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PackLocation {
    pack: usize,
    offset: u64,
}

/// Reads objects from a repository's largest packs. Where it returns `None`, the caller must ask gix.
pub struct PackReader {
    packs: Vec<Pack>,
    /// Trees have a cache of their own. A walk is done with one almost at once, so they must not push the rest out.
    trees: Memo<PackLocation, RawObject>,
    other_objects: Memo<PackLocation, RawObject>,
}

impl PackReader {
    pub fn open(object_folders: &[PathBuf], hash: gix::hash::Kind) -> Self {
        let indices = largest_pack_indices(object_folders);
        let heap_bytes = |object: &RawObject| object.bytes.capacity();
        Self {
            packs: indices.iter().filter_map(|index| Pack::open(index, hash)).collect(),
            trees: Memo::new(TREE_CACHE_MEBIBYTES, heap_bytes),
            other_objects: Memo::new(OTHER_CACHE_MEBIBYTES, heap_bytes),
        }
    }

    /// Returns the objects whose hashes start with the prefix, once for each pack that holds them.
    pub fn starting_with(&self, prefix: gix::hash::Prefix) -> Vec<Id> {
        let mut ids = Vec::new();
        for pack in &self.packs {
            let mut positions = 0..0;
            pack.index.lookup_prefix(prefix, Some(&mut positions));
            ids.extend(positions.map(|position| pack.index.oid_at_index(position).to_owned()));
        }
        ids
    }

    /// Returns the first bytes of a commit, which hold its tree and all its parents. Returns `None` for a commit that
    /// is stored as a delta or has more than two parents.
    pub fn read_start_of_commit<'b>(&self, id: Id, buffer: &'b mut CommitStartBuffer) -> Option<&'b [u8]> {
        const NEXT_FIELD: &[u8] = b"author ";
        const MOST_PARENTS: usize = 2;

        let location = self.locate(id)?;
        let pack = &self.packs[location.pack];
        let entry = pack.data.entry(location.offset).ok().filter(|entry| entry.header == Header::Commit)?;
        let digits = id.kind().len_in_hex();
        let end_of_links = |parents: usize| "tree \n".len() + digits + parents * ("parent \n".len() + digits);
        let inflated = inflate_into(&mut buffer[..end_of_links(MOST_PARENTS) + NEXT_FIELD.len()], pack, &entry)?;
        let bytes = &buffer[..inflated.length];
        let has_next_field_at = |offset: usize| bytes.get(offset..).is_some_and(|rest| rest.starts_with(NEXT_FIELD));
        (0..=MOST_PARENTS).map(end_of_links).any(has_next_field_at).then_some(bytes)
    }

    /// Reads an object, and caches every link of its chain of deltas. `expected` only chooses the cache.
    pub fn read(&self, id: Id, expected: Kind) -> Option<RawObject> {
        let cache = if expected == Kind::Tree { &self.trees } else { &self.other_objects };
        let mut location = self.locate(id)?;
        let pack = &self.packs[location.pack];

        // Go down the chain to an object that is cached or stored whole.
        let mut deltas: Vec<(PackLocation, Entry)> = Vec::new();
        let mut object = loop {
            if let Some(cached) = cache.get(&location) {
                break cached;
            }
            if deltas.len() >= LONGEST_CHAIN {
                return None;
            }
            let entry = pack.data.entry(location.offset).ok()?;
            let base_offset = match entry.header {
                Header::OfsDelta { base_distance } => entry.checked_base_pack_offset(base_distance)?,
                Header::RefDelta { base_id } => pack.offset_of(base_id)?,
                whole => {
                    let base = RawObject { kind: whole.as_kind()?, bytes: Arc::new(inflate(pack, &entry)?) };
                    cache.insert(location, base.clone());
                    break base;
                }
            };
            deltas.push((location, entry));
            location.offset = base_offset;
        };

        for (location, entry) in deltas.iter().rev() {
            object.bytes = Arc::new(apply_delta(&object.bytes, &inflate(pack, entry)?)?);
            cache.insert(*location, object.clone());
        }
        Some(object)
    }

    pub fn contains(&self, id: Id) -> bool {
        self.locate(id).is_some()
    }

    fn locate(&self, id: Id) -> Option<PackLocation> {
        let mut packs = self.packs.iter().enumerate();
        packs.find_map(|(number, pack)| Some(PackLocation { pack: number, offset: pack.offset_of(id)? }))
    }
}

/// Returns the index files of the packs with the most objects, largest first.
fn largest_pack_indices(object_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut sizes_and_paths = Vec::new();
    for folder in object_folders {
        let Ok(files) = std::fs::read_dir(folder.join("pack")) else { continue };
        for file in files.flatten() {
            if file.path().extension().is_some_and(|extension| extension == "idx")
                && let Ok(metadata) = file.metadata()
            {
                sizes_and_paths.push((metadata.len(), file.path()));
            }
        }
    }
    sizes_and_paths.sort_unstable();
    sizes_and_paths.into_iter().rev().take(MAX_PACKS).map(|(_, path)| path).collect()
}

/// Returns the content of an entry, or `None` when it is damaged or too large.
fn inflate(pack: &Pack, entry: &Entry) -> Option<Vec<u8>> {
    let size = usize::try_from(entry.decompressed_size).ok().filter(|&size| size <= limits::FILE_BYTES)?;
    let mut bytes = vec![0; size];
    let inflated = inflate_into(&mut bytes, pack, entry)?;
    (inflated.is_complete && inflated.length == size).then_some(bytes)
}

/// How far the inflating of an entry got.
struct Inflated {
    length: usize,
    /// Tells whether the stream ended and matched its checksum.
    is_complete: bool,
}

thread_local! {
    /// Making a decoder costs more than inflating most entries does, so each thread keeps one.
    static DECODER: RefCell<Decompress> = RefCell::new(Decompress::new());
}

/// Inflates as much of an entry as fits the buffer. Returns `None` when the stream is damaged.
fn inflate_into(buffer: &mut [u8], pack: &Pack, entry: &Entry) -> Option<Inflated> {
    let stream = pack.data.entry_slice(entry.data_offset..pack.data.pack_end() as u64)?;
    DECODER.with_borrow_mut(|decoder| {
        decoder.reset();
        let status = decoder.decompress(stream, buffer, FlushDecompress::Finish).ok()?;
        Some(Inflated { length: decoder.total_out() as usize, is_complete: status == Status::StreamEnd })
    })
}

#[cfg(test)]
mod tests;
