//! Draws the conclusion of a search: rewrites the analysis in the light of the runs.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::obstacles::hints_for_obstacles;
use crate::base::error::Result;
use crate::data::{
    Analysis, Basis, Candidate, Change, Commit, Confidence, Doubt, Evidence, EvidenceKind, FoundBy, Id, Proof,
    ProofOutcome, RunPurpose, SHALLOW_WARNING, Status, Support, TestResult, TestRun, TrailStep, UNSHALLOW_HINT,
    fixed_lines,
};
use crate::repo::{Copies, Repo};

/// Of the commits between a failure and a pass, at most this many become candidates.
const MAX_CANDIDATES: usize = 32;

/// Returns the analysis with the proof attached, and with the commits that the runs leave as its candidates.
///
/// `suspects_by_odds` holds the proof's suspects, the likeliest first. `runs_of_form` were made with the form of the test
/// that the search ended with.
pub fn conclude(
    repo: &Repo,
    mut analysis: Analysis,
    mut proof: Proof,
    suspects_by_odds: &[Id],
    runs_of_form: &[TestRun],
) -> Result<Analysis> {
    analysis.hints.extend(hints_for_obstacles(&proof, &analysis.candidates));
    if let Some(warning) = warning_of_another_failure(repo, &proof, runs_of_form) {
        analysis.warn(warning);
        analysis.hints.push("--fails-with <regex> makes any other failure count as untestable".into());
        // Failures of another kind, all the way back, say nothing against the ranking.
        if proof.finding == ProofOutcome::FailsThroughout && analysis.status == Status::Found {
            return Ok(Analysis { bisect: None, proof: Some(proof), ..analysis });
        }
    }
    let ranked = std::mem::take(&mut analysis.candidates);
    let suspects: FxHashSet<Id> = suspects_by_odds.iter().copied().collect();
    warn_of_cleared_claims(repo, &mut analysis, &ranked, &suspects);

    let candidate_ids = if proof.finding == ProofOutcome::FailsThroughout {
        let ids = candidates_without_a_pass(&mut analysis, &proof, &ranked, &suspects);
        if !may_replace_ranking(repo, &ranked, ids[0])? {
            return Ok(with_doubted_ranking(repo, Analysis { candidates: ranked, ..analysis }, proof));
        }
        proof.is_birth = ids[0] == proof.first_failure
            && find_candidate(&ranked, ids[0]).is_some_and(|oldest| !oldest.is_at_boundary);
        ids
    } else {
        suspects_by_odds.iter().copied().take(MAX_CANDIDATES).collect()
    };
    let mut candidates = Vec::new();
    for id in candidate_ids {
        let candidate = match find_candidate(&ranked, id) {
            Some(candidate) => candidate.clone(),
            None => unranked_candidate(repo, id)?,
        };
        candidates.push(with_test_evidence(repo, &proof, candidate)?);
    }
    if proof.finding == ProofOutcome::Proved && analysis.subject.symptom().is_none() {
        proof.written = older_writer(repo, &analysis, &ranked, proof.first_failure)?;
    }
    let verdict = vec![candidates[0].commit.id];
    analysis.candidates = candidates;
    revise_shallow_warning(repo, &mut analysis, &proof);
    analysis.skipped.retain(|skipped| !suspects.contains(&skipped.commit.id));
    Ok(Analysis { status: Status::Found, verdict, bisect: None, proof: Some(proof), ..analysis })
}

/// Tells whether a search that found no pass may put this commit first. Any test fails at the start of history or of a
/// file's name, so such a commit never replaces a good answer, and a commit that the ranking did not list replaces none.
fn may_replace_ranking(repo: &Repo, ranked: &[Candidate], id: Id) -> Result<bool> {
    let Some(best) = ranked.first().filter(|best| best.local_id() != id) else { return Ok(true) };
    let Some(candidate) = find_candidate(ranked, id) else { return Ok(false) };
    let is_root_or_rename = repo.parents(id)?.is_empty() || repo.changes(id)?.iter().any(is_rename);
    Ok(best.confidence() == Confidence::Low || !is_root_or_rename && candidate.found_by.is_on_changed_line())
}

