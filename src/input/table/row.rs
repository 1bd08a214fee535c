//! A row of a table, and the ways to look up its fields however a file spells their names.

use serde_json::{Map, Value};

use crate::text::dates::{self, DayMonthOrder, Moment};

/// Our own records nest their fields in `fix`, and Jira's in `fields`.
const NESTED_OBJECTS: [&str; 2] = ["fix", "fields"];
/// Data tools write these in place of a date that they do not have.
const NO_DATE: &[&str] = &["na", "nan", "nat", "null", "none", ""];

/// The fields of one row, by the names that the file gives them.
pub type Fields = Map<String, Value>;

/// One entry of a JSON or CSV file.
pub struct TableRow {
    /// The entry starts on this line, which counts from 1.
    pub line: usize,
    /// An entry that cannot be read has the reason in place of its fields, so that the other entries still count.
    pub fields: Result<Fields, String>,
}

/// Tells whether a text is one of the names, once its case, spaces and punctuation are set aside. The names must be in
/// lower case, and hold only letters and digits.
pub fn is_one_of(text: &str, names: &[&str]) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    names.iter().any(|name| letters.clone().eq(name.bytes()))
}

/// Returns the value of the first of these names whose field is not empty, or `None` when there is no such field.
pub fn find_field<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a Value> {
    for name in names {
        let nested = NESTED_OBJECTS.iter().filter_map(|object| fields.get(*object)?.as_object()).flatten();
        for (key, value) in fields.iter().chain(nested) {
            if is_one_of(key, &[name]) && !is_blank(value) {
                return Some(value);
            }
        }
    }
    None
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Returns a field as trimmed text. A value that is no string is written as JSON.
pub fn text_field(fields: &Fields, names: &[&str]) -> Option<String> {
    Some(match find_field(fields, names)? {
        Value::String(text) => text.trim().to_owned(),
        value => value.to_string(),
    })
}

/// Returns whether days or months come first in a column of dates, or `None` when its unambiguous dates do not settle that.
pub fn date_order(rows: &[TableRow], names: &[&str]) -> Option<DayMonthOrder> {
    dates::order_of(rows.iter().filter_map(|row| text_field(row.fields.as_ref().ok()?, names)))
}

/// Returns a field as a date, `None` when the row has no date, or the reason why the date cannot be read.
pub fn date_field(fields: &Fields, names: &[&str], order: Option<DayMonthOrder>) -> Result<Option<Moment>, String> {
    let Some(text) = text_field(fields, names) else { return Ok(None) };
    if is_one_of(&text, NO_DATE) {
        return Ok(None);
    }
    dates::read(&text, order).map(Some).map_err(|cause| format!("bad date '{text}': {cause}"))
}
