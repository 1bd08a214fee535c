//! The history of one file: which commit last changed it, and what it was before.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::content_walk::ContentWalk;
use super::dag::{BitSet, CommitSet};
use super::folder_changes::{FileInParent, HashedNames};
use super::repository::Repo;
use super::revision::Revision;
use crate::base::error::Result;
use crate::base::meter::{self, WorkKind};
use crate::data::{FileVersion, Id};

impl Repo {
    /// Follows the file back to the commit that gave it this content: through renames, and at a merge through the
    /// first parent that has the same content, as git does.
    pub fn last_change(&self, start: &FileVersion) -> Result<Arc<Revision>> {
        Ok(self.last_change_within(start, u32::MAX)?.expect("no history is that long"))
    }

    /// Works like [`Self::last_change`], but returns `None` when that commit lies more than `horizon` commits back.
    pub fn last_change_within(&self, start: &FileVersion, horizon: u32) -> Result<Option<Arc<Revision>>> {
        let mut revision = self.caches.revisions.get(start);
        if revision.is_none() {
            revision = meter::unmeasured(|| self.walk_to_change(start, horizon))?.map(Arc::new);
            if let Some(revision) = &revision {
                self.caches.revisions.insert(start.clone(), revision.clone());
            }
        }
        let revision = revision.filter(|revision| revision.distance <= horizon);
        let commits_passed = revision.as_ref().map_or(horizon, |revision| revision.distance);
        meter::note(WorkKind::Commits, start, 1 + commits_passed);
        Ok(revision)
    }

    /// Works like [`Self::last_change`] for one of many walks over the same file. It returns `None` as soon as it meets
    /// an excluded commit, or one that an earlier walk has put into `passed`.
    pub(super) fn last_change_not_yet_seen(
        &self,
        start: &FileVersion,
        excluded: &CommitSet,
        passed: &mut BitSet,
    ) -> Result<Option<Revision>> {
        let mut walk = ContentWalk::new(self, start);
        let mut revision = None;
        while revision.is_none() && passed.insert(walk.node as usize) && !excluded.contains(self.graph.id(walk.node)) {
            revision = meter::unmeasured(|| walk.step())?;
        }
        meter::note(WorkKind::Commits, start, walk.distance + 1);
        Ok(revision)
    }

    fn walk_to_change(&self, start: &FileVersion, horizon: u32) -> Result<Option<Revision>> {
        let mut walk = ContentWalk::new(self, start);
        let may_leap = !self.disk_cache.is_empty();
        while walk.distance <= horizon {
            let revision = if may_leap { walk.leap_or_step()? } else { walk.step()? };
            if revision.is_some() {
                return Ok(revision);
            }
        }
        Ok(None)
    }

    /// Returns the commit that put the file at its path, and the number of commits back to it.
    pub fn last_placed(&self, start: &FileVersion) -> Result<(Id, u32)> {
        self.walk_to_placing(start, ModeChanges::Pass)
    }

    /// Returns the commit that last changed only the file's mode, or else put it at its path, and the number of
    /// commits back to it.
    pub fn last_placed_or_mode_changed(&self, start: &FileVersion) -> Result<(Id, u32)> {
        self.walk_to_placing(start, ModeChanges::Stop)
    }

    fn walk_to_placing(&self, start: &FileVersion, mode_changes: ModeChanges) -> Result<(Id, u32)> {
        let names = HashedNames::new(&start.path);
        let mut node = self.graph.index(start.commit);
        let mut blob = start.blob;
        let mut distance = 0;
        loop {
            self.dag().check_for_cycle(distance)?;
            let links = self.links(node)?;
            let mut first_with_file = None;
            for edge in &links.parents {
                let parent_blob = match self.file_in_parent(links, edge, &names)? {
                    FileInParent::Absent => continue,
                    FileInParent::Differs(old) if old == blob && mode_changes == ModeChanges::Stop => continue,
                    FileInParent::Differs(old) => old,
                    FileInParent::Same => blob,
                };
                first_with_file.get_or_insert((edge.parent, parent_blob));
            }
            let Some((parent, parent_blob)) = first_with_file else { break };
            node = parent;
            blob = parent_blob;
            distance += 1;
        }
        meter::note(WorkKind::Commits, (start, mode_changes), distance + 1);
        Ok((self.graph.id(node), distance))
    }

    /// Walks the revisions of a file through both sides of every merge, nearest first.
    pub fn file_history(&self, start: &FileVersion) -> FileHistory<'_> {
        let queue = BTreeSet::from([QueuedVersion { distance: 0, version: start.clone(), is_revision: false }]);
        FileHistory { repo: self, horizon: u32::MAX, queue, seen: FxHashSet::default() }
    }
}

/// What the walk to the commit that placed a file does at a commit that changes only the file's mode.
#[derive(Clone, Copy, PartialEq, Hash)]
enum ModeChanges {
    Pass,
    Stop,
}

/// An iterator over the revisions of a file, nearest first, each after its distance in commits from the start.
pub struct FileHistory<'r> {
    repo: &'r Repo,
    horizon: u32,
    queue: BTreeSet<QueuedVersion>,
    seen: FxHashSet<FileVersion>,
}

/// A version of the file from which a [`FileHistory`] has yet to go on. The nearest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedVersion {
    distance: u32,
    version: FileVersion,
    /// Tells whether this version is already known to be a revision, so that its distance is final.
    is_revision: bool,
}

impl FileHistory<'_> {
    /// Ends the walk at this distance from the start.
    pub fn within(self, horizon: u32) -> Self {
        Self { horizon, ..self }
    }

    fn next_revision(&mut self) -> Result<Option<(u32, Arc<Revision>)>> {
        while let Some(queued) = self.queue.pop_first() {
            let Some(remaining) = self.horizon.checked_sub(queued.distance) else { break };
            let Some(revision) = self.repo.last_change_within(&queued.version, remaining)? else { continue };
            let distance = queued.distance + revision.distance;
            let another_may_be_nearer = self.queue.first().is_some_and(|next| next.distance < distance);
            if !queued.is_revision && another_may_be_nearer {
                self.queue.insert(QueuedVersion { distance, version: revision.version.clone(), is_revision: true });
            } else if self.seen.insert(revision.version.clone()) {
                for version in revision.parents.iter().cloned() {
                    self.queue.insert(QueuedVersion { distance: distance + 1, version, is_revision: false });
                }
                return Ok(Some((distance, revision)));
            }
        }
        Ok(None)
    }
}

impl Iterator for FileHistory<'_> {
    type Item = Result<(u32, Arc<Revision>)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_revision().transpose()
    }
}
