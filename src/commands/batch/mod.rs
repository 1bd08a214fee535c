//! Works through the fixes of a command: collects them as jobs, runs them on every core, and resumes an interrupted run.

mod advisory;
mod digest;
mod guesses;
mod job;
mod jobs;
mod oracle;
mod preparation;
mod reader;
mod reports;
mod resume;
mod runner;
mod totals;

pub use digest::of_plain_records as digest_of_plain_records;
pub use job::Job;
pub use jobs::listed_jobs;
pub use oracle::warn_of_dates;
pub use preparation::Batch;
pub use reports::read_bug_reports;
pub use runner::{JobDepth, JobResult, JobRunner};
pub use totals::RunTotals;
