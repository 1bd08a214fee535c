//! The part of a record that describes one possible culprit.

use serde::{Deserialize, Serialize};

use super::fields::{not_null, or_default, read_confidence, write_confidence};
use super::releases::RecordedReleases;
use super::values::{HexId, RecordedDate, RecordedLine};
use crate::data::commit::Id;
use crate::data::confidence::Confidence;

/// A commit that may have introduced the bug, with the evidence for that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct SavedCandidate")]
pub struct RecordedCandidate {
    pub id: HexId,
    pub subject: String,
    pub author: String,
    #[serde(default, deserialize_with = "or_default")]
    pub author_email: String,
    pub date: Option<RecordedDate>,
    /// The copy in the fix's own history, when `id` is the original of a cherry-pick.
    pub picked_as: Option<HexId>,
    #[serde(serialize_with = "write_confidence", deserialize_with = "read_confidence")]
    pub confidence: Confidence,
    pub probability: Option<f64>,
    /// The name of the `FoundBy` that led to the commit.
    pub source: String,
    /// Tells whether plain blame of the fixed lines names the commit too.
    #[serde(default, deserialize_with = "or_default")]
    pub classic_szz_hit: bool,
    /// Tells whether the history ends at this commit before the trail does.
    #[serde(default, deserialize_with = "or_default")]
    pub boundary: bool,
    /// The lines of the fix's parent that lead to the commit.
    pub lines: Vec<RecordedLine>,
    /// The files that hold the bug, under the names that they had in the candidate itself.
    #[serde(default)]
    pub culprit_paths: Vec<String>,
    /// The lines that hold the bug, as the candidate itself left them.
    #[serde(default)]
    pub culprit_lines: Vec<RecordedLine>,
    /// The commits that touched the candidate's line before the fix did, oldest first. Only an answer has them.
    #[serde(default, deserialize_with = "not_null", skip_serializing_if = "Option::is_none")]
    pub later_edits: Option<Vec<RecordedEdit>>,
    #[serde(default, deserialize_with = "or_default")]
    pub filters: RecordedFilters,
    pub evidence: Vec<RecordedEvidence>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub arrival: Option<Box<RecordedArrival>>,
    /// Only `--explain` records the signals.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub signals: Option<Vec<RecordedSignal>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub releases: Option<Box<RecordedReleases>>,
}

impl RecordedCandidate {
    /// Returns the id under which the candidate is an ancestor of the fix.
    pub fn local_id(&self) -> Id {
        self.picked_as.unwrap_or(self.id).id()
    }
}

/// A commit that touched the culprit's line between the culprit and the fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct LaterEdit")]
pub struct RecordedEdit {
    pub id: HexId,
    /// Says why the tracer stepped past the commit, if it did.
    pub skipped: Option<String>,
}

/// The filters that a candidate passed. Each is true when the filter ran, and null when it did not.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedFilters {
    pub whitespace: Option<bool>,
    pub comment: Option<bool>,
    pub date: Option<bool>,
}

/// One reason to suspect a candidate, as a sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct Sentence")]
pub struct RecordedEvidence {
    #[serde(default, deserialize_with = "or_default")]
    pub kind: String,
    pub text: String,
}

/// The value of one ranking signal for a candidate, and what it added to the candidate's score.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedSignal {
    pub name: String,
    pub value: f64,
    pub effect: f64,
}

/// Says through which pull request and merge a candidate reached the fix's history, and who reviewed it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedArrival {
    pub pull_request: Option<RecordedPullRequest>,
    pub merge: Option<RecordedCommit>,
    /// For a squash, this is the request's own commit that made the change.
    pub inner_commit: Option<RecordedCommit>,
    pub reviewers: Vec<RecordedReviewer>,
}

/// A pull request, by its number.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedPullRequest {
    /// The forge's own word for it, such as "merge request".
    pub kind: String,
    pub number: u32,
}

/// A commit that the record only mentions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedCommit {
    pub id: HexId,
    pub subject: String,
}

/// A person who reviewed a candidate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedReviewer {
    pub name: String,
    pub email: Option<String>,
}
