//! `--format=markdown`: a report to paste into a pull request, a job's summary or a retrospective.
//!
//! `writer.rs` puts it together, `links.rs` makes links from the remote's URL, and `escape.rs` keeps the repository's
//! text from being taken for markup.

mod escape;
mod links;
mod writer;

pub use writer::MarkdownWriter;
