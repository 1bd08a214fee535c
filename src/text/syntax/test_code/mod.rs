//! Reads files of tests, and cuts them down to what one test needs.
//!
//! A reader for each language (`python`, `javascript`, `go`, `rust`) divides a file into *pieces*: tests, the scopes
//! around them, definitions, imports, the statements of each test, and the rows of tables. `reader` nests the pieces and
//! notes which names each one mentions. Everything after that is the same in all languages:
//!
//! - `changes` tells which tests differ between two versions of a file.
//! - `focus` chooses a test, a row and an assertion, from a command and what it printed.
//! - `needs` works out which other pieces those use, and `cut` writes the file without the rest.
//!
//! Names are matched by their spelling alone, so a cut can keep too much or too little. Whoever cuts must run the result.
//!
//! `go_package` joins the files of a Go package, and `rust_module` parts a Rust file from its tests.

mod changes;
mod cut;
mod file;
mod focus;
mod go;
mod go_package;
mod javascript;
mod needs;
mod piece;
mod python;
mod reader;
mod rust;
mod rust_module;
#[cfg(test)]
mod tests;

pub use changes::TestChange;
pub use cut::CutFile;
pub use file::{TestFile, TestLanguage, TestTitle};
pub use focus::{FailedRun, TestFocus, TestSuspicion};
pub use needs::OutsideUses;
