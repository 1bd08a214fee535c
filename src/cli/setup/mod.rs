//! `git szz setup`, which installs the man page and the shells' completions.
//!
//! All of these are generated from the command's definition (`generated`), and written where man and the shells look for
//! them (`install`). With `--hook` it installs the current repository's commit hook instead (`hook`).

mod completions;
mod generated;
mod hook;
mod install;
mod manual;

pub use install::run;
