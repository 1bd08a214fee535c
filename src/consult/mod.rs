//! The methods that ask a language model, starting from `auto`'s answer. Nothing that a model says is trusted.

mod agentic;
mod briefing;
mod endpoint;
mod llm4szz;
mod mas;
mod session;
pub mod tools;
mod wire;

pub use agentic::workflow as agentic_workflow;
pub use briefing::briefing;
pub use endpoint::{Endpoint, Settings};
pub use mas::workflow as mas_workflow;
pub use wire::Api;

use std::sync::Arc;

use crate::data::{
    Analysis, Basis, Candidate, Confidence, Doubt, Evidence, EvidenceKind, Id, Method, Options, Source, Workflow,
};
use crate::error::{Error, Result};
use crate::gather::History;
use crate::repo::Repo;
use session::Session;
use tools::{Toolbox, clipped};

/// Characters in one tool result. Every later turn pays for them again.
const TOOL_ROOM: usize = 2400;

/// A commit that the model named, checked to be an ancestor of the fix.
struct Finding {
    commit: Id,
    reasons: Vec<String>,
    /// What the model says of itself, which can lower our confidence but never make it high.
    sure: bool,
}

/// Asks the model about the fix, unless the answer is settled. If that fails, the answer stays, with a warning.
pub fn consult(endpoint: &Endpoint, history: &Arc<History>, options: &Arc<Options>, offline: Analysis) -> Analysis {
    let Method::Consulted { workflow, escalate, .. } = options.method else { return offline };
    let is_settled = |best: &Candidate| best.basis.is_given() || (escalate && best.confidence() == Confidence::High);
    let algorithm = options.method.algorithm();
    if offline.candidates.first().is_none_or(is_settled) {
        return if escalate { offline } else { Analysis { algorithm, ..offline } };
    }
    let mut analysis = Analysis { algorithm, ..offline };
    let outcome = Toolbox::new(history.clone(), options.clone(), analysis.clone(), TOOL_ROOM).and_then(|tools| {
        let mut session = Session::new(endpoint, &tools);
        let finding = match workflow {
            Workflow::Agentic => agentic::run(&mut session),
            Workflow::Mas => mas::run(&mut session),
            Workflow::Llm4szz => llm4szz::run(&mut session),
        };
        analysis.consultation = Some(session.record);
        adopt(&history.repo, analysis.clone(), finding?)
    });
    outcome.unwrap_or_else(|error| {
        analysis.warn(format!("{error}; this is auto's answer"));
        analysis.hints.extend(error.hints);
        analysis
    })
}

/// Puts the model's commit first.
fn adopt(repo: &Repo, mut analysis: Analysis, finding: Finding) -> Result<Analysis> {
    let commit = repo.commit(finding.commit)?;
    if analysis.fix.reported.is_some() && commit.author.seconds() > analysis.fix.reported {
        return Err(Error::new("the model named a commit that was written after the bug was reported"));
    }
    let rank = analysis.candidates.iter().position(|candidate| candidate.local_id() == finding.commit);
    let mut chosen = match rank {
        Some(rank) => analysis.candidates.remove(rank),
        None => {
            let original = repo.original_of(finding.commit)?;
            let (picked_as, boundary) =
                ((original != finding.commit).then_some(finding.commit), repo.is_shallow_boundary(finding.commit));
            Candidate { picked_as, boundary, ..Candidate::new(repo.commit(original)?, Source::Agent) }
        }
    };
    let overrules = rank != Some(0);
    chosen.basis = Basis::Consulted { sure: finding.sure, overrules, offline: chosen.basis.support() };
    if overrules {
        analysis.bisect = None;
        analysis.candidates.iter_mut().for_each(|other| other.doubts.push(Doubt::Overruled));
    }
    let said = |reason: &String| {
        Evidence::new(
            EvidenceKind::Model,
            format!("the model says: {}", clipped(&reason.split_whitespace().collect::<Vec<_>>().join(" "), 400)),
        )
    };
    chosen.evidence.splice(..0, finding.reasons.iter().map(said));
    analysis.verdict = vec![chosen.commit.id];
    analysis.skipped.retain(|skipped| skipped.commit.id != finding.commit);
    analysis.candidates.insert(0, chosen);
    Ok(analysis)
}
