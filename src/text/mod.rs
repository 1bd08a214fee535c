//! Pure text: lines and diffs, what messages claim, tokens and syntax trees, dates, pasted failures. Nothing here
//! opens a repository.

pub mod dates;
pub mod failure;
pub mod line_ranges;
pub mod lines;
pub mod message;
pub mod syntax;
pub mod versions;
