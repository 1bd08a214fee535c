//! A bug that has no fix yet: where it shows, and where it does not.

use std::ops::Range;

use super::{File, Id};

/// Consecutive lines of a file in the commit that has the bug.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineSpan {
    pub file: File,
    /// Lines count from 0, and the end is not included.
    pub lines: Range<u32>,
}

/// What the user knows about a bug that has no fix yet.
#[derive(Debug, Clone)]
pub struct Symptom {
    /// The commit that has the bug.
    pub commit: Id,
    /// The lines under suspicion. For a trace, the innermost frame comes first.
    pub spans: Vec<LineSpan>,
    /// Commits that do not have the bug.
    pub good: Vec<Id>,
    /// The user's words about the bug, followed by the first line of the trace if there is one.
    pub message: String,
    /// When the bug was reported, in seconds since the epoch.
    pub reported: Option<i64>,
    /// More words about the bug, from an advisory.
    pub description: String,
    /// What went wrong in finding the lines, to be shown with the answer.
    pub warnings: Vec<String>,
}

impl Symptom {
    /// Returns a symptom of which nothing is known but the commit and the lines.
    pub fn new(commit: Id, stretches: Vec<LineSpan>) -> Self {
        Self {
            commit,
            spans: stretches,
            good: Vec::new(),
            message: String::new(),
            reported: None,
            description: String::new(),
            warnings: Vec::new(),
        }
    }
}
