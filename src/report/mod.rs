//! One writer for each output format. Writers fill buffers; only `cli` prints.

mod arrival;
mod csv;
pub mod dataset;
mod explain;
mod footprint;
mod html;
mod json;
mod osv;
mod plan;
mod proof;
mod pyszz;
mod releases;
mod results;
mod review;
mod selection;
mod suggestions;
mod summary;
mod symptom;
mod tally;
mod text;
mod trailer;
mod trend;

pub use csv::Csv;
pub use html::{Html, Provenance};
pub use json::Json;
pub use osv::Osv;
pub use plan::{PlanWriter, Todo};
pub use proof::progress;
pub use pyszz::Pyszz;
pub use results::Results;
pub use review::Reviews;
pub use suggestions::Suggestions;
pub use summary::Summary;
pub use tally::Tally;
pub use text::{Detail, Text};
pub use trailer::Trailer;

use crate::base::error::{Context, Error, Result};
use crate::data::{Analysis, Candidate, Id, Saved};
use crate::render::put;
use crate::repo::Repo;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A report that reads like git log
    Text,
    /// JSON Lines, one record for each fix
    Json,
    /// A row for each fix, safe to open in a spreadsheet
    Csv,
    /// The input's objects with inducing_commit_hash added
    Pyszz,
    /// An OSV record with the affected commits and versions
    Osv,
    /// One self-contained page with charts, a table and each trail
    Html,
}

/// One fix's result, with what a writer needs to show it.
pub struct Record<'a> {
    pub analysis: &'a Analysis,
    /// `None` when the repository itself could not be opened; the analysis is then a failure.
    pub repo: Option<&'a Repo>,
    /// The repository's name, in a batch over several.
    pub repo_name: Option<&'a str>,
    /// What the user wrote for the fix.
    pub given: &'a str,
    /// The input's own object for the fix.
    pub fields: Option<&'a serde_json::Map<String, serde_json::Value>>,
    /// A digest of the options that shape the record, by which `--resume` knows its own file.
    pub options_digest: &'a str,
}

impl<'a> Record<'a> {
    /// A record that belongs to no batch.
    pub fn alone(repo: &'a Repo, analysis: &'a Analysis) -> Self {
        Self { analysis, repo: Some(repo), repo_name: None, given: "", fields: None, options_digest: "" }
    }

    /// As it would be read back from JSON that holds `top` candidates.
    pub fn saved(&self, top: usize) -> Result<Saved> {
        let written = serde_json::to_value(Json { top, explain: false }.wire(self));
        written.and_then(serde_json::from_value).context(|| "internal error")
    }

    /// The fix's id, or what the user wrote when it has none.
    fn fix_name(&self) -> String {
        self.analysis.subject.fix_id().map_or_else(|| self.given.to_owned(), |id| id.to_string())
    }
}

/// What a finished record says of itself when it is read back.
pub struct Written {
    /// The fix's id, or what the user wrote for it.
    pub fix: String,
    pub answered: bool,
    pub failed: bool,
    pub options_digest: Option<String>,
    /// The fields that say what was asked, as opposed to the answer.
    pub question: serde_json::Map<String, serde_json::Value>,
}

impl Written {
    pub fn id(&self) -> Option<Id> {
        Id::from_hex(self.fix.as_bytes()).ok()
    }
}

/// One line of an earlier run's output.
pub enum Line {
    /// Part of the opening, which is the same in every run.
    Opening,
    Record(Written),
    /// The end of a finished file.
    Closing,
}

pub trait Report {
    /// Reads back a line that this format wrote. `None` for any other line.
    fn resume_after(&mut self, _line: &str) -> Option<Line> {
        None
    }

    /// Says that records were written before, by a run that this one carries on.
    fn carry_on(&mut self) {}

    /// What a line after the opening can start with, by which a half-written one is known.
    fn record_starts(&self) -> &'static [&'static str] {
        &[""]
    }

    /// Whether the records hold the digest of their options. If not, a file beside them does.
    fn has_room_for_options(&self) -> bool {
        true
    }

    fn begin(&mut self, _out: &mut String) {}

    fn record(&mut self, record: &Record<'_>, out: &mut String) -> Result<()>;

    /// The same for a result that was saved, with its repository if that is at hand.
    fn saved(&mut self, _saved: &Saved, _repo: Option<&Repo>, _out: &mut String) -> Result<()> {
        Err(Error::usage("this output cannot be made from saved results"))
    }

    /// What standard error should say about a result that this format leaves out.
    fn remark(&self, _analysis: &Analysis) -> Option<String> {
        None
    }

    fn end(&mut self, _out: &mut String) -> Result<()> {
        Ok(())
    }

    /// What standard error should say once all is written.
    fn warnings(&self) -> &[String] {
        &[]
    }
}

/// The first `top` candidates, and the rest of the verdict.
fn shown(analysis: &Analysis, top: usize) -> impl Iterator<Item = &Candidate> {
    let kept =
        move |(rank, candidate): &(usize, &Candidate)| *rank < top || analysis.verdict.contains(&candidate.commit.id);
    analysis.candidates.iter().enumerate().filter(kept).map(|(_, candidate)| candidate)
}

/// A label and its values, one to a line; nothing when there are none.
fn field(out: &mut String, label: &str, values: impl IntoIterator<Item = String>) {
    let mut label = format!("{label}:");
    for value in values {
        put!(out, "    {:<13}{value}", std::mem::take(&mut label));
    }
}
