//! The answer for one subject: its candidates, and everything that was learnt about them.

use std::sync::Arc;

use super::{
    Algorithm, Arrival, Basis, Commit, Confidence, Doubt, Evidence, FileLine, FixDoubt, FixDoubtKind, FoundBy, Id,
    Path, Releases, SignalContribution, SkipReason, Subject, Support, Trail, percent,
};
use crate::base::error::{Error, Result};
pub use crate::base::meter::WorkCounts;

/// The text report shows this warning in place, and not on standard error as it does the others.
pub const MERGE_NOTE: &str = "the fix is a merge; it was compared with its first parent";
pub const SHALLOW_WARNING: &str = "history is cut off in this shallow clone; the culprit may lie beyond the boundary";
pub const UNSHALLOW_HINT: &str = "run 'git fetch --unshallow' to bring the rest of the history";

/// The checks that ran on a candidate and let it through: that it changed more than whitespace, that it changed more than
/// comments, and that it was written before the bug was reported.
#[derive(Debug, Clone, Copy, Default)]
pub struct PassedFilters {
    pub whitespace: bool,
    pub comment: bool,
    pub date: bool,
}

/// A commit that may be the culprit, with how it was found and what speaks for it.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// For a cherry-pick this is the original commit, if the clone has it.
    pub commit: Arc<Commit>,
    /// When `commit` is an original elsewhere, this is its copy in the fix's own history.
    pub picked_as: Option<Id>,
    /// The confidence follows from this and from `doubts`.
    pub basis: Basis,
    pub doubts: Vec<Doubt>,
    pub found_by: FoundBy,
    /// This tells whether plain blame of a removed line names the commit.
    pub classic_szz_hit: bool,
    /// This tells whether a shallow clone ends at this commit, so that the real culprit may be older.
    pub is_at_boundary: bool,
    /// These lines of the fix's parent lead to the commit.
    pub lines: Vec<(Path, u32)>,
    /// The evidence points at these lines of its own diff, besides those on trails.
    pub evidence_lines: Vec<FileLine>,
    pub filters: PassedFilters,
    pub evidence: Vec<Evidence>,
    /// These say how much each signal moved its score, for `--explain`.
    pub contributions: Vec<SignalContribution>,
    /// This is looked up only for an answer that is shown in full.
    pub arrival: Option<Arrival>,
    /// This is worked out only when releases are asked for.
    pub releases: Option<Releases>,
}

impl Candidate {
    pub fn new(commit: Arc<Commit>, source: FoundBy) -> Self {
        Self {
            commit,
            picked_as: None,
            basis: Basis::Inferred(Support::Weak),
            doubts: Vec::new(),
            found_by: source,
            classic_szz_hit: false,
            is_at_boundary: false,
            lines: Vec::new(),
            evidence_lines: Vec::new(),
            filters: PassedFilters::default(),
            evidence: Vec::new(),
            contributions: Vec::new(),
            arrival: None,
            releases: None,
        }
    }

    /// Returns the id under which the commit is an ancestor of the fix.
    pub fn local_id(&self) -> Id {
        self.picked_as.unwrap_or(self.commit.id)
    }

    pub fn confidence(&self) -> Confidence {
        self.basis.confidence(&self.doubts)
    }

    pub fn probability(&self) -> Option<f64> {
        self.basis.probability(&self.doubts)
    }

    pub fn percent(&self) -> Option<String> {
        self.probability().map(percent)
    }
}

/// A commit that touched the fixed lines but is not held responsible for them, and why.
#[derive(Debug, Clone)]
pub struct SkippedCommit {
    pub commit: Arc<Commit>,
    pub reason: SkipReason,
}

/// Whether an analysis found a candidate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Found,
    /// There is no candidate, for this reason.
    Nothing(String),
    /// The analysis ended in this error.
    Failed(String),
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Nothing(_) => "none",
            Self::Failed(_) => "error",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Found => None,
            Self::Nothing(reason) | Self::Failed(reason) => Some(reason),
        }
    }
}

/// One message in the conversation with a language model.
#[derive(Debug, Clone)]
pub struct TranscriptEntry {
    pub speaker: String,
    pub text: String,
}

/// What asking a language model cost, and what was said.
#[derive(Debug, Clone, Default)]
pub struct Consultation {
    pub model: String,
    pub requests: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// This tells whether some counts are estimates, because the server did not give them all.
    pub estimated: bool,
    pub transcript: Vec<TranscriptEntry>,
}

/// How far back the search went, when it stopped short of the beginning of history.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Horizon {
    /// The search stopped this many commits before the fix.
    pub distance: u32,
    /// This many of the changed lines were last touched before that.
    pub older_lines: usize,
}

/// The answer for one subject. Ranking creates it, each later stage adds to it, and the reports show it.
#[derive(Debug, Clone)]
pub struct Analysis {
    pub subject: Subject,
    /// This says why the subject may be no fix. It changes no candidate's confidence.
    pub fix_doubt: Option<FixDoubt>,
    pub algorithm: Algorithm,
    pub status: Status,
    /// These ids of `candidates` are the method's answer. Most methods give one.
    pub verdict: Vec<Id>,
    /// The likeliest comes first.
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<SkippedCommit>,
    pub trails: Arc<[Trail]>,
    pub horizon: Option<Horizon>,
    pub work: WorkCounts,
    pub warnings: Vec<String>,
    /// These say what the user can do about the status or a warning.
    pub hints: Vec<String>,
    /// This `git bisect` command would settle a close call.
    pub bisect: Option<String>,
    /// This is what running a test showed, under `--run`.
    pub proof: Option<super::Proof>,
    pub consultation: Option<Consultation>,
    /// With no candidate to hold its own releases, this says which releases have the fix.
    pub releases: Option<Releases>,
}

impl Analysis {
    /// Returns an analysis that has no candidates.
    pub fn new(subject: Subject, algorithm: Algorithm, status: Status) -> Self {
        Self {
            subject,
            fix_doubt: None,
            algorithm,
            status,
            verdict: Vec::new(),
            candidates: Vec::new(),
            skipped: Vec::new(),
            trails: Arc::default(),
            horizon: None,
            work: WorkCounts::default(),
            warnings: Vec::new(),
            hints: Vec::new(),
            bisect: None,
            proof: None,
            consultation: None,
            releases: None,
        }
    }

    /// Returns the analysis of a subject that could not be analysed.
    pub fn failure(subject: Subject, algorithm: Algorithm, error: Error) -> Self {
        Self { hints: error.hints, ..Self::new(subject, algorithm, Status::Failed(error.message)) }
    }

    /// Returns the analysis, or the error that ended it.
    pub fn succeeded(self) -> Result<Self> {
        match self.status {
            Status::Failed(reason) => Err(Error { hints: self.hints, ..Error::new(reason) }),
            Status::Found | Status::Nothing(_) => Ok(self),
        }
    }

    /// Adds a warning, unless it is there already.
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Returns why the subject is plainly no fix, or `None` when it may be one.
    pub fn reason_for_no_fix(&self) -> Option<&str> {
        let doubt = self.fix_doubt.as_ref().filter(|doubt| doubt.kind == FixDoubtKind::NotAFix)?;
        Some(&doubt.reason)
    }

    /// Returns the candidates of the verdict, likeliest first.
    pub fn answers(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| self.verdict.contains(&candidate.commit.id))
    }
}
