//! The objects of a repository, wherever they are stored.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use gix::objs::{Find, FindHeader, Kind};
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::odb::store::init::{Options, Slots};
use gix::odb::store::prefix::disambiguate;
use gix::odb::{HandleArc, Store};
use rustc_hash::FxHashMap;
use thread_local::ThreadLocal;

use super::packs::{CommitStartBuffer, PackReader, RawObject};
use crate::base::error::{Context, Error, Result};
use crate::data::Id;
use crate::repo::config::Config;
use crate::text::lines::Text;

/// gix gets spare slots for the packs that lazy fetches or a concurrent `git gc` add while we run.
const PACK_SLOTS: Slots = Slots::AsNeededByDiskState { multiplier: 1.5, minimum: 1024 };
/// Each thread's cache in gix can be small, since most reads go through the [`PackReader`].
const GIX_CACHE_BYTES: usize = 8 * 1024 * 1024;
/// Git follows a chain of at most this many replacements.
const MAX_REPLACEMENTS: usize = 4;
/// Git never abbreviates a hash to fewer digits than this.
const FEWEST_DIGITS: usize = 4;
/// Git abbreviates to at least this many digits unless it is told otherwise.
const FEWEST_DEFAULT_DIGITS: u32 = 7;

/// Finds objects by their hashes: through our own [`PackReader`] where it can, and else through gix.
pub struct ObjectStore {
    pub hash: gix::hash::Kind,
    packs: PackReader,
    /// The first is that of the repository's own folder. The others are for the alternates that gix does not find.
    databases: Vec<Arc<Store>>,
    /// Each thread has a handle of its own on each database.
    handles: ThreadLocal<Vec<HandleArc>>,
    /// The object that `git replace` has put in the place of each. It may have been replaced in its turn.
    replacements: FxHashMap<Id, Id>,
    /// The blobs of uncommitted changes, which are never written to the repository.
    in_memory: RwLock<FxHashMap<Id, Arc<Text>>>,
    /// The remote that promises the objects which a partial clone lacks.
    pub promisor: Option<String>,
    /// This is held during a fetch from that remote, so that two threads never fetch the same objects.
    pub fetch_lock: Mutex<()>,
    default_digits: OnceLock<usize>,
}

impl ObjectStore {
    /// Opens an `objects` folder and its alternates. Each of `replacements` is an object and the one that replaces it.
    pub fn open(
        folders: &[PathBuf],
        hash: gix::hash::Kind,
        replacements: Vec<(Id, Id)>,
        config: &Config,
    ) -> Result<Self> {
        Ok(Self {
            hash,
            packs: PackReader::open(folders, hash),
            replacements: replacements.into_iter().collect(),
            databases: open_databases(folders, hash)?,
            handles: ThreadLocal::new(),
            in_memory: RwLock::default(),
            promisor: config.promisor_remote()?.map(str::to_owned),
            fetch_lock: Mutex::default(),
            default_digits: OnceLock::new(),
        })
    }

    pub fn has_same_replacements(&self, other: &Self) -> bool {
        self.replacements == other.replacements
    }

    /// Returns the names of the files in the folders of packs as they are now, in order.
    pub fn pack_file_names(&self) -> Vec<OsString> {
        let folders = self.databases.iter().flat_map(|database| std::fs::read_dir(database.path().join("pack")));
        let files = folders.flatten().flatten();
        let mut names: Vec<OsString> = files.map(|file| file.file_name()).collect();
        names.sort();
        names
    }

    fn handles(&self) -> &[HandleArc] {
        let new_handle = |database: &Arc<Store>| {
            database.to_cache_arc().with_pack_cache(|| Box::new(MemoryCappedHashmap::new(GIX_CACHE_BYTES)))
        };
        self.handles.get_or(|| self.databases.iter().map(new_handle).collect())
    }

    /// Returns the object to read in the place of this one, which is itself unless it has been replaced.
    fn replacement_of(&self, id: Id) -> Result<Id> {
        let mut current = id;
        for _ in 0..=MAX_REPLACEMENTS {
            match self.replacements.get(&current) {
                Some(&replacement) => current = replacement,
                None => return Ok(current),
            }
        }
        Err(Error::new(format!("replace depth too high for object {id}"))
            .hint("check 'git replace --list', or run with 'git --no-replace-objects'"))
    }

    /// Returns the kind and the size of an object, or `None` when the repository lacks it.
    pub fn header(&self, id: Id) -> Result<Option<gix::objs::Header>> {
        let id = self.replacement_of(id)?;
        let found = self.handles().iter().find_map(|handle| handle.try_header(&id).transpose());
        found.transpose().map_err(|cause| corrupt(id, &cause))
    }

    /// Returns an object, which may be of another kind than expected, or `None` when the repository lacks it.
    pub fn read(&self, id: Id, expected: Kind) -> Result<Option<RawObject>> {
        if let Some(object) = self.read_packed(id, expected) {
            return Ok(Some(object));
        }
        let id = self.replacement_of(id)?;
        let mut buffer = Vec::new();
        for handle in self.handles() {
            if let Some(object) = handle.try_find(&id, &mut buffer).map_err(|cause| corrupt(id, &cause))? {
                return Ok(Some(RawObject { kind: object.kind, bytes: Arc::new(object.data.to_vec()) }));
            }
        }
        Ok(None)
    }

