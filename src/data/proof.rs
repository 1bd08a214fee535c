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

/// What a run of the test says about its commit.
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

/// Why a run counts as untestable although its exit status says that it passed or failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SetAside {
    /// The test that shows the bug was not found, or was skipped.
    NoTestRan,
    OtherFailure,
    /// The test failed where it does with the bug, and with the same type of error, but with another message.
    OtherMessage,
    /// The test failed as it does with the bug, but it uses an option that the commit's source does not mention.
    UnknownOption,
    FullDisk,
}

impl SetAside {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoTestRan => "no-test-ran",
            Self::OtherFailure => "other-failure",
            Self::OtherMessage => "other-message",
            Self::UnknownOption => "unknown-option",
            Self::FullDisk => "full-disk",
        }
    }
}

/// How the process of one run ended. The journal stores this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunEnding {
    /// This is the status as a shell reports it, so a signal counts from 128.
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
    /// The commit has the fix, so the test must pass.
    Fix,
    /// The commit has the bug, so the test must fail.
    Bug,
    /// The user says that the commit is good, so the test must pass.
    Good,
    /// The search chose the commit, and either result is possible.
    Search,
    /// The commit has been tested before, and is tested again in a clean work tree.
    Confirm,
}

impl RunPurpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fix => "fix",
            Self::Bug => "bug",
            Self::Good => "good",
            Self::Search => "search",
            Self::Confirm => "confirm",
        }
    }
}

/// One run of the user's test, at one commit.
#[derive(Debug, Clone)]
pub struct TestRun {
    /// This is `None` for an uncommitted fix.
    pub commit: Option<Id>,
    pub purpose: RunPurpose,
    pub ending: RunEnding,
    pub result: TestResult,
    pub set_aside: Option<SetAside>,
    /// This tells whether the work tree was emptied before the commit was checked out.
    pub is_clean: bool,
    /// This line of the output says what went wrong. It is empty when no line does.
    pub complaint: String,
    pub seconds: f64,
    pub log: PathBuf,
    /// This tells whether the run was made before an interruption, and read from the journal.
    pub resumed: bool,
}

/// What the runs of a search establish, taken together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProofOutcome {
    /// The test fails at the commit and passes at each parent.
    Proved,
    /// Between a failure and a pass lie only commits that cannot be tested.
    OneOf,
    /// No commit was found at which it passes.
    FailsThroughout,
    /// Runs at one commit disagree so often that they establish nothing.
    Unreliable,
    /// The good commit was the newer one, and the suspects are the commits at which the test may begin to pass.
    Fixed,
}

impl ProofOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::OneOf => "one-of",
            Self::FailsThroughout => "fails-throughout",
            Self::Unreliable => "unreliable",
            Self::Fixed => "fixed",
        }
    }
}

/// The result of `--run`: what was established, and every run that it rests on.
#[derive(Debug, Clone)]
pub struct Proof {
    pub finding: ProofOutcome,
    pub command: String,
    /// This is the oldest commit at which the test fails.
    pub first_failure: Id,
    /// The runs do not rule these commits out. They are listed newest first, from `first_failure`.
    pub suspects: Vec<Id>,
    /// This many of the suspects were never tried.
    pub untried: usize,
    /// When the proved commit wrote none of the fixed lines, this is the older commit that most likely did.
    pub written: Option<Arc<Commit>>,
    /// This tells whether no pass was found, and the ranking agrees that the first failure is where the bug was born.
    pub is_birth: bool,
    /// These files were laid over each commit before it was tested.
    pub carried: Vec<Path>,
    pub runs: Vec<TestRun>,
    /// These are the last lines that the test printed at `first_failure`.
    pub output: Vec<String>,
    /// This tells whether `--fails-with` vouches for the kind of each failure.
    pub is_matched: bool,
    /// This is the failure by which the bug was recognised, when it was learnt from the run with the bug.
    pub signature: Option<String>,
    /// A commit counted as passing after this many passes in a row.
    pub runs_for_a_pass: u32,
    /// This folder holds the output of every run.
    pub logs: PathBuf,
}
