//! The text report, which is shaped like `git log`. `writer.rs` puts it together, and each other file writes one part.

mod arrival;
mod candidate;
mod detail;
mod explain;
mod fix_doubt;
mod found_by;
mod next_step;
mod oneline;
mod options;
mod proof;
mod releases;
mod run_command;
mod selection;
mod symptom;
mod test_runs;
mod writer;

pub use candidate::confidence_text;
pub use detail::ReportDetail;
pub use fix_doubt::{condition_on_answer, no_fix_remark, no_fix_sentence, since_command};
pub use options::TextOptions;
pub use proof::outcome_text;
pub use releases::release_fields;
pub use run_command::suggested_run_command;
pub use selection::weak_fix_label;
pub use test_runs::test_progress_line;
pub use writer::TextWriter;
