//! From a branch and a range to the plan.

use rustc_hash::{FxHashMap, FxHashSet};

use super::later::{self, line_of, named_by};
use super::need::Facts;
use super::picks::{Draft, Tried};
use super::{Branch, Examiner, Progress, dependencies, tips_of};
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{
    Analysis, BackportNeed, BackportPlan, Confidence, Id, NeedReason, PickOutcome, PlannedFix, UNSHALLOW_HINT,
};
use crate::repo::Reference;
use crate::stages::releases::Catalog;

pub enum Scope {
    /// The fixes that HEAD has and the branch does not reach.
    SinceFork,
    /// The fixes among these commits.
    Range(Vec<Id>),
    /// These commits, fixes or not.
    Fixes(Vec<Id>),
}

/// `name` is any revision. Follow-ups that come after the scope are planned too, since a fix must not go without them.
pub fn plan(examiner: &Examiner<'_>, name: &str, scope: Scope, progress: Progress<'_>) -> Result<BackportPlan> {
    let (repo, are_named) = (examiner.pipeline.repo(), matches!(scope, Scope::Fixes(_)));
    let tip = repo.resolve(name)?;
    let commits = match scope {
        Scope::SinceFork => repo.range(&[repo.resolve("HEAD")?], &[tip])?,
        Scope::Range(commits) | Scope::Fixes(commits) => commits,
    };
    let mut upstream = tips_of(repo, &commits)?.into_iter().map(|id| line_of(repo, id)).collect::<Result<Vec<_>>>()?;
    upstream.sort_unstable();
    upstream.dedup();
    let catalog = Catalog::of(repo, vec![Reference { name: name.to_owned(), commit: tip }], &upstream)?;
    let history = catalog.graph.ancestors(repo, &[tip])?;
    let mut warnings = Vec::new();
    if !upstream.is_empty() && catalog.graph.fork(repo, tip, &catalog.graph.ancestors(repo, &upstream)?)?.is_none() {
        if repo.is_shallow() {
            return Err(Error::new(format!("this shallow clone does not reach back to where '{name}' forked"))
                .hint(UNSHALLOW_HINT));
        }
        warnings.push(format!("'{name}' shares no history with these commits, so only copies and code can tell"));
    } else if repo.is_shallow() {
        warnings.push("this clone is shallow, so culprits may be misjudged".into());
    }
    let branch =
        Branch { scene: examiner.pipeline.scene(&catalog), tip, history, upstream, copies: Default::default() };

    let chosen = if are_named { commits.clone() } else { examiner.fixes_among(&commits)? };
    let mut examined = FxHashMap::default();
    let (work, mut done) = (|&id: &Id| examine(examiner, &branch, id), 0);
    in_order(&chosen, examiner.threads, work, |&id, found| {
        examined.insert(id, found);
        done += 1;
        progress(done, chosen.len());
        Ok(())
    })?;
    let mut planner =
        Planner { examiner, branch: &branch, examined, scope: commits.iter().copied().collect(), are_named };
    let mut fixes = planner.judge_all()?;
    try_picks(&branch, &mut fixes, examiner.threads)?;
    link_follow_ups(&mut fixes);
    Ok(BackportPlan { branch: name.to_owned(), fixes, scanned: commits.len(), warnings })
}

fn examine(examiner: &Examiner<'_>, branch: &Branch<'_>, id: Id) -> (Analysis, Facts) {
    let gather = || Facts::gather(examiner, branch, id, &examiner.fix(id)?);
    gather().unwrap_or_else(|error| (examiner.failure(id, error), Facts::failed()))
}

struct Planner<'a> {
    examiner: &'a Examiner<'a>,
    branch: &'a Branch<'a>,
    examined: FxHashMap<Id, (Analysis, Facts)>,
    scope: FxHashSet<Id>,
    are_named: bool,
}

