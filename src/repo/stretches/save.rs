//! Keeps for later runs the stretches that this run's walks have passed from end to end.

use std::collections::BTreeMap;

use super::stored::{FileInStretch, FolderInStretch, StoredLinks, USUAL_LENGTH, starts_a_stretch};
use crate::data::Id;
use crate::repo::disk_cache::{CacheKey, StoredId};
use crate::repo::repository::Repo;
use crate::repo::store::{CommitLinks, FolderDelta, NodeIndex};

/// A stretch is cut at this length, which chance all but never reaches.
const MAX_LENGTH: usize = 2000;

/// A commit of a stretch that this run has read.
struct CommitInStretch<'r> {
    id: Id,
    first_parent: Id,
    links: &'r CommitLinks,
}

/// The commits of a stretch that change one folder.
struct FolderToSave<'r> {
    /// The hashes of the names in the folder's path.
    path: Vec<u64>,
    edits: Vec<FolderEdit<'r>>,
}

/// One commit's change of a folder.
struct FolderEdit<'r> {
    position: usize,
    /// This is `None` when no walk has compared the two sides.
    delta: Option<&'r FolderDelta>,
}

impl Repo {
    /// Writes what this run has learnt to the cache on disk.
    pub fn save_cache(&self) {
        // A panic may have left the locks below unusable.
        if !self.disk_cache.is_on() || std::thread::panicking() {
            return;
        }
        for start in self.graph.seen_commits().filter(|&id| starts_a_stretch(id)).collect::<Vec<Id>>() {
            if let Some(commits) = self.loaded_stretch(self.graph.index(start)) {
                self.save_links(&commits);
                self.save_folders(&commits);
            }
        }
        self.disk_cache.save();
    }

    /// Returns the commits of the stretch that starts at a node, or `None` unless all of them have been read. A commit
    /// with no parent belongs to no stretch.
    fn loaded_stretch(&self, mut node: NodeIndex) -> Option<Vec<CommitInStretch<'_>>> {
        let mut commits = Vec::with_capacity(USUAL_LENGTH.into());
        while commits.len() < MAX_LENGTH {
            let links = self.graph.loaded_links(node)?;
            let Some(edge) = links.parents.first() else { break };
            let first_parent = self.graph.id(edge.parent);
            commits.push(CommitInStretch { id: self.graph.id(node), first_parent, links });
            if starts_a_stretch(first_parent) {
                break;
            }
            node = edge.parent;
        }
        (!commits.is_empty()).then_some(commits)
    }

    fn save_links(&self, commits: &[CommitInStretch<'_>]) {
        let start = commits[0].id;
        let key = CacheKey::StretchLinks { start: StoredId(start) };
        // Git's own commit-graph file gives the same, and more.
        if self.graph.record_in_file(self.graph.index(start)).is_some() || self.disk_cache.contains(&key) {
            return;
        }
        let stored_links = |commit: &CommitInStretch<'_>| StoredLinks {
            tree: StoredId(commit.links.tree),
            parents: commit.links.parents.iter().map(|edge| StoredId(self.graph.id(edge.parent))).collect(),
        };
        self.disk_cache.add(&key, &commits.iter().map(stored_links).collect::<Vec<StoredLinks>>());
    }

    /// Saves each folder for which every change in the stretch has been compared.
    fn save_folders(&self, commits: &[CommitInStretch<'_>]) {
        let top_deltas = commits.iter().map(|commit| commit.links.parents[0].delta.get());
        let edits = top_deltas.enumerate().map(|(position, delta)| FolderEdit { position, delta }).collect();
        let mut pending = vec![FolderToSave { path: Vec::new(), edits }];
        while let Some(folder) = pending.pop() {
            if folder.edits.iter().any(|edit| edit.delta.is_none()) {
                continue;
            }
            let subfolders = folder.edits_by_subfolder();
            let key = CacheKey::StretchFolder { start: StoredId(commits[0].id), folder: &folder.path };
            if !self.disk_cache.contains(&key) {
                let stored = FolderInStretch {
                    length: commits.len() as u32,
                    after_last: StoredId(commits[commits.len() - 1].first_parent),
                    subfolders: subfolders.keys().copied().collect(),
                    files: folder.changed_files(commits),
                };
                self.disk_cache.add(&key, &stored);
            }
            for (name_hash, edits) in subfolders {
                pending.push(FolderToSave { path: [&folder.path[..], &[name_hash]].concat(), edits });
            }
        }
    }
}

impl<'r> FolderToSave<'r> {
    /// Returns the edits of each changed subfolder, by the hash of its name.
    fn edits_by_subfolder(&self) -> BTreeMap<u64, Vec<FolderEdit<'r>>> {
        let mut subfolders: BTreeMap<u64, Vec<FolderEdit<'r>>> = BTreeMap::new();
        for &FolderEdit { position, delta } in &self.edits {
            for subfolder in delta.iter().flat_map(|delta| delta.folders()) {
                let edit = FolderEdit { position, delta: subfolder.delta.get() };
                subfolders.entry(subfolder.name_hash).or_default().push(edit);
            }
        }
        subfolders
    }

    fn changed_files(&self, commits: &[CommitInStretch<'_>]) -> Vec<FileInStretch> {
        let mut files = Vec::new();
        for &FolderEdit { position, delta } in &self.edits {
            let Some(delta) = delta else { continue };
            let commit = &commits[position];
            let is_merge = commit.links.parents.len() > 1;
            files.extend(delta.files().iter().map(|file| FileInStretch {
                name_hash: file.name_hash,
                position: position as u32,
                commit: StoredId(commit.id),
                first_parent: StoredId(commit.first_parent),
                old_blob: if is_merge { None } else { file.old_blob.map(StoredId) },
            }));
        }
        files
    }
}
