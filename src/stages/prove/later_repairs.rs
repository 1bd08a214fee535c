//! Finds the commits that may have repaired a breakage. If the test passes at one, that breakage is not the bug.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::data::{Change, Id, Path};
use crate::repo::{PatchLines, Repo};
use crate::text::message::may_name_pick_or_revert;

/// Only this many commits after the breakage are read, since a breakage is mostly undone soon.
const MAX_COMMITS_READ: usize = 500;
/// Each possible repair costs a run, so only the first few are returned.
const MAX_REPAIRS: usize = 2;

/// Returns those of the later commits, given oldest first, that revert the breakage or undo half of it. A commit that
/// cannot be read is passed over, as it is in the rest of the search.
pub fn possible_repairs(repo: &Repo, breakage: Id, later: impl Iterator<Item = Id>) -> Vec<Id> {
    let Ok(undoing) = Undoing::of(repo, breakage) else { return Vec::new() };
    later.take(MAX_COMMITS_READ).filter(|&id| undoing.is_done_by(repo, id).unwrap_or(false)).take(MAX_REPAIRS).collect()
}

/// What a commit would do to undo a breakage.
struct Undoing {
    breakage: Id,
    paths: FxHashSet<Path>,
    lines: PatchLines,
}

impl Undoing {
    fn of(repo: &Repo, breakage: Id) -> Result<Self> {
        let paths = repo.changes(breakage)?.iter().map(|change| change.path().clone()).collect();
        Ok(Self { breakage, paths, lines: PatchLines::of_commit(repo, breakage)?.inverse() })
    }

    fn is_done_by(&self, repo: &Repo, id: Id) -> Result<bool> {
        if repo.parents(id)?.len() > 1 {
            return Ok(false);
        }
        let message = &repo.commit(id)?.message;
        if may_name_pick_or_revert(message) && message.contains(&self.breakage.to_string()) {
            return Ok(true);
        }
        let changes = repo.changes(id)?;
        let in_same_files: Vec<&Change> = changes.iter().filter(|change| self.paths.contains(change.path())).collect();
        let undone = PatchLines::of_changes(repo, in_same_files)?.count_shared_with(&self.lines);
        Ok(undone > 0 && 2 * undone >= self.lines.len())
    }
}
