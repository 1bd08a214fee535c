//! Decides what is written, from the command and the settings, and chooses the writer for it.

mod plan;
mod remarks;
mod writers;

pub use plan::OutputPlan;
pub use remarks::{RemarkStyle, print_remarks};
pub use writers::new_report;
