//! Builds the top level of a record, and chooses how much of the analysis goes into it.

use super::candidate::{record_candidate, record_signals};
use super::proof::record_proof;
use super::releases::record_releases;
use super::subject::{record_fix, record_symptom};
use crate::data::{
    AnalysisRecord, Consultation, HexId, RecordedCandidate, RecordedMessage, RecordedModelUse, RecordedSkip,
    RecordedStatus, RecordedStep, RecordedTrail, RecordedWork, SkippedCommit, Status, Trail, TrailStep, WorkCounts,
};
use crate::report::item::ReportItem;

/// Turns an analysis into its JSON record.
#[derive(Debug, Clone, Copy)]
pub struct RecordBuilder {
    /// The record holds this many of the best candidates, and besides them the verdict and whatever plain blame names.
    pub top: usize,
    /// Adds the trails, the signals, the work counters and the conversation with a language model.
    pub explain: bool,
}

impl Default for RecordBuilder {
    fn default() -> Self {
        Self::with_top(Self::DEFAULT_TOP)
    }
}

impl RecordBuilder {
    /// A record holds this many candidates, unless the user asks for another number.
    pub const DEFAULT_TOP: usize = 10;

    /// Returns a builder of records without the parts that `--explain` adds.
    pub fn with_top(top: usize) -> Self {
        Self { top, explain: false }
    }

    pub fn build(self, item: &ReportItem<'_>) -> AnalysisRecord {
        let analysis = item.analysis;
        AnalysisRecord {
            schema: AnalysisRecord::SCHEMA,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            algorithm: analysis.algorithm.name(),
            options: item.options_digest.to_owned(),
            repo: item.repo_name.map(str::to_owned),
            fix: record_fix(item),
            symptom: record_symptom(&analysis.subject).map(Box::new),
            status: record_status(&analysis.status),
            reason: analysis.status.reason().map(str::to_owned),
            verdict: HexId::list(&analysis.verdict),
            candidates: self.record_candidates(item),
            skipped: analysis.skipped.iter().map(record_skip).collect(),
            warnings: analysis.warnings.clone(),
            bisect: analysis.bisect.clone(),
            proof: analysis.proof.as_ref().map(record_proof).map(Box::new),
            model: analysis.consultation.as_ref().map(|consultation| Box::new(self.record_model_use(consultation))),
            releases: analysis.releases.as_ref().map(record_releases).map(Box::new),
            trails: self.explain.then(|| analysis.trails.iter().map(record_trail).collect()),
            horizon: analysis.horizon.map(|horizon| horizon.distance),
            work: self.explain.then(|| record_work(analysis.work)),
            backport: None,
        }
    }

    fn record_candidates(self, item: &ReportItem<'_>) -> Vec<RecordedCandidate> {
        let analysis = item.analysis;
        let mut candidates = Vec::new();
        for (rank, candidate) in analysis.candidates.iter().enumerate() {
            if rank < self.top || candidate.classic_szz_hit || analysis.verdict.contains(&candidate.commit.id) {
                let mut recorded = record_candidate(item.repo, analysis, candidate);
                if self.explain {
                    recorded.signals = Some(record_signals(candidate));
                }
                candidates.push(recorded);
            }
        }
        candidates
    }

    fn record_model_use(self, consultation: &Consultation) -> RecordedModelUse {
        let messages = consultation
            .transcript
            .iter()
            .map(|entry| RecordedMessage { speaker: entry.speaker.clone(), text: entry.text.clone() });
        RecordedModelUse {
            name: consultation.model.clone(),
            requests: consultation.requests,
            input_tokens: consultation.input_tokens,
            output_tokens: consultation.output_tokens,
            estimated: consultation.estimated,
            transcript: self.explain.then(|| messages.collect()),
        }
    }
}

fn record_status(status: &Status) -> RecordedStatus {
    match status {
        Status::Found => RecordedStatus::Found,
        Status::Nothing(_) => RecordedStatus::None,
        Status::Failed(_) => RecordedStatus::Error,
    }
}

fn record_skip(skipped: &SkippedCommit) -> RecordedSkip {
    RecordedSkip { id: HexId::new(skipped.commit.id), reason: skipped.reason.name().to_owned() }
}

fn record_work(work: WorkCounts) -> RecordedWork {
    RecordedWork { commits: work.commits, diffs: work.diffs, parses: work.parses }
}

fn record_trail(trail: &Trail) -> RecordedTrail {
    let anchor = &trail.anchor;
    RecordedTrail {
        path: anchor.place.version.path.to_string(),
        line: anchor.place.line + 1,
        kind: anchor.kind.name().to_owned(),
        steps: trail.steps.iter().map(record_step).collect(),
        stop: trail.end.name().to_owned(),
    }
}

fn record_step(step: &TrailStep) -> RecordedStep {
    RecordedStep {
        id: HexId::new(step.commit()),
        path: step.place.version.path.to_string(),
        line: step.place.line + 1,
        skipped: step.skipped.map(|reason| reason.name().to_owned()),
    }
}
