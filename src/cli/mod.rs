//! Reads the command line, resolves it into a `Command`, and turns the outcome into an exit status.

mod args;
mod program;
mod resolve;
mod setup;

// `setup` prints through the same console as the commands do.
use crate::commands::console;
pub use program::run;
