//! The answer for one fix.

use std::sync::Arc;

use super::{Algorithm, Commit, Fix, Id, Path, Releases, Signal, SkipReason, Spot, Trail};

/// The one warning that the text report shows in place.
pub const MERGE_NOTE: &str = "the fix is a merge; it was compared with its first parent";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

/// How a candidate was found, most direct first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Revert,
    Declared,
    Blame,
    Reroute,
    Context,
    BlameAncestor,
    FixAncestor,
    Search,
    Agent,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Revert => "revert",
            Self::Declared => "declared",
            Self::Blame => "blame",
            Self::Reroute => "reroute",
            Self::Context => "context",
            Self::BlameAncestor => "blame-ancestor",
            Self::FixAncestor => "fix-ancestor",
            Self::Search => "search",
            Self::Agent => "agent",
        }
    }
}

/// One reason, in a sentence that a maintainer can check against the commit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    pub kind: &'static str,
    pub text: String,
}

impl Evidence {
    pub fn new(kind: &'static str, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

/// The filters that ran and let a candidate through.
#[derive(Debug, Clone, Copy, Default)]
pub struct Filters {
    pub whitespace: bool,
    pub comment: bool,
    pub date: bool,
}

/// What one signal added to a candidate's score.
#[derive(Debug, Clone)]
pub struct Contribution {
    pub signal: &'static str,
    pub meaning: &'static str,
    pub value: f32,
    pub effect: f32,
}

impl Contribution {
    pub fn new(signal: Signal, value: f32, effect: f32) -> Self {
        Self { signal: signal.name(), meaning: signal.meaning(), value, effect }
    }

    /// Leaves out those with no effect.
    pub fn largest_first(all: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut all: Vec<Self> = all.filter(|one| one.effect.abs() >= 0.005).collect();
        all.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        all
    }
}

#[derive(Debug, Clone)]
pub struct Candidate {
    /// The original commit, where a cherry-pick leads to one that is present.
    pub commit: Arc<Commit>,
    /// The copy in the fix's own history.
    pub picked_as: Option<Id>,
    pub confidence: Confidence,
    pub probability: Option<f64>,
    pub source: Source,
    pub classic_szz_hit: bool,
    /// History ends here before the trail does.
    pub boundary: bool,
    /// Lines of the fix's parent that lead to it.
    pub lines: Vec<(Path, u32)>,
    /// Places in its own diff that the evidence points at, beyond those on trails.
    pub spots: Vec<Spot>,
    pub filters: Filters,
    pub evidence: Vec<Evidence>,
    pub contributions: Vec<Contribution>,
    pub releases: Option<Releases>,
}

impl Candidate {
    pub fn new(commit: Arc<Commit>, source: Source) -> Self {
        Self {
            commit,
            picked_as: None,
            confidence: Confidence::Low,
            probability: None,
            source,
            classic_szz_hit: false,
            boundary: false,
            lines: Vec::new(),
            spots: Vec::new(),
            filters: Filters::default(),
            evidence: Vec::new(),
            contributions: Vec::new(),
            releases: None,
        }
    }

    /// The id under which it is an ancestor of the fix.
    pub fn local_id(&self) -> Id {
        self.picked_as.unwrap_or(self.commit.id)
    }

    /// Its probability as people read it. Rounding down keeps it within its level of confidence, and short of certainty.
    pub fn percent(&self) -> Option<String> {
        Some(match (self.probability? * 100.0) as u32 {
            0 => "<1%".into(),
            percent => format!("{}%", percent.min(99)),
        })
    }
}

#[derive(Debug, Clone)]
pub struct Skipped {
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

#[derive(Debug, Clone)]
pub struct Analysis {
    pub fix: Fix,
    pub algorithm: Algorithm,
    pub status: Status,
    /// The method's answer, as ids of `candidates`.
    pub verdict: Vec<Id>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub skipped: Vec<Skipped>,
    pub trails: Vec<Trail>,
    pub warnings: Vec<String>,
    /// What the user can do about the status or a warning.
    pub hints: Vec<String>,
    /// The `git bisect` command that would settle a close call.
    pub bisect: Option<String>,
    pub consultation: Option<Consultation>,
    /// Where the fix has arrived, when there is no candidate to hold that.
    pub releases: Option<Releases>,
}

impl Analysis {
    pub fn new(fix: Fix, algorithm: Algorithm, status: Status) -> Self {
        Self {
            fix,
            algorithm,
            status,
            verdict: Vec::new(),
            candidates: Vec::new(),
            skipped: Vec::new(),
            trails: Vec::new(),
            warnings: Vec::new(),
            hints: Vec::new(),
            bisect: None,
            consultation: None,
            releases: None,
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Seconds from the writing of the best answer to the writing of the fix.
    pub fn lifetime(&self) -> Option<i64> {
        Some((self.fix.author.seconds()? - self.answers().next()?.commit.author.seconds()?).max(0))
    }

    /// The candidates of the verdict, best first.
    pub fn answers(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| self.verdict.contains(&candidate.commit.id))
    }
}
