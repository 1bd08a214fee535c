//! Chooses the *carried* files, which are laid over every commit because old commits lack the test that shows the bug.
//!
//! At most, those are the test files that the fix changes, whole (`carried_files`), and those that the user names
//! (`named_files`). A whole file seldom runs on old commits, since its other tests use code that is newer than the bug.
//! So `cuts` proposes smaller sets, each with one test and the `helpers` that it uses, and `trials` runs them at both
//! ends until one shows the bug.
//!
//! Two languages need files that depend on the commit: see `go_package` and `rust_tests`.

mod carried_files;
mod cuts;
mod go_package;
mod helpers;
mod named_files;
mod rust_tests;
mod trials;

pub use carried_files::CarriedFiles;
pub use trials::CutTrials;
