//! Resolves the parsed arguments into a `Command`, once. Nothing after this looks at an argument, and nothing here
//! opens a file or a repository.

mod action;
mod command;
mod input;
mod output;

pub use command::{ProgramTask, resolve};