fn is_rename(change: &Change) -> bool {
    change.old.as_ref().is_some_and(|old| &old.path != change.path())
}

/// Returns the ranking's own answer, marked as doubtful, for a search that speaks against it but has no better one.
fn with_doubted_ranking(repo: &Repo, mut analysis: Analysis, proof: Proof) -> Analysis {
    let best = analysis.candidates[0].local_id();
    if !proof.suspects.contains(&best) {
        let best = repo.abbreviate(best, None);
        analysis.warn(format!("the test also fails without {best}, so the ranking's answer is in doubt"));
    }
    for candidate in &mut analysis.candidates {
        let is_suspect = proof.suspects.contains(&candidate.local_id());
        candidate.doubts.push(if is_suspect { Doubt::SearchCut } else { Doubt::Unsettled });
    }
    Analysis { bisect: None, proof: Some(proof), ..analysis }
}

fn find_candidate(candidates: &[Candidate], id: Id) -> Option<&Candidate> {
    candidates.iter().find(|candidate| candidate.local_id() == id)
}

/// Returns a warning when the oldest failure differs from the bug's in its status or its kind of error. There is none
/// when `--fails-with` or the signature has vouched for every failure.
fn warning_of_another_failure(repo: &Repo, proof: &Proof, runs: &[TestRun]) -> Option<String> {
    if proof.is_matched || proof.signature.is_some() {
        return None;
    }
    let failures = || runs.iter().filter(|run| run.result == TestResult::Fail);
    let bug_kind = kind_of_failure(failures().find(|run| run.purpose == RunPurpose::Bug)?);
    let oldest_kind = kind_of_failure(failures().find(|run| run.commit == Some(proof.first_failure))?);
    if bug_kind == oldest_kind {
        return None;
    }
    let oldest = repo.abbreviate(proof.first_failure, None);
    Some(format!("the test fails in another way at {oldest} ({oldest_kind}) than where the bug shows ({bug_kind})"))
}

/// Returns how a run ended, with the name of its error if the output gives one, as in "exit 1, ImportError".
fn kind_of_failure(run: &TestRun) -> String {
    let label = run.complaint.split_once(": ").map_or("", |(label, _)| label);
    // A path or a piece of code can also stand before a colon.
    let is_error_name = !label.is_empty() && !label.contains(['/', '`', '(']);
    if is_error_name { format!("{}, {label}", run.ending) } else { run.ending.to_string() }
}

/// Warns of each commit that was given as the culprit and that the runs have cleared.
fn warn_of_cleared_claims(repo: &Repo, analysis: &mut Analysis, ranked: &[Candidate], suspects: &FxHashSet<Id>) {
    for candidate in ranked {
        if candidate.basis.is_given() && !suspects.contains(&candidate.local_id()) {
            let claimed = repo.abbreviate(candidate.commit.id, None);
            analysis.warn(format!("the fix points to {claimed}, but that is not where the test begins to fail"));
        }
    }
}

/// Returns the candidates, the best first, for a test that failed as far back as it could run.
///
/// The test may begin to run where the feature was born, or merely where something that it needs was. The oldest failure
/// is taken for the birth when it wrote a line that the fix changes. If it did not, a hint may be added to the analysis.
fn candidates_without_a_pass(
    analysis: &mut Analysis,
    proof: &Proof,
    ranked: &[Candidate],
    suspects: &FxHashSet<Id>,
) -> Vec<Id> {
    let oldest_failure = proof.first_failure;
    let is_birth = find_candidate(ranked, oldest_failure).is_some_and(|oldest| oldest.found_by.is_on_changed_line());
    if !is_birth && !proof.carried.is_empty() && suspects.len() > 1 {
        let hint = "the carried files may need code that older commits lack; a self-contained test reaches further";
        analysis.hints.push(hint.into());
    }
    let left: Vec<&Candidate> = ranked.iter().filter(|candidate| suspects.contains(&candidate.local_id())).collect();
    let leader = left.iter().find(|candidate| !is_birth || candidate.confidence() > Confidence::Low);
    let mut ids = vec![leader.map_or(oldest_failure, |candidate| candidate.local_id())];
    for id in left.iter().map(|candidate| candidate.local_id()).chain([oldest_failure]) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}

