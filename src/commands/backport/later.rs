//! Finds the later commits that fix a given commit.

use rustc_hash::FxHashSet;

use super::fix_finder::{FixFinder, ProgressCallback};
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{Analysis, Id, Path, RefFilter, Status, Subject};
use crate::repo::{Reference, Repo};
use crate::session::StagePlan;
use crate::stages::releases::{FixTracker, RefCatalog};
use crate::text::message::followed_up_hashes;

/// A regression shows soon, and its fix may be in any file. A fix that comes more than this many commits later is
/// looked at only if it names the commit or shares a file with it.
const NEAR_COMMITS: usize = 300;

/// The outcome of a search for the fixes of one commit.
pub struct LaterFixes {
    /// The fixes, the oldest first, together with the commits that could not be examined.
    pub fixes: Vec<Analysis>,
    /// How many later commits there were to choose from.
    pub scanned: usize,
}

/// A later commit that is worth a closer look.
struct PossibleFix {
    id: Id,
    /// Whether its message names the commit whose fixes are sought. It then counts, whatever tracing says.
    names_target: bool,
}

/// Returns the tip of the line of development that has a commit. That is HEAD if HEAD has it, else the branch with it
/// that moved last, else the commit itself.
pub fn line_of(repo: &Repo, id: Id) -> Result<Id> {
    if let Some(head) = repo.head()?
        && repo.dag().reaches(&[head], id)?
    {
        return Ok(head);
    }
    let tips: Vec<Id> = repo.branches(&RefFilter::default())?.iter().map(|branch| branch.commit).collect();
    let mut latest = (None, id);
    for (&tip, reached) in tips.iter().zip(repo.dag().targets_reached(&tips, &[id])?) {
        if !reached.is_empty() {
            latest = latest.max((repo.commit(tip)?.committer.seconds(), tip));
        }
    }
    let (_, latest_tip) = latest;
    Ok(latest_tip)
}

/// Returns those of the commits that are parents of none of the others.
pub(super) fn tips_of(repo: &Repo, commits: &[Id]) -> Result<Vec<Id>> {
    let mut parents = FxHashSet::default();
    for &id in commits {
        parents.extend(repo.parents(id)?);
    }
    Ok(commits.iter().copied().filter(|id| !parents.contains(id)).collect())
}

/// Returns the commits that this commit's message says it fixes or follows up.
pub fn named_by(repo: &Repo, id: Id) -> Result<Vec<Id>> {
    Ok(followed_up_hashes(&repo.commit(id)?.message)
        .into_iter()
        .filter_map(|digits| repo.commit_named(digits))
        .collect())
}

/// Returns those of `commits` that fix `target`, a copy of it or, if it is a merge, one of its commits.
/// In `commits`, children come before their parents. By default they are the rest of the line that has `target`.
pub fn later_fixes(
    finder: &FixFinder<'_>,
    target: Id,
    commits: Option<Vec<Id>>,
    progress: ProgressCallback<'_>,
) -> Result<LaterFixes> {
    let session = finder.session;
    let repo = session.repo();
    let commits = match commits {
        Some(commits) => commits,
        None => repo.dag().range(&[line_of(repo, target)?], &[target])?,
    };
    let tips = tips_of(repo, &commits)?.into_iter().map(|commit| Reference { name: String::new(), commit });
    let catalog = RefCatalog::of(tips.collect(), &[target]);
    let targets = FixTracker::new(session.scene(&catalog), &repo.fix(target)?)?.copies();
    later_fixes_among(finder, &catalog, &targets, &commits, &StagePlan::default(), progress)
}

/// Returns those of `commits` that descend from one of the `targets` and fix one of them.
pub(super) fn later_fixes_among(
    finder: &FixFinder<'_>,
    catalog: &RefCatalog,
    targets: &[Id],
    commits: &[Id],
    stages: &StagePlan<'_>,
    progress: ProgressCallback<'_>,
) -> Result<LaterFixes> {
    let graph = finder.session.scene(catalog).graph_including(targets)?;
    let descendants: Vec<_> = targets.iter().map(|&id| graph.descendants(id)).collect();
    let is_later = |id: &Id| !targets.contains(id) && descendants.iter().any(|set| set.contains(*id));
    let oldest_first: Vec<Id> = commits.iter().rev().copied().filter(is_later).collect();
    let possible_fixes = possible_fixes(finder, targets, &oldest_first)?;
    let mut fixes = Vec::new();
    let mut done = 0;
    in_order(
        &possible_fixes,
        finder.threads,
        |possible| analyze_if_fix_of(finder, possible, targets, stages),
        |_, analysis| {
            fixes.extend(analysis);
            done += 1;
            progress(done, possible_fixes.len());
            Ok(())
        },
    )?;
    Ok(LaterFixes { fixes, scanned: oldest_first.len() })
}

/// Returns the later commits that name a target, come soon after, or change one of the targets' files.
fn possible_fixes(finder: &FixFinder<'_>, targets: &[Id], oldest_first: &[Id]) -> Result<Vec<PossibleFix>> {
    let repo = finder.session.repo();
    let mut paths: FxHashSet<Path> = FxHashSet::default();
    for &id in targets {
        paths.extend(repo.changes(id)?.iter().map(|change| change.path().clone()));
    }
    let mut possible_fixes = Vec::new();
    for (distance, &id) in oldest_first.iter().enumerate() {
        let names_target =
            finder.session.options.declared && named_by(repo, id)?.iter().any(|named| targets.contains(named));
        let changes = if repo.parents(id)?.len() == 1 { repo.changes(id)? } else { Default::default() };
        let shared: Vec<_> = changes.iter().filter(|change| paths.contains(change.path())).collect();
        if names_target || distance < NEAR_COMMITS || !shared.is_empty() {
            possible_fixes.push(PossibleFix { id, names_target });
        }
        // A file that disappears may have been renamed.
        if shared.iter().any(|change| change.new.is_none()) {
            follow_renames(repo, id, &mut paths)?;
        }
    }
    Ok(possible_fixes)
}

/// Adds to `paths` the new names that this commit gives to any of them.
fn follow_renames(repo: &Repo, id: Id, paths: &mut FxHashSet<Path>) -> Result<()> {
    let mut new_names = Vec::new();
    for change in repo.patch(id)?.changes {
        if change.old.as_ref().is_some_and(|old| paths.contains(&old.path)) {
            new_names.push(change.path().clone());
        }
    }
    paths.extend(new_names);
    Ok(())
}

/// Returns the analysis of a commit that fixes one of the targets or cannot be examined, and `None` for any other.
fn analyze_if_fix_of(
    finder: &FixFinder<'_>,
    possible: &PossibleFix,
    targets: &[Id],
    stages: &StagePlan<'_>,
) -> Option<Analysis> {
    let fix = match finder.fix(possible.id) {
        Ok(fix) => fix,
        Err(error) => return Some(finder.failure(possible.id, error)),
    };
    if !possible.names_target && fix.grounds.is_none() {
        return None;
    }
    let analysis = finder.session.examine(Subject::from(fix).into(), stages);
    let blames_target =
        analysis.answers().any(|answer| targets.contains(&answer.commit.id) || targets.contains(&answer.local_id()));
    (possible.names_target || blames_target || matches!(analysis.status, Status::Failed(_))).then_some(analysis)
}
