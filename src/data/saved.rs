//! One fix's result as its JSON record tells it. Tables and totals are made from this, so that saved results give
//! the same ones as a trace.

use serde::{Deserialize, Deserializer};

use super::{Confidence, Id, SelectedBy};

/// The reason of every record that `--list` writes.
pub const UNTRACED: &str = "listed without tracing";

#[derive(Debug, Clone, Deserialize)]
pub struct Saved {
    pub version: String,
    pub algorithm: String,
    pub options: String,
    pub repo: Option<String>,
    pub fix: SavedFix,
    pub status: Outcome,
    pub reason: Option<String>,
    pub verdict: Vec<Hash>,
    pub candidates: Vec<SavedCandidate>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Found,
    None,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hash(pub Id);

#[derive(Debug, Clone, Deserialize)]
pub struct SavedFix {
    pub id: Option<Hash>,
    pub input: Option<String>,
    pub subject: String,
    pub author: String,
    pub date: Option<Stamp>,
    pub selected_by: String,
    pub probability: Option<f64>,
    pub reason: Option<String>,
    pub issues: Vec<String>,
    pub reported: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct SavedCandidate {
    pub id: Hash,
    pub subject: String,
    pub author: String,
    pub date: Option<Stamp>,
    pub picked_as: Option<Hash>,
    #[serde(deserialize_with = "confidence")]
    pub confidence: Confidence,
    pub probability: Option<f64>,
    pub source: String,
    pub lines: Vec<SavedLine>,
    #[serde(default)]
    pub culprit_paths: Vec<String>,
    #[serde(default)]
    pub culprit_lines: Vec<SavedLine>,
    #[serde(default)]
    pub later_edits: Vec<LaterEdit>,
    pub evidence: Vec<Sentence>,
    pub releases: Option<SavedReleases>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct SavedLine {
    pub path: String,
    /// From 1.
    pub line: u32,
}

#[derive(Debug, Clone, Deserialize)]
pub struct LaterEdit {
    pub id: Hash,
    pub skipped: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Sentence {
    pub text: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct SavedReleases {
    pub affected: Option<Vec<String>>,
    pub ranges: Option<Vec<[String; 2]>>,
    pub unfixed_branches: Option<Vec<String>>,
    pub fixed: Vec<String>,
    #[serde(default)]
    pub unsure: Vec<UnsureRef>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct UnsureRef {
    pub name: String,
    pub reason: String,
}

/// A date in strict ISO 8601, in its author's zone.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Stamp {
    pub text: String,
    pub seconds: i64,
    pub day: jiff::civil::Date,
}

impl TryFrom<String> for Stamp {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match (text.parse::<jiff::Timestamp>(), text.split(['T', ' ']).next().unwrap_or_default().parse()) {
            (Ok(moment), Ok(day)) => Ok(Self { seconds: moment.as_second(), day, text }),
            _ => Err(format!("bad date '{text}'")),
        }
    }
}

impl TryFrom<String> for Hash {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Id::from_hex(text.as_bytes()).map(Self).map_err(|_| format!("bad commit id '{text}'"))
    }
}

fn confidence<'de, D: Deserializer<'de>>(from: D) -> Result<Confidence, D::Error> {
    let name = String::deserialize(from)?;
    Confidence::named(&name).ok_or_else(|| serde::de::Error::custom(format!("bad confidence '{name}'")))
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Error => "error",
        }
    }
}

impl SavedFix {
    /// Its id, or what the user wrote when it has none.
    pub fn name(&self) -> String {
        self.id.map_or_else(|| self.input.clone().unwrap_or_default(), |id| id.0.to_string())
    }

    pub fn is_selected_by(&self, signals: &[SelectedBy]) -> bool {
        signals.iter().any(|signal| signal.name() == self.selected_by)
    }
}

impl SavedCandidate {
    /// The id under which it is an ancestor of the fix.
    pub fn local_id(&self) -> Id {
        self.picked_as.unwrap_or(self.id).0
    }
}

impl Saved {
    /// The candidates of the verdict, best first.
    pub fn answers(&self) -> impl Iterator<Item = &SavedCandidate> {
        self.candidates.iter().filter(|candidate| self.verdict.contains(&candidate.id))
    }

    /// Seconds from the writing of the best answer to the writing of the fix.
    pub fn lifetime(&self) -> Option<i64> {
        Some((self.fix.date.as_ref()?.seconds - self.answers().next()?.date.as_ref()?.seconds).max(0))
    }

    /// With every answer of less confidence left as a mere candidate.
    pub fn at_least(mut self, least: Confidence) -> Self {
        self.verdict = self.answers().filter(|answer| answer.confidence >= least).map(|answer| answer.id).collect();
        if self.verdict.is_empty() && self.status == Outcome::Found {
            (self.status, self.reason) = (Outcome::None, Some(format!("no answer has {} confidence", least.name())));
        }
        self
    }
}
