//! The text report, which is shaped like `git log`. `writer.rs` puts it together, and each other file writes one part.

mod arrival;
mod candidate;
mod explain;
mod found_by;
mod options;
mod proof;
mod releases;
mod run_command;
mod selection;
mod symptom;
mod test_runs;
mod writer;

pub use options::TextOptions;
pub use run_command::suggested_run_command;
pub use test_runs::test_progress_line;
pub use writer::TextWriter;
