//! `--dataset`: writes a row for each commit, with its label and its change metrics, as CSV or JSON Lines.

use serde_json::{Map, Value, json};

use super::csv_row::write_row;
use super::format::Format;
use super::record::rounded;
use crate::data::{Commit, Confidence, Id, Signature};
use crate::engine::dataset::{BugLabel, ChangeMetrics};
use crate::render::{DateFormat, json_line, put};

/// The version of the JSON rows.
const SCHEMA: u32 = 1;

/// Other programs rely on these columns. Add new ones at the end, and never rename or remove one. The short names from
/// `ns` to `sexp` are those that papers on defect prediction use for the change metrics.
#[rustfmt::skip]
const COLUMNS: [&str; 32] = [
    "commit", "date", "author", "subject", "merge", "buggy", "probability", "confidence", "fixed_by", "first_fix_date", "too_recent",
    "ns", "nd", "nf", "entropy", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp",
    "buggy_paths", "buggy_lines", "committer_date",
    "version", "options", "tip", "command",
];

/// How the dataset was made. Every row repeats it, since CSV has no other place for it, and so that it survives when rows
/// are filtered or datasets are joined.
pub struct DatasetOrigin {
    /// The digests of the options under which the fixes were traced. There are several only for mixed results.
    pub digests: Vec<String>,
    /// The newest commits of the range. No later fix has labelled a row.
    pub tips: Vec<Id>,
    /// The command line, with the settings but without the range.
    pub command: String,
}

/// All that the dataset says about one commit.
pub struct DatasetRow<'a> {
    pub commit: &'a Commit,
    /// The commit's author, as the mailmap names them.
    pub author: Signature,
    pub is_merge: bool,
    pub is_fix: bool,
    /// Tells whether the commit is so young that its bugs may not have been found yet.
    pub is_too_recent: bool,
    pub label: &'a BugLabel,
    pub metrics: Option<&'a ChangeMetrics>,
    pub origin: &'a DatasetOrigin,
}

/// Writes the header of a CSV file. JSON Lines have none.
pub fn begin(format: Format, out: &mut String) {
    if format == Format::Csv {
        write_row(&COLUMNS.map(String::from), out);
    }
}

/// Writes one row as CSV, or as a line of JSON for any other format.
pub fn write(format: Format, row: &DatasetRow<'_>, out: &mut String) {
    let values = row_values(row);
    if format == Format::Csv {
        write_row(&values.each_ref().map(csv_cell), out);
        return;
    }
    let mut object = Map::new();
    object.insert("schema".into(), SCHEMA.into());
    for (column, value) in COLUMNS.into_iter().zip(values) {
        object.insert(column.into(), value);
    }
    put!(out, "{}", json_line(&object));
}

/// Flattens a value for CSV. A truth value becomes 0 or 1, a list is joined by `|`, and a line becomes `path:number`.
fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(truth) => u8::from(*truth).to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join("|"),
        Value::Object(line) => line.values().map(csv_cell).collect::<Vec<_>>().join(":"),
    }
}

/// Returns a value for each of `COLUMNS`, in their order. A metric that is not known is null.
fn row_values(row: &DatasetRow<'_>) -> [Value; COLUMNS.len()] {
    let label = row.label;
    let fixes = label.fixes();
    let metrics = row.metrics;
    let lines = metrics.and_then(|metrics| metrics.lines);
    [
        json!(row.commit.id.to_string()),
        date_value(&row.author),
        json!(row.author.name),
        json!(row.commit.subject_line()),
        json!(row.is_merge),
        json!(label.is_buggy()),
        json!(label.probability().map(rounded)),
        json!(label.confidence.map(Confidence::name)),
        fixes.iter().map(|(_, id)| id.to_string()).collect(),
        json!(fixes.first().and_then(|(date, _)| date.as_ref())),
        json!(row.is_too_recent),
        json!(metrics.map(|metrics| metrics.subsystems)),
        json!(metrics.map(|metrics| metrics.directories)),
        json!(metrics.map(|metrics| metrics.files)),
        json!(lines.map(|lines| rounded(lines.entropy))),
        json!(lines.map(|lines| lines.added)),
        json!(lines.map(|lines| lines.deleted)),
        json!(lines.map(|lines| lines.before)),
        json!(row.is_fix),
        json!(metrics.map(|metrics| metrics.developers)),
        json!(metrics.map(|metrics| rounded(metrics.age))),
        json!(metrics.map(|metrics| metrics.last_changes)),
        json!(metrics.map(|metrics| metrics.experience)),
        json!(metrics.map(|metrics| rounded(metrics.recent_experience))),
        json!(metrics.map(|metrics| metrics.subsystem_experience)),
        json!(label.paths),
        json!(label.lines),
        date_value(&row.commit.committer),
        json!(env!("CARGO_PKG_VERSION")),
        json!(row.origin.digests.join("|")),
        row.origin.tips.iter().map(Id::to_string).collect(),
        json!(row.origin.command),
    ]
}

fn date_value(person: &Signature) -> Value {
    json!(person.time.map(|time| DateFormat::STRICT.show(time)))
}
