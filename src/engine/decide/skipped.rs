//! Lists the commits that were stepped past on the way to an answer, so that a report can say why.

use super::candidates::RankedCandidates;
use super::distinct::distinct_by;
use crate::data::{Candidate, Id, SkipReason, SkippedCommit, Trail, TrailStep, fixed_lines};
use crate::engine::gather::GatheredFacts;

/// Returns the commits that came too late, and those that a trail stepped past before it reached the best candidate or
/// the owner of a fixed line. What lies beyond those, or on a trail that only gathers evidence, was never in the way.
pub fn commits_in_the_way(facts: &GatheredFacts, ranked: &RankedCandidates) -> Vec<SkippedCommit> {
    let best = ranked.candidates.first().map(Candidate::local_id);
    let before_best = facts.trails.iter().flat_map(|trail| steps_before(trail, best));
    let before_owners =
        fixed_lines(&facts.trails).flat_map(|trail| trail.steps.iter().take_while(|step| step.skipped.is_some()));

    let mut reasons: Vec<(Id, SkipReason)> = facts.too_late.iter().map(|&id| (id, SkipReason::AfterReport)).collect();
    for step in before_best.chain(before_owners) {
        if let Some(reason) = step.skipped
            && !ranked.answers().any(|answer| answer.local_id() == step.commit())
        {
            reasons.push((step.commit(), reason));
        }
    }
    let reasons = distinct_by(reasons, |&(id, _)| id);
    reasons.into_iter().map(|(id, reason)| SkippedCommit { commit: facts.passed_over[&id].clone(), reason }).collect()
}

/// Returns the steps of a trail that are newer than the commit, or none when the trail does not reach it.
fn steps_before(trail: &Trail, commit: Option<Id>) -> &[TrailStep] {
    let position = trail.steps.iter().position(|step| Some(step.commit()) == commit);
    &trail.steps[..position.unwrap_or(0)]
}
