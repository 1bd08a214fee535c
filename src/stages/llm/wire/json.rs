//! Reads a server's JSON leniently: a value that is missing or of another type counts as empty.

use serde_json::Value;

pub fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub fn items_of(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Joins the text in one field of all the parts whose `type` is `part_type`.
pub fn text_of_parts<'a>(parts: impl Iterator<Item = &'a Value>, part_type: &str, field: &str) -> String {
    parts.filter(|part| part["type"] == part_type).map(|part| text_of(&part[field])).collect()
}
