//! Partial clones. What they lack comes through `git fetch`, in few batches, since each fetch costs more than many
//! objects do. In a full clone every function here returns at once.

use std::collections::BTreeSet;

use gix::objs::Kind;

use super::config::environment_flag;
use super::repository::Repo;
use super::revision::Revision;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::meter;
use crate::data::{Change, FileVersion, Id};

/// This many of the files that a nearby commit changes are fetched, in case they are read.
const FILES_PER_NEARBY_COMMIT: usize = 30;
/// The other files of a folder are fetched for only this many of the files at hand.
const FOLDERS_FETCHED: usize = 2;
/// The history of a file is always fetched at least this many commits back.
const MIN_DEPTH: u32 = 8000;
/// This depth stands for the whole history.
const UNLIMITED: u32 = u32::MAX;

/// This command fetches the objects named on its standard input, and changes nothing else in the repository.
const FETCH_COMMAND: &str = "-c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-write-fetch-head \
                             --no-auto-gc --recurse-submodules=no --filter=blob:none --stdin --";

impl Repo {
    pub fn is_partial(&self) -> bool {
        self.objects.promisor.is_some()
    }

    /// Fetches an object that turned out to be missing.
    pub(super) fn fetch_missing(&self, id: Id, kind: Kind) -> Result<()> {
        let mut wanted = vec![id];
        if kind == Kind::Tree && self.is_partial() {
            // A walk that misses one tree will miss them all.
            let seen_commits: Vec<Id> = self.graph.seen_commits().collect();
            for commit in self.dag().ancestors(&seen_commits).ids() {
                wanted.push(self.tree_of(commit?)?);
            }
        }
        self.prefetch(wanted)
    }

    /// Fetches every version of the files, and of the files that code may have moved from.
    pub fn prefetch_histories<'a>(&self, starts: impl IntoIterator<Item = &'a FileVersion>) -> Result<()> {
        self.prefetch_histories_within(starts, UNLIMITED)
    }

    /// Fetches like [`Self::prefetch_histories`], but is only sure to go `horizon` commits back.
    pub fn prefetch_histories_within<'a>(
        &self,
        starts: impl IntoIterator<Item = &'a FileVersion>,
        horizon: u32,
    ) -> Result<()> {
        if !self.fetches_ahead() {
            return Ok(());
        }
        self.prefetch_changes(&meter::unmeasured(|| self.changes_in_histories(starts, horizon))?)
    }

    /// Fetches like [`Self::prefetch_histories_within`], and with that the files beside the first ones and those that
    /// the nearby commits change.
    pub fn prefetch_around(
        &self,
        starts: &[FileVersion],
        horizon: u32,
        nearby_commits: impl Iterator<Item = Id>,
    ) -> Result<()> {
        if !self.fetches_ahead() {
            return Ok(());
        }
        let mut changes = meter::unmeasured(|| self.changes_in_histories(starts, horizon))?;
        for commit in nearby_commits {
            changes.extend(self.changes(commit)?.iter().take(FILES_PER_NEARBY_COMMIT).cloned());
        }
        for start in starts.iter().take(FOLDERS_FETCHED) {
            let neighbours = self.files_beside(start.commit, &start.path)?.into_iter().take(limits::MOVE_FILES);
            changes.extend(neighbours.map(|file| Change { old: None, new: Some(file) }));
        }
        self.prefetch_changes(&changes)
    }

    fn fetches_ahead(&self) -> bool {
        self.is_partial() && !is_lazy_fetch_off()
    }

    /// Returns the changes that a trace through the histories of the files may read, unless they were fetched before.
    fn changes_in_histories<'a>(
        &self,
        starts: impl IntoIterator<Item = &'a FileVersion>,
        horizon: u32,
    ) -> Result<Vec<Change>> {
        // The next question tends to look further back, so more is fetched than was asked for.
        let depth = horizon.saturating_mul(2).max(MIN_DEPTH);
        let mut changes = Vec::new();
        for start in starts {
            for (index, step) in self.file_history(start).within(depth).enumerate() {
                let (distance, revision) = step?;
                if index == 0
                    && let Some(fetched_depth) = self.caches.prefetched.get(&revision.version)
                    && fetched_depth.saturating_add(distance) >= horizon
                {
                    break;
                }
                let remaining_depth = if depth == UNLIMITED { UNLIMITED } else { depth - distance };
                self.caches.prefetched.insert(revision.version.clone(), remaining_depth);
                changes.extend(self.changes_read_at(&revision)?);
            }
        }
        Ok(changes)
    }

    /// Returns the changes of a revision to its file, and to the files of that kind from which code may have moved.
    fn changes_read_at(&self, revision: &Revision) -> Result<Vec<Change>> {
        let version = &revision.version;
        let whole_commit = self.changes(version.commit)?;
        let same_kind = whole_commit.iter().filter(|change| change.path().extension() == version.path.extension());
        let mut changes: Vec<Change> = same_kind.take(limits::MOVE_FILES).cloned().collect();
        for parent in &revision.parents {
            changes.push(Change { old: Some(parent.file()), new: Some(version.file()) });
        }
        Ok(changes)
    }

    /// Fetches both sides of each change.
    pub fn prefetch_changes<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        let files = changes.into_iter().flat_map(|change| change.old.iter().chain(&change.new));
        self.prefetch(files.map(|file| file.blob))
    }

    /// Fetches those of the objects that the clone lacks, all at once.
    pub fn prefetch(&self, ids: impl IntoIterator<Item = Id>) -> Result<()> {
        let Some(remote) = &self.objects.promisor else { return Ok(()) };
        let ids: BTreeSet<Id> = ids.into_iter().collect();
        let _one_fetch_at_a_time = self.objects.fetch_lock.lock().expect("no holder panics");
        let mut missing_lines = String::new();
        for id in ids {
            if self.lacks_object(id)? {
                missing_lines += &format!("{id}\n");
            }
        }
        let Some(first) = missing_lines.lines().next() else { return Ok(()) };
        if is_lazy_fetch_off() {
            let message =
                format!("object {first} is not in this partial clone, and GIT_NO_LAZY_FETCH forbids fetching it");
            return Err(Error::new(message)
                .hint("unset GIT_NO_LAZY_FETCH, or complete the clone with 'git fetch --refetch --no-filter'"));
        }
        let command = FETCH_COMMAND.split(' ').chain([remote.as_str()]);
        self.git.feed(command, missing_lines.as_bytes()).map_err(|cause| Error {
            message: format!("could not fetch {first} from promisor remote '{remote}': {cause}"),
            ..cause
        })?;
        Ok(())
    }

    fn lacks_object(&self, id: Id) -> Result<bool> {
        Ok(!id.is_empty_tree() && self.objects.held_in_memory(id).is_none() && self.objects.header(id)?.is_none())
    }
}

fn is_lazy_fetch_off() -> bool {
    environment_flag("GIT_NO_LAZY_FETCH") == Some(true)
}
