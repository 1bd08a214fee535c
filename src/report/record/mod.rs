//! Builds the JSON record, `data::AnalysisRecord`, from an `Analysis`. No other code does so.

mod backport;
mod builder;
mod candidate;
mod culprit_lines;
mod proof;
mod releases;
mod subject;
mod values;

pub use builder::RecordBuilder;
pub use releases::record_unsure_ref;
pub use values::rounded;
