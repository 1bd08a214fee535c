//! The answer for one fix.

use std::sync::Arc;

use super::{
    Algorithm, Arrival, Basis, Commit, Confidence, Doubt, Evidence, FileLine, FoundBy, Id, Path, Releases,
    SignalContribution, SkipReason, Subject, Support, Trail, percent,
};
use crate::base::error::{Error, Result};

/// The one warning that the text report shows in place.
pub const MERGE_NOTE: &str = "the fix is a merge; it was compared with its first parent";
pub const SHALLOW_WARNING: &str = "history is cut off in this shallow clone; the culprit may lie beyond the boundary";
pub const UNSHALLOW_HINT: &str = "run 'git fetch --unshallow' to bring the rest of the history";

/// The filters that ran and let a candidate through.
#[derive(Debug, Clone, Copy, Default)]
pub struct PassedFilters {
    pub whitespace: bool,
    pub comment: bool,
    pub date: bool,
}

#[derive(Debug, Clone)]
pub struct Candidate {
    /// The original commit, where a cherry-pick leads to one that is present.
    pub commit: Arc<Commit>,
    /// The copy in the fix's own history.
    pub picked_as: Option<Id>,
    pub basis: Basis,
    pub doubts: Vec<Doubt>,
    pub source: FoundBy,
    pub classic_szz_hit: bool,
    /// History ends here before the trail does.
    pub boundary: bool,
    /// Lines of the fix's parent that lead to it.
    pub lines: Vec<(Path, u32)>,
    /// Places in its own diff that the evidence points at, beyond those on trails.
    pub spots: Vec<FileLine>,
    pub filters: PassedFilters,
    pub evidence: Vec<Evidence>,
    pub contributions: Vec<SignalContribution>,
    /// Looked up only for an answer that is shown in full.
    pub arrival: Option<Arrival>,
    pub releases: Option<Releases>,
}

impl Candidate {
    pub fn new(commit: Arc<Commit>, source: FoundBy) -> Self {
        Self {
            commit,
            picked_as: None,
            basis: Basis::Inferred(Support::Weak),
            doubts: Vec::new(),
            source,
            classic_szz_hit: false,
            boundary: false,
            lines: Vec::new(),
            spots: Vec::new(),
            filters: PassedFilters::default(),
            evidence: Vec::new(),
            contributions: Vec::new(),
            arrival: None,
            releases: None,
        }
    }

    /// The id under which it is an ancestor of the fix.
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

#[derive(Debug, Clone)]
pub struct SkippedCommit {
    pub commit: Arc<Commit>,
    pub reason: SkipReason,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Found,
    /// No candidate, and why.
    Nothing(String),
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

/// What asking a language model cost, and what was said.
#[derive(Debug, Clone, Default)]
pub struct Consultation {
    pub model: String,
    pub requests: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// The server did not count them all.
    pub estimated: bool,
    /// Who spoke, and what.
    pub transcript: Vec<(String, String)>,
}

/// What an answer cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WorkCounts {
    /// Steps from a commit to its parent, for each file that was followed and for the messages that were read.
    pub commits: u64,
    pub diffs: u64,
    pub parses: u64,
}

/// Where the search stopped, short of the history's beginning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Horizon {
    /// Commits before the fix.
    pub distance: u32,
    /// Changed lines that no commit touched since then.
    pub older_lines: usize,
}

#[derive(Debug, Clone)]
pub struct Analysis {
    pub subject: Subject,
    pub algorithm: Algorithm,
    pub status: Status,
    /// The method's answer, as ids of `candidates`.
    pub verdict: Vec<Id>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<SkippedCommit>,
    pub trails: Arc<[Trail]>,
    pub horizon: Option<Horizon>,
    pub work: WorkCounts,
    pub warnings: Vec<String>,
    /// What the user can do about the status or a warning.
    pub hints: Vec<String>,
    /// The `git bisect` command that would settle a close call.
    pub bisect: Option<String>,
    pub proof: Option<super::Proof>,
    pub consultation: Option<Consultation>,
    /// Where the fix has arrived, when there is no candidate to hold that.
    pub releases: Option<Releases>,
}

impl Analysis {
    /// A record with no candidates.
    pub fn new(subject: Subject, algorithm: Algorithm, status: Status) -> Self {
        Self {
            subject,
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

    /// The record of a fix that could not be analysed.
    pub fn failure(subject: Subject, algorithm: Algorithm, error: Error) -> Self {
        Self { hints: error.hints, ..Self::new(subject, algorithm, Status::Failed(error.message)) }
    }

    /// The analysis, or the error that ended it.
    pub fn succeeded(self) -> Result<Self> {
        match self.status {
            Status::Failed(reason) => Err(Error { hints: self.hints, ..Error::new(reason) }),
            Status::Found | Status::Nothing(_) => Ok(self),
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The candidates of the verdict, best first.
    pub fn answers(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| self.verdict.contains(&candidate.commit.id))
    }
}
