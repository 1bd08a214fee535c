//! The part of a record that says what running a test with `--run` showed.

use serde::{Deserialize, Serialize};

use super::values::HexId;

/// The result of searching the history with a test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedProof {
    pub outcome: String,
    pub command: String,
    /// The oldest commit at which the test fails.
    pub first_failure: HexId,
    /// The commits that the runs do not rule out, newest first.
    pub commits: Vec<HexId>,
    /// Counts the commits that were neither ruled out nor tried.
    pub untried: usize,
    /// The likeliest writer of the fixed lines, when it is older than a proved commit that wrote none of them.
    pub written: Option<HexId>,
    /// Tells whether no pass was found, and the ranking agrees that the bug was born at `first_failure`.
    #[serde(default)]
    pub birth: bool,
    /// The failure by which the bug was recognised, when it was learnt from the run with the bug.
    pub signature: Option<String>,
    /// A commit counted as passing after this many passes in a row.
    #[serde(default)]
    pub runs_for_a_pass: u32,
    /// The files that were carried to each older commit so that the test could run there.
    pub carried: Vec<String>,
    /// The last lines that the test printed at `first_failure`.
    pub output: Vec<String>,
    /// The folder that holds the log of each run.
    pub logs: String,
    pub runs: Vec<RecordedRun>,
}

/// One run of the test at one commit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedRun {
    /// The commit is null for a run with an uncommitted fix.
    pub commit: Option<HexId>,
    pub purpose: String,
    pub result: String,
    /// Says why the run counts as untestable, when its exit status does not.
    pub set_aside: Option<String>,
    /// Tells whether the work tree was emptied before the commit was checked out.
    #[serde(default)]
    pub clean: bool,
    /// The exit status is null when the command timed out or was not started.
    pub status: Option<i32>,
    pub timed_out: bool,
    pub seconds: f64,
    pub log: String,
    /// Tells whether the run was made before an interruption, and taken from the journal.
    pub resumed: bool,
}
