//! The later fixes of a commit.

use rustc_hash::FxHashSet;

use super::{Examiner, Progress};
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{Analysis, Id, Path, RefFilter, Status};
use crate::repo::{Reference, Repo};
use crate::stages::releases::{Catalog, Mend};
use crate::text::message::followed_up;

/// A regression shows soon, and its fix may be anywhere. Later than this, a fix must share a file with the commit.
const NEAR_COMMITS: usize = 300;

pub struct LaterFixes {
    /// Oldest first; with those that could not be examined.
    pub fixes: Vec<Analysis>,
    pub scanned: usize,
}

/// HEAD if it has the commit; else the branch with it that moved last; else the commit itself.
pub fn line_of(repo: &Repo, id: Id) -> Result<Id> {
    if let Some(head) = repo.head()?
        && repo.reaches(&[head], id)?
    {
        return Ok(head);
    }
    let tips: Vec<Id> = repo.branches(&RefFilter::default())?.iter().map(|branch| branch.commit).collect();
    let mut latest = (None, id);
    for (&tip, _) in tips.iter().zip(repo.targets_reached(&tips, &[id])?).filter(|(_, reached)| !reached.is_empty()) {
        latest = latest.max((repo.commit(tip)?.committer.seconds(), tip));
    }
    Ok(latest.1)
}

/// The commits that a message says it mends or follows up.
pub fn named_by(repo: &Repo, id: Id) -> Result<Vec<Id>> {
    Ok(followed_up(&repo.commit(id)?.message).into_iter().filter_map(|digits| repo.commit_named(digits)).collect())
}

/// Those of `commits` that fix `id`, a copy of it or, if it is a merge, one of its commits. `commits` come children
/// first; by default they are all of the line that has `id`.
pub fn later_fixes(
    examiner: &Examiner<'_>,
    id: Id,
    commits: Option<Vec<Id>>,
    progress: Progress<'_>,
) -> Result<LaterFixes> {
    let repo = examiner.pipeline.repo();
    let commits = commits.map_or_else(|| repo.range(&[line_of(repo, id)?], &[id]), Ok)?;
    let tips = super::tips_of(repo, &commits)?.into_iter().map(|commit| Reference { name: String::new(), commit });
    let catalog = Catalog::of(repo, tips.collect(), &[id])?;
    let family = Mend::new(examiner.pipeline.scene(&catalog), &repo.fix(id)?)?.copies();
    among(examiner, &catalog, &family, &commits, progress)
}

pub(super) fn among(
    examiner: &Examiner<'_>,
    catalog: &Catalog,
    family: &[Id],
    commits: &[Id],
    progress: Progress<'_>,
) -> Result<LaterFixes> {
    let repo = examiner.pipeline.repo();
    let descendants: Vec<_> = family.iter().map(|&id| catalog.graph.descendants(id)).collect();
    let is_later = |id: &Id| !family.contains(id) && descendants.iter().any(|set| set.contains(*id));
    let later: Vec<Id> = commits.iter().rev().copied().filter(is_later).collect();
    let mut paths: FxHashSet<Path> = FxHashSet::default();
    for &id in family {
        paths.extend(repo.changes(id)?.iter().map(|change| change.path().clone()));
    }
    let mut suspects = Vec::new();
    for (distance, &id) in later.iter().enumerate() {
        let names_it = examiner.pipeline.options.declared && named_by(repo, id)?.iter().any(|id| family.contains(id));
        let changes = if repo.parents(id)?.len() == 1 { repo.changes(id)? } else { Default::default() };
        let shared = || changes.iter().filter(|change| paths.contains(change.path()));
        if names_it || distance < NEAR_COMMITS || shared().next().is_some() {
            suspects.push((id, names_it));
        }
        if shared().any(|change| change.new.is_none()) {
            let moved = repo.patch(id)?.changes.into_iter();
            let moved = moved.filter(|change| change.old.as_ref().is_some_and(|old| paths.contains(&old.path)));
            paths.extend(moved.map(|change| change.path().clone()).collect::<Vec<_>>());
        }
    }
    let (mut fixes, mut done) = (Vec::new(), 0);
    let examine = |&(id, names_it): &(Id, bool)| examiner.examine(id, names_it);
    in_order(&suspects, examiner.threads, examine, |&(_, names_it), analysis| {
        let blames = |analysis: &Analysis| {
            analysis.answers().any(|answer| family.contains(&answer.commit.id) || family.contains(&answer.local_id()))
        };
        fixes.extend(analysis.filter(|one| names_it || blames(one) || matches!(one.status, Status::Failed(_))));
        done += 1;
        progress(done, suspects.len());
        Ok(())
    })?;
    Ok(LaterFixes { fixes, scanned: later.len() })
}
