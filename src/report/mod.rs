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
mod markdown;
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

pub use csv::CsvWriter;
pub use format::Format;
pub use html::{HtmlWriter, PageHeading};
pub use item::ReportItem;
pub use json::JsonWriter;
pub use markdown::MarkdownWriter;
pub use osv::OsvWriter;
pub use plan::{PlanWriter, TodoFormat, TodoWriter};
pub use pyszz::PyszzWriter;
pub use record::RecordBuilder;
pub use results::ResultsReader;
pub use review::TrailerReviewWriter;
pub use suggestions::IgnoreRevsWriter;
pub use summary::SummaryWriter;
pub use text::{ReportDetail, TextOptions, TextWriter, suggested_run_command, test_progress_line};
pub use totals::BugTotals;
pub use trailer::TrailerWriter;
pub use writer::ReportWriter;
pub use written::{WrittenLine, WrittenResult};
