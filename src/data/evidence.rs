//! Why a commit is a candidate.

use super::Signal;

/// How a candidate was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundBy {
    Revert,
    Declared,
    Blame,
    Reroute,
    Context,
    BlameAncestor,
    FixAncestor,
    Search,
    Agent,
    /// Only the runs of a test led to it.
    Test,
}

impl FoundBy {
    /// Whether a line that the fix changes leads to it.
    pub fn is_on_changed_line(self) -> bool {
        matches!(self, Self::Blame | Self::Reroute)
    }

    /// Of two ways in which one commit was found, the one to report.
    pub fn more_direct(self, other: Self) -> Self {
        use FoundBy::*;
        let most_direct_first = [Revert, Declared, Blame, Reroute, Context, BlameAncestor, FixAncestor, Search, Agent];
        most_direct_first.into_iter().find(|source| [self, other].contains(source)).unwrap_or(self)
    }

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
            Self::Test => "test",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EvidenceKind {
    Revert,
    Declared,
    Assumed,
    Mention,
    Issue,
    Blame,
    Refactoring,
    Rewrite,
    Context,
    DefUse,
    ControlFlow,
    Function,
    BugPattern,
    Search,
    Words,
    Citation,
    History,
    /// Nothing that a sentence could show.
    Weak,
    Graph,
    Boundary,
    IgnoreRevs,
    Import,
    Model,
    Test,
}

impl EvidenceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Revert => "revert",
            Self::Declared => "declared",
            Self::Assumed => "assumed",
            Self::Mention => "mention",
            Self::Issue => "issue",
            Self::Blame => "blame",
            Self::Refactoring => "refactoring",
            Self::Rewrite => "rewrite",
            Self::Context => "context",
            Self::DefUse => "def-use",
            Self::ControlFlow => "control-flow",
            Self::Function => "function",
            Self::BugPattern => "bug-pattern",
            Self::Search => "search",
            Self::Words => "words",
            Self::Citation => "citation",
            Self::History | Self::Weak => "history",
            Self::Graph => "graph",
            Self::Boundary => "boundary",
            Self::IgnoreRevs => "ignore-revs",
            Self::Import => "import",
            Self::Model => "model",
            Self::Test => "test",
        }
    }
}

/// One reason, in a sentence that a maintainer can check against the commit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    pub kind: EvidenceKind,
    pub text: String,
}

impl Evidence {
    pub fn new(kind: EvidenceKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }
}

/// What one signal added to a candidate's score.
#[derive(Debug, Clone)]
pub struct SignalContribution {
    pub signal: &'static str,
    pub meaning: &'static str,
    pub value: f32,
    pub effect: f32,
}

impl SignalContribution {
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
