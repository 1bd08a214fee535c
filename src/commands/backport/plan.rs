//! Makes the plan for a branch: it chooses the fixes, has each judged, and has the needed ones picked on trial.

use rustc_hash::FxHashMap;

use super::branch::{Branch, resolve_branch};
use super::fix_finder::{FixFinder, ProgressCallback};
use super::judging::{PlanRequest, judge_fixes};
use super::later::{line_of, tips_of};
use super::merged_fixes::fixes_by_merge;
use super::picks::TrialGround;
use super::rejections::Rejections;
use super::sequence::PickSequence;
use super::testing::{PlanTest, leave_out_breaking_picks};
use crate::base::error::{Error, Result};
use crate::data::{BackportNeed, BackportPlan, Id, NeedReason, PlannedFix, UNSHALLOW_HINT};
use crate::repo::{Reference, Repo};
use crate::stages::releases::RefCatalog;

/// Which commits a plan is asked about.
pub enum PlanScope {
    /// The fixes that HEAD has and the branch does not reach.
    SinceFork,
    /// The fixes among these commits.
    Range(Vec<Id>),
    /// These commits, fixes or not.
    Fixes(Vec<Id>),
}

/// Returns the plan for the branch `name`, which may be any revision. Follow-ups that come after the scope are planned
/// too, since a fix must not go without them. With a `test`, the picks that break it are left out.
pub fn plan(
    finder: &FixFinder<'_>,
    name: &str,
    scope: PlanScope,
    test: Option<PlanTest<'_>>,
    progress: ProgressCallback<'_>,
) -> Result<BackportPlan> {
    let repo = finder.session.repo();
    let tip = resolve_branch(repo, name)?;
    let are_fixes_named = matches!(scope, PlanScope::Fixes(_));
    let commits = match scope {
        PlanScope::SinceFork => repo.dag().range(&[repo.resolve("HEAD")?], &[tip])?,
        PlanScope::Range(commits) | PlanScope::Fixes(commits) => commits,
    };
    let mut plan = BackportPlan {
        branch: name.to_owned(),
        tip,
        fixes: Vec::new(),
        scanned: commits.len(),
        warnings: Vec::new(),
        test: None,
    };
    let rejections = Rejections::read(repo, tip, &mut plan.warnings)?;
    let upstream = upstream_tips(repo, &commits)?;
    let catalog = RefCatalog::of(vec![Reference { name: name.to_owned(), commit: tip }], &upstream);
    let scene = finder.session.scene(&catalog);
    scene.graph_including(&commits)?;
    let graph = catalog.history.graph.above(repo, &[tip])?;
    let history = graph.ancestors(repo, &[tip])?;
    let branch = Branch { scene, tip, graph, history, upstream, rejections, copies: Default::default() };
    plan.warnings.extend(check_shared_history(&branch, name)?);

    let chosen = if are_fixes_named { commits.clone() } else { finder.fixes_among(&commits)? };
    let merged = if are_fixes_named { Vec::new() } else { fixes_by_merge(finder, &commits, &chosen)? };
    let request = PlanRequest { commits, are_fixes_named, chosen, merged };
    plan.fixes = judge_fixes(finder, &branch, &request, &mut plan.warnings, progress)?;
    try_picks(&branch, &mut plan, test)?;
    link_follow_ups(&mut plan.fixes);
    Ok(plan)
}

/// Gives each needed fix the outcome of its pick.
fn try_picks(branch: &Branch<'_>, plan: &mut BackportPlan, test: Option<PlanTest<'_>>) -> Result<()> {
    if plan.fixes.iter().all(|fix| fix.reason.need() != BackportNeed::Needed) {
        return Ok(());
    }
    let ground = TrialGround::new(branch)?;
    let mut sequence = PickSequence::new(&ground, &plan.fixes)?;
    if let Some(test) = test {
        plan.test = leave_out_breaking_picks(&ground, &mut sequence, test, &mut plan.warnings)?;
    }
    let mut outcomes = sequence.into_outcomes()?;
    for fix in plan.fixes.iter_mut().filter(|fix| fix.reason.need() == BackportNeed::Needed) {
        fix.pick = outcomes.remove(&fix.id);
        if fix.pick.is_none() {
            fix.reason = NeedReason::NothingToChange;
        }
    }
    Ok(())
}

/// Returns the tips of the lines of development that the commits belong to.
fn upstream_tips(repo: &Repo, commits: &[Id]) -> Result<Vec<Id>> {
    let mut tips = tips_of(repo, commits)?.into_iter().map(|id| line_of(repo, id)).collect::<Result<Vec<_>>>()?;
    tips.sort_unstable();
    tips.dedup();
    Ok(tips)
}

/// Returns a warning when the history is too short or too foreign to go by. It is an error when a shallow clone hides
/// where the branch forked.
fn check_shared_history(branch: &Branch<'_>, name: &str) -> Result<Option<String>> {
    let repo = branch.scene.repo;
    let graph = &branch.graph;
    let shares_none = !branch.upstream.is_empty()
        && graph.fork_point(repo, branch.tip, &graph.ancestors(repo, &branch.upstream)?)?.is_none();
    if shares_none && repo.is_shallow() {
        let message = format!("this shallow clone does not reach back to where '{name}' forked");
        Err(Error::new(message).hint(UNSHALLOW_HINT))
    } else if shares_none {
        Ok(Some(format!("'{name}' shares no history with these commits, so only copies and code can tell")))
    } else if repo.is_shallow() {
        Ok(Some("this clone is shallow, so culprits may be misjudged".into()))
    } else {
        Ok(None)
    }
}

/// Tells each fix which later fixes mend it, directly or not, and are missing from the branch.
fn link_follow_ups(fixes: &mut [PlannedFix]) {
    let positions: FxHashMap<Id, usize> = fixes.iter().enumerate().map(|(position, fix)| (fix.id, position)).collect();
    for position in (0..fixes.len()).rev() {
        let fix = &fixes[position];
        let mut lacked = fix.follow_ups.clone();
        if matches!(fix.reason.need(), BackportNeed::Needed | BackportNeed::Unsure | BackportNeed::Rejected) {
            lacked.push(fix.id);
        }
        for mended in fix.follows.clone() {
            let follow_ups = &mut fixes[positions[&mended]].follow_ups;
            follow_ups.extend(&lacked);
            follow_ups.sort_by_key(|id| positions[id]);
            follow_ups.dedup();
        }
    }
}
