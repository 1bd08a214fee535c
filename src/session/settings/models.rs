//! The `szz.llm.*` settings.

use std::time::Duration;

use ureq::http::Uri;

use super::keys::Kind::Personal;
use super::keys::{Key, key};
use super::{Settings, values};
use crate::base::error::{Error, Result};
use crate::data::Method;
use crate::repo::{Config, Repo};
use crate::stages::llm::{self, Api, Endpoint};

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("llm.url", Personal, &[], "The base URL of a language model's endpoint. There is no default, and without it nothing is ever sent."),
    key("llm.model", Personal, &[], "The model's name."),
    key("llm.api", Personal, &["openai"], "The endpoint's API: openai (chat completions, or Responses where the server asks for that), responses or anthropic."),
    key("llm.keyEnv", Personal, &[], "The environment variable that holds the key."),
    key("llm.cache", Personal, &[], "A folder in which replies are kept and from which they are replayed."),
    key("llm.concurrency", Personal, &["4"], "Requests under way at once."),
    key("llm.timeout", Personal, &["120"], "Seconds to wait for one reply."),
    key("llm.retries", Personal, &["3"], "Further tries after a time-out, a 429 or a 5xx."),
    key("llm.maxSteps", Personal, &["10"], "Turns in one conversation."),
    key("llm.maxDiffReads", Personal, &["3"], "Whole diffs that the model may read for one fix."),
    key("llm.maxTokens", Personal, &["200000"], "Tokens for one fix, in and out together."),
    key("llm.maxReplyTokens", Personal, &["4096"], "Tokens in one reply."),
    key("llm.trusted", Personal, &["false"], "Whether a checked answer of which the model is certain has high confidence. Measure the model with git szz eval first."),
];

impl Settings {
    /// `None` for a method that asks no model, which must run whatever these settings hold.
    pub fn endpoint(&self, repo: &Repo, method: Method) -> Result<Option<Endpoint>> {
        matches!(method, Method::Consulted { .. }).then(|| read(repo, &self.config).and_then(Endpoint::new)).transpose()
    }
}

fn read(repo: &Repo, config: &Config) -> Result<llm::Settings> {
    let is_url = |text: &str| {
        let is_web = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some_and(|host| !host.is_empty())
        };
        text.trim().parse().ok().filter(is_web).ok_or("expected an http or https URL")
    };
    // The general message would quote the value.
    if config.string("szz.llm.url")?.is_some_and(|url| url.contains(['@', '?'])) {
        return Err(Error::new("szz.llm.url may hold no user, password or query")
            .hint("put the key in an environment variable, and name that in szz.llm.keyEnv")
            .hint("Azure needs no api-version at https://<resource>.openai.azure.com/openai/v1"));
    }
    let Some(url) = config.parse("szz.llm.url", is_url)? else {
        return Err(Error::new("this method asks a language model, and no endpoint is set")
            .hint("set one, for example: git config szz.llm.url http://127.0.0.1:8080/v1 && git config szz.llm.model <name>")
            .hint("or let your coding agent do the reasoning through 'git szz mcp'"));
    };
    let model = config.string("szz.llm.model")?.ok_or_else(|| {
        Error::new("szz.llm.model is not set").hint("set it to the name that the endpoint knows the model by")
    })?;
    let read_key = |name: &str| {
        // Someone who pasted the key itself here must not see it echoed.
        let missing = || Error::new("the environment variable that szz.llm.keyEnv names is empty or not set");
        std::env::var(name).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()).ok_or_else(missing)
    };
    let number = |name: &str, least: usize| {
        values::number(config, &format!("szz.llm.{name}"), least).map(Option::unwrap_or_default)
    };
    let cache = config.string("szz.llm.cache")?.filter(|folder| !folder.is_empty());
    let api = match values::choice(config, "szz.llm.api")?.unwrap_or(Api::Openai) {
        Api::Openai if url.path().trim_end_matches('/').ends_with("/responses") => Api::Responses,
        api => api,
    };
    Ok(llm::Settings {
        url,
        model: model.to_owned(),
        api,
        key: config.string("szz.llm.keyEnv")?.map(read_key).transpose()?,
        timeout: Duration::from_secs(number("timeout", 1)?.min(86_400) as u64),
        retries: number("retries", 0)?,
        concurrency: number("concurrency", 1)?,
        cache: cache.map(|folder| repo.path_from_top(folder)),
        max_steps: number("maxSteps", 1)?,
        max_diff_reads: number("maxDiffReads", 0)?,
        max_tokens: number("maxTokens", 1)?,
        max_reply_tokens: number("maxReplyTokens", 1)?,
        trusted: values::switch(config, "szz.llm.trusted")?,
    })
}
