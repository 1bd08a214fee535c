//! One writer for each output format. Writers fill buffers; only `cli` prints.

mod arrival;
mod csv;
mod csv_row;
pub mod dataset;
mod explain;
mod format;
mod html;
mod item;
mod json;
mod osv;
mod plan;
mod proof;
mod pyszz;
mod record;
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
mod writer;
mod written;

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

pub use format::Format;
pub use item::Record;
pub use record::RecordBuilder;
pub use writer::Report;
pub use written::{Line, Written};

use crate::data::{Analysis, Candidate};
use crate::render::put;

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
