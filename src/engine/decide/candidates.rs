//! What every way of ranking shares: the ranked list, and the making of a candidate from a shortlisted commit.

use crate::data::{Candidate, Evidence, EvidenceKind, Method, PassedFilters, PublishedMethod};
use crate::engine::gather::{GatheredFacts, UnrankedCandidate};

/// That a commit changed the file or the function goes without saying beside this many better reasons.
const ENOUGH_REASONS: usize = 2;

/// A warning names a commit by this many digits of its hash.
pub const HASH_DIGITS: usize = 12;

/// The candidates in their final order, with what ranking them gave the user cause to know.
pub struct RankedCandidates {
    pub candidates: Vec<Candidate>,
    /// How many of the first candidates make up the answer.
    pub answer_count: usize,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
}

impl RankedCandidates {
    pub fn first_is_answer(candidates: Vec<Candidate>) -> Self {
        Self { answer_count: 1, ..Self::all_answers(candidates) }
    }

    pub fn all_answers(candidates: Vec<Candidate>) -> Self {
        Self { answer_count: candidates.len(), candidates, warnings: Vec::new(), hints: Vec::new() }
    }

    pub fn answers(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().take(self.answer_count)
    }
}

/// Returns a shortlisted commit as a candidate, with its sentences strongest first. `extra` is one more sentence, with
/// its strength.
pub fn to_candidate(facts: &GatheredFacts, unranked: &UnrankedCandidate, extra: Option<(f32, Evidence)>) -> Candidate {
    let mut evidence = unranked.evidence_by_strength(extra);
    if evidence.len() > ENOUGH_REASONS {
        evidence.retain(|sentence| sentence.kind != EvidenceKind::History);
    }
    if evidence.is_empty() {
        evidence.push(Evidence::new(EvidenceKind::Weak, "only weak signs point to it"));
    }
    Candidate {
        lines: unranked.lines.clone(),
        evidence_lines: unranked.spots.clone(),
        evidence,
        filters: passed_filters(facts),
        ..Candidate::new(facts.commit_facts[&unranked.id].commit.clone(), unranked.source)
    }
}

/// Returns the filters that the method applied, and so that every one of its candidates has passed.
pub fn passed_filters(facts: &GatheredFacts) -> PassedFilters {
    PassedFilters {
        whitespace: !matches!(facts.method, Method::Published(PublishedMethod::B | PublishedMethod::V)),
        comment: facts.method != Method::Published(PublishedMethod::B),
        date: facts.subject.reported().is_some(),
    }
}