/// Returns a candidate for a commit that only the test points to.
fn unranked_candidate(repo: &Repo, id: Id) -> Result<Candidate> {
    let original = Copies::original_of(repo, id)?;
    Ok(Candidate {
        picked_as: (original != id).then_some(id),
        is_at_boundary: repo.is_shallow_boundary(id),
        ..Candidate::new(repo.commit(original)?, FoundBy::Test)
    })
}

/// Returns the candidate with the test's result as its first evidence, and with the basis and doubts that follow.
fn with_test_evidence(repo: &Repo, proof: &Proof, mut candidate: Candidate) -> Result<Candidate> {
    let id = candidate.local_id();
    let sentence = evidence_sentence(proof, id, repo.parents(id)?.len());
    candidate.evidence.insert(0, Evidence::new(EvidenceKind::Test, sentence));
    match proof.finding {
        ProofOutcome::Proved => {
            candidate.basis = Basis::Proved;
            candidate.doubts.clear();
        }
        ProofOutcome::OneOf | ProofOutcome::Unreliable | ProofOutcome::Fixed => candidate.doubts.push(Doubt::Unsettled),
        ProofOutcome::FailsThroughout => {
            let is_birth = proof.is_birth && id == proof.first_failure && candidate.found_by.is_on_changed_line();
            if is_birth && !candidate.basis.is_given() {
                candidate.basis = Basis::Inferred(Support::Unrivalled);
            }
            candidate.doubts.push(Doubt::SearchCut);
        }
    }
    Ok(candidate)
}

fn evidence_sentence(proof: &Proof, id: Id, parent_count: usize) -> &'static str {
    if proof.finding == ProofOutcome::Proved {
        match parent_count {
            1 => "the test fails here and passes at its parent",
            _ => "the test fails at this merge and passes at each of its parents",
        }
    } else if id == proof.first_failure {
        match parent_count {
            0 => "the test fails here, where the history begins",
            1 => "the test fails here and cannot run at its parent",
            _ => "the test fails here and cannot run at one of its parents",
        }
    } else if proof.runs.iter().any(|run| run.commit == Some(id)) {
        "the test cannot run here"
    } else if proof.finding == ProofOutcome::FailsThroughout {
        "it is older than the test was found to reach"
    } else {
        "it lies among commits at which the test cannot run"
    }
}

/// Returns the best-ranked ancestor of the proved commit that wrote the fixed lines, or `None` when the proved commit
/// wrote some itself. A test shows where a bug became reachable, which can be later than where it was written.
fn older_writer(repo: &Repo, analysis: &Analysis, ranked: &[Candidate], proved: Id) -> Result<Option<Arc<Commit>>> {
    let steps = fixed_lines(&analysis.trails).flat_map(|trail| trail.since_rewrite());
    let writers: FxHashSet<Id> = steps.filter(|step| step.skipped.is_none()).map(TrailStep::commit).collect();
    if writers.contains(&proved) {
        return Ok(None);
    }
    for candidate in ranked {
        if writers.contains(&candidate.local_id()) && repo.dag().reaches(&[proved], candidate.local_id())? {
            return Ok(Some(candidate.commit.clone()));
        }
    }
    Ok(None)
}

/// Warns of a shallow clone when a suspect lies on its boundary. Otherwise the runs have shown that the missing history
/// does not matter, and the ranking's warning is taken back.
fn revise_shallow_warning(repo: &Repo, analysis: &mut Analysis, proof: &Proof) {
    if proof.suspects.iter().any(|&id| repo.is_shallow_boundary(id)) {
        for candidate in &mut analysis.candidates {
            candidate.doubts.push(Doubt::OwnerHidden);
        }
        analysis.warn(SHALLOW_WARNING);
        analysis.hints.push(UNSHALLOW_HINT.into());
    } else {
        analysis.warnings.retain(|warning| warning != SHALLOW_WARNING);
        analysis.hints.retain(|hint| hint != UNSHALLOW_HINT);
    }
}
