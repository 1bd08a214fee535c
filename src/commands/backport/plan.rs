//! Makes the plan for a branch: it chooses the fixes, judges each, tries the needed picks and links the follow-ups.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::Branch;
use super::dependencies::BlockedPick;
use super::fix_finder::{FixFinder, ProgressCallback};
use super::later::{later_fixes_among, line_of, named_by, tips_of};
use super::need::{FixFacts, FollowedCommit};
use super::picks::{PickResult, TrialBranch};
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{
    Analysis, BackportNeed, BackportPlan, Confidence, Id, NeedReason, PickOutcome, PlannedFix, UNSHALLOW_HINT,
};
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
/// too, since a fix must not go without them.
pub fn plan(
    finder: &FixFinder<'_>,
    name: &str,
    scope: PlanScope,
    progress: ProgressCallback<'_>,
) -> Result<BackportPlan> {
    let repo = finder.session.repo();
    let tip = repo.resolve(name)?;
    let are_fixes_named = matches!(scope, PlanScope::Fixes(_));
    let commits = match scope {
        PlanScope::SinceFork => repo.dag().range(&[repo.resolve("HEAD")?], &[tip])?,
        PlanScope::Range(commits) | PlanScope::Fixes(commits) => commits,
    };
    let upstream = upstream_tips(repo, &commits)?;
    let catalog = RefCatalog::of(vec![Reference { name: name.to_owned(), commit: tip }], &upstream);
    let scene = finder.session.scene(&catalog);
    scene.graph_including(&commits)?;
    let graph = catalog.history.graph.above(repo, &[tip])?;
    let history = graph.ancestors(repo, &[tip])?;
    let branch = Branch { scene, tip, graph, history, upstream, copies: Default::default() };
    let warnings = Vec::from_iter(check_shared_history(&branch, name)?);

    let chosen = if are_fixes_named { commits.clone() } else { finder.fixes_among(&commits)? };
    let planner = Planner {
        finder,
        branch: &branch,
        scope: commits.iter().copied().collect(),
        are_fixes_named,
        unjudged: examine_all(finder, &branch, &chosen, progress)?,
        verdicts: FxHashMap::default(),
    };
    let mut fixes = planner.judge_all()?;
    try_picks(&branch, &mut fixes, finder.threads)?;
    link_follow_ups(&mut fixes);
    Ok(BackportPlan { branch: name.to_owned(), fixes, scanned: commits.len(), warnings })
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

/// A fix whose facts have been gathered, and which is yet to be judged.
struct ExaminedFix {
    analysis: Analysis,
    facts: FixFacts,
}

fn examine_all(
    finder: &FixFinder<'_>,
    branch: &Branch<'_>,
    ids: &[Id],
    progress: ProgressCallback<'_>,
) -> Result<FxHashMap<Id, ExaminedFix>> {
    let mut examined = FxHashMap::default();
    let mut done = 0;
    in_order(
        ids,
        finder.threads,
        |&id| examine(finder, branch, id),
        |&id, fix| {
            examined.insert(id, fix);
            done += 1;
            progress(done, ids.len());
            Ok(())
        },
    )?;
    Ok(examined)
}

/// Gathers the facts of one fix. A failure becomes that fix's record, so that the rest of the plan is still made.
fn examine(finder: &FixFinder<'_>, branch: &Branch<'_>, id: Id) -> ExaminedFix {
    match finder.fix(id).and_then(|fix| FixFacts::gather(finder, branch, id, fix)) {
        Ok((analysis, facts)) => ExaminedFix { analysis, facts },
        Err(error) => ExaminedFix { analysis: finder.failure(id, error), facts: FixFacts::Settled(NeedReason::Failed) },
    }
}

/// Judges the fixes one after another, and brings into the plan the commits that follow them up.
struct Planner<'a> {
    finder: &'a FixFinder<'a>,
    branch: &'a Branch<'a>,
    /// The commits that the user asked about, fixes or not.
    scope: FxHashSet<Id>,
    /// Whether the user named the fixes one by one, and not as a range.
    are_fixes_named: bool,
    unjudged: FxHashMap<Id, ExaminedFix>,
    verdicts: FxHashMap<Id, NeedReason>,
}

