//! Reads JSON, JSON Lines and CSV as one thing: rows of named fields, each with the line that it starts on.
//!
//! A caller gives the names that its *key* field may have, which is the field that every row needs, such as the hash of
//! a fix. The key tells a header from a title, and a row from an object that merely wraps rows.

mod delimited;
mod json;
mod row;

pub use row::{Fields, TableRow, date_field, date_order, find_field, text_field};

use super::file::{InputFile, data_lines};
use crate::base::error::Result;

/// Returns the rows of a file, or `None` when it is neither JSON nor a table whose header has one of the `key_names`.
pub fn read_rows(file: &InputFile, key_names: &[&str]) -> Result<Option<Vec<TableRow>>> {
    let is_json = data_lines(&file.text).next().is_some_and(|line| line.starts_with(['[', '{']));
    if is_json {
        json::read_rows(&file.without_fences(), key_names).map(Some)
    } else {
        delimited::read_rows(file, key_names)
    }
}
