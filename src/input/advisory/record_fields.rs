//! Reads the kinds of field that OSV and CVE records share: lists, strings, links to commits, and dates.
//!
//! A field that is absent or of the wrong type counts as empty. Only a date that cannot be read is an error.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use crate::data::DAY;
use crate::text::dates;
use crate::text::message::pattern;

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Returns a string without the spaces around it, or `None` when it is blank or no string.
pub fn string(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Returns the values in their order, without repeats.
pub fn distinct<T: Eq + Clone + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    values.filter(|value| seen.insert(value.clone())).collect()
}

/// Returns the value that all of these are, or `None` when there are none or they differ.
pub fn agreed_value(mut values: impl Iterator<Item = String>) -> Option<String> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// Returns the commits that OSV's references of one type link to.
pub fn commits_linked_as(kind: &str, references: &[Value]) -> Vec<String> {
    distinct(references.iter().filter(|reference| reference["type"] == kind).filter_map(linked_commit))
}

/// Returns the hash in a reference that links to a commit on GitHub, GitLab, Bitbucket, cgit, gitweb or Gitiles.
fn linked_commit(reference: &Value) -> Option<String> {
    let link = pattern!(r"(?:/commits?/|/c/|/\+/|/linus/|[?&;](?:id|h)=)(?<hash>[0-9a-fA-F]{7,64})(?:$|[^0-9A-Za-z])");
    Some(link.captures_iter(reference["url"].as_str()?).last()?["hash"].to_owned())
}

fn parse_seconds(text: &str) -> Result<i64, String> {
    dates::read(text, None).map(|moment| moment.start).map_err(|cause| format!("bad date '{text}': {cause}"))
}

/// Returns the earliest of the dates that are given. Midnight is how these records write a whole day, so it counts as
/// the end of that day.
pub fn earliest_date(fields: &[&Value]) -> Result<Option<i64>, String> {
    let mut times = Vec::new();
    for text in fields.iter().copied().filter_map(string) {
        let seconds = parse_seconds(&text)?;
        times.push(if seconds % DAY == 0 { seconds + DAY - 1 } else { seconds });
    }
    Ok(times.into_iter().min())
}

/// Returns the latest of the dates that are given, rounded up to a second.
pub fn latest_date(fields: &[&Value]) -> Result<Option<i64>, String> {
    let mut times = Vec::new();
    for text in fields.iter().copied().filter_map(string) {
        let has_fraction = pattern!(r":[0-9]{2}\.0*[1-9]").is_match(&text);
        times.push(parse_seconds(&text)? + i64::from(has_fraction));
    }
    Ok(times.into_iter().max())
}

/// Returns OSV's fields `published` and `withdrawn`, for those of the two dates that are given.
pub fn osv_dates(published: &Value, withdrawn: &Value) -> Result<Map<String, Value>, String> {
    let mut fields = Map::new();
    for (name, date) in [("published", published), ("withdrawn", withdrawn)] {
        if let Some(text) = string(date) {
            fields.insert(name.to_owned(), Value::String(osv_timestamp(text)?));
        }
    }
    Ok(fields)
}

/// Returns a date in the one form that OSV allows, untouched if it has that form already.
fn osv_timestamp(text: String) -> Result<String, String> {
    if pattern!(r"^[0-9-]{10}T[0-9:.]{8,}Z$").is_match(&text) {
        return Ok(text);
    }
    let time = jiff::Timestamp::from_second(parse_seconds(&text)?).map_err(|cause| cause.to_string())?;
    Ok(time.to_string())
}
