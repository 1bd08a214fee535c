//! Reads a Sentry event, as an SDK sends it and as Sentry's web API returns it. Both list chained exceptions from the
//! cause to the wrapper, and the frames of each from the outermost to the innermost.

use serde_json::{Deserializer, Value};

use super::frame::{Failure, Frame, plain_path};
use super::headline::as_headline;
use crate::text::message::pattern;

/// An event is looked for among this many of the JSON values in a text.
const MAX_JSON_VALUES: usize = 1000;

/// Returns the failure of the first event that has frames, or `None` when the text holds no such event. It is an error
/// when the text seems to hold one, but its JSON is broken.
pub fn read_sentry_event(text: &str) -> serde_json::Result<Option<Failure>> {
    if !pattern!(r#""frames"\s*:\s*\["#).is_match(text) {
        return Ok(None);
    }
    // An event may stand among other lines, as in an envelope or a message, and the API may return a list of them.
    let mut outcome = Ok(None);
    for start in pattern!(r#"(?m)(?:\A\s*|^)(?:\[\s*)?\{"#).find_iter(text).take(MAX_JSON_VALUES) {
        match Deserializer::from_str(&text[start.start()..]).into_iter::<Value>().next() {
            Some(Ok(value)) => {
                let events = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
                if let Some(failure) = events.iter().find_map(failure_of) {
                    return Ok(Some(failure));
                }
            }
            Some(Err(error)) if outcome.is_ok() => outcome = Err(error),
            _ => {}
        }
    }
    outcome
}

fn failure_of(event: &Value) -> Option<Failure> {
    let exceptions = items(interface(event, "exception"));
    let mut frames: Vec<Frame> = exceptions.iter().flat_map(|error| frames_of(&error["stacktrace"])).collect();
    if frames.is_empty() {
        let threads = items(interface(event, "threads"));
        let failed = threads.iter().filter(|thread| thread["crashed"] == true || thread["current"] == true);
        let stacks = failed.map(|thread| &thread["stacktrace"]).chain([interface(event, "stacktrace")]);
        frames = stacks.flat_map(frames_of).collect();
    }
    let words: Vec<&str> = match exceptions.first() {
        Some(cause) => [&cause["type"], &cause["value"]].into_iter().filter_map(Value::as_str).collect(),
        None => text_of(event, &["title", "message"]).into_iter().collect(),
    };
    (!frames.is_empty()).then(|| Failure { frames, headline: as_headline(&words.join(": ")), ..Failure::default() })
}

/// Returns a part of an event. An SDK makes it a field, and the API one of the event's `entries`.
fn interface<'a>(event: &'a Value, name: &str) -> &'a Value {
    let entry = items(&event["entries"]).iter().find(|entry| entry["type"] == name);
    entry.map_or(&event[name], |entry| &entry["data"])
}

/// Returns the items of a list, which may stand alone or in a field named `values`.
fn items(list: &Value) -> &[Value] {
    list.as_array().or(list["values"].as_array()).map_or(&[], Vec::as_slice)
}

/// Returns the first of these fields that holds some text.
fn text_of<'a>(object: &'a Value, fields: &[&str]) -> Option<&'a str> {
    fields.iter().filter_map(|&field| object[field].as_str()).find(|text| !text.is_empty())
}

fn frames_of(stack: &Value) -> impl Iterator<Item = Frame> {
    items(&stack["frames"]).iter().rev().filter_map(frame_of)
}

fn frame_of(frame: &Value) -> Option<Frame> {
    let path = plain_path(text_of(frame, &["abs_path", "absPath", "filename"])?);
    // Tools that pass an event on may write a number as `3.0` or as text.
    let line = frame.get("lineno").or(frame.get("lineNo"))?.to_string();
    let line: u32 = line.trim_matches('"').trim_end_matches(".0").parse().ok()?;
    if line == 0 || path.is_empty() {
        return None;
    }
    // On the JVM, the module is the class with its package.
    let is_jvm_file =
        !path.contains('/') && [".java", ".kt", ".scala", ".groovy"].iter().any(|end| path.ends_with(end));
    let class = text_of(frame, &["module"]).filter(|_| is_jvm_file);
    Some(Frame {
        line,
        path,
        function: text_of(frame, &["function"]).unwrap_or_default().to_owned(),
        package: class.map(|class| class.rsplit_once('.').map_or("", |(package, _)| package).to_owned()),
        quotation: text_of(frame, &["context_line"]).unwrap_or_default().trim().to_owned(),
    })
}
