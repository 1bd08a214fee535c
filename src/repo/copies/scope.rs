//! Decides whose messages have to be read to find the copies and reverts of one change.
//!
//! No commit that all known copies descend from can name one of them. Of the rest, every commit on another line of
//! history counts, however long ago that line forked and whatever it changes. On the change's own line, a commit that
//! has the change's files and leaves them alone neither applies nor undoes it, and changed-path filters show that
//! without its being read.

use std::sync::Arc;

use super::fingerprint::ChangeFingerprint;
use crate::base::error::Result;
use crate::data::{Change, Id, Path};
use crate::repo::Repo;
use crate::repo::dag::{CommitSet, Subgraph};
use crate::repo::store::PathHashes;

/// Of a change to more files than this, only those of its fingerprint are watched.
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

/// The two halves of a change's own line of history.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OwnLine {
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
        let Some(line) = self.narrowed_line(position) else { return Ok(true) };
        let Some(&parent) = self.repo.parents(id)?.first() else { return Ok(true) };
        for path in &self.paths {
            if self.repo.file_at(id, path)? != self.repo.file_at(parent, path)? {
                return Ok(true);
            }
        }
        Ok(!self.has_files(id, line)?)
    }

    /// Tells whether the commit is in the scope, and neither before nor after the change.
    pub fn is_on_other_line(&self, id: Id) -> bool {
        self.position(id).is_some_and(|position| self.own_line(position).is_none())
    }

    /// Returns all the commits of the scope, and those others that no changed-path filter rules out.
    pub fn commits_to_read(&self) -> Result<Vec<Id>> {
        let hashes: Vec<PathHashes> = self.paths.iter().map(|path| PathHashes::new(path.bytes())).collect();
        let ids = self.graph.ids();
        let mut has_files: Vec<Option<bool>> = vec![None; ids.len()];
        let mut commits = Vec::new();
        for position in (0..ids.len()).filter(|&position| !self.too_old.has_position(position)) {
            if let Some(line) = self.narrowed_line(position)
                && self.graph.shows_unchanged(self.repo, position, &hashes)?
            {
                // A commit that leaves the files alone has those that its first parent has.
                let parent = self.graph.first_parent(position).filter(|&parent| self.own_line(parent) == Some(line));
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

    fn own_line(&self, position: usize) -> Option<OwnLine> {
        if self.earlier.has_position(position) {
            Some(OwnLine::Earlier)
        } else {
            self.later.has_position(position).then_some(OwnLine::Later)
        }
    }

    /// Works like [`Self::own_line`], but returns `None` for every commit when the change has no files to go by.
    fn narrowed_line(&self, position: usize) -> Option<OwnLine> {
        self.own_line(position).filter(|_| !self.paths.is_empty())
    }

    /// Tells whether a commit has the files under the names that they had just before, or just after, the change.
    /// Where it does not, they may have been renamed, and a copy may change any path.
    fn has_files(&self, id: Id, line: OwnLine) -> Result<bool> {
        for change in &self.files {
            let file = if line == OwnLine::Earlier { &change.old } else { &change.new };
            if let Some(file) = file
                && self.repo.file_at(id, &file.path)?.is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
