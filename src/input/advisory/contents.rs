//! What we take from an advisory, whatever its format.

use serde_json::{Map, Value};

use crate::data::AdvisoryClaims;

/// A published description of a security flaw, which gives words to search for and a date to search before.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advisory {
    pub id: Option<String>,
    pub aliases: Vec<String>,
    pub summary: String,
    pub details: String,
    /// This is the earliest date by which the flaw was known. A CVE's reservation is not one: ids are reserved in blocks.
    pub reported: Option<i64>,
    pub claims: AdvisoryClaims,
    /// This is `None` for an advisory that was written for people.
    pub record: Option<AdvisoryRecord>,
    /// These tell the user what in the advisory could not be used.
    pub warnings: Vec<String>,
}

/// The parts of an advisory that only an OSV or CVE record has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AdvisoryRecord {
    /// Its ranges of affected commits end at these commits.
    pub fixes: Vec<String>,
    /// It links to these commits as fixes.
    pub linked_fixes: Vec<String>,
    /// It links to these commits without saying what they are, as GitHub's advisories do with their fixes.
    pub linked_commits: Vec<String>,
    /// This is the latest of its own dates, rounded up to a second.
    pub modified: Option<i64>,
    /// This is the repository of its ranges, if they agree on one.
    pub repo: Option<String>,
    /// An OSV record that we make from this one keeps these fields as they are.
    pub kept: Map<String, Value>,
    /// These are the entries of an OSV record's `affected` that name a package.
    pub packages: Vec<Map<String, Value>>,
}

impl Advisory {
    /// Returns the summary and the details as one text, like a commit message.
    pub fn words(&self) -> String {
        format!("{}\n\n{}", self.summary, self.details)
    }
}
