//! What a server says when it gives no reply, and whether asking again can help.

use std::time::Duration;

use serde_json::Value;
use ureq::http::HeaderMap;

pub struct Complaint {
    pub message: String,
    /// The part of the request that it is about, where the server names one.
    pub parameter: String,
    /// How long the server asks us to wait.
    pub wait: Option<Duration>,
    /// The server says that waiting is no use.
    pub is_final: bool,
}

impl Complaint {
    pub fn read(headers: &HeaderMap, body: &str) -> Self {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini wraps it in a list, Mistral leaves the `error` out, and Ollama's is a string.
        let outer = parsed.get(0).unwrap_or(&parsed);
        let error = outer.get("error").filter(|error| !error.is_null()).unwrap_or(outer);
        let message = error["message"].as_str().or(error.as_str()).unwrap_or(body).trim();
        // OpenRouter passes the provider's own words on beside its "Provider returned error".
        let passed_on = error["metadata"]["raw"].as_str().map(|raw| format!(": {raw}")).unwrap_or_default();
        let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
        let in_milliseconds = header("retry-after-ms").and_then(|text| Some(text.parse::<f64>().ok()? / 1000.0));
        let seconds = in_milliseconds.or_else(|| header("retry-after").and_then(retry_after)).or(retry_delay(error));
        Self {
            message: format!("{message}{passed_on}"),
            parameter: error["param"].as_str().unwrap_or_default().to_owned(),
            wait: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            is_final: header("x-should-retry") == Some("false") || error["code"] == "insufficient_quota",
        }
    }
}

/// Seconds, or a date.
fn retry_after(value: &str) -> Option<f64> {
    let until =
        || Some((crate::text::dates::read(value, None).ok()?.start - jiff::Timestamp::now().as_second()).max(0) as f64);
    value.parse().ok().or_else(until)
}

/// Google's `RetryInfo`, which Gemini rounds down to whole seconds.
fn retry_delay(error: &Value) -> Option<f64> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Some(delay.strip_suffix('s')?.parse::<f64>().ok()?.floor() + 1.0)
}
