//! Uses the stretches that earlier runs have saved.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::stored::{FileInStretch, FolderInStretch, StoredLinks, starts_a_stretch};
use crate::data::Id;
use crate::repo::disk_cache::{CacheKey, DiskCache, StoredId};
use crate::repo::memo::Memo;
use crate::repo::store::{CommitGraph, CommitRecord, NodeIndex, PerParent};

const FOLDERS_MEBIBYTES: u64 = 48;
const PLACES_MEBIBYTES: u64 = 16;

/// The saved stretches that this run has read.
pub struct LoadedStretches {
    /// A folder is `None` when no earlier run has saved it.
    folders: Memo<FolderKey, Option<Arc<FolderInStretch>>>,
    /// The commits inside stretches from which walks are likely to go on: the parents of those at which leaps ended.
    places: Memo<Id, PlaceInStretch>,
    commit_count: AtomicUsize,
}

/// Names a folder in the stretch that starts at a commit.
#[derive(PartialEq, Eq, Hash)]
struct FolderKey {
    start: Id,
    path: Vec<u64>,
}

/// Says where a commit lies: in the stretch that starts at `start`, after `position` newer commits.
#[derive(Clone, Copy)]
struct PlaceInStretch {
    start: Id,
    position: u32,
}

/// A move along first parents, past commits that leave a file alone.
pub struct Leap {
    pub commits_passed: u32,
    pub lands_at: Id,
    pub end: LeapEnd,
}

/// Why a leap goes no further.
pub enum LeapEnd {
    /// The stretch is over, and the commit after it may leave the file alone too.
    StretchIsOver,
    /// The commit has one parent, which has this other blob, or the same blob with another mode.
    Edit { parent: Id, old_blob: Id },
    /// The commit adds the file, or is a merge that takes it from elsewhere than its first parent.
    AdditionOrMerge,
}

impl LoadedStretches {
    pub fn new() -> Self {
        let heap_bytes = |folder: &Option<Arc<FolderInStretch>>| {
            folder.as_ref().map_or(0, |folder| size_of_val(&*folder.files) + size_of_val(&*folder.subfolders))
        };
        Self {
            folders: Memo::new(FOLDERS_MEBIBYTES, heap_bytes),
            places: Memo::new(PLACES_MEBIBYTES, |_| 0),
            commit_count: AtomicUsize::new(0),
        }
    }

    /// Returns at least the number of commits that leaps have passed without adding them to the graph.
    pub fn commit_count(&self) -> usize {
        self.commit_count.load(Ordering::Relaxed)
    }

    /// Adds to the graph the links of all the commits in the stretch that starts at a node, if they were saved.
    pub fn load_links(cache: &DiskCache, graph: &CommitGraph, mut node: NodeIndex) {
        let key = CacheKey::StretchLinks { start: StoredId(graph.id(node)) };
        for stored in cache.get::<Vec<StoredLinks>>(&key).unwrap_or_default() {
            if graph.record_in_file(node).is_some() {
                break;
            }
            let record = CommitRecord {
                tree: stored.tree.0,
                parents: stored.parents.iter().map(|parent| parent.0).collect(),
                parent_places: PerParent::new(),
                generation: graph.generation(graph.id(node)),
                filter: None,
            };
            let Some(edge) = graph.store_links(node, record).parents.first() else { break };
            node = edge.parent;
        }
    }

    /// Returns the leap from a commit to the next change of a file, or to the end of the stretch. It returns `None`
    /// when the commit's place in a stretch is not known, or the file's folder was not saved for that stretch.
    pub fn leap(&self, cache: &DiskCache, from: Id, folder_path: &[u64], name_hash: u64) -> Option<Leap> {
        let place = if starts_a_stretch(from) {
            PlaceInStretch { start: from, position: 0 }
        } else {
            self.places.get(&from)?
        };
        let mut folder = self.folder(cache, place.start, &[])?;
        for (depth, subfolder) in folder_path.iter().enumerate() {
            if folder.subfolders.binary_search(subfolder).is_err() {
                return Some(place.leap_to_end(&folder));
            }
            folder = self.folder(cache, place.start, &folder_path[..=depth])?;
        }
        let change = folder.files.iter().find(|file| file.name_hash == name_hash && file.position >= place.position);
        let Some(change) = change else { return Some(place.leap_to_end(&folder)) };
        self.places.insert(change.first_parent.0, PlaceInStretch { position: change.position + 1, ..place });
        Some(place.leap_to(change))
    }

    fn folder(&self, cache: &DiskCache, start: Id, path: &[u64]) -> Option<Arc<FolderInStretch>> {
        let read = || {
            let folder =
                cache.get::<FolderInStretch>(&CacheKey::StretchFolder { start: StoredId(start), folder: path });
            self.commit_count.fetch_add(folder.as_ref().map_or(0, |folder| folder.length as usize), Ordering::Relaxed);
            Ok(folder.map(Arc::new))
        };
        self.folders.get_or(FolderKey { start, path: path.to_vec() }, read).ok()?
    }
}

impl PlaceInStretch {
    fn leap_to_end(self, folder: &FolderInStretch) -> Leap {
        Leap {
            commits_passed: folder.length - self.position,
            lands_at: folder.after_last.0,
            end: LeapEnd::StretchIsOver,
        }
    }

    fn leap_to(self, change: &FileInStretch) -> Leap {
        let end = match change.old_blob {
            Some(old_blob) => LeapEnd::Edit { parent: change.first_parent.0, old_blob: old_blob.0 },
            None => LeapEnd::AdditionOrMerge,
        };
        Leap { commits_passed: change.position - self.position, lands_at: change.commit.0, end }
    }
}
