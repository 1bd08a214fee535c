//! The Bloom filters of changed paths from `git commit-graph write --changed-paths`, which gix does not read.
//!
//! The layout is that of gitformat-commit-graph(5). A filter only ever shows that a commit leaves a path alone, and
//! one that cannot be read shows nothing.

use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use murmur3::murmur3_32_of_slice;

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::config::Config;

// The format fixes these seeds and sizes.
const START_SEED: u32 = 0x293a_e76f;
const STEP_SEED: u32 = 0x7e64_6e2c;
const FILE_HEADER_BYTES: usize = 8;
const CHUNK_COUNT_OFFSET: usize = 6;
const CHUNK_NAME_BYTES: usize = 4;
const CHUNK_ROW_BYTES: usize = 12;
const DATA_HEADER_BYTES: usize = 12;

/// Git sets 7 bits for each path. A file that claims more than this many is taken to be damaged.
const MAX_BITS_PER_PATH: u32 = 32;

/// The versions of filters that the configuration lets us read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FilterVersions {
    Any,
    None,
    Only(u32),
}

impl FilterVersions {
    /// Reads `commitGraph.changedPathsVersion`, or else the older `commitGraph.readChangedPaths`.
    pub fn allowed_by(config: &Config) -> Result<Self> {
        Ok(match config.parse("commitGraph.changedPathsVersion", str::parse::<i32>)? {
            None if config.boolean("commitGraph.readChangedPaths")? == Some(false) => Self::None,
            None | Some(-1) => Self::Any,
            Some(version @ 1..) => Self::Only(version.unsigned_abs()),
            Some(_) => Self::None,
        })
    }

    fn allow(self, version: u32) -> bool {
        self == Self::Any || self == Self::Only(version)
    }
}

/// The filters of all the commits in the commit-graph.
pub struct BloomFilters {
    /// There is one layer for each file of the commit-graph, oldest first.
    layers: Vec<GraphLayer>,
}

/// One file of the commit-graph.
struct GraphLayer {
    bytes: Mmap,
    /// The place in `bytes` of the sorted hashes of the layer's commits.
    ids: Range<usize>,
    /// This is `None` when the layer has no filters that we can read.
    filters: Option<FilterTable>,
}

/// Where the filters lie in a layer's bytes, and how they were made.
struct FilterTable {
    /// The place of the list that gives, for each commit, the end of its filter within `data`.
    ends: Range<usize>,
    data: Range<usize>,
    hash_version: u32,
    bits_per_path: u32,
}

/// Where the filter of one commit lies.
pub struct FilterLocation {
    layer: usize,
    bytes: Range<usize>,
}

/// The hashes of a path and of each folder above it. A commit's filter holds them all if the commit changes the path.
pub struct PathHashes {
    keys: Vec<BloomKey>,
    is_ascii: bool,
}

/// The two hashes of a name, which choose its bits in a filter: the first bit, and the step to each further one.
struct BloomKey {
    start: u32,
    step: u32,
}

impl PathHashes {
    pub fn new(path: &[u8]) -> Self {
        let mut keys = vec![BloomKey::new(path)];
        keys.extend(memchr::memrchr_iter(b'/', path).map(|slash| BloomKey::new(&path[..slash])));
        Self { keys, is_ascii: path.is_ascii() }
    }
}

impl BloomKey {
    fn new(name: &[u8]) -> Self {
        Self { start: murmur3_32_of_slice(name, START_SEED), step: murmur3_32_of_slice(name, STEP_SEED) }
    }

    /// Tells whether all the key's bits are set in a filter.
    fn may_be_in(&self, filter: &[u8], bits_per_path: u32) -> bool {
        (0..bits_per_path).all(|nth| {
            let hash = self.start.wrapping_add(nth.wrapping_mul(self.step));
            let bit = hash as usize % (8 * filter.len());
            filter[bit / 8] & (1 << (bit % 8)) != 0
        })
    }
}

impl BloomFilters {
    /// Opens the commit-graph in `objects/info`, as far as its files can be read.
    pub fn open(info_folder: &Path, versions: FilterVersions) -> Self {
        Self { layers: graph_files(info_folder).iter().map_while(|file| GraphLayer::open(file, versions)).collect() }
    }

    /// Finds the filter of the commit at this position of the whole commit-graph, or returns `None` when it has none.
    pub fn locate(&self, id: Id, mut position: usize) -> Option<FilterLocation> {
        for (layer_number, layer) in self.layers.iter().enumerate() {
            let commit_count = layer.ids.len() / id.as_bytes().len();
            if position < commit_count {
                return Some(FilterLocation { layer: layer_number, bytes: layer.filter_at(position, id)? });
            }
            position -= commit_count;
        }
        None
    }

