//! Records what a backport plan says about one fix.

use super::builder::RecordBuilder;
use crate::data::{
    AfterDependencies, AnalysisRecord, BackportPlan, Candidate, Dependency, DependencyKind, HexId, NeedReason, Path,
    PickOutcome, PlannedFix, RecordedBackport, RecordedDependency, RecordedFailure, RecordedPlan,
};
use crate::repo::Repo;
use crate::report::item::ReportItem;

impl RecordBuilder {
    /// Builds a record for each fix of a plan, which is that of its analysis with a `backport` field.
    pub fn build_plan(self, repo: &Repo, plan: &BackportPlan, options_digest: &str) -> Vec<AnalysisRecord> {
        let whole = RecordedPlan {
            tip: HexId::new(plan.tip),
            picks: plan.pick_count(),
            tested_with: plan.test.as_ref().map(|test| test.command.clone()),
        };
        let record = |fix: &PlannedFix| {
            let item = ReportItem { options_digest, ..ReportItem::alone(repo, &fix.analysis) };
            let backport = RecordedBackport { plan: Some(whole.clone()), ..record_backport(&plan.branch, fix) };
            AnalysisRecord { backport: Some(Box::new(backport)), ..self.build(&item) }
        };
        plan.fixes.iter().map(record).collect()
    }
}

fn record_backport(branch: &str, fix: &PlannedFix) -> RecordedBackport {
    let culprit = inferred_culprit(fix);
    let remark = if fix.remark.is_empty() { String::new() } else { format!(": {}", fix.remark) };
    let mut backport = RecordedBackport {
        branch: branch.to_owned(),
        status: fix.reason.need().name().to_owned(),
        reason: fix.reason.reason(|id| id.to_string()) + &remark,
        follows: HexId::list(&fix.follows),
        follow_ups: HexId::list(&fix.follow_ups),
        why: Some(fix.why_it_is_a_fix()),
        guess: fix.is_guess(),
        culprit_confidence: culprit.map(|culprit| culprit.confidence().name().to_owned()),
        culprit_probability: culprit.and_then(Candidate::probability),
        series: HexId::list(&fix.series),
        ..fix.pick.as_ref().map(record_pick).unwrap_or_default()
    };
    match fix.reason {
        NeedReason::Copied(copy, matched_by) => {
            backport.copy = Some(HexId::new(copy));
            backport.matched_by = Some(matched_by.name().to_owned());
        }
        NeedReason::Took { original, .. } if !fix.follows.contains(&original) => {
            backport.follows.push(HexId::new(original));
        }
        _ => {}
    }
    backport
}

/// Returns a record in which only the fields about the pick are set.
fn record_pick(pick: &PickOutcome) -> RecordedBackport {
    RecordedBackport {
        clean: Some(pick.is_picked),
        conflicts: Some(pick.conflicts.iter().map(Path::to_string).collect()),
        depends_on: Some(pick.dependencies.iter().map(|dependency| HexId::new(dependency.id)).collect()),
        clean_after_dependencies: Some(pick.afterwards == AfterDependencies::Clean),
        only_docs: pick.conflicts_only_in_docs,
        only_docs_after_dependencies: pick.afterwards == AfterDependencies::DocsConflict,
        skipped_merge_driver: pick.has_skipped_driver,
        dependencies: pick.dependencies.iter().map(record_dependency).collect(),
        waits_for: HexId::list(&pick.waits_for),
        failure: pick.failure.as_ref().map(|failure| RecordedFailure {
            ending: failure.ending.to_string(),
            complaint: failure.complaint.clone(),
            log: failure.log.display().to_string(),
        }),
        ..RecordedBackport::default()
    }
}

fn record_dependency(dependency: &Dependency) -> RecordedDependency {
    let (kind, name) = match &dependency.kind {
        DependencyKind::Lines => ("lines", None),
        DependencyKind::Defines(name) => ("definition", Some(name.clone())),
        DependencyKind::StopsUsing(name) => (RecordedDependency::REMOVED_USE, Some(name.clone())),
        DependencyKind::Prerequisite => (RecordedDependency::PREREQUISITE, None),
        DependencyKind::Mended => ("mended", None),
        DependencyKind::Series => ("series", None),
    };
    RecordedDependency {
        id: HexId::new(dependency.id),
        kind: kind.to_owned(),
        name,
        reverted_by: dependency.reverted_by.map(HexId::new),
        rejected: dependency.is_rejected,
    }
}

/// Returns the culprit that the plan's reason names, unless that culprit is given, as by a `Fixes:` trailer.
fn inferred_culprit(fix: &PlannedFix) -> Option<&Candidate> {
    let id = match fix.reason {
        NeedReason::HasCulprit(id) | NeedReason::LacksCulprit(id) | NeedReason::FollowsNeeded(id) => id,
        NeedReason::Took { original, .. } => original,
        _ => return None,
    };
    let culprit = fix.analysis.candidates.iter().find(|candidate| candidate.local_id() == id)?;
    (!culprit.basis.is_given()).then_some(culprit)
}
