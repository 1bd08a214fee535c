//! Records one candidate, with its evidence and the pull request that brought it.

use super::culprit_lines::{CulpritLines, later_edits};
use super::releases::record_releases;
use super::values::{mailmapped, record_date, rounded};
use crate::data::{
    Analysis, Arrival, Candidate, Commit, Evidence, HexId, PassedFilters, Path, RecordedArrival, RecordedCandidate,
    RecordedCommit, RecordedEdit, RecordedEvidence, RecordedFilters, RecordedLine, RecordedPullRequest,
    RecordedReviewer, RecordedSignal, Signature, TrailStep,
};
use crate::repo::Repo;

/// Records all of a candidate but its signals, which only `--explain` asks for.
pub fn record_candidate(repo: Option<&Repo>, analysis: &Analysis, candidate: &Candidate) -> RecordedCandidate {
    let culprit = CulpritLines::find(repo, analysis, candidate);
    let author = mailmapped(repo, &candidate.commit.author);
    let is_answer = analysis.verdict.contains(&candidate.commit.id);
    RecordedCandidate {
        id: HexId::new(candidate.commit.id),
        subject: candidate.commit.subject_line(),
        author: author.name,
        author_email: author.email,
        date: author.time.map(record_date),
        picked_as: candidate.picked_as.map(HexId::new),
        confidence: candidate.confidence(),
        probability: candidate.probability().map(rounded),
        source: candidate.found_by.name().to_owned(),
        classic_szz_hit: candidate.classic_szz_hit,
        boundary: candidate.is_at_boundary,
        lines: candidate.lines.iter().map(|(path, index)| RecordedLine::from_index(path, *index)).collect(),
        culprit_paths: culprit.paths.iter().map(Path::to_string).collect(),
        culprit_lines: culprit.lines.iter().map(|(path, index)| RecordedLine::from_index(path, *index)).collect(),
        later_edits: is_answer.then(|| later_edits(analysis, candidate).map(record_edit).collect()),
        filters: record_filters(candidate.filters),
        evidence: candidate.evidence.iter().map(record_evidence).collect(),
        arrival: candidate.arrival.as_ref().map(|arrival| Box::new(record_arrival(repo, arrival))),
        signals: None,
        releases: candidate.releases.as_ref().map(record_releases).map(Box::new),
    }
}

pub fn record_signals(candidate: &Candidate) -> Vec<RecordedSignal> {
    let signals = candidate.contributions.iter().map(|contribution| RecordedSignal {
        name: contribution.signal.to_owned(),
        value: rounded(contribution.value.into()),
        effect: rounded(contribution.effect.into()),
    });
    signals.collect()
}

fn record_edit(step: &TrailStep) -> RecordedEdit {
    RecordedEdit { id: HexId::new(step.commit()), skipped: step.skipped.map(|reason| reason.name().to_owned()) }
}

fn record_filters(passed: PassedFilters) -> RecordedFilters {
    RecordedFilters {
        whitespace: passed.whitespace.then_some(true),
        comment: passed.comment.then_some(true),
        date: passed.date.then_some(true),
    }
}

fn record_evidence(evidence: &Evidence) -> RecordedEvidence {
    RecordedEvidence { kind: evidence.kind.name().to_owned(), text: evidence.text.clone() }
}

fn record_arrival(repo: Option<&Repo>, arrival: &Arrival) -> RecordedArrival {
    RecordedArrival {
        pull_request: arrival
            .request
            .map(|request| RecordedPullRequest { kind: request.noun().to_owned(), number: request.number }),
        merge: arrival.merge.as_deref().map(record_commit),
        inner_commit: arrival.inner.as_deref().map(record_commit),
        reviewers: arrival.reviewers.iter().map(|reviewer| record_reviewer(repo, reviewer)).collect(),
    }
}

fn record_commit(commit: &Commit) -> RecordedCommit {
    RecordedCommit { id: HexId::new(commit.id), subject: commit.subject_line() }
}

fn record_reviewer(repo: Option<&Repo>, reviewer: &Signature) -> RecordedReviewer {
    let Signature { name, email, .. } = mailmapped(repo, reviewer);
    RecordedReviewer { name, email: (!email.is_empty()).then_some(email) }
}
