//! Finds the commits that change exactly the lines that another does, or exactly undo them, whatever their messages say.

use super::family::ChangeEffect;
use super::fingerprint::ChangeFingerprint;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::Repo;
use crate::repo::dag::{BitSet, CommitSet};
use crate::repo::patch_lines::PatchLines;

/// A commit whose patch is that of the original, or its inverse.
pub struct SamePatch {
    pub id: Id,
    pub effect: ChangeEffect,
}

/// Returns the commits below the tips that make the original's change, or undo it, in the same place in the code.
/// `earlier_commits` are not searched.
///
/// Every such commit is in the history of each changed file, so only one file's history is walked.
pub fn find_same_patches(
    repo: &Repo,
    original: Id,
    fingerprint: &ChangeFingerprint<'_>,
    tips: &[Id],
    earlier_commits: &CommitSet,
) -> Result<Vec<SamePatch>> {
    let file_count = repo.changes(original)?.len();
    let tips: Vec<Id> = tips.iter().copied().filter(|&tip| !earlier_commits.contains(tip)).collect();
    let Some((sample, mut pending)) = fingerprint.sample_file_in(&tips)? else { return Ok(Vec::new()) };
    if file_count > PatchLines::MAX_FILES {
        return Ok(Vec::new());
    }
    let sample_lines = PatchLines::of_changes(repo, [sample])?;
    let undone_sample_lines = sample_lines.inverse();
    repo.prefetch_histories(&pending)?;
    let mut passed = BitSet::default();
    let mut same_patches = Vec::new();
    while let Some(version) = pending.pop() {
        let Some(revision) = repo.last_change_not_yet_seen(&version, earlier_commits, &mut passed)? else { continue };
        let id = revision.version.commit;
        pending.extend(revision.parents.iter().cloned());
        let [parent] = repo.parents(id)?[..] else { continue };
        if id == original || repo.changes(id)?.len() != file_count {
            continue;
        }
        let lines = PatchLines::of_changes(repo, [&revision.change()])?;
        if (lines == sample_lines || lines == undone_sample_lines)
            && let Some(effect) = effect_of(repo, id, parent, original, fingerprint)?
        {
            same_patches.push(SamePatch { id, effect });
        }
    }
    Ok(same_patches)
}

/// Returns what a commit does to the original's change, or `None` unless it changes the same lines in the same place.
fn effect_of(
    repo: &Repo,
    id: Id,
    parent: Id,
    original: Id,
    fingerprint: &ChangeFingerprint<'_>,
) -> Result<Option<ChangeEffect>> {
    let original_lines = PatchLines::of_commit(repo, original)?;
    let lines = PatchLines::of_commit(repo, id)?;
    let code = fingerprint.compare(id)?;
    let is_elsewhere = code == fingerprint.compare(parent)?;
    Ok(if is_elsewhere {
        None
    } else if lines == original_lines && code.new >= code.old {
        Some(ChangeEffect::Applies)
    } else if lines == original_lines.inverse() && code.old >= code.new {
        Some(ChangeEffect::Reverts)
    } else {
        None
    })
}
