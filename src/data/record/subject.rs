//! The parts of a record that say what was examined: the fix, or the symptom of a bug that has none.

use serde::{Deserialize, Serialize};

use super::fields::or_default;
use super::values::{HexId, RecordedDate};
use crate::data::commit::{Id, SelectedBy};

/// The fix that a record is about. For a bug with no fix yet, it has no id and holds the user's words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct SavedFix")]
pub struct RecordedFix {
    pub id: Option<HexId>,
    /// Holds what the user wrote for the fix, when it has no id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    pub subject: String,
    pub author: String,
    #[serde(default, deserialize_with = "or_default")]
    pub author_email: String,
    pub date: Option<RecordedDate>,
    /// The name of the `SelectedBy` that made the commit count as a fix.
    pub selected_by: String,
    /// The probability that the commit is a fix. Like `reason`, it is null unless the commit was found in a range.
    pub probability: Option<f64>,
    /// Says why the commit is taken as a fix.
    pub reason: Option<String>,
    /// This is left out unless there is a reason to think that the commit is no fix.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "or_default")]
    pub doubt: Option<RecordedFixDoubt>,
    pub issues: Vec<String>,
    /// Says when the bug was reported, in UTC.
    pub reported: Option<String>,
}

/// Says why a commit may be no fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedFixDoubt {
    /// The kind is `not-a-fix` or `uncertain`.
    pub kind: String,
    pub reason: String,
}

impl RecordedFix {
    /// Returns the id of the fix, or `None` when it is not a commit.
    pub fn commit_id(&self) -> Option<Id> {
        self.id.map(HexId::id)
    }

    /// Returns the id as text, or what the user wrote when there is no id.
    pub fn name(&self) -> String {
        match self.id {
            Some(id) => id.to_string(),
            None => self.input.clone().unwrap_or_default(),
        }
    }

    /// Tells whether the commit was taken as a fix in one of these ways.
    pub fn is_selected_by(&self, ways: &[SelectedBy]) -> bool {
        ways.iter().any(|way| way.name() == self.selected_by)
    }
}

/// Says where a bug that has no fix yet shows itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedSymptom {
    /// The kind is `lines`, `trace` or `test`.
    pub kind: String,
    /// The commit that has the bug.
    pub commit: HexId,
    pub lines: Vec<RecordedSpan>,
    /// The commits that do not have the bug.
    pub good: Vec<HexId>,
}

/// Consecutive lines of a file. They count from 1, and both ends are included.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedSpan {
    pub path: String,
    pub start: u32,
    pub end: u32,
}
