//! The history of one file: which commit last changed it, and what it was before.
//!
//! Each edge of the commit graph remembers which names differ across it, one folder at a time and only for the
//! folders that some walk has entered. The first walk over a stretch of history reads its trees; later ones do not.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Repo;
use super::bloom::Probe;
use super::commit_graph::{Edge, FolderDelta, Links, Subfolder};
use super::trees::Entry;
use crate::base::error::Result;
use crate::base::meter::{self, Task};
use crate::data::{Change, FileVersion, Id};
use crate::text::lines::hash;

/// A commit that changed a file's content.
#[derive(Debug)]
pub struct Revision {
    pub version: FileVersion,
    /// The file in each parent that has it, under its name there. Empty when this commit adds the file.
    pub parents: Vec<FileVersion>,
    /// Commits walked to get here from the version that was asked about.
    pub distance: u32,
}

impl Revision {
    /// What the commit did to the file, against the first parent that has it.
    pub fn change(&self) -> Change {
        Change { old: self.parents.first().map(FileVersion::file), new: Some(self.version.file()) }
    }
}

/// A file in a parent, compared with the same path in the child.
#[derive(Clone, Copy, PartialEq)]
enum InParent {
    Same,
    Differs(Id),
    Absent,
}

impl Repo {
    /// Follows the file back to the commit that gave it this content: through renames, and at a merge through the
    /// first parent that has the same content, as git does.
    pub fn last_change(&self, start: &FileVersion) -> Result<Arc<Revision>> {
        Ok(self.last_change_within(start, u32::MAX)?.expect("no history is that long"))
    }

    /// `None` when that commit lies more than `most` commits back.
    pub fn last_change_within(&self, start: &FileVersion, most: u32) -> Result<Option<Arc<Revision>>> {
        let mut found = self.caches.revisions.get(start);
        if found.is_none() {
            found = meter::unmeasured(|| self.walk_to_change(start, most))?.map(Arc::new);
            found.iter().for_each(|revision| self.caches.revisions.insert(start.clone(), revision.clone()));
        }
        let found = found.filter(|revision| revision.distance <= most);
        meter::note(Task::Commits, start, 1 + found.as_ref().map_or(most, |revision| revision.distance));
        Ok(found)
    }

