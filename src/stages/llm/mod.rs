//! The methods that ask a language model, starting from `auto`'s answer. Nothing that a model says is trusted.

mod agentic;
mod answers;
mod briefing;
mod endpoint;
mod llm4szz;
mod mas;
mod naming;
mod review;
mod session;
pub mod tools;
mod wire;

pub use agentic::workflow as agentic_workflow;
pub use briefing::briefing;
pub use endpoint::{Endpoint, Settings};
pub use mas::workflow as mas_workflow;
pub use wire::Api;

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::data::{
    Analysis, Basis, Candidate, Confidence, Doubt, Evidence, EvidenceKind, FoundBy, Goal, Id, Method, ModelCertainty,
    ModelWorkflow, Options,
};
use crate::engine::gather::History;
use crate::repo::Repo;
use answers::on_one_line;
use session::Session;
use tools::Toolbox;

/// Characters in one tool result. Every later turn pays for them again.
const TOOL_ROOM: usize = 2400;
/// A flaw is old, and telling it in code of another shape takes whole functions.
const ROOM_FOR_A_FLAW: usize = 4500;

/// A commit that the model named, checked to be an ancestor of the fix.
struct Finding {
    commit: Id,
    reasons: Vec<String>,
    /// What the model says of itself.
    conviction: ModelCertainty,
}

/// Asks the model about the fix, unless the answer is settled. If that fails, the answer stays, with a warning.
pub fn consult(endpoint: &Endpoint, history: &Arc<History>, options: &Arc<Options>, offline: Analysis) -> Analysis {
    let Method::Consulted { workflow, goal, escalate } = options.method else { return offline };
    let is_settled = |best: &Candidate| best.basis.is_given() || (escalate && best.confidence() == Confidence::High);
    let algorithm = options.method.algorithm();
    if offline.candidates.first().is_none_or(is_settled) {
        return if escalate { offline } else { Analysis { algorithm, ..offline } };
    }
    let mut analysis = Analysis { algorithm, ..offline };
    let room =
        if goal == Goal::Vulnerability && workflow != ModelWorkflow::Llm4szz { ROOM_FOR_A_FLAW } else { TOOL_ROOM };
    let outcome = Toolbox::new(history.clone(), options.clone(), analysis.clone(), room).and_then(|tools| {
        let mut session = Session::new(endpoint, &tools);
        let finding = match workflow {
            ModelWorkflow::Agentic => agentic::run(&mut session, goal),
            ModelWorkflow::Mas => mas::run(&mut session),
            ModelWorkflow::Llm4szz => llm4szz::run(&mut session),
        };
        analysis.consultation = Some(session.record);
        adopt(&history.repo, options, analysis.clone(), finding?, endpoint.settings.trusted)
    });
    outcome.unwrap_or_else(|error| {
        analysis.warn(format!("{error}; this is auto's answer"));
        analysis.hints.extend(error.hints);
        analysis
    })
}

/// Puts the model's commit first.
fn adopt(repo: &Repo, options: &Options, mut analysis: Analysis, finding: Finding, trusted: bool) -> Result<Analysis> {
    let commit = repo.commit(finding.commit)?;
    if analysis.subject.reported().is_some() && commit.author.seconds() > analysis.subject.reported() {
        return Err(Error::new("the model named a commit that was written after the bug was reported"));
    }
    let rank = analysis.candidates.iter().position(|candidate| candidate.local_id() == finding.commit);
    let mut chosen = match rank {
        Some(rank) => analysis.candidates.remove(rank),
        None => {
            let original = repo.original_of(finding.commit)?;
            let (picked_as, boundary) =
                ((original != finding.commit).then_some(finding.commit), repo.is_shallow_boundary(finding.commit));
            // History that the ranking lacked, the model lacked too.
            let doubts = analysis.candidates.iter().take(1).flat_map(|best| best.doubts.iter().copied());
            let mut doubts: Vec<Doubt> = doubts.filter(|doubt| doubt.is_about_missing_history()).collect();
            doubts.extend(boundary.then_some(Doubt::OwnerHidden));
            doubts.extend(options.ignore_revs.contains(&finding.commit).then_some(Doubt::Listed));
            Candidate { picked_as, boundary, doubts, ..Candidate::new(repo.commit(original)?, FoundBy::Agent) }
        }
    };
    let overrules = rank != Some(0);
    chosen.basis =
        Basis::Consulted { conviction: finding.conviction, trusted, overrules, offline: chosen.basis.support() };
    if overrules {
        analysis.bisect = None;
        analysis.candidates.iter_mut().for_each(|other| other.doubts.push(Doubt::Overruled));
    }
    let said = |reason: &String| Evidence::new(EvidenceKind::Model, format!("the model says: {}", on_one_line(reason)));
    chosen.evidence.splice(..0, finding.reasons.iter().map(said));
    analysis.verdict = vec![chosen.commit.id];
    analysis.skipped.retain(|skipped| skipped.commit.id != finding.commit);
    analysis.candidates.insert(0, chosen);
    Ok(analysis)
}
