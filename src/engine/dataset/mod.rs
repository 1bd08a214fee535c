//! The data behind `--dataset`, which has a row for every commit: whether a later fix blames the commit, and what
//! could be known of it when it was made.

mod ancestry;
mod commit_changes;
mod history_log;
mod labels;
mod measure;
mod metrics;

pub use labels::{BugLabel, BugLabels};
pub use measure::measure;
pub use metrics::ChangeMetrics;
