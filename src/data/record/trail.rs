//! The trails that `--explain` adds to a record.

use serde::{Deserialize, Serialize};

use super::values::HexId;

/// One traced line of the fix's parent, and its steps back through history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedTrail {
    pub path: String,
    /// Lines of a record count from 1.
    pub line: u32,
    /// Says why the line was traced.
    pub kind: String,
    /// The newest step comes first.
    pub steps: Vec<RecordedStep>,
    /// Says why the trail ends where it does.
    pub stop: String,
}

/// A commit that touched a traced line, and the place where it left that line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    pub id: HexId,
    pub path: String,
    pub line: u32,
    /// Says why the tracer stepped past the commit, if it did.
    pub skipped: Option<String>,
}
