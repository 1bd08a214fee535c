//! Judges the fixes one after another, and brings into the plan the commits that must go with them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::Branch;
use super::fix_finder::{FixFinder, ProgressCallback};
use super::later::{later_fixes_among, named_by};
use super::merged_fixes::MergedFix;
use super::need::{FixFacts, FollowedCommit};
use super::series::revert_series;
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{Analysis, BackportNeed, Confidence, FixGrounds, Id, NeedReason, PlannedFix, SelectedBy};
use crate::session::StagePlan;
use crate::text::message::stable_prerequisites;

/// The commits that a plan is asked about, and the fixes among them.
pub struct PlanRequest {
    /// The commits that the user asked about, fixes or not.
    pub commits: Vec<Id>,
    /// Whether the user named the fixes one by one, and not as a range.
    pub are_fixes_named: bool,
    /// The commits that are fixes by themselves.
    pub chosen: Vec<Id>,
    pub merged: Vec<MergedFix>,
}

/// Returns the fixes of the plan, oldest first, with no pick tried yet.
pub fn judge_fixes(
    finder: &FixFinder<'_>,
    branch: &Branch<'_>,
    request: &PlanRequest,
    warnings: &mut Vec<String>,
    progress: ProgressCallback<'_>,
) -> Result<Vec<PlannedFix>> {
    let mut planner = Planner::new(finder, branch, request)?;
    planner.examine_all(progress)?;
    // A commit that a fix requires may come before it, and has follow-ups of its own. So each new one means judging
    // again, which traces nothing twice.
    loop {
        let mut fixes = planner.judge_all()?;
        let known = planner.required.len();
        let mut unknown_prerequisites = Vec::new();
        for fix in fixes.iter_mut().filter(|fix| fix.reason.need() == BackportNeed::Needed) {
            fix.prerequisites = planner.note_prerequisites(fix.id, &mut unknown_prerequisites)?;
            planner.require_rest_of_merge(fix.id);
        }
        if planner.required.len() == known {
            warnings.extend(unknown_prerequisites);
            planner.link_series(&mut fixes);
            return Ok(fixes);
        }
    }
}

/// A fix whose facts have been gathered.
struct ExaminedFix {
    analysis: Analysis,
    facts: FixFacts,
}

/// Gathers the facts of one fix. A failure becomes that fix's record, so that the rest of the plan is still made.
fn examine(finder: &FixFinder<'_>, branch: &Branch<'_>, id: Id) -> ExaminedFix {
    match finder.fix(id).and_then(|fix| FixFacts::gather(finder, branch, id, fix)) {
        Ok((analysis, facts)) => ExaminedFix { analysis, facts },
        Err(error) => ExaminedFix { analysis: finder.failure(id, error), facts: FixFacts::Settled(NeedReason::Failed) },
    }
}

/// Holds what is known while the fixes are judged.
struct Planner<'a> {
    finder: &'a FixFinder<'a>,
    branch: &'a Branch<'a>,
    request: &'a PlanRequest,
    scope: FxHashSet<Id>,
    /// The commits that are in the plan whatever their verdict, and why each counts as a fix.
    listed: FxHashMap<Id, FixGrounds>,
    /// Each is a group of commits that a branch must take whole or not at all, oldest first.
    series: Vec<Vec<Id>>,
    /// The commits that the branch needs for the sake of a needed fix, whatever their own culprits are.
    required: FxHashMap<Id, NeedReason>,
    examined: FxHashMap<Id, ExaminedFix>,
    verdicts: FxHashMap<Id, NeedReason>,
}

