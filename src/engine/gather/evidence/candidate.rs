//! A commit that may be the culprit, with the signals and facts that the checks collect about it.

use std::collections::BTreeMap;

use super::fact::Fact;
use super::scale::reciprocal_rank;
use crate::data::{Evidence, EvidenceKind, FileLine, FoundBy, Id, Path, Signal, Signals};

/// Any of these signals shows that a commit changed what the fixed code does.
const CHANGES_OF_BEHAVIOUR: [Signal; 9] = [
    Signal::Depth,
    Signal::ContextEdited,
    Signal::UseWritten,
    Signal::DefinitionWritten,
    Signal::ControlOwned,
    Signal::DroppedGuard,
    Signal::RemovedGuard,
    Signal::RemovedGuardFar,
    Signal::RemovedLineLocal,
];

/// A commit that may be the culprit, with all that `decide` needs in order to rank and explain it.
#[derive(Debug, Clone)]
pub struct UnrankedCandidate {
    pub id: Id,
    /// The number of commits between the fix and this one.
    pub distance: u32,
    pub source: FoundBy,
    pub signals: Signals,
    /// The lines of the fix's parent whose trails lead to the commit.
    pub lines: Vec<(Path, u32)>,
    /// Where the commit edited the fixed files near the fix, in its own version of them.
    pub spots: Vec<FileLine>,
    /// Whether what the commit dropped is known to have protected the fixed lines. A call that was merely handed the
    /// guarded object is not.
    pub dropped_known_guard: bool,
    pub(super) evidence: Vec<WeightedEvidence>,
    /// What the checks believe of the commit, which is yet to be verified and put into words.
    pub(super) facts: Vec<WeightedFact>,
    /// For each rare word that the commit's subject shares with the fix, its stem and its rarity.
    pub(super) rare_words: Vec<(u32, f32)>,
}

/// A sentence about a candidate, with how much it tells a reader (see `strength.rs`).
#[derive(Debug, Clone)]
pub(super) struct WeightedEvidence {
    pub strength: f32,
    pub evidence: Evidence,
}

/// An unverified fact about a candidate, with how much it would tell a reader.
#[derive(Debug, Clone)]
pub(super) struct WeightedFact {
    pub strength: f32,
    pub fact: Fact,
}

impl UnrankedCandidate {
    /// Tells whether the commit changed what the fixed code does, rather than only standing near it.
    pub fn changed_behaviour(&self) -> bool {
        CHANGES_OF_BEHAVIOUR.iter().any(|&signal| self.signals[signal] > 0.0)
    }

    pub fn has_evidence_of(&self, kind: EvidenceKind) -> bool {
        self.evidence.iter().any(|weighted| weighted.evidence.kind == kind)
    }

    /// Returns the candidate's sentences, strongest first. An `extra` sentence takes its place by its own strength.
    pub fn evidence_by_strength(&self, extra: Option<(f32, Evidence)>) -> Vec<Evidence> {
        let mut sentences = self.evidence.clone();
        sentences.extend(extra.map(|(strength, evidence)| WeightedEvidence { strength, evidence }));
        sentences.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        sentences.into_iter().map(|weighted| weighted.evidence).collect()
    }

    /// Replaces the candidate's sentences with others, which are given strongest first.
    pub fn replace_evidence(&mut self, sentences: Vec<Evidence>) {
        self.evidence.clear();
        for (rank, evidence) in sentences.into_iter().enumerate() {
            self.evidence.push(WeightedEvidence { strength: reciprocal_rank(rank), evidence });
        }
    }

    /// Records a fact, which becomes a sentence if the commit is shortlisted and the diffs bear it out.
    pub(super) fn record_fact(&mut self, strength: f32, fact: Fact) {
        self.facts.push(WeightedFact { strength, fact });
    }

    /// Adds a sentence that needs no verifying. Of two sentences of one kind, the stronger stays.
    pub(super) fn add_sentence(&mut self, strength: f32, kind: EvidenceKind, text: impl FnOnce() -> String) {
        if self.evidence.iter().all(|known| known.evidence.kind != kind || known.strength < strength) {
            self.evidence.retain(|known| known.evidence.kind != kind);
            self.evidence.push(WeightedEvidence { strength, evidence: Evidence::new(kind, text()) });
        }
    }
}

/// Every commit that some check has met so far, before the shortlist is cut from them.
#[derive(Default)]
pub(super) struct CandidateTable {
    by_id: BTreeMap<Id, UnrankedCandidate>,
}

impl CandidateTable {
    /// Returns the commit's entry, adding one if need be. A commit that is met several times keeps its shortest
    /// distance, and the most direct of the ways in which it was found.
    pub fn get_or_add(&mut self, id: Id, distance: u32, source: FoundBy) -> &mut UnrankedCandidate {
        let candidate = self.by_id.entry(id).or_insert_with(|| UnrankedCandidate {
            id,
            distance,
            source,
            signals: Signals::default(),
            lines: Vec::new(),
            spots: Vec::new(),
            dropped_known_guard: false,
            evidence: Vec::new(),
            facts: Vec::new(),
            rare_words: Vec::new(),
        });
        candidate.source = candidate.source.more_direct(source);
        candidate.distance = candidate.distance.min(distance);
        candidate
    }

    pub fn get_mut(&mut self, id: Id) -> Option<&mut UnrankedCandidate> {
        self.by_id.get_mut(&id)
    }

    /// Returns the candidates in the order of their hashes.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut UnrankedCandidate> {
        self.by_id.values_mut()
    }

    /// Returns the candidates in the order of their hashes.
    pub fn into_candidates(self) -> impl Iterator<Item = UnrankedCandidate> {
        self.by_id.into_values()
    }
}
