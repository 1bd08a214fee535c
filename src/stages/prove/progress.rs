//! What a search tells its caller while it is under way.

use std::path::Path;

use crate::data::{Id, RunPurpose, TestRun};

/// One step of a search, reported so that the caller can show progress.
pub enum ProofProgress<'a> {
    /// This command for one of the fix's own tests is about to be tried.
    Chosen { command: &'a str },
    /// The search has begun, and keeps its logs in this folder.
    Started { logs: &'a Path },
    /// The next runs check whether a smaller part of the test shows the bug.
    TryingPart,
    /// That part is of no use, so the search goes on with the test as it was.
    PartGivenUp,
    /// A run is about to begin. Runs are numbered from 1, and `commit` is `None` for an uncommitted fix.
    Testing { number: usize, commit: Option<Id>, purpose: RunPurpose },
    /// A run has ended and has been judged.
    Tested(&'a TestRun),
    /// This many commits could still be the culprit, and the likeliest of them has these odds, from 0 to 1.
    Odds { suspects: usize, likeliest: Id, odds: f64 },
}
