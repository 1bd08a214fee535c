//! `--format=csv`: one row for each fix, made from its JSON record.

use std::collections::BTreeMap;

use super::csv_row::write_row;
use super::item::ReportItem;
use super::record::RecordBuilder;
use super::writer::ReportWriter;
use super::written::{WrittenLine, WrittenResult};
use crate::base::error::Result;
use crate::data::{AnalysisRecord, Confidence, DAY, HexId, RecordedDate, RecordedReleases, RecordedStatus};
use crate::repo::Repo;

/// Other programs rely on these columns. Add new ones at the end, and never rename or remove one.
#[rustfmt::skip]
const COLUMNS: [&str; 29] = [
    "repo", "fix", "subject", "author", "date", "selected_by", "issues", "reported", "status", "reason", "culprits",
    "culprit_subject", "culprit_author", "culprit_date", "confidence", "probability", "source", "lifetime_days",
    "other_candidates", "affected", "fixed", "unfixed_branches", "warnings", "algorithm", "options",
    "fix_probability", "fix_reason", "range_confidence", "possibly_affected",
];
/// A file that the first release wrote has only this many of the columns.
const FIRST_RELEASE_COLUMNS: usize = 25;

/// Writes a table with a row for each fix and its best answer.
pub struct CsvWriter {
    /// The column `other_candidates` is drawn from this many of the best candidates.
    top: usize,
    least_confidence: Confidence,
    /// This is less than the number of `COLUMNS` when a resumed file began with fewer.
    column_count: usize,
}

impl CsvWriter {
    pub fn new(top: usize, least_confidence: Confidence) -> Self {
        Self { top, least_confidence, column_count: COLUMNS.len() }
    }

    /// Returns a cell for each of `COLUMNS`, in their order.
    fn cells(&self, record: &AnalysisRecord) -> [String; COLUMNS.len()] {
        let fix = &record.fix;
        let best = record.answers().next();
        let releases = best.and_then(|best| best.releases.as_deref());
        let top_ids = record.candidates.iter().take(self.top).map(|candidate| &candidate.id);
        [
            record.repo.clone().unwrap_or_default(),
            fix.name(),
            fix.subject.clone(),
            fix.author.clone(),
            date_cell(fix.date.as_ref()),
            fix.selected_by.clone(),
            fix.issues.join(" "),
            fix.reported.clone().unwrap_or_default(),
            record.status.name().to_owned(),
            record.reason.clone().unwrap_or_default(),
            ids_cell(record.verdict.iter()),
            best.map(|best| best.subject.clone()).unwrap_or_default(),
            best.map(|best| best.author.clone()).unwrap_or_default(),
            date_cell(best.and_then(|best| best.date.as_ref())),
            best.map(|best| best.confidence.name().to_owned()).unwrap_or_default(),
            probability_cell(best.and_then(|best| best.probability)),
            best.map(|best| best.source.clone()).unwrap_or_default(),
            record.lifetime().map(|seconds| (seconds / DAY).to_string()).unwrap_or_default(),
            ids_cell(top_ids.filter(|id| !record.verdict.contains(id))),
            names_cell(releases.and_then(|releases| releases.affected.as_deref())),
            names_cell(releases.map(|releases| releases.fixed.as_slice())),
            names_cell(releases.and_then(|releases| releases.unfixed_branches.as_deref())),
            warnings_cell(&record.warnings, releases),
            record.algorithm.clone(),
            record.options.clone(),
            probability_cell(fix.probability),
            fix.reason.clone().unwrap_or_default(),
            releases.and_then(|releases| releases.confidence.clone()).unwrap_or_default(),
            names_cell(releases.and_then(|releases| releases.possibly_affected.as_deref())),
        ]
    }
}

impl ReportWriter for CsvWriter {
    fn begin(&mut self, out: &mut String) {
        write_row(&COLUMNS.map(String::from), out);
    }

    fn write_item(&mut self, item: &ReportItem<'_>, out: &mut String) -> Result<()> {
        self.write_record(&RecordBuilder::with_top(self.top).build(item), item.repo, out)
    }

    fn write_record(&mut self, record: &AnalysisRecord, _repo: Option<&Repo>, out: &mut String) -> Result<()> {
        let mut record = record.clone();
        record.require_confidence(self.least_confidence);
        write_row(&self.cells(&record)[..self.column_count], out);
        Ok(())
    }

    fn resume_after(&mut self, line: &str) -> Option<WrittenLine> {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
        let cells = reader.into_records().next()?.ok()?;
        let is_header = cells.len() >= FIRST_RELEASE_COLUMNS && cells.iter().eq(COLUMNS.into_iter().take(cells.len()));
        if is_header {
            self.column_count = cells.len();
            return Some(WrittenLine::Opening);
        }
        let cell = |name: &str| cells.get(COLUMNS.iter().position(|column| *column == name)?);
        let question = ["algorithm", "repo", "reported"].into_iter().map(|name| (name.into(), cell(name).into()));
        Some(WrittenLine::Record(WrittenResult {
            // An id that reads as a number was written with an apostrophe before it.
            fix: cell("fix")?.trim_start_matches('\'').to_owned(),
            answered: cell("status")? == RecordedStatus::Found.name(),
            failed: cell("status")? == RecordedStatus::Error.name(),
            options_digest: Some(cell("options")?.to_owned()),
            question: question.collect(),
        }))
    }
}

fn date_cell(date: Option<&RecordedDate>) -> String {
    date.map(|date| date.text.clone()).unwrap_or_default()
}

fn probability_cell(probability: Option<f64>) -> String {
    probability.map(|probability| format!("{probability:.4}")).unwrap_or_default()
}

fn ids_cell<'a>(ids: impl Iterator<Item = &'a HexId>) -> String {
    ids.map(HexId::to_string).collect::<Vec<_>>().join(" ")
}

fn names_cell(names: Option<&[String]>) -> String {
    names.unwrap_or_default().join(" ")
}

/// Lists the warnings, and then the refs that may or may not have the bug, grouped by the reason for the doubt.
fn warnings_cell(warnings: &[String], releases: Option<&RecordedReleases>) -> String {
    let mut names_by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for unsure in releases.iter().flat_map(|releases| &releases.unsure) {
        names_by_reason.entry(&unsure.reason).or_default().push(&unsure.name);
    }
    let mut sentences = warnings.to_vec();
    for (reason, names) in names_by_reason {
        sentences.push(format!("unsure of {}: {reason}", names.join(", ")));
    }
    sentences.join(" | ")
}
