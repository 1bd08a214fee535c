//! `--format=pyszz`: the output of the pyszz tool, which is the input's objects with `inducing_commit_hash` added.
//!
//! The output is one JSON array with an object on each line. The commas lead their lines, so that every finished line
//! is final and a run can resume after any of them.

use serde_json::{Map, Value};

use super::item::ReportItem;
use super::writer::ReportWriter;
use super::written::{WrittenLine, WrittenResult};
use crate::base::error::Result;
use crate::data::{Confidence, Status};
use crate::render::{json_line, put};

const FIX_FIELD: &str = "fix_commit_hash";
const ANSWER_FIELD: &str = "inducing_commit_hash";
/// This field is our own, because pyszz has no way to tell a failure from an empty answer.
const ERROR_FIELD: &str = "szz_error";

/// Writes each fix as an object of pyszz's array.
pub struct PyszzWriter {
    /// Tells whether the array already holds an object.
    needs_comma: bool,
    /// An answer with less confidence is left out.
    least_confidence: Confidence,
}

impl PyszzWriter {
    pub fn new(least_confidence: Confidence) -> Self {
        Self { needs_comma: false, least_confidence }
    }
}

impl ReportWriter for PyszzWriter {
    fn begin(&mut self, out: &mut String) {
        put!(out, "[");
    }

    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        let mut object: Map<String, Value> = item.input_fields.cloned().unwrap_or_default();
        object.entry(FIX_FIELD).or_insert_with(|| item.fix_name().into());
        let answers = item.analysis.answers().filter(|answer| answer.confidence() >= self.least_confidence);
        object.insert(ANSWER_FIELD.into(), answers.map(|answer| answer.commit.id.to_string()).collect());
        if let Status::Failed(reason) = &item.analysis.status {
            object.insert(ERROR_FIELD.into(), reason.as_str().into());
        } else {
            // The input may be the output of an earlier run, in which this fix failed.
            object.shift_remove(ERROR_FIELD);
        }
        let separator = if self.needs_comma { ',' } else { ' ' };
        put!(out, "{separator}{}", json_line(&object));
        self.needs_comma = true;
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        put!(out, "]");
        Ok(())
    }

    fn resume_after(&mut self, line: &str) -> Option<WrittenLine> {
        match line {
            "[" => Some(WrittenLine::Opening),
            "]" => Some(WrittenLine::Closing),
            _ => read_object(line).map(WrittenLine::Record),
        }
    }

    fn carry_on(&mut self) {
        self.needs_comma = true;
    }

    fn record_starts(&self) -> &'static [&'static str] {
        &[" {\"", ",{\""]
    }

    fn has_room_for_options(&self) -> bool {
        false
    }
}

/// Reads back the line of one fix, or returns `None` when it is not an object with an answer.
fn read_object(line: &str) -> Option<WrittenResult> {
    let object: Value = serde_json::from_str(line.trim_start_matches(',')).ok()?;
    let mut question = object.as_object()?.clone();
    question.retain(|name, _| name != ANSWER_FIELD && name != ERROR_FIELD);
    Some(WrittenResult {
        fix: object[FIX_FIELD].as_str().unwrap_or_default().to_owned(),
        answered: !object[ANSWER_FIELD].as_array()?.is_empty(),
        failed: object.get(ERROR_FIELD).is_some(),
        options_digest: None,
        question,
    })
}
