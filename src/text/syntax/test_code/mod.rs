//! Reads files of tests, and cuts them down to what one test needs.
//!
//! A reader for each language (`python`, `javascript`, `go`, `rust`) divides a file into *pieces*: tests, the scopes
//! around them, definitions, imports, the statements of each test, and the rows of tables. `reader` nests the pieces and
//! notes which names each one mentions. Everything after that is the same in all languages: `file` lists the tests, and
//! `changes` tells which of them differ between two versions.

mod changes;
mod file;
mod go;
mod javascript;
mod piece;
mod python;
mod reader;
mod rust;

pub use changes::TestChange;
pub use file::{TestFile, TestLanguage, TestTitle};
