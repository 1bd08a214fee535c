//! `--format=html`: one self-contained page, which `page.js` draws from the JSON that is embedded in it.
//!
//! Text from a repository travels only as JSON, and the script puts it only into text nodes, so it never becomes markup.

mod row;
mod writer;

pub use writer::{HtmlWriter, PageHeading};
