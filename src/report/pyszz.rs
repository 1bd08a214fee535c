//! pyszz's output: the input's objects, with `inducing_commit_hash` added.
//!
//! Commas lead their lines, so that every finished line is final and a run can resume after any of them.

use serde_json::{Map, Value};

use super::{Line, Record, Report, Written};
use crate::base::error::Result;
use crate::data::{Confidence, Status};
use crate::render::{put, safe};

const FIX: &str = "fix_commit_hash";
const ANSWER: &str = "inducing_commit_hash";
/// pyszz has no way to tell a failure from an empty answer.
const ERROR: &str = "szz_error";

pub struct Pyszz {
    started: bool,
    least_confidence: Confidence,
}

impl Pyszz {
    pub fn new(least_confidence: Confidence) -> Self {
        Self { started: false, least_confidence }
    }
}

impl Report for Pyszz {
    fn resume_after(&mut self, line: &str) -> Option<Line> {
        match line {
            "[" => return Some(Line::Opening),
            "]" => return Some(Line::Closing),
            _ => {}
        }
        let object: Value = serde_json::from_str(line.trim_start_matches(',')).ok()?;
        let mut question = object.as_object()?.clone();
        question.retain(|name, _| ![ANSWER, ERROR].contains(&name.as_str()));
        Some(Line::Record(Written {
            fix: object[FIX].as_str().unwrap_or_default().to_owned(),
            answered: !object[ANSWER].as_array()?.is_empty(),
            failed: object.get(ERROR).is_some(),
            options_digest: None,
            question,
        }))
    }

    fn carry_on(&mut self) {
        self.started = true;
    }

    fn record_starts(&self) -> &'static [&'static str] {
        &[" {\"", ",{\""]
    }

    fn has_room_for_options(&self) -> bool {
        false
    }

    fn begin(&mut self, out: &mut String) {
        put!(out, "[");
    }

    fn write_item(&mut self, record: &Record<'_>, out: &mut String) -> Result<()> {
        let mut object: Map<String, Value> = record.fields.cloned().unwrap_or_default();
        object.entry(FIX).or_insert_with(|| record.fix_name().into());
        let answers = record.analysis.answers().filter(|answer| answer.confidence() >= self.least_confidence);
        object.insert(ANSWER.into(), answers.map(|answer| answer.commit.id.to_string()).collect());
        match &record.analysis.status {
            Status::Failed(reason) => object.insert(ERROR.into(), reason.as_str().into()),
            _ => object.shift_remove(ERROR),
        };
        put!(out, "{}{}", if std::mem::replace(&mut self.started, true) { ',' } else { ' ' }, safe::json(&object));
        Ok(())
    }

    fn end(&mut self, out: &mut String) -> Result<()> {
        put!(out, "]");
        Ok(())
    }
}
