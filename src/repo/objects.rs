//! Reading objects. A missing or corrupt one is an error, never empty.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use gix::objs::{Find, FindHeader, Kind};
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::odb::store::init::{Options, Slots};
use gix::odb::store::prefix::disambiguate::Candidate;
use gix::odb::{HandleArc, Store};
use rustc_hash::{FxHashMap, FxHashSet};
use thread_local::ThreadLocal;

use super::packs::{Object, Packs};
use super::{Config, List, Repo};
use crate::base::error::{Context, Error, Result};
use crate::base::limits;
use crate::base::meter::{self, Task};
use crate::data::Id;
use crate::text::lines::{self, Hunk, Opaque, Text, Whitespace};

pub(super) struct Objects {
    store: Arc<Store>,
    pub hash: gix::hash::Kind,
    packs: Packs,
    replaced: FxHashSet<Id>,
    handles: ThreadLocal<HandleArc>,
    /// Blobs of uncommitted changes, which are never written to the repository.
    in_memory: RwLock<FxHashMap<Id, Arc<Text>>>,
    /// The remote that promises the objects which a partial clone lacks.
    pub promisor: Option<String>,
    pub fetching: Mutex<()>,
    default_abbrev: OnceLock<usize>,
}

impl Objects {
    pub fn open(folder: PathBuf, hash: gix::hash::Kind, replacements: Vec<(Id, Id)>, config: &Config) -> Result<Self> {
        // Spare slots for the packs that lazy fetches or a concurrent gc add while we run.
        let options =
            Options { slots: Slots::AsNeededByDiskState { multiplier: 1.5, minimum: 1024 }, ..Options::default() };
        let store = Store::at_opts(folder.clone(), hash, &mut replacements.into_iter(), options)
            .context(|| "cannot open the object database")?;
        let folders = [vec![folder], store.alternate_db_paths().unwrap_or_default()].concat();
        Ok(Self {
            packs: Packs::open(&folders, hash),
            replaced: store.replacements().map(|(replaced, _)| replaced).collect(),
            store: Arc::new(store),
            hash,
            handles: ThreadLocal::new(),
            in_memory: RwLock::default(),
            promisor: super::partial::promisor(config)?,
            fetching: Mutex::default(),
            default_abbrev: OnceLock::new(),
        })
    }

    pub fn replaces_same(&self, other: &Self) -> bool {
        self.store.replacements().eq(other.store.replacements())
    }

    fn handle(&self) -> &HandleArc {
        self.handles
            .get_or(|| self.store.to_cache_arc().with_pack_cache(|| Box::new(MemoryCappedHashmap::new(8 << 20))))
    }

    pub fn header(&self, id: Id) -> Result<Option<gix::objs::Header>> {
        self.handle().try_header(&id).map_err(|cause| corrupt(id, &cause))
    }

    fn read_packed(&self, id: Id, expected: Kind) -> Option<Object> {
        if self.replaced.contains(&id) { None } else { self.packs.read(id, expected) }
    }

    fn try_read(&self, id: Id, expected: Kind) -> Result<Option<Object>> {
        if let Some(object) = self.read_packed(id, expected) {
            return Ok(Some(object));
        }
        let mut buffer = Vec::new();
        let found = self.handle().try_find(&id, &mut buffer).map_err(|cause| corrupt(id, &cause))?;
        Ok(found.map(|object| (object.kind, Arc::new(object.data.to_vec()))))
    }

    fn prefix(&self, digits: &str) -> Option<gix::hash::Prefix> {
        let length = Some(self.hash.len_in_hex()).filter(|&length| digits.len() <= length)?;
        gix::hash::Prefix::new(&Id::from_hex(format!("{digits:0<length$}").as_bytes()).ok()?, digits.len()).ok()
    }

    /// The objects whose ids start with these digits.
    pub fn starting_with(&self, digits: &str) -> Vec<Id> {
        self.prefix(digits).map(|prefix| look_up(self.handle(), prefix)).unwrap_or_default()
    }

    /// The same at a tenth of the cost. It overlooks a loose rival of a packed object, and a pack that has just come.
    pub fn quickly_starting_with(&self, digits: &str) -> Vec<Id> {
        let Some(prefix) = self.prefix(digits) else { return Vec::new() };
        let packed: Vec<Id> = self.packs.starting_with(prefix).collect();
        if !packed.is_empty() {
            return packed;
        }
        let mut handle = self.handle().clone();
        handle.refresh_never();
        look_up(&handle, prefix)
    }
}

fn look_up(handle: &HandleArc, prefix: gix::hash::Prefix) -> Vec<Id> {
    let mut found = std::collections::HashSet::new();
    // An unreadable index leaves the set empty, and fails loudly wherever an object is needed.
    let _ = handle.lookup_prefix(prefix, Some(&mut found));
    found.into_iter().collect()
}