impl<'a> Planner<'a> {
    fn new(finder: &'a FixFinder<'a>, branch: &'a Branch<'a>, request: &'a PlanRequest) -> Result<Self> {
        let own_grounds = if request.are_fixes_named { FixGrounds::Named } else { FixGrounds::Selected };
        let mut listed: FxHashMap<Id, FixGrounds> = request.chosen.iter().map(|&id| (id, own_grounds)).collect();
        let mut series = revert_series(finder, branch, &request.chosen)?;
        for reverts in &series {
            for &id in reverts {
                listed.entry(id).or_insert(FixGrounds::Selected);
            }
        }
        for merged in &request.merged {
            listed.extend(merged.commits.iter().map(|&id| (id, FixGrounds::MergedBy(merged.merge))));
            series.push(merged.commits.clone());
        }
        Ok(Self {
            finder,
            branch,
            request,
            scope: request.commits.iter().copied().collect(),
            listed,
            series,
            required: FxHashMap::default(),
            examined: FxHashMap::default(),
            verdicts: FxHashMap::default(),
        })
    }

    fn examine_all(&mut self, progress: ProgressCallback<'_>) -> Result<()> {
        let Self { finder, branch, listed, examined, .. } = self;
        let ids: Vec<Id> = branch.graph.ids().iter().rev().copied().filter(|id| listed.contains_key(id)).collect();
        in_order(
            &ids,
            finder.threads,
            |&id| examine(finder, branch, id),
            |&id, fix| {
                examined.insert(id, fix);
                progress(examined.len(), ids.len());
                Ok(())
            },
        )
    }

    /// Returns the fixes of the plan. They are judged oldest first, since a fix is needed when the commit that it
    /// mends is.
    fn judge_all(&mut self) -> Result<Vec<PlannedFix>> {
        self.verdicts.clear();
        let mut fixes = Vec::new();
        for &id in self.branch.graph.ids() {
            let Some(fix) = self.judge(id)? else { continue };
            self.verdicts.insert(id, fix.reason);
            let may_be_taken = !matches!(fix.reason.need(), BackportNeed::Unaffected | BackportNeed::Rejected);
            if self.request.are_fixes_named && self.scope.contains(&id) && may_be_taken {
                self.list_later_fixes(id)?;
            }
            fixes.push(fix);
        }
        Ok(fixes)
    }

