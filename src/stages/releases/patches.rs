//! Commits compared by the lines that they change.

use rustc_hash::FxHashSet;

use super::Scene;
use super::graph::Commits;
use super::imprint::Imprint;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{is_blank, line_key};

/// A change to more files than this is not compared line by line.
const MOST_FILES: usize = 200;

pub fn shares_a_file_name(repo: &Repo, one: Id, other: Id) -> Result<bool> {
    let (ours, theirs) = (repo.changes(one)?, repo.changes(other)?);
    let names: FxHashSet<&[u8]> = ours.iter().map(|change| change.path().file_name()).collect();
    Ok(theirs.iter().any(|change| names.contains(change.path().file_name())))
}

/// Whether a commit that claims to revert another takes back most of its lines. A partial revert leaves the bug there.
pub fn undoes_most_of(repo: &Repo, revert: Id, reverted: Id) -> Result<bool> {
    if repo.changes(reverted)?.len() > MOST_FILES {
        return shares_a_file_name(repo, revert, reverted);
    }
    let (undone, theirs) = (inverse(&changed_lines(repo, revert)?), changed_lines(repo, reverted)?);
    Ok(!undone.is_empty() && 4 * shared(&theirs, &undone) >= 3 * theirs.len())
}

/// Whether half of the lines that one commit changes are changed by the other too.
pub fn repeats_half_of(repo: &Repo, copy: Id, original: Id) -> Result<bool> {
    if repo.changes(copy)?.len().max(repo.changes(original)?.len()) > MOST_FILES {
        return Ok(false);
    }
    let (ours, theirs) = (changed_lines(repo, copy)?, changed_lines(repo, original)?);
    Ok(!theirs.is_empty() && 2 * shared(&theirs, &ours) >= theirs.len())
}

/// What a commit meant by taking a change's lines from their place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    /// It put them somewhere else.
    Move,
    /// It did little else in those files, or is a merge that chose the other side.
    Revert,
    Rework,
}

pub fn removal(repo: &Repo, remover: Id, change: Id) -> Result<Removal> {
    if repo.parents(remover)?.len() > 1 {
        return Ok(Removal::Revert);
    }
    let (ours, theirs) = (repo.patch(remover)?.changes, repo.patch(change)?.changes);
    if ours.len().max(theirs.len()) > MOST_FILES {
        return Ok(Removal::Rework);
    }
    let (all, original) = (changed_lines(repo, remover)?, changed_lines(repo, change)?);
    let added: Vec<Line> = original.iter().copied().filter(|&(_, added)| added).collect();
    let same_files =
        ours.iter().filter(|own| theirs.iter().any(|other| other.path().file_name() == own.path().file_name()));
    let in_same_files = lines_of(&same_files.map(|own| repo.file_diff(own)).collect::<Result<Vec<_>>>()?);
    Ok(if !added.is_empty() && 4 * shared(&added, &all) >= 3 * added.len() {
        Removal::Move
    } else if 2 * shared(&in_same_files, &inverse(&original)) >= in_same_files.len() {
        Removal::Revert
    } else {
        Removal::Rework
    })
}

/// A hash of a line, and whether it is added.
type Line = (u64, bool);

fn shared(lines: &[Line], sorted: &[Line]) -> usize {
    lines.iter().filter(|line| sorted.binary_search(line).is_ok()).count()
}

fn inverse(lines: &[Line]) -> Vec<Line> {
    let mut inverse: Vec<Line> = lines.iter().map(|&(line, added)| (line, !added)).collect();
    inverse.sort_unstable();
    inverse
}

/// Sorted. Like git's patch id, they are blind to whitespace and line numbers; unlike it, also to context and paths,
/// which differ most on old branches.
fn lines_of(diffs: &[FileDiff]) -> Vec<Line> {
    let mut lines = Vec::new();
    for diff in diffs {
        let removed = diff.removed_lines().map(|line| (diff.before.line(line), false));
        let changed = removed.chain(diff.added_lines().map(|line| (diff.after.line(line), true)));
        lines.extend(changed.filter(|(line, _)| !is_blank(line)).map(|(line, added)| (line_key(line), added)));
    }
    lines.sort_unstable();
    lines
}

fn changed_lines(repo: &Repo, commit: Id) -> Result<Vec<Line>> {
    Ok(lines_of(&repo.patch(commit)?.changes.iter().map(|change| repo.file_diff(change)).collect::<Result<Vec<_>>>()?))
}

/// The commits, none of them `earlier`, whose patch is the same or (with `true`) the exact inverse, in the same place.
pub fn same_patches(scene: Scene<'_>, id: Id, imprint: &Imprint<'_>, earlier: &Commits<'_>) -> Result<Vec<(Id, bool)>> {
    let (repo, files) = (scene.repo, scene.repo.changes(id)?.len());
    let tips: Vec<Id> = scene.catalog.tips().into_iter().filter(|&tip| !earlier.contains(tip)).collect();
    // Every copy is in the history of any one of the files.
    let Some((witness, mut pending)) = imprint.witness(&tips)?.filter(|_| files <= MOST_FILES) else {
        return Ok(Vec::new());
    };
    let in_witness = lines_of(&[repo.file_diff(witness)?]);
    let (undone_in_witness, mut seen, mut found) = (inverse(&in_witness), FxHashSet::default(), Vec::new());
    repo.prefetch_histories(&pending)?;
    while let Some(version) = pending.pop() {
        let revision = repo.last_change(&version)?;
        let other = revision.version.commit;
        if earlier.contains(other) || !seen.insert(other) {
            continue;
        }
        pending.extend(revision.parents.iter().filter(|parent| !earlier.contains(parent.commit)).cloned());
        if other == id || repo.parents(other)?.len() != 1 || repo.changes(other)?.len() != files {
            continue;
        }
        let theirs = lines_of(&[repo.file_diff(&revision.change())?]);
        if theirs == in_witness || theirs == undone_in_witness {
            let (own, theirs, reading) = (changed_lines(repo, id)?, changed_lines(repo, other)?, imprint.read(other)?);
            let moved = reading != imprint.read(repo.parents(other)?[0])?;
            if theirs == own && moved && reading.new >= reading.old {
                found.push((other, false));
            } else if theirs == inverse(&own) && moved && reading.old >= reading.new {
                found.push((other, true));
            }
        }
    }
    Ok(found)
}
