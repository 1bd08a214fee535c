//! Tells why a commit took a change's lines from their place, since only a revert means that the change is gone.

use crate::base::error::Result;
use crate::data::{Change, Id};
use crate::repo::{PatchLines, Repo};

/// What a commit meant by taking a change's lines from their place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RemovalKind {
    /// It put at least three quarters of them somewhere else.
    Move,
    /// At least half of what it did to those files undoes the change, or it is a merge that chose the other side.
    Revert,
    /// It rewrote the code in some other way.
    Rework,
}

impl RemovalKind {
    /// Judges `remover`, which took the lines of the commit `original` from their place.
    pub fn of(repo: &Repo, remover: Id, original: Id) -> Result<Self> {
        if repo.parents(remover)?.len() > 1 {
            return Ok(Self::Revert);
        }
        let removing_changes = repo.patch(remover)?.changes;
        let original_changes = repo.patch(original)?.changes;
        if removing_changes.len().max(original_changes.len()) > PatchLines::MAX_FILES {
            return Ok(Self::Rework);
        }
        let removing_lines = PatchLines::of_changes(repo, &removing_changes)?;
        let original_lines = PatchLines::of_changes(repo, &original_changes)?;
        let added_lines = original_lines.additions();
        if !added_lines.is_empty() && 4 * added_lines.count_shared_with(&removing_lines) >= 3 * added_lines.len() {
            return Ok(Self::Move);
        }
        let to_same_files = removing_changes.iter().filter(|change| has_file_name_of(&original_changes, change));
        let lines_in_same_files = PatchLines::of_changes(repo, to_same_files)?;
        let undoing = lines_in_same_files.count_shared_with(&original_lines.inverse());
        Ok(if 2 * undoing >= lines_in_same_files.len() { Self::Revert } else { Self::Rework })
    }
}

fn has_file_name_of(changes: &[Change], wanted: &Change) -> bool {
    changes.iter().any(|change| change.path().file_name() == wanted.path().file_name())
}
