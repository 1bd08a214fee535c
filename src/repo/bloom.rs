//! The changed-path filters of `git commit-graph write --changed-paths`, which gix does not read.
//!
//! The layout is that of gitformat-commit-graph(5). A filter only ever rules a commit out, and one that cannot be read
//! rules nothing out.

use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use crate::data::Id;

const SEEDS: [u32; 2] = [0x293a_e76f, 0x7e64_6e2c];
const FILE_HEADER: usize = 8;
const CHUNK_ROW: usize = 12;
const DATA_HEADER: usize = 12;
const MOST_HASHES: u32 = 32;

/// One for each file of the commit-graph, oldest first.
pub(super) struct Filters(Vec<Layer>);

struct Layer {
    bytes: Mmap,
    ids: Range<usize>,
    index: Option<Index>,
}

struct Index {
    /// For each commit, where its filter ends in `data`.
    ends: Range<usize>,
    data: Range<usize>,
    version: u32,
    hashes: u32,
}

/// Where the filter of one commit lies.
pub(super) struct Filter {
    layer: usize,
    bits: Range<usize>,
}

/// A path and each of its folders, all of which a filter holds if the commit changes the path.
pub(super) struct Probe {
    keys: Vec<[u32; 2]>,
    is_ascii: bool,
}

impl Probe {
    pub fn new(path: &[u8]) -> Self {
        let ends = [path.len()].into_iter().chain(memchr::memrchr_iter(b'/', path));
        let key = |end: usize| SEEDS.map(|seed| murmur3::murmur3_32_of_slice(&path[..end], seed));
        Self { keys: ends.map(key).collect(), is_ascii: path.is_ascii() }
    }
}

impl Filters {
    pub fn open(info: &Path) -> Self {
        let (single, split) = (info.join("commit-graph"), info.join("commit-graphs"));
        let files: Vec<PathBuf> = if single.is_file() {
            vec![single]
        } else {
            let chain = std::fs::read_to_string(split.join("commit-graph-chain")).unwrap_or_default();
            chain.lines().map(|name| split.join(format!("graph-{name}.graph"))).collect()
        };
        Self(files.iter().map_while(|file| Layer::open(file)).collect())
    }

    /// `position` is the commit's in the whole commit-graph.
    pub fn of(&self, id: Id, position: u32) -> Option<Filter> {
        let (mut position, id) = (position as usize, id.as_bytes());
        for (number, layer) in self.0.iter().enumerate() {
            if let Some(later) = position.checked_sub(layer.ids.len() / id.len()) {
                position = later;
                continue;
            }
            // The files may have been rewritten since gix opened them.
            let is_same = layer.bytes[layer.ids.clone()][position * id.len()..].starts_with(id);
            let index = layer.index.as_ref().filter(|_| is_same)?;
            let end_of =
                |position: usize| Some(number_at::<4>(&layer.bytes[index.ends.clone()], 4 * position)? as usize);
            let (start, end) = (position.checked_sub(1).map_or(Some(0), end_of)?, end_of(position)?);
            let bits = index.data.start + start..index.data.start + end;
            return (start < end && end <= index.data.len()).then_some(Filter { layer: number, bits });
        }
        None
    }

    /// Whether the path is certainly the same as in the commit's first parent.
    pub fn rules_out(&self, filter: &Filter, probe: &Probe) -> bool {
        let layer = &self.0[filter.layer];
        let (Some(index), bits) = (&layer.index, &layer.bytes[filter.bits.clone()]) else { return false };
        let is_clear = |hash: u32| {
            let bit = hash as usize % (8 * bits.len());
            bits[bit / 8] >> (bit % 8) & 1 == 0
        };
        let lacks =
            |[first, step]: &[u32; 2]| (0..index.hashes).any(|n| is_clear(first.wrapping_add(n.wrapping_mul(*step))));
        // Version 1 hashes other bytes differently from one platform to the next.
        (probe.is_ascii || index.version == 2) && probe.keys.iter().any(lacks)
    }
}

impl Layer {
    fn open(file: &Path) -> Option<Self> {
        // SAFETY: git replaces a commit-graph file by renaming another over it, and never writes into one.
        let bytes = unsafe { Mmap::map(&std::fs::File::open(file).ok()?) }.ok()?;
        let chunk = |name: &[u8; 4]| {
            let mut rows = (0..usize::from(*bytes.get(6)?)).map(|row| FILE_HEADER + row * CHUNK_ROW);
            let row = rows.find(|&row| bytes.get(row..row + 4) == Some(name))?;
            let range =
                number_at::<8>(&bytes, row + 4)? as usize..number_at::<8>(&bytes, row + CHUNK_ROW + 4)? as usize;
            bytes.get(range.clone()).map(|_| range)
        };
        let index = || {
            let data = chunk(b"BDAT").filter(|data| data.len() >= DATA_HEADER)?;
            let (version, hashes) =
                (number_at::<4>(&bytes, data.start)? as u32, number_at::<4>(&bytes, data.start + 4)? as u32);
            let index = Index { ends: chunk(b"BIDX")?, data: data.start + DATA_HEADER..data.end, version, hashes };
            (matches!(version, 1 | 2) && hashes <= MOST_HASHES).then_some(index)
        };
        let (ids, index) = (chunk(b"OIDL")?, index());
        Some(Self { bytes, ids, index })
    }
}

/// A big-endian number of `WIDTH` bytes.
fn number_at<const WIDTH: usize>(bytes: &[u8], at: usize) -> Option<u64> {
    Some(bytes.get(at..)?.first_chunk::<WIDTH>()?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}
