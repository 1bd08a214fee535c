//! Why a commit is a candidate.

use super::Signal;

/// How a candidate was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundBy {
    /// The fix undoes it.
    Revert,
    /// The fix's message, or the user, names it.
    Declared,
    /// It last touched a line that the fix changes.
    Blame,
    /// It wrote such a line before a later commit that was stepped past, such as a reformat.
    Reroute,
    /// It wrote a line near those that the fix changes.
    Context,
    /// It changed a fixed file before the blamed commits did.
    BlameAncestor,
    /// It changed a fixed file since the blamed commits.
    FixAncestor,
    /// A search of other diffs and messages found it.
    Search,
    /// A language model named it.
    Agent,
    /// Only the runs of a test led to it.
    Test,
}

impl FoundBy {
    /// Tells whether a line that the fix changes leads to the candidate.
    pub fn is_on_changed_line(self) -> bool {
        matches!(self, Self::Blame | Self::Reroute)
    }

    /// Returns the one to report, of two ways in which the same commit was found.
    pub fn more_direct(self, other: Self) -> Self {
        use FoundBy::*;
        let most_direct_first = [Revert, Declared, Blame, Reroute, Context, BlameAncestor, FixAncestor, Search, Agent];
        most_direct_first.into_iter().find(|&way| way == self || way == other).unwrap_or(self)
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

/// What a piece of evidence is about. JSON gives it as `kind`, so that a program need not read the sentence.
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
    /// The ranking rests on nothing that a sentence could show.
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

/// One reason for a candidate, in a sentence that a maintainer can check against the commit.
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

    /// Returns the contributions by falling effect, without those that would be shown as zero.
    pub fn largest_first(contributions: impl Iterator<Item = Self>) -> Vec<Self> {
        // Effects are shown with two decimals.
        const SMALLEST_SHOWN: f32 = 0.005;
        let mut shown: Vec<Self> =
            contributions.filter(|contribution| contribution.effect.abs() >= SMALLEST_SHOWN).collect();
        shown.sort_by(|left, right| right.effect.abs().total_cmp(&left.effect.abs()));
        shown
    }
}
