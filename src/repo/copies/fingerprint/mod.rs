//! Tells from a commit's code alone whether it has a change, whatever its history says.
//!
//! A `ChangeFingerprint` holds the hunks of one change. To compare it with a commit, each changed file is found in that
//! commit's tree (`changed_file.rs`) and aligned with the file as it was before and after the change (`alignment.rs`).
//! Each hunk then shows its old lines, its new lines or neither (`file_edit.rs`), and a `CodeComparison` sums them up.

mod alignment;
mod changed_file;
mod code_lines;
mod comparison;
mod file_edit;
mod whole_change;

pub use comparison::CodeComparison;
pub use whole_change::ChangeFingerprint;
