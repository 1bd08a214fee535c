//! Holds the values of the `szz.llm.*` settings.

use std::path::PathBuf;
use std::time::Duration;

use ureq::http::Uri;

use crate::stages::llm::wire::Api;

/// Which model to ask, how to reach it, and how much may be spent on one fix.
#[derive(Clone)]
pub struct EndpointSettings {
    pub url: Uri,
    pub model: String,
    pub api: Api,
    /// The secret that the server wants, if it wants one.
    pub key: Option<String>,
    /// How long to wait for one reply.
    pub timeout: Duration,
    /// How many further tries follow a failure that may pass.
    pub retries: usize,
    /// How many requests may be under way at once.
    pub concurrency: usize,
    /// The folder in which replies are kept, if any.
    pub cache: Option<PathBuf>,
    /// The most replies in one conversation.
    pub max_steps: usize,
    /// The most whole diffs that the model may read for one fix.
    pub max_diff_reads: usize,
    /// The most tokens for one fix, input and output together.
    pub max_tokens: usize,
    /// The most tokens in one reply.
    pub max_reply_tokens: usize,
    /// Whether the user has measured the model, and takes its certainty for high confidence.
    pub trusted: bool,
}
