//! Reads the command line, resolves it into a `Command`, and turns the outcome into an exit status.

mod args;
mod program;
mod resolve;
mod setup;
mod shorthand;

pub use program::run;
