//! A fix that only moves files, or changes their modes, blames the commits that put them there.

use super::Suspects;
use crate::base::error::Result;
use crate::data::{EvidenceKind, FoundBy, Id, Path, Signal};
use crate::engine::gather::case::Case;

const MOST_FILES: usize = 8;

/// The commit that gave a file the path, or the mode, which the fix changes.
#[deprecated(note = "rename: PathOrigin")]
pub struct Placing {
    pub commit: Id,
    pub distance: u32,
    path: Path,
    is_moved: bool,
}

#[deprecated(note = "rename: path_origins")]
pub fn placings(case: &Case<'_>) -> Result<Vec<Placing>> {
    let mut found = Vec::new();
    for file in &case.files {
        if let (Some(before), Some(new), true) = (case.before(file), &file.change.new, found.len() < MOST_FILES)
            && (before.path != new.path || before.blob == new.blob)
        {
            let is_moved = before.path != new.path;
            let (commit, distance) = case.repo.last_placing(&before, !is_moved)?;
            found.push(Placing { commit, distance, path: before.path, is_moved });
        }
    }
    Ok(found)
}

/// A path counts as a line that the commit added and the fix changes.
pub(super) fn weigh(case: &Case<'_>, placings: &[Placing], suspects: &mut Suspects) -> Result<()> {
    use Signal::*;
    for Placing { commit, distance, path, is_moved } in placings {
        let suspect = suspects.get(*commit, *distance, FoundBy::Search);
        for signal in [PlainBlame, OwnedShare, OwnedWeight, WroteTokens, Origin, DeepOrigin, FilesTouched] {
            suspect.signals[signal] += 1.0 / placings.len() as f32;
        }
        for signal in [Owns, OwnerOrder, Novelty, WroteAnyToken, Depth, Closeness] {
            suspect.signals[signal] = 1.0;
        }
        let was_there = case.repo.changes(*commit)?.iter().any(|change| change.path() == path && change.old.is_some());
        suspect.note(0.7, EvidenceKind::History, || match (is_moved, was_there) {
            (true, _) => format!("put a file at {path}, from where the fix moves it"),
            (false, true) => format!("last changed the mode of {path}, which the fix changes"),
            (false, false) => format!("put a file at {path}, whose mode the fix changes"),
        });
    }
    Ok(())
}
