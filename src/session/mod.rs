//! Applies the settings to a repository, and runs the engine and the stages in order.
//!
//! Every caller goes through a [`Session`]: the command, `eval`, backports, the MCP server and the library.

mod analyzer;
mod bug_reports;
pub mod library;
mod live_history;
mod own_test;
pub mod settings;
mod stage_plan;
mod stages;
mod subjects;
mod threads;

pub use analyzer::Session;
pub use bug_reports::{BugReports, DateFilter, PreparedSubject, SubjectPreparer};
pub use live_history::LiveHistory;
pub use own_test::WithoutProof;
pub use stage_plan::{PullRequestStage, ReleaseStage, StagePlan};
pub use stages::{TestCommand, TestOptions};
pub use subjects::UncommittedChange;
pub use threads::{core_count, thread_count};
