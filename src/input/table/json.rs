//! Reads rows from JSON: an array, JSON Lines, or the pages that an API returns.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::row::{Fields, TableRow, is_one_of};
use crate::base::error::Result;
use crate::input::file::{InputFile, data_lines};

/// APIs wrap a page of rows in members of these names.
const WRAPPER_NAMES: &[&str] =
    &["issues", "fixes", "items", "data", "repository", "project", "search", "nodes", "edges", "node"];
/// Rows are looked for under at most this many wrappers and arrays, which bounds the recursion.
const MAX_WRAPPERS: usize = 8;

pub fn read_rows(file: &InputFile, key_names: &[&str]) -> Result<Vec<TableRow>> {
    let line_breaks: Vec<usize> = file.text.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut rows = Vec::new();
    for entry in entries(file, key_names)? {
        // Each entry is a slice of the file's text, so its address tells where it lies.
        let offset = entry.as_ptr().addr() - file.text.as_ptr().addr();
        let line = 1 + line_breaks.partition_point(|&line_break| line_break < offset);
        rows.push(TableRow { line, fields: parse_entry(entry, key_names) });
    }
    Ok(rows)
}

/// Returns the text of each entry. The file may hold one document, or several in a row as paginated exports leave them.
fn entries<'a>(file: &'a InputFile, key_names: &[&str]) -> Result<Vec<&'a str>> {
    let documents: Result<Vec<&RawValue>, _> = serde_json::Deserializer::from_str(&file.text).into_iter().collect();
    let error = match documents {
        Ok(documents) => {
            return Ok(documents.into_iter().flat_map(|document| unpack(document, key_names, 0)).collect());
        }
        Err(error) => error,
    };
    // In JSON Lines, a broken line spoils only itself.
    let lines: Vec<&str> = data_lines(&file.text).collect();
    let is_whole_object = |line: &&str| line.starts_with('{') && serde_json::from_str::<&RawValue>(line).is_ok();
    let is_json_lines = lines.iter().any(is_whole_object) && !lines[0].starts_with('[');
    if is_json_lines { Ok(lines) } else { Err(file.error_at(error.line(), format!("invalid JSON: {error}"))) }
}

/// Returns the entries in an array, in an array of pages or in a wrapper. Any other value is an entry itself.
fn unpack<'a>(value: &'a RawValue, key_names: &[&str], depth: usize) -> Vec<&'a str> {
    match items_of_page(value, depth).or_else(|| items_in_wrapper(value, key_names)) {
        Some(items) if depth < MAX_WRAPPERS => {
            items.into_iter().flat_map(|item| unpack(item, key_names, depth + 1)).collect()
        }
        _ => vec![value.get()],
    }
}

/// Returns the items of an array. An inner array of plain values gives `None`, being a row without names and no page.
fn items_of_page(value: &RawValue, depth: usize) -> Option<Vec<&RawValue>> {
    let items: Vec<&RawValue> = serde_json::from_str(value.get()).ok()?;
    let is_page = depth == 0 || items.iter().all(|item| item.get().starts_with('{'));
    is_page.then_some(items)
}

/// Returns what an object wraps, or `None` when it is no wrapper. An object that has the key field is a row.
fn items_in_wrapper<'a>(value: &'a RawValue, key_names: &[&str]) -> Option<Vec<&'a RawValue>> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
    if members.keys().any(|name| is_one_of(name, key_names)) {
        return None;
    }
    let mut wrapped_values = WRAPPER_NAMES.iter().filter_map(|name| members.get(*name).copied());
    let wrapped = wrapped_values.find(|wrapped| wrapped.get().starts_with(['[', '{']))?;
    Some(serde_json::from_str(wrapped.get()).unwrap_or_else(|_| vec![wrapped]))
}

/// Returns the fields of an entry. A bare string is taken for the value of the key field.
fn parse_entry(entry: &str, key_names: &[&str]) -> Result<Fields, String> {
    match serde_json::from_str(entry) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(key @ Value::String(_)) => Ok(Fields::from_iter([(key_names[0].to_owned(), key)])),
        Ok(_) => Err("expected an object".into()),
        Err(error) => Err(format!("invalid JSON at column {}", error.column())),
    }
}
