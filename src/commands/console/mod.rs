//! Prints: to standard output, a pager or a file, and to standard error, with colour and progress.

mod display;
mod output_file;
mod pager;
mod progress;
mod streams;

pub use display::{look, stdout_is_watched};
pub use output_file::{OutputFile, refuse_overwriting};
pub use streams::Console;