impl Planner<'_> {
    /// Returns the fixes of the plan. They are judged oldest first, since a fix is needed when the commit that it
    /// mends is.
    fn judge_all(mut self) -> Result<Vec<PlannedFix>> {
        let mut fixes = Vec::new();
        for &id in self.branch.graph.ids() {
            let Some(fix) = self.judge(id)? else { continue };
            self.verdicts.insert(id, fix.reason);
            if self.are_fixes_named && self.scope.contains(&id) && fix.reason.need() != BackportNeed::Unaffected {
                self.examine_later_fixes(id)?;
            }
            fixes.push(fix);
        }
        Ok(fixes)
    }

    /// Returns a commit's entry in the plan, or `None` when it is neither a chosen fix nor a follow-up that matters.
    fn judge(&mut self, id: Id) -> Result<Option<PlannedFix>> {
        let branch = self.branch;
        let is_in_scope = self.scope.contains(&id);
        if !is_in_scope && (branch.history.contains(id) || self.verdicts.is_empty()) {
            return Ok(None);
        }
        let named = if self.finder.session.options.declared { named_by(branch.scene.repo, id)? } else { Vec::new() };
        if !is_in_scope && !self.unjudged.contains_key(&id) && !named.iter().any(|&named| self.is_needed(named)) {
            return Ok(None);
        }
        let mut followed = Vec::new();
        for &id in &named {
            followed.push(FollowedCommit { id, copy_on_branch: branch.copy_of(id)? });
        }
        let earlier = |id: Id| self.verdicts.get(&id).copied();
        let is_follow_up = followed.iter().any(|commit| commit.reason_to_follow(&earlier).is_some());
        let ExaminedFix { analysis, facts } = match self.unjudged.remove(&id) {
            Some(examined) => examined,
            None if is_follow_up => examine(self.finder, branch, id),
            None => return Ok(None),
        };
        let reason = facts.judge(id, &followed, &earlier);
        let follows = self.fixes_among_mended([named, facts.firm_culprits()].concat(), reason);
        Ok(Some(PlannedFix { id, analysis, reason, pick: None, follows, follow_ups: Vec::new() }))
    }

    fn is_needed(&self, id: Id) -> bool {
        self.verdicts.get(&id).is_some_and(|reason| reason.need() == BackportNeed::Needed)
    }

    /// Returns those of the commits that a fix mends which are in the plan, oldest first.
    fn fixes_among_mended(&self, mut mended: Vec<Id>, reason: NeedReason) -> Vec<Id> {
        mended.retain(|id| self.verdicts.contains_key(id));
        if let NeedReason::FollowsNeeded(id) = reason {
            mended.push(id);
        }
        mended.sort_by_key(|&id| self.branch.graph.position(id));
        mended.dedup();
        mended
    }

    /// Looks for the later fixes of a named fix, since those that do not name it would be missed. A range needs no
    /// such search, because all of its fixes are traced anyway.
    fn examine_later_fixes(&mut self, id: Id) -> Result<()> {
        let branch = self.branch;
        let catalog = branch.scene.catalog;
        let newest_first = branch.graph.ids().iter().rev().copied();
        let off_branch: Vec<Id> = newest_first.filter(|&id| !branch.history.contains(id)).collect();
        for analysis in later_fixes_among(self.finder, catalog, &[id], &off_branch, &mut |_, _| {})?.fixes {
            let is_mere_guess =
                analysis.answers().all(|answer| answer.local_id() == id && answer.confidence() == Confidence::Low);
            if let Some(later_fix) = analysis.subject.fix_id()
                && !is_mere_guess
            {
                self.unjudged.entry(later_fix).or_insert_with(|| examine(self.finder, branch, later_fix));
            }
        }
        Ok(())
    }
}

/// Tries each needed fix after the clean ones before it. One that mends a fix which does not apply waits for that fix.
fn try_picks(branch: &Branch<'_>, fixes: &mut [PlannedFix], threads: usize) -> Result<()> {
    let mut with_clean_picks = TrialBranch::new(branch.scene.repo, branch.tip);
    let mut blocked: Vec<(usize, BlockedPick<'_>)> = Vec::new();
    for (position, fix) in fixes.iter_mut().enumerate().filter(|(_, fix)| fix.reason.need() == BackportNeed::Needed) {
        let is_blocked = |id: &Id| blocked.iter().any(|(_, pick)| pick.id == *id);
        let awaited: Vec<Id> = fix.follows.iter().copied().filter(is_blocked).collect();
        let mut trial = with_clean_picks.clone();
        match trial.pick(fix.id)? {
            PickResult::Applied if awaited.is_empty() => {
                with_clean_picks = trial;
                fix.pick = Some(PickOutcome::default());
            }
            PickResult::Empty if awaited.is_empty() => fix.reason = NeedReason::NothingToChange,
            result => {
                let onto = with_clean_picks.clone();
                blocked.push((position, BlockedPick { id: fix.id, onto, conflicts: result.into_conflicts(), awaited }));
            }
        }
    }
    in_order(
        &blocked,
        threads,
        |(_, pick)| pick.find_dependencies(branch),
        |&(position, _), outcome| {
            fixes[position].pick = Some(outcome?);
            Ok(())
        },
    )
}

/// Tells each fix which later fixes mend it, directly or not, and are missing from the branch.
fn link_follow_ups(fixes: &mut [PlannedFix]) {
    let positions: FxHashMap<Id, usize> = fixes.iter().enumerate().map(|(position, fix)| (fix.id, position)).collect();
    for position in (0..fixes.len()).rev() {
        let fix = &fixes[position];
        let mut lacked = fix.follow_ups.clone();
        if matches!(fix.reason.need(), BackportNeed::Needed | BackportNeed::Unsure) {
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
