//! The only code that sends anything anywhere: one HTTP endpoint that the user configured.

mod cache;
mod complaint;
mod route;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;
use ureq::http::{Response, Uri};

use super::answers::on_one_line;
use super::wire::{Api, Concessions, Ending, Reply, Request};
use crate::base::error::{Error, Result};
use complaint::Complaint;

const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// The first pause when the server names none. It doubles each time, and a rate limit needs longer to lift.
const PAUSE: Duration = Duration::from_millis(250);
const PAUSE_AT_A_RATE_LIMIT: Duration = Duration::from_secs(4);
const REPLY_BYTES: u64 = 8 << 20;

#[derive(Clone)]
#[deprecated(note = "rename: EndpointSettings")]
pub struct Settings {
    pub url: Uri,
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
    /// The user has measured the model, and takes its certainty for high confidence.
    pub trusted: bool,
}

pub struct Endpoint {
    pub settings: Settings,
    http: ureq::Agent,
    /// What this server has refused, so that it is asked only once.
    concessions: AtomicU8,
    in_flight: (Mutex<usize>, Condvar),
}

/// Why one try gave no reply.
enum Setback {
    /// The request can go again at once, without the part that was refused.
    Conceded,
    Passing {
        error: Error,
        asked: Option<Duration>,
        first_pause: Duration,
    },
    Lasting(Error),
}

impl Endpoint {
    pub fn new(settings: Settings) -> Result<Self> {
        let http = route::agent(&settings.url, settings.timeout)?;
        Ok(Self { settings, http, concessions: AtomicU8::new(0), in_flight: Default::default() })
    }

    pub fn complete(&self, request: &Request<'_>) -> Result<Reply> {
        let Settings { api, model, cache, .. } = &self.settings;
        let entry = cache.as_ref().map(|folder| cache::Entry::of(folder, *api, model, request)).transpose()?;
        // A provider's filter may relent, so a refusal is asked about again in the next run.
        let is_kept = |reply: &Reply| !matches!(reply.ending, Ending::Refused(_));
        if let Some(reply) = entry.as_ref().and_then(|entry| api.reply(&entry.response()?)).filter(is_kept) {
            return Ok(reply);
        }
        let (response, reply) = self.send(request)?;
        if let Some(entry) = entry.filter(|_| is_kept(&reply)) {
            entry.store(&response)?;
        }
        Ok(reply)
    }

    fn send(&self, request: &Request<'_>) -> Result<(Value, Reply)> {
        let mut retries = 0;
        loop {
            let (error, asked, first_pause) = match self.try_once(request) {
                Ok(answer) => return Ok(answer),
                Err(Setback::Conceded) => continue,
                Err(Setback::Lasting(error)) => return Err(error),
                Err(Setback::Passing { error, asked, first_pause }) => (error, asked, first_pause),
            };
            let wait = asked.unwrap_or((first_pause * (1 << retries.min(9))).min(LONGEST_WAIT));
            if wait > LONGEST_WAIT {
                return Err(Error::new(format!("{error} (it asks for a wait of {} s)", wait.as_secs())));
            } else if retries == self.settings.retries {
                return Err(error);
            }
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    fn try_once(&self, request: &Request<'_>) -> Result<(Value, Reply), Setback> {
        let Settings { api, model, .. } = &self.settings;
        let concessions = Concessions(self.concessions.load(Ordering::Relaxed));
        let body = api.body(model, request, concessions);
        let response = self.post(api.after(concessions), &body).map_err(|cause| self.unreachable(&cause))?;
        let status = response.status().as_u16();
        let parsed = serde_json::from_str::<Value>(response.body()).ok().filter(|_| response.status().is_success());
        if let Some(answer) = parsed.and_then(|parsed| api.reply(&parsed).map(|reply| (parsed, reply))) {
            return Ok(answer);
        }
        let complaint = Complaint::read(response.headers(), response.body());
        if matches!(status, 400 | 404 | 422) {
            let words = format!("{} {}", complaint.message, complaint.parameter);
            if let Some(more) = concessions.asked_for(&words).find(|more| api.body(model, request, *more) != body) {
                self.concessions.fetch_or(more.0, Ordering::Relaxed);
                return Err(Setback::Conceded);
            }
        }
        let said = on_one_line(&complaint.message);
        let error = Error::new(match status {
            200..=299 => format!("the endpoint's answer is not in the configured API's format: {said}"),
            _ => format!("the endpoint answered {status}: {said}"),
        });
        Err(match status {
            _ if complaint.is_final => Setback::Lasting(error),
            429 => Setback::Passing { error, asked: complaint.wait, first_pause: PAUSE_AT_A_RATE_LIMIT },
            200..=299 | 408 | 500.. => Setback::Passing { error, asked: complaint.wait, first_pause: PAUSE },
            401 | 403 => {
                Setback::Lasting(error.hint("szz.llm.keyEnv names the environment variable that holds the key"))
            }
            404 => Setback::Lasting(error.hint("check szz.llm.url, szz.llm.api and szz.llm.model")),
            _ => Setback::Lasting(error),
        })
    }

    fn unreachable(&self, cause: &ureq::Error) -> Setback {
        let through = self.http.config().proxy().map(|proxy| format!(" through the proxy {}", proxy.host()));
        let error = Error::new(match cause {
            ureq::Error::Timeout(_) => format!("the endpoint timed out after {} s", self.settings.timeout.as_secs()),
            _ => self.without_key(format!("the endpoint could not be reached{}: {cause}", through.unwrap_or_default())),
        });
        let of_tls = match cause {
            ureq::Error::Rustls(cause) => Some(cause),
            ureq::Error::Io(cause) => cause.get_ref().and_then(|inner| inner.downcast_ref()),
            _ => None,
        };
        match of_tls {
            Some(rustls::Error::InvalidCertificate(_)) => Setback::Lasting(error.hint(
                "to trust a gateway, add its authority to the system's store, or name its file in SSL_CERT_FILE",
            )),
            _ => Setback::Passing { error, asked: None, first_pause: PAUSE },
        }
    }

    fn post(&self, api: Api, body: &Value) -> Result<Response<String>, ureq::Error> {
        let (count, freed) = &self.in_flight;
        let lock = || count.lock().unwrap_or_else(PoisonError::into_inner);
        *freed
            .wait_while(lock(), |count| *count >= self.settings.concurrency)
            .unwrap_or_else(PoisonError::into_inner) += 1;
        let exchange = || {
            let Settings { url, key, .. } = &self.settings;
            let post = self.http.post(api.address(&url.to_string())).header("content-type", "application/json");
            let post =
                api.headers(key.as_deref()).into_iter().fold(post, |post, (name, value)| post.header(name, value));
            let mut response = post.send(body.to_string())?;
            let text = response.body_mut().with_config().limit(REPLY_BYTES).lossy_utf8(true).read_to_string()?;
            Ok(response.map(|_| self.without_key(text)))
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
