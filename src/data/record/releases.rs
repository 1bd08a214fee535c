//! The part of a record that says which releases and branches have the bug.

use serde::{Deserialize, Serialize};

use super::fields::or_default;
use super::values::HexId;

/// The tags and branches that have the bug or its fix, as `--releases` found them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct SavedReleases")]
pub struct RecordedReleases {
    /// Says what is known of where the bug began. When it is `unknown`, the next three fields are null.
    #[serde(default, deserialize_with = "or_default")]
    pub origin: String,
    /// The tags that have the bug and lack the fix, in version order.
    pub affected: Option<Vec<String>>,
    /// The first and the last tag of each unbroken run of affected tags.
    pub ranges: Option<Vec<[String; 2]>>,
    /// How sure it is that `affected` is exactly right: `low`, `medium` or `high`.
    /// Only an answer has this field and the next two.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub confidence: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// The other tags that may well have the bug, with the unsure ones, in version order.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub possibly_affected: Option<Vec<String>>,
    pub unfixed_branches: Option<Vec<String>>,
    /// The first tag with the fix in each line of releases.
    pub fixed: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub copies: Vec<RecordedCopy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<RecordedUnsureRef>,
}

/// A commit that repeats or undoes the culprit or the fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedCopy {
    pub id: HexId,
    /// The original is the `fix` or the `culprit`.
    pub of: String,
    pub reverts: bool,
    pub matched_by: String,
    /// The first branch, or else tag, that has the commit.
    pub found_on: Option<String>,
}

/// A tag or branch whose code leaves it open whether it has the bug.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct UnsureRef")]
pub struct RecordedUnsureRef {
    pub name: String,
    /// The kind is `tag` or `branch`.
    #[serde(default, deserialize_with = "or_default")]
    pub kind: String,
    pub reason: String,
}
