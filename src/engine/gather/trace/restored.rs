//! Lines that a commit only brought back: by a revert, or with a file that had been deleted.

use super::edit::Edit;
use super::step::kept_from;
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion, Id};
use crate::text::lines::Whitespace;
use crate::text::message::Claims;

/// Commits before a new file in which it may have been deleted.
const DELETED_WITHIN: usize = 256;
/// Each of the nearest commits is looked at; beyond them, a file must have lasted a while to be seen.
const LOOKED_AT_SINGLY: usize = 8;

impl Edit<'_> {
    /// The line as it stood before it was taken away.
    pub fn restored_from(&self, spot: &FileLine) -> Result<Option<FileLine>> {
        match self.former_life.get_or_init(|| self.before_deletion()).as_ref().map_err(Clone::clone)? {
            Some(former) => kept_from(self.repo, former, spot, Whitespace::Ignored),
            None => self.before_reverted_commit(spot),
        }
    }

    fn before_reverted_commit(&self, spot: &FileLine) -> Result<Option<FileLine>> {
        let repo = self.repo;
        let commit = repo.commit(spot.version.commit)?;
        if !commit.message.contains("evert") {
            return Ok(None);
        }
        for reverted in Claims::parse(&commit.message).reverts.iter().filter_map(|digits| repo.commit_named(digits)) {
            if let Some(&before) = repo.parents(reverted)?.first()
                && let Some(file) = repo.file_at(before, &spot.version.path)?
                && let Some(found) = kept_from(repo, &FileVersion::of(before, &file), spot, Whitespace::Counts)?
                && repo.reaches(self.parent.as_slice(), reverted)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// For a new file, the last version of one that had its path and most of its lines.
    fn before_deletion(&self) -> Result<Option<FileVersion>> {
        let (repo, path) = (self.repo, &self.version.path);
        let (None, Some(parent)) = (&self.diff.change.old, self.parent) else { return Ok(None) };
        let (mut line, mut absent): (Vec<Id>, usize) = (vec![parent], 0);
        let mut present = None;
        while present.is_none() && line.len() <= DELETED_WITHIN {
            let next = repo.parents(line[line.len() - 1])?.first().copied();
            line.extend(next);
            let last = line.len() - 1;
            if last > absent && (last <= LOOKED_AT_SINGLY || last.is_power_of_two() || next.is_none()) {
                match repo.file_at(line[last], path)? {
                    Some(_) => present = Some(last),
                    None => absent = last,
                }
            }
            if next.is_none() {
                break;
            }
        }
        let Some(present) = present else { return Ok(None) };
        let since = &line[absent + 1..=present];
        let holder =
            since[since.partition_point(|&id| !matches!(repo.file_at(id, path), Ok(Some(_)))).min(since.len() - 1)];
        let Some(file) = repo.file_at(holder, path)? else { return Ok(None) };
        let Some(hunks) = repo.hunks(file.blob, self.version.blob, Whitespace::Ignored)? else { return Ok(None) };
        let written: usize = hunks.iter().map(|hunk| hunk.after.len()).sum();
        Ok((2 * written < self.diff.after.len() as usize).then(|| FileVersion::of(holder, &file)))
    }
}
