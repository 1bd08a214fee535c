//! Checks the `Fixes:` trailers of commits, for `--check`.
//!
//! - `run` is the command, and `checker` judges one commit.
//! - `quotation` compares the words that a trailer quotes with the commit that it names.
//! - `suggestion` chooses the commit that a trailer should name, without contradicting the message.
//! - `habit` tells whether the project writes such trailers at all.

mod checker;
mod habit;
mod quotation;
mod run;
mod suggestion;

pub use run::run;
