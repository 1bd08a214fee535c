//! The rows of `--dataset`, as CSV or JSON Lines. Add columns at the end, and never rename or remove one.

use serde_json::{Value, json};

use super::Format;
use super::csv_row::write_row;
use super::record::rounded;
use crate::data::{Commit, Confidence, Signature};
use crate::engine::dataset::{Label, Metrics};
use crate::render::{DateFormat, put, safe};

/// The version of the JSON rows.
const SCHEMA: u32 = 1;

#[rustfmt::skip]
const COLUMNS: [&str; 28] = [
    "commit", "date", "author", "subject", "merge", "buggy", "probability", "confidence", "fixed_by", "first_fix_date", "too_recent",
    "ns", "nd", "nf", "entropy", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp",
    "buggy_paths", "buggy_lines", "committer_date",
];

pub struct Row<'a> {
    pub commit: &'a Commit,
    /// After the mailmap.
    pub author: Signature,
    pub is_merge: bool,
    pub is_fix: bool,
    pub is_too_recent: bool,
    pub label: &'a Label,
    pub metrics: Option<&'a Metrics>,
}

pub fn begin(format: Format, out: &mut String) {
    if format == Format::Csv {
        write_row(&COLUMNS.map(String::from), out);
    }
}

pub fn write(format: Format, row: &Row<'_>, out: &mut String) {
    if format == Format::Csv {
        write_row(&row.values().each_ref().map(cell), out);
    } else {
        let fields = COLUMNS.map(String::from).into_iter().zip(row.values());
        let object = serde_json::Map::from_iter([("schema".into(), SCHEMA.into())].into_iter().chain(fields));
        put!(out, "{}", safe::json(&object));
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(holds) => u8::from(*holds).to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("|"),
        Value::Object(line) => line.values().map(cell).collect::<Vec<_>>().join(":"),
    }
}

impl Row<'_> {
    fn values(&self) -> [Value; COLUMNS.len()] {
        let (label, fixes) = (self.label, self.label.fixes());
        let date = |person: &Signature| json!(person.time.map(|time| DateFormat::STRICT.show(time)));
        let lines = self.metrics.and_then(|metrics| metrics.lines);
        let count = |metric: fn(&Metrics) -> usize| json!(self.metrics.map(metric));
        let real = |metric: fn(&Metrics) -> f64| json!(self.metrics.map(metric).map(rounded));
        [
            json!(self.commit.id.to_string()),
            date(&self.author),
            json!(self.author.name),
            json!(self.commit.subject()),
            json!(self.is_merge),
            json!(label.is_buggy()),
            json!(label.probability().map(rounded)),
            json!(label.confidence.map(Confidence::name)),
            fixes.iter().map(|(_, id)| id.to_string()).collect(),
            json!(fixes.first().and_then(|(date, _)| Some(&date.as_ref()?.text))),
            json!(self.is_too_recent),
            count(|metrics| metrics.subsystems),
            count(|metrics| metrics.directories),
            count(|metrics| metrics.files),
            json!(lines.map(|lines| rounded(lines.entropy))),
            json!(lines.map(|lines| lines.added)),
            json!(lines.map(|lines| lines.deleted)),
            json!(lines.map(|lines| lines.before)),
            json!(self.is_fix),
            count(|metrics| metrics.developers),
            real(|metrics| metrics.age),
            count(|metrics| metrics.last_changes),
            count(|metrics| metrics.experience),
            real(|metrics| metrics.recent_experience),
            count(|metrics| metrics.subsystem_experience),
            json!(label.paths),
            label.lines.iter().map(|place| json!({"path": place.path, "line": place.line})).collect(),
            date(&self.commit.committer),
        ]
    }
}
