//! Pure text: lines and diffs, what messages claim, tokens and syntax trees, dates. Nothing here opens a repository.

pub mod dates;
pub mod lines;
pub mod message;
pub mod syntax;
pub mod versions;
