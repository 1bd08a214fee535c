//! A bug that has no fix yet: where it shows, and where it did not.

use std::ops::Range;

use super::{Doubt, File, Id};

/// How the user pointed at the bug.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clue {
    Lines,
    /// A pasted failure, with the name of its file.
    Trace(String),
    /// Only a command that fails.
    Test,
}

impl Clue {
    pub fn doubt(&self) -> Doubt {
        if *self == Self::Lines { Doubt::LinesOnly } else { Doubt::TraceOnly }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Trace(_) => "trace",
            Self::Test => "test",
        }
    }
}

/// Some lines of a file in the commit that has the bug.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stretch {
    pub file: File,
    pub lines: Range<u32>,
}

#[derive(Debug, Clone)]
pub struct Symptom {
    pub clue: Clue,
    /// The commit that has the bug.
    pub commit: Id,
    /// For a trace, the innermost frame comes first.
    pub stretches: Vec<Stretch>,
    /// Commits that do not have the bug.
    pub good: Vec<Id>,
    pub warnings: Vec<String>,
}
