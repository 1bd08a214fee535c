//! What the user asks a proof to run.

use std::path::PathBuf;
use std::time::Duration;

use super::runners::Invocation;
use crate::data::Id;

/// A shell command that tells a commit with the bug from one without it, and the options for running that command.
#[derive(Clone)]
pub struct TestPlan {
    pub command: String,
    /// Under `--prove` this is what runs, and `command` only spells it for the user.
    pub invocation: Option<Invocation>,
    pub options: RunOptions,
    /// The user expects the command to pass at these commits.
    pub good: Vec<Id>,
}

/// The options that go with any command, whether the user gave it or `--prove` found it.
#[derive(Debug, Clone)]
pub struct RunOptions {
    /// Tells whether the test files that the fix changes are laid over each commit.
    pub carries_tests: bool,
    /// These further files and folders are laid over each commit. They are as the user typed them for `--carry`.
    pub carry: Vec<PathBuf>,
    /// A failure counts as the bug only when its output matches this pattern.
    pub fails_with: Option<regex::Regex>,
    /// A commit passes only when this many runs in a row pass.
    pub repeat: u32,
    /// A run is stopped after this long.
    pub timeout: Option<Duration>,
    /// Tells whether a submodule that the user has not cloned is fetched.
    pub fetches_submodules: bool,
}
