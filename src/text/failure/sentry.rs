//! Reads a Sentry event, as an SDK sends it and as Sentry's web API returns it. Both list chained exceptions from the
//! cause to the wrapper, and the frames of each from the outermost to the innermost.

use serde_json::{Deserializer, Value};

use super::frame::{Failure, Frame, plain_path};
use super::headline::as_headline;

/// Returns the failure of the first event that has frames, or `None` when the text holds no such event. An envelope or
/// an export holds several JSON values, and the API may return a list.
pub fn read_sentry_event(text: &str) -> Option<Failure> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>().map_while(Result::ok);
    values.find_map(|value| match &value {
        Value::Array(events) => events.iter().find_map(failure_of),
        event => failure_of(event),
    })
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
    let line = frame["lineno"].as_u64().or(frame["lineNo"].as_u64())?;
    // On the JVM, the module is the class with its package.
    let is_jvm_file =
        !path.contains('/') && [".java", ".kt", ".scala", ".groovy"].iter().any(|end| path.ends_with(end));
    let class = text_of(frame, &["module"]).filter(|_| is_jvm_file);
    Some(Frame {
        line: u32::try_from(line).ok().filter(|&line| line > 0 && !path.is_empty())?,
        path,
        function: text_of(frame, &["function"]).unwrap_or_default().to_owned(),
        package: class.map(|class| class.rsplit_once('.').map_or("", |(package, _)| package).to_owned()),
        quotation: text_of(frame, &["context_line"]).unwrap_or_default().trim().to_owned(),
    })
}
