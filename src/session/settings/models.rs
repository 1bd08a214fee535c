//! Reads the `szz.llm.*` settings, which say how a language model is reached and how much it may do.

use std::time::Duration;

use ureq::http::Uri;

use super::loaded::Settings;
use super::values;
use crate::base::error::{Error, Result};
use crate::data::{DAY, Method};
use crate::repo::{Config, Repo};
use crate::stages::llm::{self, Api, Endpoint};

/// A longer time-out is cut to this many seconds, so that adding it to the clock cannot overflow.
const LONGEST_TIMEOUT: usize = DAY as usize;

impl Settings {
    /// Returns the model's endpoint, or `None` for a method that asks no model, which must run whatever these settings
    /// hold.
    pub fn endpoint(&self, repo: &Repo, method: Method) -> Result<Option<Endpoint>> {
        if !matches!(method, Method::Consulted { .. }) {
            return Ok(None);
        }
        Endpoint::new(read_model_settings(repo, &self.config)?).map(Some)
    }
}

fn read_model_settings(repo: &Repo, config: &Config) -> Result<llm::EndpointSettings> {
    let url = read_url(config)?;
    let Some(model) = config.string("szz.llm.model")? else {
        return Err(
            Error::new("szz.llm.model is not set").hint("set it to the name that the endpoint knows the model by")
        );
    };
    let cache_folder = config.string("szz.llm.cache")?.filter(|folder| !folder.is_empty());
    let api = read_api(config, &url)?;
    let number_at_least = |key: &str, least: usize| -> Result<usize> {
        Ok(values::number_at_least(config, key, least)?.unwrap_or_default())
    };
    Ok(llm::EndpointSettings {
        url,
        model: model.to_owned(),
        api,
        key: read_key(config)?,
        timeout: Duration::from_secs(number_at_least("szz.llm.timeout", 1)?.min(LONGEST_TIMEOUT) as u64),
        retries: number_at_least("szz.llm.retries", 0)?,
        concurrency: number_at_least("szz.llm.concurrency", 1)?,
        cache: cache_folder.map(|folder| repo.path_from_top(folder)),
        max_steps: number_at_least("szz.llm.maxSteps", 1)?,
        max_diff_reads: number_at_least("szz.llm.maxDiffReads", 0)?,
        max_tokens: number_at_least("szz.llm.maxTokens", 1)?,
        max_reply_tokens: number_at_least("szz.llm.maxReplyTokens", 1)?,
        trusted: values::switch(config, "szz.llm.trusted")?,
    })
}

fn read_url(config: &Config) -> Result<Uri> {
    // The usual message for a bad value would quote it, and this one may hold a secret.
    if config.string("szz.llm.url")?.is_some_and(|url| url.contains(['@', '?'])) {
        return Err(Error::new("szz.llm.url may hold no user, password or query")
            .hint("put the key in an environment variable, and name that in szz.llm.keyEnv")
            .hint("Azure needs no api-version at https://<resource>.openai.azure.com/openai/v1"));
    }
    config.parse("szz.llm.url", parse_web_url)?.ok_or_else(|| {
        Error::new("this method asks a language model, and no endpoint is set")
            .hint("set one, for example: git config szz.llm.url http://127.0.0.1:8080/v1 && git config szz.llm.model <name>")
            .hint("or let your coding agent do the reasoning through 'git szz mcp'")
    })
}

fn parse_web_url(text: &str) -> Result<Uri, &'static str> {
    let is_web = |url: &Uri| {
        matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some_and(|host| !host.is_empty())
    };
    text.trim().parse().ok().filter(is_web).ok_or("expected an http or https URL")
}

/// Returns the endpoint's API. Under `openai`, a URL that ends in `/responses` chooses the Responses API.
fn read_api(config: &Config, url: &Uri) -> Result<Api> {
    Ok(match values::choice(config, "szz.llm.api")?.unwrap_or(Api::Openai) {
        Api::Openai if url.path().trim_end_matches('/').ends_with("/responses") => Api::Responses,
        api => api,
    })
}

/// Returns the key from the environment variable that the settings name, or `None` when they name none.
fn read_key(config: &Config) -> Result<Option<String>> {
    let Some(variable) = config.string("szz.llm.keyEnv")? else { return Ok(None) };
    let key = std::env::var(variable).unwrap_or_default();
    if key.trim().is_empty() {
        // The message leaves the name out, since someone who pasted the key itself there must not see it echoed.
        return Err(Error::new("the environment variable that szz.llm.keyEnv names is empty or not set"));
    }
    Ok(Some(key.trim().to_owned()))
}
