//! The fast path into pack files.
//!
//! History is stored as chains of deltas, and a walk asks for one link after another. gix's object database keeps only
//! the end of each chain that it resolves, for one thread, and inflates the chain's base every time. Keeping every link,
//! for all threads, halves the cost of a batch. Anything unusual is left to the object database, errors included.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::path::PathBuf;
use std::sync::Arc;

use gix::objs::Kind;
use gix::odb::pack::Bundle;
use gix::odb::pack::data::Entry;
use gix::odb::pack::data::entry::Header;
use sirocco::inflate::Decoder;

use super::Memo;
use crate::base::limits;
use crate::data::Id;

/// Only the largest packs are searched here, since each search is a binary search in each index.
const MOST_PACKS: usize = 16;
const MOST_GUESSES: usize = 12;
/// Git writes chains of at most 4095 deltas.
const LONGEST_CHAIN: usize = 4096;

pub type Object = (Kind, Arc<Vec<u8>>);

pub struct Packs {
    bundles: Vec<Bundle>,
    /// By pack and offset. A walk is done with a tree almost at once, so trees must not push the rest out.
    trees: Memo<(usize, u64), Object>,
    others: Memo<(usize, u64), Object>,
}

thread_local! {
    /// On the small streams of a pack, twice as fast as the decoder behind gix.
    static DECODER: RefCell<Box<Decoder>> = RefCell::new(Box::new(Decoder::new(sirocco::Format::Zlib)));
}

impl Packs {
    pub fn open(object_folders: &[PathBuf], hash: gix::hash::Kind) -> Self {
        let files =
            object_folders.iter().filter_map(|folder| std::fs::read_dir(folder.join("pack")).ok()).flatten().flatten();
        let indices = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "idx"));
        let mut indices: Vec<(u64, PathBuf)> =
            indices.filter_map(|file| Some((file.metadata().ok()?.len(), file.path()))).collect();
        indices.sort_unstable_by(|a, b| b.cmp(a));
        let bundles = indices.iter().take(MOST_PACKS).filter_map(|(_, path)| Bundle::at(path, hash).ok()).collect();
        let decoded = |mebibytes: u64| Memo::new(mebibytes, |(_, bytes): &Object| bytes.capacity());
        Self { bundles, trees: decoded(12), others: decoded(48) }
    }

    fn locate(&self, id: Id) -> Option<(usize, u64)> {
        self.bundles.iter().enumerate().find_map(|(pack, bundle)| Some((pack, offset_in(bundle, id)?)))
    }

    /// The objects whose ids start so.
    pub fn starting_with(&self, prefix: gix::hash::Prefix) -> impl Iterator<Item = Id> {
        self.bundles.iter().flat_map(move |bundle| {
            let mut found = 0..0;
            bundle.index.lookup_prefix(prefix, Some(&mut found));
            found.map(|index| bundle.index.oid_at_index(index).to_owned())
        })
    }

    /// The first bytes of a commit that is stored whole, which hold its tree and parents.
    pub fn read_start_of_commit(&self, id: Id) -> Option<Vec<u8>> {
        let (pack, offset) = self.locate(id)?;
        let entry = self.bundles[pack].pack.entry(offset).ok().filter(|entry| entry.header == Header::Commit)?;
        // A tree, two parents and the next word.
        let mut bytes = vec![0; 3 * (8 + id.kind().len_in_hex()) + 8];
        let (length, _) = decode(&self.bundles[pack], &entry, &mut bytes)?;
        bytes.truncate(length);
        memchr::memmem::find(&bytes, b"\nauthor ").map(|_| bytes)
    }

    pub fn read(&self, id: Id, expected: Kind) -> Option<Object> {
        let decoded = if expected == Kind::Tree { &self.trees } else { &self.others };
        let (pack, mut offset) = self.locate(id)?;
        let bundle = &self.bundles[pack];
        let mut deltas: Vec<(u64, Entry)> = Vec::new();
        let (kind, mut bytes) = loop {
            if let Some(known) = decoded.get(&(pack, offset)) {
                break known;
            }
            let entry = bundle.pack.entry(offset).ok().filter(|_| deltas.len() < LONGEST_CHAIN)?;
            let base = match entry.header {
                Header::OfsDelta { base_distance } => entry.checked_base_pack_offset(base_distance)?,
                Header::RefDelta { base_id } => offset_in(bundle, base_id)?,
                whole => {
                    let object = (whole.as_kind()?, Arc::new(inflate(bundle, &entry)?));
                    decoded.insert((pack, offset), object.clone());
                    break object;
                }
            };
            deltas.push((std::mem::replace(&mut offset, base), entry));
        };
        for (offset, entry) in deltas.iter().rev() {
            bytes = Arc::new(apply_delta(&bytes, &inflate(bundle, entry)?)?);
            decoded.insert((pack, *offset), (kind, bytes.clone()));
        }
        Some((kind, bytes))
    }
}