    fn walk_to_change(&self, start: &FileVersion, most: u32) -> Result<Option<Revision>> {
        let (mut node, mut path) = (self.graph.index(start.commit), start.path.clone());
        let (mut names, mut probe) = (name_hashes(path.bytes()), Probe::new(path.bytes()));
        let mut states = Vec::new();
        'walk: for distance in 0..=most {
            self.check_walk(distance)?;
            let links = self.links(node)?;
            if let Some(edge) = links.parents.first()
                && self.graph.shows_unchanged(links, &probe)
            {
                node = edge.parent;
                continue;
            }
            states.clear();
            for edge in &links.parents {
                let state = self.in_parent(links, edge, &names)?;
                if state == InParent::Same || state == InParent::Differs(start.blob) {
                    node = edge.parent;
                    continue 'walk;
                }
                states.push(state);
            }
            let version = FileVersion { commit: self.graph.id(node), path, blob: start.blob };
            let mut parents = Vec::new();
            for (edge, state) in links.parents.iter().zip(&states) {
                let commit = self.graph.id(edge.parent);
                if let InParent::Differs(blob) = *state {
                    parents.push(FileVersion { commit, path: version.path.clone(), blob });
                } else if let Some(source) = self.renamed_from(commit, &version)? {
                    if source.blob == start.blob {
                        (node, path) = (edge.parent, source.path);
                        (names, probe) = (name_hashes(path.bytes()), Probe::new(path.bytes()));
                        continue 'walk;
                    }
                    parents.push(FileVersion::of(commit, &source));
                }
            }
            return Ok(Some(Revision { version, parents, distance }));
        }
        Ok(None)
    }

    /// The commit that put the file at its path or, with `or_mode`, that last changed its mode; and its distance.
    pub fn last_placing(&self, start: &FileVersion, or_mode: bool) -> Result<(Id, u32)> {
        let (mut node, mut blob, names) = (self.graph.index(start.commit), start.blob, name_hashes(start.path.bytes()));
        let mut distance = 0;
        loop {
            self.check_walk(distance)?;
            let links = self.links(node)?;
            let mut earlier = None;
            for edge in &links.parents {
                match self.in_parent(links, edge, &names)? {
                    InParent::Same => earlier = earlier.or(Some((edge.parent, blob))),
                    InParent::Differs(old) if old != blob || !or_mode => earlier = earlier.or(Some((edge.parent, old))),
                    InParent::Differs(_) | InParent::Absent => {}
                }
            }
            let Some(earlier) = earlier else { break };
            ((node, blob), distance) = (earlier, distance + 1);
        }
        meter::note(Task::Commits, (start, or_mode), distance + 1);
        Ok((self.graph.id(node), distance))
    }

    /// Reads a commit and the top of its tree for a walk that another thread is making.
    pub fn read_ahead(&self, commit: Id) -> Result<()> {
        let links = self.links(self.graph.index(commit))?;
        match links.parents.first() {
            Some(edge) if !links.has_filter() => {
                self.expand(&edge.delta, self.links(edge.parent)?.tree, links.tree).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn in_parent(&self, links: &Links, edge: &Edge, names: &[u64]) -> Result<InParent> {
        let (file, folders) = names.split_last().expect("a path has a name");
        let mut delta = match edge.delta.get() {
            Some(delta) => delta,
            None => self.expand(&edge.delta, self.links(edge.parent)?.tree, links.tree)?,
        };
        for name in folders {
            let Ok(at) = delta.folders.binary_search_by_key(name, |folder| folder.name) else {
                return Ok(InParent::Same);
            };
            let folder = &delta.folders[at];
            let Some(old) = folder.old else { return Ok(InParent::Absent) };
            delta = self.expand(&folder.delta, old, folder.new)?;
        }
        Ok(match delta.files.binary_search_by_key(file, |file| file.0) {
            Ok(at) => delta.files[at].1.map_or(InParent::Absent, InParent::Differs),
            Err(_) => InParent::Same,
        })
    }

    fn expand<'a>(&self, slot: &'a OnceLock<FolderDelta>, old: Id, new: Id) -> Result<&'a FolderDelta> {
        if let Some(delta) = slot.get() {
            return Ok(delta);
        }
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        self.compare_trees(Some(old), Some(new), |before, after| {
            let Some(after) = after else { return Ok(()) };
            let name = hash(after.name);
            // A file that becomes a link, or the reverse, starts a new history.
            let old = before.filter(|before| before.kind == after.kind).as_ref().map(Entry::id);
            if after.is_folder() {
                folders.push(Subfolder { name, old, new: after.id(), delta: OnceLock::new() });
            } else {
                files.push((name, old));
            }
            Ok(())
        })?;
        files.sort_unstable_by_key(|file| file.0);
        folders.sort_unstable_by_key(|folder| folder.name);
        Ok(slot.get_or_init(|| FolderDelta { files: files.into(), folders: folders.into() }))
    }

    /// The revisions of a file through both sides of every merge, nearest first, each with its distance from `start`.
    pub fn file_history(&self, start: &FileVersion) -> FileHistory<'_> {
        let queue = BTreeSet::from([(0, start.clone(), false)]);
        FileHistory { repo: self, horizon: u32::MAX, queue, seen: FxHashSet::default() }
    }
}

pub struct FileHistory<'r> {
    repo: &'r Repo,
    horizon: u32,
    /// Distance, version, and whether that version is already known to be a revision.
    queue: BTreeSet<(u32, FileVersion, bool)>,
    seen: FxHashSet<FileVersion>,
}

impl FileHistory<'_> {
    /// Ends at this distance.
    pub fn within(self, horizon: u32) -> Self {
        Self { horizon, ..self }
    }
}

impl Iterator for FileHistory<'_> {
    type Item = Result<(u32, Arc<Revision>)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (distance, version, settled) = self.queue.pop_first()?;
            let revision = match self.repo.last_change_within(&version, self.horizon.checked_sub(distance)?) {
                Ok(Some(revision)) => revision,
                Ok(None) => continue,
                Err(error) => return Some(Err(error)),
            };
            let distance = distance + revision.distance;
            if !settled && self.queue.first().is_some_and(|next| next.0 < distance) {
                self.queue.insert((distance, revision.version.clone(), true));
            } else if self.seen.insert(revision.version.clone()) {
                self.queue.extend(revision.parents.iter().map(|parent| (distance + 1, parent.clone(), false)));
                return Some(Ok((distance, revision)));
            }
        }
    }
}

fn name_hashes(path: &[u8]) -> Vec<u64> {
    path.split(|&byte| byte == b'/').map(hash).collect()
}
