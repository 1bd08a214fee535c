//! Decides which commits' messages have to be read to find the copies and reverts of one change.
//!
//! - A commit that is an ancestor of every known copy is too old to mention any of them, and is left out.
//! - A commit on another branch always counts, however long ago that branch forked and whatever the commit changes.
//! - An ancestor or a descendant of the change is left out if the change's files exist there and it edits none of them,
//!   since it can then neither apply nor undo the change. Git's changed-path filters show that without reading it.

use std::sync::Arc;

use super::fingerprint::ChangeFingerprint;
use crate::base::error::Result;
use crate::data::{Change, Id, Path};
use crate::repo::Repo;
use crate::repo::dag::{CommitSet, Subgraph};
use crate::repo::store::PathHashes;

/// When a change has more files than this, only those in its `ChangeFingerprint` decide which commits are left out.
const MAX_FILES: usize = 100;

/// The commits among which the family of one change is looked for.
pub struct FamilyScope<'a> {
    repo: &'a Repo,
    pub graph: Arc<Subgraph>,
    /// The commit that the change was made to, and its ancestors.
    pub earlier: CommitSet,
    /// The change and its descendants.
    later: CommitSet,
    /// The commits that come before every known copy.
    too_old: CommitSet,
    files: Vec<Change>,
    paths: Vec<Path>,
}

/// Whether a commit is an ancestor of the change, or else the change itself or one of its descendants.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SideOfChange {
    Earlier,
    Later,
}

impl<'a> FamilyScope<'a> {
    /// `bases` are the commits that the known copies were made to. Without any, no commit is too old.
    pub fn new(
        repo: &'a Repo,
        graph: Arc<Subgraph>,
        change: Id,
        fingerprint: &ChangeFingerprint<'_>,
        bases: &[Id],
    ) -> Result<Self> {
        let changes = repo.changes(change)?;
        let files = if changes.len() <= MAX_FILES { changes.to_vec() } else { fingerprint.changes() };
        let sides = files.iter().flat_map(|file| file.old.iter().chain(&file.new));
        let mut paths: Vec<Path> = sides.map(|side| side.path.clone()).collect();
        paths.dedup();
        Ok(Self {
            repo,
            earlier: graph.ancestors(repo, fingerprint.base.as_slice())?,
            later: graph.descendants(change),
            too_old: graph.common_ancestors(repo, bases)?,
            graph,
            files,
            paths,
        })
    }

    /// Returns the commit's place in the graph, or `None` when it is too old or the tips do not reach it.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.graph.position(id).filter(|&position| !self.too_old.has_position(position))
    }

    /// Tells whether the commit is in the scope.
    pub fn contains(&self, id: Id) -> Result<bool> {
        let Some(position) = self.position(id) else { return Ok(false) };
        let Some(line) = self.side_if_skippable(position) else { return Ok(true) };
        let Some(&parent) = self.repo.parents(id)?.first() else { return Ok(true) };
        for path in &self.paths {
            if self.repo.file_at(id, path)? != self.repo.file_at(parent, path)? {
                return Ok(true);
            }
        }
        Ok(!self.has_files(id, line)?)
    }

    /// Tells whether the commit is in the scope, and neither before nor after the change.
    pub fn is_on_other_branch(&self, id: Id) -> bool {
        self.position(id).is_some_and(|position| self.side_of_change(position).is_none())
    }

    /// Returns all the commits of the scope. It goes by the changed-path filters alone, which is quick, so it may return
    /// some more that [`Self::contains`] would refuse.
    pub fn commits_to_read(&self) -> Result<Vec<Id>> {
        let hashes: Vec<PathHashes> = self.paths.iter().map(|path| PathHashes::new(path.bytes())).collect();
        let ids = self.graph.ids();
        let mut has_files: Vec<Option<bool>> = vec![None; ids.len()];
        let mut commits = Vec::new();
        for position in (0..ids.len()).filter(|&position| !self.too_old.has_position(position)) {
            if let Some(line) = self.side_if_skippable(position)
                && self.graph.shows_unchanged(self.repo, position, &hashes)?
            {
                // A commit that leaves the files alone has those that its first parent has.
                let parent =
                    self.graph.first_parent(position).filter(|&parent| self.side_of_change(parent) == Some(line));
                let asked = parent.unwrap_or(position);
                if has_files[asked].is_none() {
                    has_files[asked] = Some(self.has_files(ids[asked], line)?);
                }
                has_files[position] = has_files[asked];
            }
            if has_files[position] != Some(true) {
                commits.push(ids[position]);
            }
        }
        Ok(commits)
    }

    fn side_of_change(&self, position: usize) -> Option<SideOfChange> {
        if self.earlier.has_position(position) {
            Some(SideOfChange::Earlier)
        } else {
            self.later.has_position(position).then_some(SideOfChange::Later)
        }
    }

    /// Works like [`Self::side_of_change`], but returns `None` for every commit when the change has no files to go
    /// by. A commit with `None` can never be left out.
    fn side_if_skippable(&self, position: usize) -> Option<SideOfChange> {
        if self.paths.is_empty() { None } else { self.side_of_change(position) }
    }

    /// Tells whether a commit has the files under the names that they had just before, or just after, the change.
    /// Where it does not, they may have been renamed, and a copy may change any path.
    fn has_files(&self, id: Id, line: SideOfChange) -> Result<bool> {
        for change in &self.files {
            let file = if line == SideOfChange::Earlier { &change.old } else { &change.new };
            if let Some(file) = file
                && self.repo.file_at(id, &file.path)?.is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
