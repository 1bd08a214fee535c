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
    /// This commit has the bug.
    pub commit: Id,
    /// These lines are under suspicion. For a trace, the innermost frame comes first.
    pub spans: Vec<LineSpan>,
    /// These commits do not have the bug.
    pub good: Vec<Id>,
    /// These are the user's words about the bug, followed by the first line of the trace if there is one.
    pub message: String,
    /// This is when the bug was reported, in seconds since the epoch.
    pub reported: Option<i64>,
    /// These are more words about the bug, from an advisory.
    pub description: String,
    /// These say what went wrong in finding the lines, and are shown with the answer.
    pub warnings: Vec<String>,
}

impl Symptom {
    /// Returns a symptom of which nothing is known but the commit and the lines.
    pub fn new(commit: Id, spans: Vec<LineSpan>) -> Self {
        Self {
            commit,
            spans,
            good: Vec::new(),
            message: String::new(),
            reported: None,
            description: String::new(),
            warnings: Vec::new(),
        }
    }
}
