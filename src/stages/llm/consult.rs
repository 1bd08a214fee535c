//! Decides whether to ask the model about a fix, runs the chosen workflow, and merges its answer into the analysis.

use std::sync::Arc;

use super::endpoint::Endpoint;
use super::model_text::on_one_line;
use super::role_runner::RoleRunner;
use super::tools::Toolbox;
use super::workflows::{ChosenCulprit, run_workflow};
use crate::base::error::{Error, Result};
use crate::data::{
    Analysis, Basis, Candidate, Confidence, Doubt, Evidence, EvidenceKind, FoundBy, Goal, Id, Method, ModelWorkflow,
    Options,
};
use crate::engine::gather::History;
use crate::repo::{Copies, Repo};

/// One result of a tool has this many characters. That is few, because every later turn pays for them again.
const TOOL_ROOM: usize = 2400;
/// A vulnerability is usually old, and recognising it in code of another shape takes whole functions.
const TOOL_ROOM_FOR_A_VULNERABILITY: usize = 4500;

/// Returns the analysis with the model's commit first. The model is not asked when the method needs none or the answer
/// is settled already. If asking fails, the offline answer stays, with a warning.
pub fn consult(endpoint: &Endpoint, history: &Arc<History>, options: &Arc<Options>, offline: Analysis) -> Analysis {
    let Method::Consulted { workflow, goal, escalate } = options.method else { return offline };
    let is_settled = offline
        .candidates
        .first()
        .is_none_or(|best| best.basis.is_given() || (escalate && best.confidence() == Confidence::High));
    // An escalation that was not needed leaves the answer under `auto`'s name.
    if is_settled && escalate {
        return offline;
    }
    let mut analysis = Analysis { algorithm: options.method.algorithm(), ..offline };
    if is_settled {
        return analysis;
    }

    let toolbox = match Toolbox::new(history.clone(), options.clone(), analysis.clone(), tool_room(workflow, goal)) {
        Ok(toolbox) => toolbox,
        Err(error) => return with_failure(analysis, error),
    };
    let mut runner = RoleRunner::new(endpoint, &toolbox);
    let choice = run_workflow(&mut runner, workflow, goal);
    analysis.consultation = Some(runner.into_record());
    match choice.and_then(|choice| adopt_choice(endpoint, &history.repo, options, &mut analysis, &choice)) {
        Ok(()) => analysis,
        Err(error) => with_failure(analysis, error),
    }
}

fn tool_room(workflow: ModelWorkflow, goal: Goal) -> usize {
    // `llm4szz` is meant for small models, whose context is short.
    if goal == Goal::Vulnerability && workflow != ModelWorkflow::Llm4szz {
        TOOL_ROOM_FOR_A_VULNERABILITY
    } else {
        TOOL_ROOM
    }
}

fn with_failure(mut analysis: Analysis, error: Error) -> Analysis {
    analysis.warn(format!("{error}; this is auto's answer"));
    analysis.hints.extend(error.hints);
    analysis
}

/// Makes the model's commit the verdict and the first candidate. When it fails, the analysis is unchanged.
fn adopt_choice(
    endpoint: &Endpoint,
    repo: &Repo,
    options: &Options,
    analysis: &mut Analysis,
    choice: &ChosenCulprit,
) -> Result<()> {
    let written = repo.commit(choice.commit)?.author.seconds();
    if analysis.subject.reported().is_some() && written > analysis.subject.reported() {
        return Err(Error::new("the model named a commit that was written after the bug was reported"));
    }
    let offline_rank = analysis.candidates.iter().position(|candidate| candidate.local_id() == choice.commit);
    let mut chosen = match offline_rank {
        Some(rank) => analysis.candidates.remove(rank),
        None => unranked_candidate(repo, options, analysis, choice.commit)?,
    };
    let overrules = offline_rank != Some(0);
    chosen.basis = Basis::Consulted {
        conviction: choice.certainty,
        trusted: endpoint.settings.trusted,
        overrules,
        offline: chosen.basis.support(),
    };
    if overrules {
        analysis.bisect = None;
        for other in &mut analysis.candidates {
            other.doubts.push(Doubt::Overruled);
        }
    }
    chosen.evidence.splice(..0, choice.reasons.iter().map(|reason| model_evidence(reason)));
    analysis.verdict = vec![chosen.commit.id];
    analysis.skipped.retain(|skipped| skipped.commit.id != choice.commit);
    analysis.candidates.insert(0, chosen);
    Ok(())
}

/// Returns a new candidate for a commit that the model found and the offline analysis did not rank.
fn unranked_candidate(repo: &Repo, options: &Options, analysis: &Analysis, commit: Id) -> Result<Candidate> {
    let original = Copies::original_of(repo, commit)?;
    let mut candidate = Candidate::new(repo.commit(original)?, FoundBy::Agent);
    candidate.picked_as = (original != commit).then_some(commit);
    candidate.is_at_boundary = repo.is_shallow_boundary(commit);
    // History that the ranking lacked, the model lacked too.
    if let Some(best) = analysis.candidates.first() {
        candidate.doubts = best.doubts.iter().copied().filter(|doubt| doubt.is_about_missing_history()).collect();
    }
    if candidate.is_at_boundary {
        candidate.doubts.push(Doubt::OwnerHidden);
    }
    if options.ignore_revs.contains(&commit) {
        candidate.doubts.push(Doubt::Listed);
    }
    Ok(candidate)
}

fn model_evidence(reason: &str) -> Evidence {
    Evidence::new(EvidenceKind::Model, format!("the model says: {}", on_one_line(reason)))
}
