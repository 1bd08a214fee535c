//! `--results`: reads back the JSON Lines that earlier runs wrote.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::base::error::{Error, Result};
use crate::data::{AnalysisRecord, RecordedStatus};
use crate::input::InputFile;
use crate::text::message::pattern;

const WRONG_FILE_HINT: &str = "--results reads what 'git szz --format=json' wrote";

/// Reads the records of several files, and keeps one record for each fix.
#[derive(Default)]
pub struct ResultsReader {
    pub records: Vec<AnalysisRecord>,
    /// Gives the position in `records` of each fix.
    positions: HashMap<FixKey, usize>,
    /// Counts the records that were about a fix that an earlier record had covered.
    repeats: usize,
}

/// Identifies a fix among the results of several repositories.
#[derive(PartialEq, Eq, Hash)]
struct FixKey {
    repo: Option<String>,
    fix: String,
}

/// The one field that a record of any schema has.
#[derive(Deserialize)]
struct SchemaField {
    schema: u32,
}

impl ResultsReader {
    /// Adds the records of a file. One bad record refuses the whole file, since totals without it would be silently
    /// wrong. A record may span lines, as `jq .` leaves it.
    pub fn add(&mut self, source: &InputFile) -> Result<()> {
        let mut stream = serde_json::Deserializer::from_str(&source.text).into_iter::<&RawValue>();
        while let Some(value) = stream.next() {
            let json = value.map_err(|cause| syntax_error(source, &cause))?.get();
            let start = stream.byte_offset() - json.len();
            let mut record = parse_record(source, start, json)?;
            record.drop_details();
            self.insert(record);
        }
        Ok(())
    }

    /// Keeps the later of two records for one fix, unless the later one is a failure.
    fn insert(&mut self, record: AnalysisRecord) {
        match self.positions.entry(FixKey { repo: record.repo.clone(), fix: record.fix.name() }) {
            Entry::Occupied(position) => {
                self.repeats += 1;
                if record.status != RecordedStatus::Error {
                    self.records[*position.get()] = record;
                }
            }
            Entry::Vacant(position) => {
                position.insert(self.records.len());
                self.records.push(record);
            }
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.records.is_empty() {
            warnings.push("the results hold no fixes".to_owned());
        }
        if self.repeats > 0 {
            warnings.push(format!("a fix counts once, and {} of the records repeat one", self.repeats));
        }
        let digests: BTreeSet<&str> = self.records.iter().map(|record| record.options.as_str()).collect();
        if digests.len() > 1 {
            warnings.push(format!("the results mix {} runs with different options or versions", digests.len()));
        }
        warnings
    }
}

fn syntax_error(source: &InputFile, cause: &serde_json::Error) -> Error {
    if cause.is_eof() {
        source
            .error_at(cause.line(), "the last record is cut short")
            .hint("finish the run that wrote it, with --resume")
    } else {
        source.error_at(cause.line(), "this is not JSON").hint(WRONG_FILE_HINT)
    }
}

/// Parses the JSON value that starts at the byte `start` of the file.
fn parse_record(source: &InputFile, start: usize, json: &str) -> Result<AnalysisRecord> {
    let error = |message: String| source.error_at(source.text[..start].matches('\n').count() + 1, message);
    let not_a_record = || error("this is not a record of git szz".into()).hint(WRONG_FILE_HINT);
    if !json.starts_with('{') {
        return Err(not_a_record());
    }
    let parse_error = match serde_json::from_str::<AnalysisRecord>(json) {
        Ok(record) if record.schema == AnalysisRecord::SCHEMA => return Ok(record),
        Ok(_) => None,
        Err(cause) => Some(cause),
    };
    // A missing or different schema explains more than a complaint about one field would.
    let SchemaField { schema } = serde_json::from_str(json).map_err(|_| not_a_record())?;
    match parse_error {
        Some(cause) if schema == AnalysisRecord::SCHEMA => Err(error(without_position(&cause))),
        _ => {
            let known = AnalysisRecord::SCHEMA;
            let message = format!("this record has schema {schema}, and this git szz reads schema {known}");
            Err(error(message).hint("upgrade git szz"))
        }
    }
}

/// Returns serde's message without its line and column, which count from the record's start and not from the file's.
fn without_position(cause: &serde_json::Error) -> String {
    pattern!(r" at line \d+ column \d+$").replace(&cause.to_string(), "").into_owned()
}
