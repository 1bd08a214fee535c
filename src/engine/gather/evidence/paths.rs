//! Signals for a fix that only moves files or changes their modes. It blames the commits that put the files there.

use super::candidate::CandidateTable;
use super::strength;
use crate::base::error::Result;
use crate::data::Signal::{self, *};
use crate::data::{EvidenceKind, FoundBy, Id, Path};
use crate::engine::gather::fix::PreparedFix;

/// Each file costs a walk through its history, so only this many are looked up.
const MAX_FILES: usize = 8;

/// A path counts as a line that the commit added and the fix changes. These signals are shares of all such lines.
const SHARED_AMONG_PATHS: [Signal; 7] =
    [PlainBlame, OwnedShare, OwnedWeight, WroteTokens, Origin, DeepOrigin, FilesTouched];
/// One such line is enough to give these signals their full value.
const EARNED_BY_ANY_PATH: [Signal; 6] = [Owns, OwnerOrder, Novelty, WroteAnyToken, Depth, Closeness];

/// The commit that gave a file the path, or the mode, which the fix changes.
pub struct PathOrigin {
    pub commit: Id,
    /// The number of commits between the fix and this one.
    pub distance: u32,
    path: Path,
    /// Whether the fix moves the file, rather than only changing its mode.
    is_moved: bool,
}

/// Returns the origin of each path or mode that the fix changes.
pub fn path_origins(fix: &PreparedFix<'_>) -> Result<Vec<PathOrigin>> {
    let mut origins = Vec::new();
    for file in &fix.files {
        if origins.len() >= MAX_FILES {
            break;
        }
        let Some(before) = fix.version_before(file) else { continue };
        let Some(after) = &file.change.new else { continue };
        let is_moved = before.path != after.path;
        let changes_only_mode = before.blob == after.blob;
        let (commit, distance) = if is_moved {
            fix.repo.last_placed(&before)?
        } else if changes_only_mode {
            fix.repo.last_placed_or_mode_changed(&before)?
        } else {
            continue;
        };
        origins.push(PathOrigin { commit, distance, path: before.path, is_moved });
    }
    Ok(origins)
}

pub(super) fn add_signals(fix: &PreparedFix<'_>, origins: &[PathOrigin], table: &mut CandidateTable) -> Result<()> {
    for origin in origins {
        let candidate = table.get_or_add(origin.commit, origin.distance, FoundBy::Search);
        for signal in SHARED_AMONG_PATHS {
            candidate.signals[signal] += 1.0 / origins.len() as f32;
        }
        for signal in EARNED_BY_ANY_PATH {
            candidate.signals[signal] = 1.0;
        }
        let path = &origin.path;
        let changes = fix.repo.changes(origin.commit)?;
        let was_there = changes.iter().any(|change| change.path() == path && change.old.is_some());
        candidate.add_sentence(strength::PLACED_FILE, EvidenceKind::History, || {
            if origin.is_moved {
                format!("put a file at {path}, from where the fix moves it")
            } else if was_there {
                format!("last changed the mode of {path}, which the fix changes")
            } else {
                format!("put a file at {path}, whose mode the fix changes")
            }
        });
    }
    Ok(())
}