    /// Returns an object if the fast path has it. That path never reads one beyond the limit on the size of files.
    pub fn read_packed(&self, id: Id, expected: Kind) -> Option<RawObject> {
        self.packs.read(self.replacement_of(id).ok()?, expected)
    }

    /// Returns a commit as far as its last parent, if the fast path has it.
    pub fn read_start_of_packed_commit<'b>(&self, id: Id, buffer: &'b mut CommitStartBuffer) -> Option<&'b [u8]> {
        self.packs.read_start_of_commit(self.replacement_of(id).ok()?, buffer)
    }

    /// Tells whether the fast path has the object, without touching the object itself.
    pub fn is_packed(&self, id: Id) -> bool {
        self.packs.contains(id)
    }

    pub fn hold_in_memory(&self, blob: Id, text: Text) {
        self.in_memory.write().expect("no holder panics").insert(blob, Arc::new(text));
    }

    pub fn held_in_memory(&self, blob: Id) -> Option<Arc<Text>> {
        self.in_memory.read().expect("no holder panics").get(&blob).cloned()
    }

    /// Returns the objects whose hashes start with these digits.
    pub fn starting_with(&self, digits: &str) -> Vec<Id> {
        self.parse_prefix(digits).map(|prefix| look_up_prefix(self.handles(), prefix)).unwrap_or_default()
    }

    /// Works like [`Self::starting_with`] at a tenth of the cost. It overlooks a loose object that shares the digits
    /// with a packed one, and a pack that has only just come.
    pub fn quickly_starting_with(&self, digits: &str) -> Vec<Id> {
        let Some(prefix) = self.parse_prefix(digits) else { return Vec::new() };
        let packed = self.packs.starting_with(prefix);
        if !packed.is_empty() {
            return packed;
        }
        let mut handles = self.handles().to_vec();
        handles.iter_mut().for_each(|handle| handle.refresh_never());
        look_up_prefix(&handles, prefix)
    }

    fn parse_prefix(&self, digits: &str) -> Option<gix::hash::Prefix> {
        let full_length = self.hash.len_in_hex();
        if digits.len() > full_length {
            return None;
        }
        let padded = Id::from_hex(format!("{digits:0<full_length$}").as_bytes()).ok()?;
        gix::hash::Prefix::new(&padded, digits.len()).ok()
    }

    /// Returns the shortest unambiguous form of a hash that has at least this many digits.
    pub fn abbreviate(&self, id: Id, least_digits: usize) -> String {
        let least_digits = least_digits.clamp(FEWEST_DIGITS, id.kind().len_in_hex());
        let digits_needed = |handle: &HandleArc| {
            let unique = handle.disambiguate_prefix(disambiguate::Candidate::new(id, least_digits).ok()?).ok()??;
            Some(unique.hex_len())
        };
        let mut digits = self.handles().iter().filter_map(digits_needed).max().unwrap_or(least_digits);
        // A database that lacks the object says nothing above, yet may have another with the same digits.
        let is_shared =
            |digits| self.starting_with(&id.to_hex_with_len(digits).to_string()).iter().any(|&other| other != id);
        while self.databases.len() > 1 && digits < id.kind().len_in_hex() && is_shared(digits) {
            digits += 1;
        }
        id.to_hex_with_len(digits).to_string()
    }

    /// Returns the number of digits to which git abbreviates hashes here. Collisions become likely at twice as many
    /// bits as the count of objects has, and a digit holds four.
    pub fn default_digits(&self) -> usize {
        *self.default_digits.get_or_init(|| {
            let object_count: u64 = self.handles().iter().flat_map(|handle| handle.packed_object_count()).sum();
            let bits_of_count = u64::BITS - object_count.leading_zeros();
            bits_of_count.div_ceil(2).max(FEWEST_DEFAULT_DIGITS) as usize
        })
    }
}

/// Opens a database for each folder that gix has not reached from an earlier one.
fn open_databases(folders: &[PathBuf], hash: gix::hash::Kind) -> Result<Vec<Arc<Store>>> {
    let real_path = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let mut databases = Vec::new();
    let mut reached = Vec::new();
    for folder in folders {
        if !reached.contains(&real_path(folder)) {
            let options = Options { slots: PACK_SLOTS, ..Options::default() };
            let database = Store::at_opts(folder.clone(), hash, &mut std::iter::empty(), options)
                .context(|| "cannot open the object database")?;
            reached.extend(database.alternate_db_paths().unwrap_or_default().iter().map(|folder| real_path(folder)));
            databases.push(Arc::new(database));
        }
    }
    Ok(databases)
}

fn look_up_prefix(handles: &[HandleArc], prefix: gix::hash::Prefix) -> Vec<Id> {
    let mut ids = HashSet::new();
    for handle in handles {
        // An unreadable index adds nothing to the set, and fails loudly wherever an object is needed.
        let _ = handle.lookup_prefix(prefix, Some(&mut ids));
    }
    ids.into_iter().collect()
}

fn corrupt(id: Id, cause: &dyn Display) -> Error {
    Error::damaged(format!("object {id} is corrupt: {cause}")).hint("run 'git fsck' to see what is damaged")
}
