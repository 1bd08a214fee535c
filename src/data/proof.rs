//! What running a test showed.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Commit, Id, Path};

/// Where an uncommitted fix lies, for a checkout that needs its modes and binary files too.
#[derive(Debug, Clone)]
pub enum UncommittedSource {
    Staged,
    WorkTree,
    Patch { name: String, bytes: Arc<[u8]> },
}

/// What a run says of its commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestResult {
    Pass,
    Fail,
    Untestable,
}

impl TestResult {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Untestable => "untestable",
        }
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunEnding {
    /// As a shell reports it, so a signal counts from 128.
    Exit(i32),
    TimedOut,
    /// A submodule lacks the commit that is needed, so the command was not started.
    NoSubmodule,
}

impl std::fmt::Display for RunEnding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exit {status}"),
            Self::TimedOut => f.write_str("timed out"),
            Self::NoSubmodule => f.write_str("a submodule's commit is missing"),
        }
    }
}

/// Why a commit was tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunPurpose {
    /// It must pass, having the fix.
    Fix,
    /// It must fail.
    Bug,
    /// It must pass, by the user's word.
    Good,
    Search,
}

impl RunPurpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fix => "fix",
            Self::Bug => "bug",
            Self::Good => "good",
            Self::Search => "search",
        }
    }
}

#[derive(Debug, Clone)]
pub struct TestRun {
    /// `None` for an uncommitted fix.
    pub commit: Option<Id>,
    pub purpose: RunPurpose,
    pub ending: RunEnding,
    pub result: TestResult,
    /// The line of its output that says what went wrong, if one does.
    pub complaint: String,
    pub seconds: f64,
    pub log: PathBuf,
    /// It was made before an interruption.
    pub resumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProofOutcome {
    /// The test fails at the commit and passes at each parent.
    Proved,
    /// Between a failure and a pass lie only commits that cannot be tested.
    OneOf,
    /// No commit was found at which it passes.
    FailsThroughout,
}

impl ProofOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::OneOf => "one-of",
            Self::FailsThroughout => "fails-throughout",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Proof {
    pub finding: ProofOutcome,
    pub command: String,
    /// The oldest commit at which the test fails.
    pub first_failure: Id,
    /// The commits that the runs do not rule out, newest first, from `first_failure`.
    pub suspects: Vec<Id>,
    /// How many of those were never tried.
    pub untried: usize,
    /// The likeliest writer of the fixed lines, when it is older than a proved commit that wrote none of them.
    pub written: Option<Arc<Commit>>,
    pub carried: Vec<Path>,
    pub runs: Vec<TestRun>,
    /// The last lines that the test printed at `first_failure`.
    pub output: Vec<String>,
    /// Whether `--fails-with` vouches for the kind of each failure.
    pub is_matched: bool,
    pub logs: PathBuf,
}
