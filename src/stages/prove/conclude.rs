//! The analysis again, in the light of the runs.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::data::{
    Analysis, Basis, Candidate, Commit, Confidence, Doubt, Evidence, EvidenceKind, FoundBy, Id, Proof, ProofOutcome,
    RunPurpose, SHALLOW_WARNING, Status, Support, TestResult, TestRun, TrailStep, UNSHALLOW_HINT, fixed_lines,
};
use crate::repo::Repo;

/// Of the commits between a failure and a pass, this many become candidates.
const MOST_CANDIDATES: usize = 32;

/// `likeliest` are the proof's suspects by their odds.
pub fn conclude(repo: &Repo, mut analysis: Analysis, mut proof: Proof, likeliest: &[Id]) -> Result<Analysis> {
    let first = proof.first_failure;
    if let Some((bug, there)) = other_failure(&proof) {
        let first = repo.abbreviate(first, None);
        analysis.warn(format!("the test fails in another way at {first} ({there}) than where the bug shows ({bug})"));
        analysis.hints.push("--fails-with <regex> makes any other failure count as untestable".into());
        // Failures of another kind, all the way back, say nothing against the ranking.
        if proof.finding == ProofOutcome::FailsThroughout && analysis.status == Status::Found {
            return Ok(Analysis { bisect: None, proof: Some(proof), ..analysis });
        }
    }
    let ranked = std::mem::take(&mut analysis.candidates);
    let suspects: FxHashSet<Id> = likeliest.iter().copied().collect();
    for cleared in ranked.iter().filter(|one| one.basis.is_given() && !suspects.contains(&one.local_id())) {
        let named = repo.abbreviate(cleared.commit.id, None);
        analysis.warn(format!("the fix points to {named}, but that is not where the test begins to fail"));
    }
    let ranked_as = |id: Id| ranked.iter().find(|one| one.local_id() == id);
    let ids: Vec<Id> = match proof.finding {
        ProofOutcome::Proved | ProofOutcome::OneOf => likeliest.iter().copied().take(MOST_CANDIDATES).collect(),
        // The test may begin to run where the feature was born, or merely where something that it needs was.
        ProofOutcome::FailsThroughout => {
            let is_birth = ranked_as(first).is_some_and(|one| one.source.is_on_changed_line());
            if !is_birth && !proof.carried.is_empty() && likeliest.len() > 1 {
                let hint =
                    "the carried files may need code that older commits lack; a self-contained test reaches further";
                analysis.hints.push(hint.into());
            }
            let leads = |id: &&Id| ranked_as(**id).is_some_and(|one| !is_birth || one.confidence() > Confidence::Low);
            let best = *likeliest.iter().find(leads).unwrap_or(&first);
            let others = likeliest.iter().copied().filter(|&id| id != best && (id == first || ranked_as(id).is_some()));
            [best].into_iter().chain(others).collect()
        }
    };
    let mut candidates = Vec::new();
    for id in ids {
        let candidate = ranked_as(id).cloned().map_or_else(|| unranked(repo, id), Ok)?;
        candidates.push(in_light_of(repo, &proof, candidate)?);
    }
    if proof.finding == ProofOutcome::Proved && analysis.subject.symptom().is_none() {
        proof.written = older_writer(repo, &analysis, &ranked, first)?;
    }
    if proof.suspects.iter().any(|&id| repo.is_shallow_boundary(id)) {
        candidates.iter_mut().for_each(|candidate| candidate.doubts.push(Doubt::OwnerHidden));
        analysis.warn(SHALLOW_WARNING);
        analysis.hints.push(UNSHALLOW_HINT.into());
    } else {
        analysis.warnings.retain(|warning| warning != SHALLOW_WARNING);
        analysis.hints.retain(|hint| hint != UNSHALLOW_HINT);
    }
    analysis.skipped.retain(|skipped| !suspects.contains(&skipped.commit.id));
    let verdict = vec![candidates[0].commit.id];
    Ok(Analysis { status: Status::Found, verdict, candidates, bisect: None, proof: Some(proof), ..analysis })
}

/// How the bug failed and how the first failure did, when they differ in status or in the kind of error.
fn other_failure(proof: &Proof) -> Option<(String, String)> {
    let failures = || proof.runs.iter().filter(|run| run.result == TestResult::Fail && !proof.is_matched);
    let bug = failures().find(|run| run.purpose == RunPurpose::Bug)?;
    let first = failures().find(|run| run.commit == Some(proof.first_failure))?;
    let kind = |run: &TestRun| {
        let label = run.complaint.split_once(": ").map_or("", |(label, _)| label);
        let is_a_name = !label.is_empty() && !label.contains(['/', '`', '(']);
        if is_a_name { format!("{}, {label}", run.ending) } else { run.ending.to_string() }
    };
    Some((kind(bug), kind(first))).filter(|(bug, first)| bug != first)
}

fn unranked(repo: &Repo, id: Id) -> Result<Candidate> {
    let original = repo.original_of(id)?;
    let (picked_as, boundary) = ((original != id).then_some(id), repo.is_shallow_boundary(id));
    Ok(Candidate { picked_as, boundary, ..Candidate::new(repo.commit(original)?, FoundBy::Test) })
}

fn in_light_of(repo: &Repo, proof: &Proof, mut candidate: Candidate) -> Result<Candidate> {
    let id = candidate.local_id();
    let sentence = match (proof.finding, repo.parents(id)?.len()) {
        (ProofOutcome::Proved, 1) => "the test fails here and passes at its parent",
        (ProofOutcome::Proved, _) => "the test fails at this merge and passes at each of its parents",
        (_, 0) if id == proof.first_failure => "the test fails here, where the history begins",
        (_, 1) if id == proof.first_failure => "the test fails here and cannot run at its parent",
        _ if id == proof.first_failure => "the test fails here and cannot run at one of its parents",
        _ if proof.runs.iter().any(|run| run.commit == Some(id)) => "the test cannot run here",
        (ProofOutcome::FailsThroughout, _) => "it is older than the test was found to reach",
        _ => "it lies among commits at which the test cannot run",
    };
    candidate.evidence.insert(0, Evidence::new(EvidenceKind::Test, sentence));
    if proof.finding == ProofOutcome::Proved {
        return Ok(Candidate { basis: Basis::Proved, doubts: Vec::new(), ..candidate });
    }
    let wrote_and_fails = id == proof.first_failure && candidate.source.is_on_changed_line();
    if proof.finding == ProofOutcome::FailsThroughout && wrote_and_fails && !candidate.basis.is_given() {
        candidate.basis = Basis::Inferred(Support::Unrivalled);
    }
    candidate.doubts.push(if proof.finding == ProofOutcome::OneOf { Doubt::Unsettled } else { Doubt::SearchCut });
    Ok(candidate)
}

/// A test shows where a bug became reachable, which can be later than where it was written.
fn older_writer(repo: &Repo, analysis: &Analysis, ranked: &[Candidate], proved: Id) -> Result<Option<Arc<Commit>>> {
    let edits =
        fixed_lines(&analysis.trails).flat_map(|trail| trail.since_rewrite()).filter(|step| step.skipped.is_none());
    let writers: FxHashSet<Id> = edits.map(TrailStep::commit).collect();
    if writers.contains(&proved) {
        return Ok(None);
    }
    for writer in ranked.iter().filter(|one| writers.contains(&one.local_id())) {
        if repo.reaches(&[proved], writer.local_id())? {
            return Ok(Some(writer.commit.clone()));
        }
    }
    Ok(None)
}
