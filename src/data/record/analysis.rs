//! The top level of the record, and the questions that tables and totals ask of it.

use serde::{Deserialize, Serialize};

use super::backport::RecordedBackport;
use super::candidate::RecordedCandidate;
use super::fields::or_default;
use super::proof::RecordedProof;
use super::releases::RecordedReleases;
use super::subject::{RecordedFix, RecordedSymptom};
use super::trail::RecordedTrail;
use super::values::HexId;
use crate::data::confidence::Confidence;

/// The `reason` of every record that `--list` writes.
pub const UNTRACED: &str = "listed without tracing";

/// The result for one fix, or for one bug with no fix yet, as a line of JSON holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "struct Saved")]
pub struct AnalysisRecord {
    /// The version of this format.
    #[serde(default, deserialize_with = "or_default")]
    pub schema: u32,
    /// The release of git szz that wrote the record.
    pub version: String,
    pub algorithm: String,
    /// A digest of the options that shaped the record, by which `--resume` knows its own file.
    pub options: String,
    /// The repository's name, in a batch over several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    pub fix: RecordedFix,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub symptom: Option<Box<RecordedSymptom>>,
    pub status: RecordedStatus,
    /// Says why there is no answer.
    pub reason: Option<String>,
    /// The method's answer, as ids of `candidates`.
    pub verdict: Vec<HexId>,
    /// The possible culprits, with the best first.
    pub candidates: Vec<RecordedCandidate>,
    #[serde(default, deserialize_with = "or_default")]
    pub skipped: Vec<RecordedSkip>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The `git bisect` command that would settle a close call.
    #[serde(default, deserialize_with = "or_default")]
    pub bisect: Option<String>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub proof: Option<Box<RecordedProof>>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub model: Option<Box<RecordedModelUse>>,
    /// Says which releases have the fix, when there is no candidate to hold that.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub releases: Option<Box<RecordedReleases>>,
    /// Only `--explain` records the trails.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub trails: Option<Vec<RecordedTrail>>,
    /// Says how many commits back the search stopped, if it left anything unseen.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u32>,
    /// Only `--explain` records the work.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub work: Option<RecordedWork>,
    /// Only the records of a `--backport` plan say whether a branch needs the fix.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub backport: Option<Box<RecordedBackport>>,
}

impl AnalysisRecord {
    /// The version of the format that this release writes, which is also the newest that it reads.
    pub const SCHEMA: u32 = 1;

    /// Returns the candidates of the verdict, with the best first.
    pub fn answers(&self) -> impl Iterator<Item = &RecordedCandidate> {
        self.candidates.iter().filter(|candidate| self.verdict.contains(&candidate.id))
    }

    /// Returns the seconds from the writing of the best answer to the writing of the fix, or `None` when there is no
    /// answer or a date is missing.
    pub fn lifetime(&self) -> Option<i64> {
        let fixed = self.fix.date.as_ref()?;
        let introduced = self.answers().next()?.date.as_ref()?;
        Some((fixed.seconds - introduced.seconds).max(0))
    }

    /// Takes every answer of less confidence out of the verdict, which leaves it as a mere candidate.
    pub fn require_confidence(&mut self, least: Confidence) {
        self.verdict = self.answers().filter(|answer| answer.confidence >= least).map(|answer| answer.id).collect();
        if self.verdict.is_empty() && self.status == RecordedStatus::Found {
            self.status = RecordedStatus::None;
            self.reason = Some(format!("no answer has {} confidence", least.name()));
        }
    }

    /// Frees the large parts that no table or total uses, for a reader that keeps many records in memory.
    pub fn drop_details(&mut self) {
        self.symptom = None;
        self.skipped = Vec::new();
        self.bisect = None;
        self.proof = None;
        self.model = None;
        self.releases = None;
        self.trails = None;
        for candidate in &mut self.candidates {
            candidate.arrival = None;
            candidate.signals = None;
            if let Some(releases) = &mut candidate.releases {
                releases.copies = Vec::new();
            }
        }
    }
}

/// Says whether an analysis found a culprit, found none, or failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordedStatus {
    Found,
    None,
    Error,
}

impl RecordedStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Error => "error",
        }
    }
}

/// A commit that touched a traced line and is not held responsible for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedSkip {
    pub id: HexId,
    pub reason: String,
}

/// Says which language model was asked, and what that cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedModelUse {
    pub name: String,
    pub requests: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// Tells whether some of the tokens are our estimate, because the server did not count them.
    pub estimated: bool,
    /// Only `--explain` records the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Vec<RecordedMessage>>,
}

/// One message of the conversation with a language model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedMessage {
    pub speaker: String,
    pub text: String,
}

/// Counts the commits visited, the files compared and the files parsed for one answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RecordedWork {
    pub commits: u64,
    pub diffs: u64,
    pub parses: u64,
}
