//! Partial clones: what is missing comes through `git fetch`, in few batches.

use std::collections::BTreeSet;

use gix::objs::Kind;

use super::config::environment_flag;
use super::{Config, Repo};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::meter;
use crate::data::{Change, FileVersion, Id};

/// Files of one commit that are fetched in case they are read.
const FILES_AROUND: usize = 30;
const LEAST_REACH: u32 = 8000;

pub(super) fn promisor(config: &Config) -> Result<Option<String>> {
    for value in &config.0 {
        if let Some(remote) = value.key.strip_prefix("remote.").and_then(|key| key.strip_suffix(".promisor"))
            && value.boolean()?
        {
            return Ok(Some(remote.to_owned()));
        }
    }
    Ok(config.string("extensions.partialClone")?.map(str::to_owned))
}

impl Repo {
    pub fn is_partial(&self) -> bool {
        self.objects.promisor.is_some()
    }

    pub(super) fn fetch_missing(&self, id: Id, kind: Kind) -> Result<()> {
        if !self.is_partial() || kind != Kind::Tree {
            return self.prefetch([id]);
        }
        // A walk that misses one tree will miss them all.
        let tips: Vec<Id> = self.graph.known_commits().map(|index| self.graph.id(index)).collect();
        let trees = self.ancestors(&tips).map(|step| self.tree_of(step?.0)).collect::<Result<Vec<_>>>()?;
        self.prefetch(trees.into_iter().chain([id]))
    }

    /// Fetches every version of the files, and of the files that code may have moved from. Free in a full clone.
    pub fn prefetch_histories<'a>(&self, starts: impl IntoIterator<Item = &'a FileVersion>) -> Result<()> {
        self.prefetch_histories_within(starts, u32::MAX)
    }

    /// The same, at least this many commits back.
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

    /// The same, with the files beside them and those of their kinds that these commits change.
    pub fn prefetch_around(
        &self,
        starts: &[FileVersion],
        horizon: u32,
        commits: impl Iterator<Item = Id>,
    ) -> Result<()> {
        if !self.fetches_ahead() {
            return Ok(());
        }
        let mut changes = meter::unmeasured(|| self.changes_in_histories(starts, horizon))?;
        for commit in commits {
            changes.extend(self.changes(commit)?.iter().take(FILES_AROUND).cloned());
        }
        for start in starts.iter().take(2) {
            let beside = self.files_beside(start.commit, &start.path)?.into_iter().take(limits::MOVE_FILES);
            changes.extend(beside.map(|file| Change { old: None, new: Some(file) }));
        }
        self.prefetch_changes(&changes)
    }

    fn fetches_ahead(&self) -> bool {
        self.is_partial() && !lazy_fetch_is_off()
    }

    fn changes_in_histories<'a>(
        &self,
        starts: impl IntoIterator<Item = &'a FileVersion>,
        horizon: u32,
    ) -> Result<Vec<Change>> {
        // A horizon tends to recede, and each fetch costs more than many objects do.
        let (mut changes, reach) = (Vec::new(), horizon.saturating_mul(2).max(LEAST_REACH));
        for start in starts {
            for (index, step) in self.file_history(start).within(reach).enumerate() {
                let (distance, revision) = step?;
                let covered = self.caches.prefetched.get(&revision.version).filter(|_| index == 0);
                if covered.is_some_and(|covered| covered.saturating_add(distance) >= horizon) {
                    break;
                }
                self.caches
                    .prefetched
                    .insert(revision.version.clone(), if reach == u32::MAX { reach } else { reach - distance });
                let extension = revision.version.path.extension();
                let siblings = self.changes(revision.version.commit)?;
                let kin = siblings.iter().filter(|change| change.path().extension() == extension);
                changes.extend(kin.take(limits::MOVE_FILES).cloned());
                let new = Some(revision.version.file());
                changes.extend(
                    revision.parents.iter().map(|parent| Change { old: Some(parent.file()), new: new.clone() }),
                );
            }
        }
        Ok(changes)
    }

    pub fn prefetch_changes<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        self.prefetch(changes.into_iter().flat_map(|change| [&change.old, &change.new]).flatten().map(|file| file.blob))
    }

    pub fn prefetch(&self, ids: impl IntoIterator<Item = Id>) -> Result<()> {
        let Some(remote) = &self.objects.promisor else { return Ok(()) };
        let ids: BTreeSet<Id> = ids.into_iter().collect();
        let _one_fetch_at_a_time = self.objects.fetching.lock().expect("no holder panics");
        let mut wanted = String::new();
        for id in ids {
            if !id.is_empty_tree() && self.held_in_memory(id).is_none() && self.objects.header(id)?.is_none() {
                wanted += &format!("{id}\n");
            }
        }
        let Some(first) = wanted.lines().next() else { return Ok(()) };
        if lazy_fetch_is_off() {
            return Err(Error::new(format!(
                "object {first} is not in this partial clone, and GIT_NO_LAZY_FETCH forbids fetching it"
            ))
            .hint("unset GIT_NO_LAZY_FETCH, or complete the clone with 'git fetch --refetch --no-filter'"));
        }
        let fetch = "-c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-write-fetch-head --no-auto-gc --recurse-submodules=no --filter=blob:none --stdin --";
        let fetched = self.git.feed(fetch.split(' ').chain([remote.as_str()]), wanted.as_bytes());
        fetched.map(drop).map_err(|cause| Error {
            message: format!("could not fetch {first} from promisor remote '{remote}': {cause}"),
            ..cause
        })
    }
}

fn lazy_fetch_is_off() -> bool {
    environment_flag("GIT_NO_LAZY_FETCH") == Some(true)
}
