//! Recognising lines that a commit only brought back: by a revert, or with a file that had been deleted.

use super::edit::ExaminedEdit;
use super::equivalent_line::unchanged_in;
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion, Id, Path};
use crate::repo::Repo;
use crate::text::lines::Whitespace;
use crate::text::message::NamedCommits;

/// A new file may have been deleted up to this many commits earlier.
const DELETED_WITHIN: usize = 256;
/// Each of this many nearest commits is looked at. Beyond them, a file must have lasted a while to be seen.
const LOOKED_AT_SINGLY: usize = 8;

/// Returns the line as it stood before it was taken away, or `None` when the commit does not bring it back.
pub fn restored_from(edit: &ExaminedEdit<'_>, new_line: &FileLine) -> Result<Option<FileLine>> {
    match edit.restored_file.get_or_init(|| restored_file(edit)) {
        Ok(Some(deleted)) => unchanged_in(edit.repo, deleted, new_line, Whitespace::Ignored),
        Ok(None) => before_reverted_commit(edit, new_line),
        Err(error) => Err(error.clone()),
    }
}

/// Returns the line as it stood before an ancestor that the commit's message says it reverts.
fn before_reverted_commit(edit: &ExaminedEdit<'_>, new_line: &FileLine) -> Result<Option<FileLine>> {
    let repo = edit.repo;
    let commit = repo.commit(new_line.version.commit)?;
    if !may_name_revert(&commit.message) {
        return Ok(None);
    }
    for reverted in NamedCommits::parse(&commit.message).reverts.iter().filter_map(|digits| repo.commit_named(digits)) {
        if let Some(&before) = repo.parents(reverted)?.first()
            && let Some(file) = repo.file_at(before, &new_line.version.path)?
            && let Some(old) = unchanged_in(repo, &FileVersion::of(before, &file), new_line, Whitespace::Counts)?
            && repo.dag().reaches(edit.parent.as_slice(), reverted)?
        {
            return Ok(Some(old));
        }
    }
    Ok(None)
}

/// Tells cheaply whether a message holds "revert" or "Revert", which spares most messages the parse.
fn may_name_revert(message: &str) -> bool {
    message.contains("evert")
}

/// For a new file, returns the last version of a deleted one that had its path and more than half of its lines.
fn restored_file(edit: &ExaminedEdit<'_>) -> Result<Option<FileVersion>> {
    if edit.diff.change.old.is_some() {
        return Ok(None);
    }
    let repo = edit.repo;
    let Some(parent) = edit.parent else { return Ok(None) };
    let Some(holder) = last_commit_with(repo, &edit.version.path, parent)? else { return Ok(None) };
    let Some(file) = repo.file_at(holder, &edit.version.path)? else { return Ok(None) };
    let Some(hunks) = repo.hunks(file.blob, edit.version.blob, Whitespace::Ignored)? else { return Ok(None) };
    let lines_written: usize = hunks.iter().map(|hunk| hunk.after.len()).sum();
    Ok((2 * lines_written < edit.diff.after.len() as usize).then(|| FileVersion::of(holder, &file)))
}

/// Returns the newest of the first-parent ancestors of `tip` that has the path, which `tip` itself lacks. It probes at
/// doubling distances, and then bisects between the last probe that lacked the path and the first that had it.
fn last_commit_with(repo: &Repo, path: &Path, tip: Id) -> Result<Option<Id>> {
    let mut chain = vec![tip];
    let mut last_absent = 0;
    while chain.len() <= DELETED_WITHIN {
        let next = repo.parents(chain[chain.len() - 1])?.first().copied();
        chain.extend(next);
        let oldest = chain.len() - 1;
        let is_probed = oldest <= LOOKED_AT_SINGLY || oldest.is_power_of_two() || next.is_none();
        if is_probed && oldest > last_absent {
            if repo.file_at(chain[oldest], path)?.is_some() {
                let between = &chain[last_absent + 1..];
                let first_present = between.partition_point(|&id| !matches!(repo.file_at(id, path), Ok(Some(_))));
                return Ok(Some(between[first_present.min(between.len() - 1)]));
            }
            last_absent = oldest;
        }
        if next.is_none() {
            break;
        }
    }
    Ok(None)
}
