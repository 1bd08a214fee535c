//! The small values that occur throughout a record: commit ids, dates and lines of files.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::data::commit::{Id, Path};

/// A commit's id, which the record holds in full as hexadecimal text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct HexId(Id);

impl HexId {
    pub fn new(id: Id) -> Self {
        Self(id)
    }

    pub fn id(self) -> Id {
        let Self(id) = self;
        id
    }

    pub fn list(ids: &[Id]) -> Vec<Self> {
        ids.iter().copied().map(Self::new).collect()
    }
}

impl fmt::Display for HexId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(formatter)
    }
}

impl Serialize for HexId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl TryFrom<String> for HexId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Id::from_hex(text.as_bytes()).map(Self::new).map_err(|_| format!("bad commit id '{text}'"))
    }
}

/// The time at which a commit was written. The record holds only the text, from which the other fields follow.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct RecordedDate {
    /// The date in strict ISO 8601, in its author's time zone.
    pub text: String,
    /// The same time in seconds since the epoch.
    pub seconds: i64,
    /// The day on the author's own calendar.
    pub day: jiff::civil::Date,
}

impl Serialize for RecordedDate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl TryFrom<String> for RecordedDate {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bad_date = |_| format!("bad date '{text}'");
        let instant: jiff::Timestamp = text.parse().map_err(bad_date)?;
        let day = text.split(['T', ' ']).next().unwrap_or_default().parse().map_err(bad_date)?;
        Ok(Self { text, seconds: instant.as_second(), day })
    }
}

/// One line of a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(expecting = "struct SavedLine")]
pub struct RecordedLine {
    pub path: String,
    /// Lines of a record count from 1.
    pub line: u32,
}

impl RecordedLine {
    /// Converts a line of an analysis, whose `index` counts from 0.
    pub fn from_index(path: &Path, index: u32) -> Self {
        Self { path: path.to_string(), line: index + 1 }
    }
}