impl Planner<'_> {
    /// Oldest first, since a fix is needed when the commit that it mends is.
    fn judge_all(&mut self) -> Result<Vec<PlannedFix>> {
        let (branch, graph) = (self.branch, &self.branch.scene.catalog.graph);
        let (mut fixes, mut verdicts) = (Vec::new(), FxHashMap::<Id, NeedReason>::default());
        for &id in graph.ids() {
            let in_scope = self.scope.contains(&id);
            if !in_scope && (branch.history.contains(id) || verdicts.is_empty()) {
                continue;
            }
            let is_needed = |id: &Id| verdicts.get(id).is_some_and(|because| because.need() == BackportNeed::Needed);
            let declared = self.examiner.pipeline.options.declared;
            let named = if declared { named_by(branch.scene.repo, id)? } else { Vec::new() };
            if !in_scope && !self.examined.contains_key(&id) && !named.iter().any(is_needed) {
                continue;
            }
            let followed: Vec<(Id, Option<Id>)> =
                named.iter().map(|&named| Ok((named, branch.copy_of(named)?))).collect::<Result<_>>()?;
            let follows_up = followed.iter().any(|(named, copy)| copy.map_or(is_needed(named), |copy| copy != *named));
            let late = || examine(self.examiner, branch, id);
            let Some((analysis, facts)) = self.examined.remove(&id).or_else(|| follows_up.then(late)) else {
                continue;
            };
            let because = facts.judge(id, &followed, |id| verdicts.get(&id).copied());
            let mut follows: Vec<Id> =
                named.into_iter().chain(facts.culprits()).filter(|id| verdicts.contains_key(id)).collect();
            follows.extend(if let NeedReason::FollowsNeeded(id) = because { Some(id) } else { None });
            follows.sort_by_key(|&id| graph.position(id));
            follows.dedup();
            verdicts.insert(id, because);
            if self.are_named && in_scope && because.need() != BackportNeed::Unaffected {
                self.examine_later_fixes(id)?;
            }
            fixes.push(PlannedFix { id, analysis, reason: because, pick: None, follows, follow_ups: Vec::new() });
        }
        Ok(fixes)
    }

    /// A range traces all of its fixes anyway. For a named fix, those that do not name it must be looked for.
    fn examine_later_fixes(&mut self, id: Id) -> Result<()> {
        let (branch, catalog) = (self.branch, self.branch.scene.catalog);
        let later: Vec<Id> =
            catalog.graph.ids().iter().rev().copied().filter(|&id| !branch.history.contains(id)).collect();
        for analysis in later::among(self.examiner, catalog, &[id], &later, &mut |_, _| {})?.fixes {
            let is_firm =
                analysis.answers().any(|answer| answer.local_id() != id || answer.confidence() > Confidence::Low);
            if let Some(later) = analysis.subject.fix_id().filter(|later| is_firm && !self.examined.contains_key(later))
            {
                self.examined.insert(later, examine(self.examiner, branch, later));
            }
        }
        Ok(())
    }
}

/// Each needed fix is tried after the clean ones before it. One that mends a fix which does not apply waits for that.
fn try_picks(branch: &Branch<'_>, fixes: &mut [PlannedFix], threads: usize) -> Result<()> {
    let (mut draft, mut stuck, mut stuck_ids) = (Draft::new(branch.scene.repo, branch.tip), Vec::new(), Vec::new());
    for (at, fix) in fixes.iter_mut().enumerate().filter(|(_, fix)| fix.reason.need() == BackportNeed::Needed) {
        let awaited: Vec<Id> = fix.follows.iter().copied().filter(|id| stuck_ids.contains(id)).collect();
        let mut trial = draft.clone();
        match trial.pick(fix.id)? {
            Tried::Applied if awaited.is_empty() => (draft, fix.pick) = (trial, Some(PickOutcome::default())),
            Tried::Empty if awaited.is_empty() => fix.reason = NeedReason::NothingToChange,
            tried => {
                let conflicts = if let Tried::Conflicts(conflicts) = tried { conflicts } else { Vec::new() };
                stuck.push((at, fix.id, draft.clone(), conflicts, awaited));
                stuck_ids.push(fix.id);
            }
        }
    }
    in_order(
        &stuck,
        threads,
        |(_, id, draft, conflicts, awaited)| dependencies::explain(branch, draft, *id, conflicts, awaited),
        |&(at, ..), pick| pick.map(|pick| fixes[at].pick = Some(pick)),
    )
}

fn link_follow_ups(fixes: &mut [PlannedFix]) {
    let places: FxHashMap<Id, usize> = fixes.iter().enumerate().map(|(at, fix)| (fix.id, at)).collect();
    for at in (0..fixes.len()).rev() {
        let is_lacked = matches!(fixes[at].reason.need(), BackportNeed::Needed | BackportNeed::Unsure);
        let chain: Vec<Id> =
            is_lacked.then_some(fixes[at].id).into_iter().chain(fixes[at].follow_ups.clone()).collect();
        for earlier in fixes[at].follows.clone() {
            let follow_ups = &mut fixes[places[&earlier]].follow_ups;
            follow_ups.extend(&chain);
            follow_ups.sort_by_key(|id| places[id]);
            follow_ups.dedup();
        }
    }
}
