//! Runs `--dataset`: writes a row for every commit of a range, with its change metrics and whether it is buggy.

mod labelling;
mod origin;
mod rows;

pub use rows::run;
