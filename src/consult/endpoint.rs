//! The only code that sends anything anywhere: one HTTP endpoint that the user configured.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::wire::{Api, Concessions, Reply, Request};
use crate::consult::tools::clipped;
use crate::error::{Context, Error, Result};

/// The version of a cached reply's file.
const CACHE_VERSION: u32 = 1;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const REPLY_BYTES: u64 = 8 << 20;

#[derive(Clone)]
pub struct Settings {
    pub url: String,
    pub model: String,
    pub api: Api,
    pub key: Option<String>,
    pub timeout: Duration,
    pub retries: usize,
    pub concurrency: usize,
    pub cache: Option<PathBuf>,
    /// Turns of one conversation.
    pub max_steps: usize,
    pub max_diff_reads: usize,
    /// For one fix, input and output together.
    pub max_tokens: usize,
    pub max_reply_tokens: usize,
}

pub struct Endpoint {
    pub settings: Settings,
    http: ureq::Agent,
    /// What this server has refused, so that it is asked only once.
    concessions: AtomicU8,
    in_flight: (Mutex<usize>, Condvar),
}

impl Endpoint {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but the alternative adds minutes to every install"
    )]
    pub fn new(settings: Settings) -> Self {
        let tls = ureq::tls::TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build();
        // A redirect would take the key and the code to a host that the user never named.
        let mut config = ureq::Agent::config_builder()
            .tls_config(tls)
            .timeout_global(Some(settings.timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        if ["://127.", "://localhost", "://[::1]"].iter().any(|local| settings.url.contains(local)) {
            config = config.proxy(None);
        }
        Self { settings, http: config.build().into(), concessions: AtomicU8::new(0), in_flight: Default::default() }
    }

    pub fn complete(&self, request: &Request<'_>) -> Result<Reply> {
        let Settings { api, model, cache, .. } = &self.settings;
        let canonical = api.body(model, request, Concessions(0));
        let digest =
            gix::objs::compute_hash(gix::hash::Kind::Sha256, gix::objs::Kind::Blob, canonical.to_string().as_bytes())
                .context(|| "cannot hash a request")?;
        let file = cache.as_ref().map(|folder| folder.join(format!("{digest}.json")));
        let stored = file.as_ref().and_then(|file| serde_json::from_slice::<Value>(&std::fs::read(file).ok()?).ok());
        if let Some(reply) =
            stored.filter(|stored| stored["version"] == CACHE_VERSION).and_then(|stored| api.reply(&stored["response"]))
        {
            return Ok(reply);
        }
        let (response, reply) = self.send(request)?;
        if let (Some(folder), Some(file)) = (cache, file) {
            let store = || {
                std::fs::create_dir_all(folder)?;
                // Written whole and then renamed, so that another run never reads half of it.
                let draft = tempfile::NamedTempFile::new_in(folder)?;
                std::fs::write(
                    &draft,
                    json!({"version": CACHE_VERSION, "request": canonical, "response": response}).to_string(),
                )?;
                draft.persist(file).map_err(|failure| failure.error)
            };
            store().context(|| format!("could not write to the cache '{}'", folder.display()))?;
        }
        Ok(reply)
    }

    fn send(&self, request: &Request<'_>) -> Result<(Value, Reply)> {
        let Settings { api, model, retries, .. } = &self.settings;
        let mut attempt = 0;
        loop {
            let concessions = Concessions(self.concessions.load(Ordering::Relaxed));
            let (complaint, wait) = match self.post(&api.body(model, request, concessions)) {
                Ok((200..=299, body, _)) => match serde_json::from_str(&body)
                    .ok()
                    .and_then(|response| api.reply(&response).map(|reply| (response, reply)))
                {
                    Some(answer) => return Ok(answer),
                    None => (
                        format!("the endpoint's answer is not in the configured API's format: {}", clipped(&body, 200)),
                        None,
                    ),
                },
                Ok((status, body, wait)) => {
                    let detail = serde_json::from_str::<Value>(&body)
                        .ok()
                        .and_then(|error| Some(error["error"]["message"].as_str()?.to_owned()))
                        .unwrap_or(body);
                    if let Some(more) = concessions.widened_for(&detail).filter(|_| matches!(status, 400 | 422)) {
                        self.concessions.fetch_or(more.0, Ordering::Relaxed);
                        continue;
                    }
                    let complaint = format!("the endpoint answered {status}: {}", clipped(detail.trim(), 200));
                    match status {
                        408 | 429 | 500.. => (complaint, wait),
                        401 | 403 => {
                            return Err(Error::new(complaint)
                                .hint("szz.llm.keyEnv names the environment variable that holds the key"));
                        }
                        _ => return Err(Error::new(complaint)),
                    }
                }
                Err(ureq::Error::Timeout(_)) => {
                    (format!("the endpoint timed out after {} s", self.settings.timeout.as_secs()), None)
                }
                Err(cause) => (self.without_key(format!("the endpoint could not be reached: {cause}")), None),
            };
            if attempt == *retries || wait.is_some_and(|wait| wait > LONGEST_WAIT) {
                return Err(Error::new(complaint));
            }
            std::thread::sleep(wait.unwrap_or(Duration::from_millis(250) * (1 << attempt.min(7))));
            attempt += 1;
        }
    }

    /// The status, the body, and how long the server asks us to wait.
    fn post(&self, body: &Value) -> Result<(u16, String, Option<Duration>), ureq::Error> {
        let (count, freed) = &self.in_flight;
        let lock = || count.lock().unwrap_or_else(PoisonError::into_inner);
        *freed
            .wait_while(lock(), |count| *count >= self.settings.concurrency)
            .unwrap_or_else(PoisonError::into_inner) += 1;
        let exchange = || {
            let Settings { api, url, key, .. } = &self.settings;
            let post = self.http.post(api.address(url)).header("content-type", "application/json");
            let post =
                api.headers(key.as_deref()).into_iter().fold(post, |post, (name, value)| post.header(name, value));
            let mut response = post.send(body.to_string())?;
            let wait = response.headers().get("retry-after").and_then(|value| retry_after(value.to_str().ok()?));
            let text = response.body_mut().with_config().limit(REPLY_BYTES).lossy_utf8(true).read_to_string()?;
            Ok((response.status().as_u16(), self.without_key(text), wait))
        };
        let outcome = exchange();
        *lock() -= 1;
        freed.notify_one();
        outcome
    }

    /// Servers quote a key that they reject.
    fn without_key(&self, text: String) -> String {
        self.settings.key.as_ref().filter(|key| key.len() >= 6).map_or(text.clone(), |key| text.replace(key, "[key]"))
    }
}

/// Seconds, or a date.
fn retry_after(value: &str) -> Option<Duration> {
    let until =
        || Some((crate::text::dates::read(value, None).ok()?.start - jiff::Timestamp::now().as_second()).max(0) as f64);
    Duration::try_from_secs_f64(value.trim().parse().ok().or_else(until)?).ok()
}
