//! Decides what a report for people leaves out, so that it can be read at a glance.

use super::options::TextOptions;
use crate::data::{Algorithm, Analysis, Candidate, Commit, Evidence, EvidenceKind, ProofOutcome};

/// A brief report leaves out a runner-up that is less likely than this.
const MIN_PROBABILITY: f64 = 0.03;
/// A brief report gives at most this many reasons for an answer, besides any caveats.
const BRIEF_REASONS: usize = 2;
/// A standard report gives this many sentences.
const STANDARD_SENTENCES: usize = 3;

/// How much a report says of each candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReportDetail {
    /// Whatever seldom varies or informs is left out. This is the report of `auto` and the methods that build on it.
    Brief,
    /// Only long lists are cut.
    Standard,
    /// Nothing is left out, as `--explain` asks.
    Whole,
}

/// What a kind of sentence is worth in a brief report.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SentenceWorth {
    /// It says what the answer rests on, or why to doubt it.
    Essential,
    /// It ties the commit to what the fix does.
    Direct,
    /// It is worth reading only as the best reason that there is.
    Circumstantial,
    /// It is about some other bug.
    Aside,
}

impl SentenceWorth {
    fn of(kind: EvidenceKind) -> Self {
        use EvidenceKind::*;
        match kind {
            Blame | BugPattern | Issue | Mention => Self::Direct,
            Refactoring | Rewrite | Context | DefUse | ControlFlow | Function | Search | Words | History | Weak => {
                Self::Circumstantial
            }
            Citation => Self::Aside,
            _ => Self::Essential,
        }
    }
}

impl ReportDetail {
    pub fn of(analysis: &Analysis, options: &TextOptions) -> Self {
        if options.explain { Self::Whole } else { Self::usual_for(analysis.algorithm) }
    }

    /// Returns the detail of a method's report without `--explain`.
    pub fn usual_for(algorithm: Algorithm) -> Self {
        if algorithm == Algorithm::Auto || algorithm.asks_a_model() { Self::Brief } else { Self::Standard }
    }

    /// Returns the sentences to show, strongest first.
    pub fn evidence(self, candidate: &Candidate) -> Vec<&Evidence> {
        match self {
            Self::Whole => candidate.evidence.iter().collect(),
            Self::Standard => candidate.evidence.iter().take(STANDARD_SENTENCES).collect(),
            Self::Brief => best_evidence(&candidate.evidence),
        }
    }

    /// Returns the commit inside a squash. A brief report leaves out one that only repeats the squash's subject.
    pub fn inner_commit(self, candidate: &Candidate) -> Option<&Commit> {
        let inner = candidate.arrival.as_ref()?.inner.as_deref()?;
        let is_repeat = letters_of_title(&inner.subject_line()) == letters_of_title(&candidate.commit.subject_line());
        (self != Self::Brief || !is_repeat).then_some(inner)
    }

    /// Returns those of the best candidates that are not in the verdict, and are worth a line.
    pub fn other_candidates<'a>(self, analysis: &'a Analysis, options: &TextOptions) -> Vec<&'a Candidate> {
        // Such a proof already lists every commit that the test could not rule out.
        if analysis.proof.as_ref().is_some_and(|proof| proof.finding == ProofOutcome::OneOf) {
            return Vec::new();
        }
        if self == Self::Brief && !options.top_is_chosen && analysis.reason_for_no_fix().is_some() {
            return Vec::new();
        }
        let mut others: Vec<&Candidate> = analysis.candidates.iter().take(options.top).collect();
        others.retain(|candidate| !analysis.verdict.contains(&candidate.commit.id));
        if self == Self::Brief && !options.top_is_chosen {
            others.retain(|candidate| candidate.probability().is_none_or(|odds| odds >= MIN_PROBABILITY));
        }
        others
    }
}

fn best_evidence(evidence: &[Evidence]) -> Vec<&Evidence> {
    let mut shown = Vec::new();
    let mut reasons = 0;
    for sentence in evidence {
        let worth = SentenceWorth::of(sentence.kind);
        let is_shown = match worth {
            SentenceWorth::Essential => true,
            SentenceWorth::Direct => reasons < BRIEF_REASONS,
            SentenceWorth::Circumstantial => reasons == 0,
            SentenceWorth::Aside => false,
        };
        if is_shown {
            reasons += usize::from(worth != SentenceWorth::Essential);
            shown.push(sentence);
        }
    }
    shown
}

/// Returns a subject without its case, its punctuation, and the number that a forge adds to a squash.
fn letters_of_title(subject: &str) -> String {
    let title =
        ["(#", "(!"].iter().find_map(|opening| subject.rsplit_once(opening)).map_or(subject, |(title, _)| title);
    title.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}
