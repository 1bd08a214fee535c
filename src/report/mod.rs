//! One writer for each output format. Writers fill buffers; only `cli` prints.
//!
//! The writers of a run's results implement the trait in `writer.rs`. `record/` turns an analysis into its JSON record,
//! from which CSV, the summary, the HTML page and the dataset are written in turn.

mod csv;
mod csv_row;
pub mod dataset;
mod field;
mod format;
mod html;
mod item;
mod json;
mod osv;
mod plan;
mod pyszz;
mod record;
mod results;
mod review;
mod suggestions;
mod summary;
mod text;
mod totals;
mod trailer;
mod writer;
mod written;

pub use csv::Csv;
pub use format::Format;
pub use html::{Html, Provenance};
pub use item::Record;
pub use json::Json;
pub use osv::Osv;
pub use plan::{PlanWriter, Todo};
pub use pyszz::Pyszz;
pub use record::RecordBuilder;
pub use results::Results;
pub use review::Reviews;
pub use suggestions::Suggestions;
pub use summary::Summary;
pub use text::{Detail, Text, progress};
pub use totals::Tally;
pub use trailer::Trailer;
pub use writer::Report;
pub use written::{Line, Written};