fn corrupt(id: Id, cause: &dyn std::fmt::Display) -> Error {
    Error::damaged(format!("object {id} is corrupt: {cause}")).hint("run 'git fsck' to see what is damaged")
}

pub(super) fn missing(kind: Kind, id: Id) -> Error {
    Error::damaged(format!("{kind} {id} is missing from the repository")).hint("run 'git fsck' to see what is missing")
}

impl Repo {
    pub(super) fn read(&self, id: Id, expected: Kind) -> Result<Arc<Vec<u8>>> {
        let mut found = self.objects.try_read(id, expected)?;
        if found.is_none() {
            self.fetch_missing(id, expected)?;
            found = self.objects.try_read(id, expected)?;
        }
        match found {
            Some((kind, bytes)) if kind == expected => Ok(bytes),
            Some((kind, _)) => Err(Error::new(format!("object {id} is a {kind}, not a {expected}"))),
            None => Err(missing(expected, id)),
        }
    }

    /// At least as far as its last parent.
    pub(super) fn read_start_of_commit(&self, id: Id) -> Result<Arc<Vec<u8>>> {
        let start =
            if self.objects.replaced.contains(&id) { None } else { self.objects.packs.read_start_of_commit(id) };
        start.map_or_else(|| self.read(id, Kind::Commit), |start| Ok(Arc::new(start)))
    }

    pub(super) fn read_tree(&self, id: Id) -> Result<Arc<Vec<u8>>> {
        if id.is_empty_tree() { Ok(Arc::default()) } else { self.read(id, Kind::Tree) }
    }

    pub(super) fn blob_size(&self, id: Id) -> Result<u64> {
        if let Some(text) = self.held_in_memory(id) {
            return Ok(text.bytes().len() as u64);
        }
        if let Some(header) = self.objects.header(id)? {
            return Ok(header.size);
        }
        self.fetch_missing(id, Kind::Blob)?;
        Ok(self.objects.header(id)?.ok_or_else(|| missing(Kind::Blob, id))?.size)
    }

    pub(super) fn held_in_memory(&self, id: Id) -> Option<Arc<Text>> {
        self.objects.in_memory.read().expect("no holder panics").get(&id).cloned()
    }

    pub fn text(&self, blob: Id) -> Result<Arc<Text>> {
        if let Some(text) = self.held_in_memory(blob) {
            return Ok(text);
        }
        self.caches.texts.get_or(blob, || {
            Ok(Arc::new(match self.objects.read_packed(blob, Kind::Blob) {
                Some((Kind::Blob, bytes)) => Text::shared(bytes),
                _ if self.blob_size(blob)? > limits::FILE_BYTES as u64 => Text::opaque(Opaque::TooLarge),
                _ => Text::shared(self.read(blob, Kind::Blob)?),
            }))
        })
    }

    /// Makes bytes readable as a blob for the rest of the run, without storing them.
    pub fn hold_in_memory(&self, bytes: Vec<u8>) -> Result<Id> {
        let id = self.hash_of(&bytes)?;
        let text = if bytes.len() > limits::FILE_BYTES { Text::opaque(Opaque::TooLarge) } else { Text::new(bytes) };
        self.objects.in_memory.write().expect("no holder panics").insert(id, Arc::new(text));
        Ok(id)
    }

    pub fn hash_of(&self, bytes: &[u8]) -> Result<Id> {
        gix::objs::compute_hash(self.objects.hash, Kind::Blob, bytes).context(|| "cannot hash a file")
    }

    /// `None` when either side has no lines to compare.
    pub fn hunks(&self, old: Id, new: Id, whitespace: Whitespace) -> Result<Option<List<Hunk>>> {
        meter::note(Task::Diffs, (old, new, whitespace), 1);
        self.caches.hunks.get_or((old, new, whitespace), || {
            // Newer first: packs store old versions as deltas against new ones.
            let (new, old) = (self.text(new)?, self.text(old)?);
            Ok((old.opaque.is_none() && new.opaque.is_none())
                .then(|| lines::diff(old.bytes(), new.bytes(), whitespace).into()))
        })
    }

    /// The shortest unambiguous form of at least `length` digits; by default as many as git would choose.
    pub fn abbreviate(&self, id: Id, length: Option<usize>) -> String {
        let handle = self.objects.handle();
        let length = length.unwrap_or_else(|| {
            *self.objects.default_abbrev.get_or_init(|| {
                let bits = u64::BITS - handle.packed_object_count().unwrap_or(0).leading_zeros();
                bits.div_ceil(2).max(7) as usize
            })
        });
        let length = length.clamp(4, id.kind().len_in_hex());
        let unique =
            Candidate::new(id, length).ok().and_then(|candidate| handle.disambiguate_prefix(candidate).ok()?);
        id.to_hex_with_len(unique.map_or(length, |prefix| prefix.hex_len())).to_string()
    }
}
