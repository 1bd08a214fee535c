//! Reads what a server says when it gives no reply, in the many shapes that providers use.

use std::time::Duration;

use serde_json::Value;
use ureq::http::HeaderMap;

use crate::text::dates;

/// A server's account of why it gave no reply, and of whether asking again can help.
pub struct ProviderError {
    pub message: String,
    /// The part of the request that the error is about. It is empty when the server names none.
    pub parameter: String,
    /// How long the server asks us to wait, if it says.
    pub requested_wait: Option<Duration>,
    /// Whether the server says that waiting is no use.
    pub is_final: bool,
}

impl ProviderError {
    /// Reads a response. When its body is in no shape that we know, the whole body is the message.
    pub fn read(headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini wraps the error in a list, Mistral leaves the key `error` out, and Ollama's error is a string.
        let outer = json.get(0).unwrap_or(&json);
        let error = outer.get("error").filter(|error| !error.is_null()).unwrap_or(outer);
        let mut message = error["message"].as_str().or(error.as_str()).unwrap_or(body).trim().to_owned();
        // OpenRouter passes the provider's own words on beside its "Provider returned error".
        if let Some(passed_on) = error["metadata"]["raw"].as_str() {
            message += &format!(": {passed_on}");
        }
        let seconds = seconds_in_headers(headers).or_else(|| seconds_in_retry_info(error));
        Self {
            message,
            parameter: error["param"].as_str().unwrap_or_default().to_owned(),
            requested_wait: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            is_final: header(headers, "x-should-retry") == Some("false") || error["code"] == "insufficient_quota",
        }
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

/// Returns the wait that `retry-after-ms` asks for, or else `retry-after`, which holds either seconds or a date.
fn seconds_in_headers(headers: &HeaderMap) -> Option<f64> {
    if let Some(Ok(milliseconds)) = header(headers, "retry-after-ms").map(str::parse::<f64>) {
        return Some(milliseconds / 1000.0);
    }
    let retry_after = header(headers, "retry-after")?;
    if let Ok(seconds) = retry_after.parse() {
        return Some(seconds);
    }
    let until = dates::read(retry_after, None).ok()?.start;
    Some((until - jiff::Timestamp::now().as_second()).max(0) as f64)
}

/// Returns the wait in Google's `RetryInfo`, such as `"7s"`. One second is added, because Gemini rounds it down.
fn seconds_in_retry_info(error: &Value) -> Option<f64> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Some(delay.strip_suffix('s')?.parse::<f64>().ok()?.floor() + 1.0)
}
