//! The ways to tell, from two commits, that one is a copy of the other or undoes it.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::data::{Commit, Id};
use crate::repo::Repo;
use crate::repo::patch_lines::PatchLines;
use crate::text::message::{NamedCommits, change_ids, title_key};

/// One way to recognise a copy. A *title* is a subject without the labels and numbers that copies gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyRule {
    /// A line such as `(cherry picked from commit …)` in one commit names the other, or both name the same commit.
    Trailer,
    /// Both have the same `Change-Id:`.
    ChangeId,
    /// Both have the same author, author time and title, and change a file of the same name.
    Authorship,
    /// Both have the same title, and the copy changes half of the original's lines.
    TitleAndLines,
}

impl CopyRule {
    /// Tells whether this rule takes `candidate` for a copy of `original`.
    pub(super) fn holds(self, repo: &Repo, original: &Commit, candidate: &Commit) -> Result<bool> {
        Ok(match self {
            Self::Trailer => are_linked_by_trailer(original, candidate),
            Self::ChangeId => share_a_change_id(original, candidate),
            // Imports from other systems give unrelated commits one date and message, so a file must be shared too.
            Self::Authorship => {
                original.author.seconds() == candidate.author.seconds()
                    && have_same_author(original, candidate)
                    && have_same_title(original, candidate)
                    && share_a_file_name(repo, candidate.id, original.id)?
            }
            Self::TitleAndLines => {
                have_same_title(original, candidate)
                    && share_a_file_name(repo, candidate.id, original.id)?
                    && repeats_half_of(repo, candidate.id, original.id)?
            }
        })
    }
}

/// Returns the hashes of the commits of which a commit calls itself a copy, oldest first, as its message spells them.
pub(super) fn named_sources(commit: &Commit) -> Vec<&str> {
    NamedCommits::parse(&commit.message).picked_from
}

/// Tells whether two hashes, either of which may be abbreviated, can stand for the same commit.
pub(super) fn is_same_hash(first: &str, second: &str) -> bool {
    first.bytes().zip(second.bytes()).all(|(ours, theirs)| ours.eq_ignore_ascii_case(&theirs))
}

fn are_linked_by_trailer(first: &Commit, second: &Commit) -> bool {
    let own_hash_and_sources = |commit: &Commit| -> Vec<String> {
        named_sources(commit).into_iter().map(str::to_owned).chain([commit.id.to_string()]).collect()
    };
    let theirs = own_hash_and_sources(second);
    own_hash_and_sources(first).iter().any(|ours| theirs.iter().any(|theirs| is_same_hash(ours, theirs)))
}

fn share_a_change_id(first: &Commit, second: &Commit) -> bool {
    change_ids(&first.message).any(|ours| change_ids(&second.message).any(|theirs| ours == theirs))
}

fn have_same_author(first: &Commit, second: &Commit) -> bool {
    first.author.email == second.author.email || first.author.name == second.author.name
}

fn have_same_title(first: &Commit, second: &Commit) -> bool {
    title_key(&first.subject_line()) == title_key(&second.subject_line())
}

/// Tells whether two commits change files of the same name, in whatever folders.
fn share_a_file_name(repo: &Repo, first: Id, second: Id) -> Result<bool> {
    let changes = repo.changes(first)?;
    let names: FxHashSet<&[u8]> = changes.iter().map(|change| change.path().file_name()).collect();
    Ok(repo.changes(second)?.iter().any(|change| names.contains(change.path().file_name())))
}

/// Tells whether `copy` changes at least half of the lines that `original` changes, and in the same way.
pub(super) fn repeats_half_of(repo: &Repo, copy: Id, original: Id) -> Result<bool> {
    if repo.changes(copy)?.len().max(repo.changes(original)?.len()) > PatchLines::MAX_FILES {
        return Ok(false);
    }
    let copied_lines = PatchLines::of_commit(repo, copy)?;
    let original_lines = PatchLines::of_commit(repo, original)?;
    Ok(!original_lines.is_empty() && 2 * original_lines.count_shared_with(&copied_lines) >= original_lines.len())
}

/// Tells whether a commit that claims to revert another takes back three quarters of its lines. A partial revert
/// leaves the bug there.
pub(super) fn undoes_most_of(repo: &Repo, revert: Id, reverted: Id) -> Result<bool> {
    if repo.changes(reverted)?.len() > PatchLines::MAX_FILES {
        return share_a_file_name(repo, revert, reverted);
    }
    let undone_lines = PatchLines::of_commit(repo, revert)?.inverse();
    let original_lines = PatchLines::of_commit(repo, reverted)?;
    Ok(!undone_lines.is_empty() && 4 * original_lines.count_shared_with(&undone_lines) >= 3 * original_lines.len())
}