    /// Returns a commit's entry in the plan, or `None` when it is neither a listed fix nor a follow-up that matters.
    fn judge(&mut self, id: Id) -> Result<Option<PlannedFix>> {
        let Self { finder, branch, .. } = *self;
        let listed_as = self.listed.get(&id).copied();
        let is_asked_about = listed_as.is_some() || self.scope.contains(&id);
        if !is_asked_about && (branch.history.contains(id) || self.verdicts.is_empty()) {
            return Ok(None);
        }
        let named = if finder.session.options.declared { named_by(branch.scene.repo, id)? } else { Vec::new() };
        if !is_asked_about && !named.iter().any(|&named| self.is_needed(named)) {
            return Ok(None);
        }
        let mut followed = Vec::new();
        for &id in &named {
            followed.push(FollowedCommit { id, copy_on_branch: branch.copy_of(id)? });
        }
        let earlier = |id: Id| self.verdicts.get(&id).copied();
        let followed_up = followed.iter().find(|commit| commit.reason_to_follow(&earlier).is_some());
        let Some(grounds) = followed_up.map(|commit| FixGrounds::FollowsUp(commit.id)).or(listed_as) else {
            return Ok(None);
        };
        let ExaminedFix { analysis, facts } = self.examined.entry(id).or_insert_with(|| examine(finder, branch, id));
        let mut fix = PlannedFix::new(id, analysis.clone(), grounds, facts.judge(id, &followed, &earlier));
        fix.grounds = best_grounds(&fix, listed_as);
        if fix.grounds == FixGrounds::Selected
            && let Some(commit) = analysis.subject.fix()
            && finder.is_only_reported(id, commit)?
        {
            fix.grounds = if grounds == FixGrounds::Selected { FixGrounds::Reported } else { grounds };
        }
        if let Some(&requirement) = self.required.get(&id) {
            if let NeedReason::PrerequisiteOf(dependent) = requirement
                && fix.is_guess()
            {
                fix.grounds = FixGrounds::PrerequisiteOf(dependent);
            }
            if fix.reason.need() != BackportNeed::Needed || matches!(fix.grounds, FixGrounds::PrerequisiteOf(_)) {
                fix.reason = facts.judge_required(requirement);
            }
        }
        let reason = fix.reason;
        let mended = [named.clone(), facts.firm_culprits()].concat();
        fix.follows = self.fixes_among_mended(mended, reason);
        fix.follows_by_name = named;
        let rejection = branch.rejections.of(id, fix.analysis.subject.message());
        fix.remark = rejection.filter(|found| found.reason == reason).map(|found| found.remark).unwrap_or_default();
        Ok(Some(fix))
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
    fn list_later_fixes(&mut self, id: Id) -> Result<()> {
        let catalog = self.branch.scene.catalog;
        let newest_first: Vec<Id> = self.branch.unreached_commits().rev().collect();
        let stages = StagePlan { skips_bisection_advice: true, ..StagePlan::default() };
        let later = later_fixes_among(self.finder, catalog, &[id], &newest_first, &stages, &mut |_, _| {})?;
        for analysis in later.fixes {
            let is_mere_guess =
                analysis.answers().all(|answer| answer.local_id() == id && answer.confidence() == Confidence::Low);
            if let Some(later_fix) = analysis.subject.fix_id()
                && !is_mere_guess
            {
                self.listed.entry(later_fix).or_insert(FixGrounds::Selected);
            }
        }
        Ok(())
    }

    /// Returns the commits that a needed fix asks to have picked first and that the branch lacks, and lists them.
    fn note_prerequisites(&mut self, id: Id, warnings: &mut Vec<String>) -> Result<Vec<Id>> {
        let repo = self.branch.scene.repo;
        let mut lacked = Vec::new();
        for digits in stable_prerequisites(&repo.commit(id)?.message) {
            let Some(prerequisite) = repo.commit_named(digits) else {
                let fix = repo.abbreviate(id, None);
                warnings.push(format!("{fix} asks for {digits} to be picked first, which is no commit of this clone"));
                continue;
            };
            if self.branch.copy_of(prerequisite)?.is_none() && !lacked.contains(&prerequisite) {
                self.listed.entry(prerequisite).or_insert(FixGrounds::PrerequisiteOf(id));
                self.required.entry(prerequisite).or_insert(NeedReason::PrerequisiteOf(id));
                lacked.push(prerequisite);
            }
        }
        Ok(lacked)
    }

    /// Notes that the branch needs all commits of a merged fix, given that it needs this one.
    fn require_rest_of_merge(&mut self, needed: Id) {
        let merged = self.request.merged.iter().filter(|merged| merged.commits.contains(&needed));
        for &id in merged.flat_map(|merged| &merged.commits) {
            if !self.is_needed(id) {
                self.required.entry(id).or_insert(NeedReason::MergedWith(needed));
            }
        }
    }

    /// Tells each member of a series which others the branch lacks and may need.
    fn link_series(&self, fixes: &mut [PlannedFix]) {
        let is_open = |id: &Id| {
            let need = self.verdicts.get(id).map(|reason| reason.need());
            matches!(need, Some(BackportNeed::Needed | BackportNeed::Unsure | BackportNeed::Rejected))
        };
        for fix in fixes.iter_mut().filter(|fix| is_open(&fix.id)) {
            let members = self.series.iter().filter(|members| members.contains(&fix.id)).flatten();
            fix.series = members.copied().filter(|id| *id != fix.id && is_open(id)).collect();
        }
    }
}

/// Returns the best reason to take a commit for a fix. That it follows another up says more than a guess does, and
/// less than anything else.
fn best_grounds(fix: &PlannedFix, listed_as: Option<FixGrounds>) -> FixGrounds {
    let is_stated = fix.analysis.subject.selected_by() != SelectedBy::Argument && !fix.is_selected_by_guess();
    match listed_as {
        Some(FixGrounds::Selected) if !is_stated => fix.grounds,
        Some(grounds) => grounds,
        None if is_stated => FixGrounds::Selected,
        None => fix.grounds,
    }
}
