//! `--format=osv`: vulnerability records in the OSV format (<https://ossf.github.io/osv-schema/>), one to a line.

mod affected;
mod draft;
mod finding;
mod writer;

pub use writer::OsvWriter;
