//! `git szz` names the commit that introduced the bug a fix repairs.
//!
//! ```
//! use git_szz::{History, Request};
//! # let folder = tempfile::tempdir()?;
//! # let git = |arguments: &[&str]| {
//! #     let mut git = std::process::Command::new("git");
//! #     git.current_dir(&folder).env_clear().env("PATH", env!("PATH")).env("GIT_CONFIG_NOSYSTEM", "1");
//! #     git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(arguments);
//! #     assert!(git.output().unwrap().status.success());
//! # };
//! # git(&["init"]);
//! # for (subject, test) in [("Add the loop", "<"), ("Count from one", "<="), ("Stop at the end", "!=")] {
//! #     std::fs::write(folder.path().join("sum.c"), format!("while (index {test} count)\n\tsum += next();\n"))?;
//! #     git(&["add", "."]);
//! #     git(&["commit", "-m", subject]);
//! # }
//!
//! let history = History::open(&folder)?;
//! let analysis = history.analyze(&Request::new("HEAD"))?;
//! let culprit = analysis.verdict().next().expect("the fix changes a line");
//! assert_eq!(culprit.subject, "Count from one");
//! println!("{} ({}): {}", culprit.id, culprit.confidence.name(), culprit.evidence[0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A *fix* is a commit that repairs a bug, and its *culprit* is the commit that introduced it.
//! - An *anchor* is a line of the fix's parent from which we trace.
//! - A *trail* is an anchor's steps back through history, and why they stop.
//! - A *candidate* is a possible culprit with its *evidence*; the *verdict* is the method's answer.
//!
//! The library prints nothing. [`run`] is the whole command.

// The modules are in the order in which a fix travels, and each imports only from those above it.

mod base;

mod data;

mod text;

mod input;

mod repo;

mod engine;

mod render;

mod stages;

mod report;

mod session;

mod commands;

mod cli;

#[cfg(test)]
mod fuzz;

pub use cli::run;
pub use data::Confidence;
pub use session::library::{Analysis, Candidate, Error, History, Request};