/// Ids are spread evenly, so a few guesses reach one with fewer reads of cold memory than halving does.
fn offset_in(bundle: &Bundle, id: Id) -> Option<u64> {
    let (index, count) = (&bundle.index, i64::from(bundle.index.num_objects()));
    let rank = |id: &gix::oid| id.as_bytes().first_chunk().map_or(0, |start| u32::from_be_bytes(*start));
    let steps = |difference: i64| ((i128::from(difference) * i128::from(count)) >> 32) as i64;
    let (mut range, mut at) = (0..count, steps(rank(&id).into()));
    for _ in 0..MOST_GUESSES {
        if range.is_empty() {
            return None;
        }
        at = at.clamp(range.start, range.end - 1);
        let there = index.oid_at_index(at as u32);
        match there.cmp(&id) {
            Ordering::Equal => return Some(index.pack_offset_at_index(at as u32)),
            Ordering::Less => range.start = at + 1,
            Ordering::Greater => range.end = at,
        }
        at += steps(i64::from(rank(&id)) - i64::from(rank(there)));
    }
    index.lookup(id).map(|at| index.pack_offset_at_index(at))
}

fn inflate(bundle: &Bundle, entry: &Entry) -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(entry.decompressed_size).ok().filter(|&size| size <= limits::FILE_BYTES)?];
    (decode(bundle, entry, &mut bytes)? == (bytes.len(), true)).then_some(bytes)
}

/// How many bytes it wrote, and whether they were all and matched their checksum.
fn decode(bundle: &Bundle, entry: &Entry, bytes: &mut [u8]) -> Option<(usize, bool)> {
    let stream = bundle.pack.entry_slice(entry.data_offset..bundle.pack.pack_end() as u64)?;
    DECODER.with_borrow_mut(|decoder| {
        decoder.reset();
        decoder.decompress(stream, bytes, true).ok().map(|progress| (progress.output.len(), progress.done))
    })
}

/// A delta is two sizes, then instructions that copy from the base or insert literal bytes.
fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (base_size, size) = (read_size(&mut delta)?, read_size(&mut delta)?);
    if base_size != base.len() || size > limits::FILE_BYTES {
        return None;
    }
    let mut result = Vec::with_capacity(size);
    while let Some(&instruction) = delta.split_off_first() {
        let piece = if instruction & 0x80 == 0 {
            delta.split_off(..usize::from(instruction)).filter(|literal| !literal.is_empty())?
        } else {
            // Each of the low seven bits says that one more byte of the offset or length follows.
            let mut operands = [0u8; 8];
            for bit in (0..7).filter(|bit| instruction >> bit & 1 == 1) {
                operands[bit] = *delta.split_off_first()?;
            }
            let operands = u64::from_le_bytes(operands);
            let (start, length) = (operands as u32 as usize, (operands >> 32) as usize);
            base.get(start..)?.get(..if length == 0 { 0x10000 } else { length })?
        };
        if result.len() + piece.len() > size {
            return None;
        }
        result.extend_from_slice(piece);
    }
    (result.len() == size).then_some(result)
}

fn read_size(delta: &mut &[u8]) -> Option<usize> {
    let mut size = 0;
    for shift in (0..5).map(|group| 7 * group) {
        let byte = *delta.split_off_first()?;
        size |= usize::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(size);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_copies_and_inserts_and_a_damaged_one_gives_nothing() {
        let delta = [6, 5, 0x91, 2, 3, 2, b'x', b'y'];
        assert_eq!(apply_delta(b"abcdef", &delta).unwrap(), b"cdexy");
        assert_eq!(apply_delta(b"abcde", &delta), None);
        (0..delta.len()).for_each(|length| assert_eq!(apply_delta(b"abcdef", &delta[..length]), None));
    }
}
