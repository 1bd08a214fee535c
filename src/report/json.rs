//! `--format=json`: one record on each line.

use serde_json::{Map, Value};

use super::item::ReportItem;
use super::record::RecordBuilder;
use super::writer::ReportWriter;
use super::written::{WrittenLine, WrittenResult};
use crate::base::error::Result;
use crate::data::RecordedStatus;
use crate::render::{json_line, put};

/// Writes each analysis as a line of JSON.
pub struct JsonWriter {
    /// Each record holds this many of the best candidates.
    pub top: usize,
    /// Adds the trails and the signals.
    pub explain: bool,
}

impl ReportWriter for JsonWriter {
    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        let builder = RecordBuilder { top: self.top, explain: self.explain };
        put!(out, "{}", json_line(&builder.build(item)));
        Ok(())
    }

    /// Looks only at the few fields that resuming needs, so that a flaw in any other does not stop it.
    fn resume_after(&mut self, line: &str) -> Option<WrittenLine> {
        let record: Value = serde_json::from_str(line).ok()?;
        let fix = &record["fix"];
        let mut question = Map::new();
        question.insert("algorithm".into(), record["algorithm"].clone());
        question.insert("repo".into(), record["repo"].clone());
        question.insert("reported".into(), fix["reported"].clone());
        Some(WrittenLine::Record(WrittenResult {
            fix: fix["id"].as_str().or(fix["input"].as_str())?.to_owned(),
            answered: record["status"] == RecordedStatus::Found.name(),
            failed: record["status"] == RecordedStatus::Error.name(),
            options_digest: Some(record["options"].as_str()?.to_owned()),
            question,
        }))
    }

    fn record_starts(&self) -> &'static [&'static str] {
        &[r#"{"schema":1,"version":""#]
    }
}