    /// Tells whether the path is certainly the same as in the commit's first parent.
    pub fn rules_out(&self, location: &FilterLocation, path: &PathHashes) -> bool {
        let layer = &self.layers[location.layer];
        let Some(table) = &layer.filters else { return false };
        // Version 1 hashes bytes beyond ASCII differently from one platform to the next.
        if table.hash_version == 1 && !path.is_ascii {
            return false;
        }
        let filter = &layer.bytes[location.bytes.clone()];
        !path.keys.iter().all(|key| key.may_be_in(filter, table.bits_per_path))
    }
}

/// Returns the single commit-graph file if there is one, and else the files of the chain, oldest first.
fn graph_files(info_folder: &Path) -> Vec<PathBuf> {
    let single_file = info_folder.join("commit-graph");
    if single_file.is_file() {
        return vec![single_file];
    }
    let chain_folder = info_folder.join("commit-graphs");
    let chain = std::fs::read_to_string(chain_folder.join("commit-graph-chain")).unwrap_or_default();
    chain.lines().map(|name| chain_folder.join(format!("graph-{name}.graph"))).collect()
}

impl GraphLayer {
    fn open(file: &Path, versions: FilterVersions) -> Option<Self> {
        let file = std::fs::File::open(file).ok()?;
        // SAFETY: git replaces a commit-graph file by renaming another over it, and never writes into one.
        let bytes = unsafe { Mmap::map(&file) }.ok()?;
        let filters = FilterTable::read(&bytes).filter(|table| versions.allow(table.hash_version));
        Some(Self { ids: find_chunk(&bytes, b"OIDL")?, filters, bytes })
    }

    /// Returns the place of the filter of the commit at this position of the layer, or `None` when it has none.
    fn filter_at(&self, position: usize, id: Id) -> Option<Range<usize>> {
        let table = self.filters.as_ref()?;
        // The files may have been rewritten since gix opened them and gave us the position.
        let id = id.as_bytes();
        if !self.bytes[self.ids.clone()][position * id.len()..].starts_with(id) {
            return None;
        }
        let ends = &self.bytes[table.ends.clone()];
        let start = match position {
            0 => 0,
            _ => read_u32(ends, (position - 1) * size_of::<u32>())? as usize,
        };
        let end = read_u32(ends, position * size_of::<u32>())? as usize;
        (start < end && end <= table.data.len()).then_some(table.data.start + start..table.data.start + end)
    }
}

impl FilterTable {
    /// Returns `None` when the file has no filters, or has them in a form that we do not know.
    fn read(file: &[u8]) -> Option<Self> {
        let chunk = find_chunk(file, b"BDAT").filter(|chunk| chunk.len() >= DATA_HEADER_BYTES)?;
        let hash_version = read_u32(file, chunk.start)?;
        let bits_per_path = read_u32(file, chunk.start + size_of::<u32>())?;
        if !matches!(hash_version, 1 | 2) || bits_per_path > MAX_BITS_PER_PATH {
            return None;
        }
        let data = chunk.start + DATA_HEADER_BYTES..chunk.end;
        Some(Self { ends: find_chunk(file, b"BIDX")?, data, hash_version, bits_per_path })
    }
}

/// Returns the place of a chunk, or `None` when the file lacks it or is cut short. Each row of the table of contents
/// holds a name and an offset, and a chunk ends at the offset in the next row.
fn find_chunk(file: &[u8], name: &[u8; CHUNK_NAME_BYTES]) -> Option<Range<usize>> {
    let chunk_count = usize::from(*file.get(CHUNK_COUNT_OFFSET)?);
    let mut rows = (0..chunk_count).map(|index| FILE_HEADER_BYTES + index * CHUNK_ROW_BYTES);
    let row = rows.find(|&row| file.get(row..row + CHUNK_NAME_BYTES) == Some(name))?;
    let start = read_u64(file, row + CHUNK_NAME_BYTES)? as usize;
    let end = read_u64(file, row + CHUNK_ROW_BYTES + CHUNK_NAME_BYTES)? as usize;
    (start <= end && end <= file.len()).then_some(start..end)
}

fn read_u32(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn read_u64(bytes: &[u8], offset: usize) -> Option<u64> {
    Some(u64::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
}
