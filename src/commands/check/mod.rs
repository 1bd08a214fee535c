//! Checks the `Fixes:` trailers of commits, for `--check`. `checker` judges one commit, and `run` is the command.

mod checker;
mod run;

pub use run::run;
