//! The methods that ask a language model, starting from `auto`'s answer. Nothing that a model says is trusted.

mod agentic;
mod briefing;
mod endpoint;
mod llm4szz;
mod mas;
mod session;
mod wire;

pub use agentic::workflow as agentic_workflow;
pub use briefing::briefing;
pub use endpoint::{Endpoint, Settings};
pub use mas::workflow as mas_workflow;
pub use wire::Api;

use crate::analyze::Analyzer;
use crate::error::Result;
use crate::model::{Algorithm, Analysis, Candidate, Confidence, Evidence, Fix, Id, Source};
use crate::tools::{Toolbox, clipped};
use session::Session;

/// Characters in one tool result. Every later turn pays for them again.
const TOOL_ROOM: usize = 2400;
/// The offline probability from which a commit counts as having evidence of ours.
const SUPPORTED_FROM: f64 = 0.1;

/// A commit that the model named, checked to be an ancestor of the fix.
struct Finding {
    commit: Id,
    reasons: Vec<String>,
    /// What the model says of itself, which can lower our confidence but never make it high.
    sure: bool,
}

pub struct Agent {
    pub endpoint: Endpoint,
    /// Ask only about the fixes for which `auto` is not confident.
    pub escalate: bool,
}

impl Agent {
    /// With `blind`, nothing that the model sees reveals a culprit that the fix's message names.
    pub fn analyze(&self, analyzer: &Analyzer, fix: &Fix, algorithm: Algorithm, blind: bool) -> Analysis {
        let mut analysis = analyzer.analyze(fix, Algorithm::Auto);
        let settled = |best: &Candidate| {
            best.source <= Source::Declared || (self.escalate && best.confidence == Confidence::High)
        };
        if analysis.candidates.first().is_none_or(settled) {
            analysis.algorithm = if self.escalate { Algorithm::Auto } else { algorithm };
            return analysis;
        }
        analysis.algorithm = algorithm;
        let outcome = Toolbox::new(analyzer, analysis.clone(), blind, TOOL_ROOM).and_then(|tools| {
            let mut session = Session::new(&self.endpoint, &tools);
            let finding = match algorithm {
                Algorithm::Mas => mas::run(&mut session),
                Algorithm::Llm4szz => llm4szz::run(&mut session),
                _ => agentic::run(&mut session),
            };
            analysis.consultation = Some(session.record);
            adopt(analyzer, &mut analysis, finding?)
        });
        if let Err(error) = outcome {
            analysis.warn(format!("{error}; this is auto's answer"));
            analysis.hints.extend(error.hints);
        }
        analysis
    }
}

/// Puts the model's commit first. It is `high` only if it was by our own evidence.
fn adopt(analyzer: &Analyzer, analysis: &mut Analysis, finding: Finding) -> Result<()> {
    let repo = &analyzer.repo;
    let commit = repo.commit(finding.commit)?;
    if analysis.fix.reported.is_some() && commit.author.seconds() > analysis.fix.reported {
        return Err(crate::error::Error::new("the model named a commit that was written after the bug was reported"));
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
    let supported = chosen.probability.is_some_and(|probability| probability >= SUPPORTED_FROM);
    chosen.confidence = match (finding.sure, supported) {
        (true, true) => chosen.confidence.max(Confidence::Medium),
        (true, false) => Confidence::Low,
        (false, _) => chosen.confidence.min(Confidence::Medium),
    };
    if rank != Some(0) {
        // The offline probability is not that of this answer.
        chosen.probability = None;
        analysis.bisect = None;
        analysis.candidates.iter_mut().for_each(|other| other.confidence = other.confidence.min(Confidence::Medium));
    }
    let said = |reason: &String| {
        Evidence::new(
            "model",
            format!("the model says: {}", clipped(&reason.split_whitespace().collect::<Vec<_>>().join(" "), 400)),
        )
    };
    chosen.evidence.splice(..0, finding.reasons.iter().map(said));
    analysis.verdict = vec![chosen.commit.id];
    analysis.skipped.retain(|skipped| skipped.commit.id != finding.commit);
    analysis.candidates.insert(0, chosen);
    Ok(())
}
