//! Turns ids, dates, hunks and graphs into text. Both the reports and the prompts for a language model are built from
//! these pieces.

mod date;
mod graph;
pub mod hunks;
mod palette;
pub mod safe;
mod style;
pub mod width;
mod writing;

pub use date::{DateFormat, duration};
pub use graph::ExportedGraph;
pub use palette::Palette;
pub use safe::{json_line, printable};
pub use style::DisplayStyle;
pub use writing::counted;
pub(crate) use writing::put;
