//! Gets the reply to one request: from the cache, or from the server with as many tries as the settings allow.

use std::time::Duration;

use serde_json::Value;
use ureq::http::{Response, StatusCode};

use super::cache::ReplyFile;
use super::http::build_agent;
use super::provider_error::ProviderError;
use super::settings::EndpointSettings;
use super::slots::RequestSlots;
use crate::base::error::{Error, Result};
use crate::stages::llm::model_text::on_one_line;
use crate::stages::llm::wire::{
    Api, ModelReply, ModelRequest, ReplyEnding, SharedWorkarounds, Workaround, Workarounds,
};

/// We give up on a server that asks for a longer wait than this, and our own pauses grow no longer.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// This is the first pause when the server names none. It doubles with each retry.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A rate limit needs longer to lift than other failures do.
const FIRST_PAUSE_AT_A_RATE_LIMIT: Duration = Duration::from_secs(4);
/// After this many doublings any pause has reached `LONGEST_WAIT`, and more could overflow.
const MAX_DOUBLINGS: usize = 9;
/// No real reply is this large, and a broken server must not fill our memory.
const MAX_REPLY_BYTES: u64 = 8 << 20;
/// A shorter key is a placeholder for a local server, and masking it would garble ordinary words.
const SHORTEST_SECRET_KEY: usize = 6;

/// The client of the user's model server. All threads share one, so that its limits hold for the whole run.
pub struct Endpoint {
    pub settings: EndpointSettings,
    http: ureq::Agent,
    /// What this server has refused so far, so that it is not sent that again.
    workarounds: SharedWorkarounds,
    slots: RequestSlots,
}

/// A reply, together with the JSON that it was read from, which is what the cache keeps.
struct ReceivedReply {
    reply: ModelReply,
    response: Value,
}

/// Why one try gave no reply, which decides what to do next.
enum SendFailure {
    /// The server refused a part of the request, which can go again at once without that part.
    WorkedAround,
    /// The same request may succeed after a pause.
    Temporary { error: Error, pause: RetryPause },
    /// Trying again cannot help.
    Permanent(Error),
}

/// How long to wait before a retry.
enum RetryPause {
    /// The server asked for this wait.
    Requested(Duration),
    /// The first retry waits this long, and each later one twice as long as the one before.
    Doubling(Duration),
}

impl RetryPause {
    fn after_retries(&self, retries: usize) -> Duration {
        match *self {
            Self::Requested(wait) => wait,
            Self::Doubling(first) => (first * (1 << retries.min(MAX_DOUBLINGS))).min(LONGEST_WAIT),
        }
    }
}

impl Endpoint {
    /// Prepares the client without connecting. It fails when the proxy or the certificates are set wrongly.
    pub fn new(settings: EndpointSettings) -> Result<Self> {
        let http = build_agent(&settings.url, settings.timeout)?;
        let slots = RequestSlots::new(settings.concurrency);
        Ok(Self { settings, http, workarounds: SharedWorkarounds::default(), slots })
    }

    /// Returns the model's reply to a request, from the cache if it is there.
    pub fn complete(&self, request: &ModelRequest<'_>) -> Result<ModelReply> {
        let EndpointSettings { api, model, cache, .. } = &self.settings;
        let Some(folder) = cache else { return Ok(self.send_with_retries(request)?.reply) };
        let file = ReplyFile::for_request(folder, *api, model, request)?;
        if let Some(reply) = file.load().and_then(|response| api.read_reply(&response))
            && is_worth_caching(&reply)
        {
            return Ok(reply);
        }
        let ReceivedReply { reply, response } = self.send_with_retries(request)?;
        if is_worth_caching(&reply) {
            file.store(&response)?;
        }
        Ok(reply)
    }

    fn send_with_retries(&self, request: &ModelRequest<'_>) -> Result<ReceivedReply> {
        let mut retries = 0;
        loop {
            match self.send_once(request) {
                Ok(received) => return Ok(received),
                Err(SendFailure::WorkedAround) => {}
                Err(SendFailure::Permanent(error)) => return Err(error),
                Err(SendFailure::Temporary { error, pause }) => {
                    let wait = pause.after_retries(retries);
                    if wait > LONGEST_WAIT {
                        return Err(Error::new(format!("{error} (it asks for a wait of {} s)", wait.as_secs())));
                    }
                    if retries == self.settings.retries {
                        return Err(error);
                    }
                    std::thread::sleep(wait);
                    retries += 1;
                }
            }
        }
    }

    fn send_once(&self, request: &ModelRequest<'_>) -> Result<ReceivedReply, SendFailure> {
        let EndpointSettings { api, model, .. } = &self.settings;
        let workarounds = self.workarounds.current();
        let body = api.request_body(model, request, workarounds);
        let exchange = self.slots.hold_one(|| self.post(api.with_workarounds(workarounds), &body));
        let http_response = exchange.map_err(|cause| self.failure_to_connect(&cause))?;
        let status = http_response.status();
        if status.is_success()
            && let Ok(response) = serde_json::from_str(http_response.body())
            && let Some(reply) = api.read_reply(&response)
        {
            return Ok(ReceivedReply { reply, response });
        }
        let provider_error = ProviderError::read(http_response.headers(), http_response.body());
        if may_refuse_a_part(status)
            && let Some(workaround) = self.workaround_for(&provider_error, request, workarounds)
        {
            self.workarounds.add(workaround);
            return Err(SendFailure::WorkedAround);
        }
        Err(failure_with_status(status, &provider_error))
    }

    /// Returns a workaround that the error calls for and that changes the request, which was sent with `in_use`. One
    /// that changed nothing would only bring the same error again.
    fn workaround_for(
        &self,
        error: &ProviderError,
        request: &ModelRequest<'_>,
        in_use: Workarounds,
    ) -> Option<Workaround> {
        let EndpointSettings { api, model, .. } = &self.settings;
        let refused_body = api.request_body(model, request, in_use);
        Workaround::called_for_by(&format!("{} {}", error.message, error.parameter))
            .find(|&workaround| api.request_body(model, request, in_use.with(workaround)) != refused_body)
    }

    fn failure_to_connect(&self, cause: &ureq::Error) -> SendFailure {
        let error = Error::new(match cause {
            ureq::Error::Timeout(_) => format!("the endpoint timed out after {} s", self.settings.timeout.as_secs()),
            _ => {
                let proxy = self.http.config().proxy();
                let through = proxy.map(|proxy| format!(" through the proxy {}", proxy.host())).unwrap_or_default();
                self.with_key_masked(format!("the endpoint could not be reached{through}: {cause}"))
            }
        });
        if is_invalid_certificate(cause) {
            return SendFailure::Permanent(error.hint(
                "to trust a gateway, add its authority to the system's store, or name its file in SSL_CERT_FILE",
            ));
        }
        SendFailure::Temporary { error, pause: RetryPause::Doubling(FIRST_PAUSE) }
    }

    fn post(&self, api: Api, body: &Value) -> Result<Response<String>, ureq::Error> {
        let address = api.address(&self.settings.url.to_string());
        let mut post = self.http.post(address).header("content-type", "application/json");
        for (name, value) in api.headers(self.settings.key.as_deref()) {
            post = post.header(name, value);
        }
        let mut response = post.send(body.to_string())?;
        let text = response.body_mut().with_config().limit(MAX_REPLY_BYTES).lossy_utf8(true).read_to_string()?;
        Ok(response.map(|_| self.with_key_masked(text)))
    }

    /// Masks the key in a text that we may print or store, because servers quote a key that they reject.
    fn with_key_masked(&self, text: String) -> String {
        match &self.settings.key {
            Some(key) if key.len() >= SHORTEST_SECRET_KEY => text.replace(key, "[key]"),
            _ => text,
        }
    }
}

/// Tells whether a reply may be replayed. A provider's filter may relent and its check of the schema may pass, so
/// those requests are sent again next time.
fn is_worth_caching(reply: &ModelReply) -> bool {
    !matches!(reply.ending, ReplyEnding::Refused(_) | ReplyEnding::AgainstSchema)
}

/// Tells whether servers use this status for a parameter or an API that they do not support.
fn may_refuse_a_part(status: StatusCode) -> bool {
    matches!(status, StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND | StatusCode::UNPROCESSABLE_ENTITY)
}

fn failure_with_status(status: StatusCode, provider_error: &ProviderError) -> SendFailure {
    let message = on_one_line(&provider_error.message);
    let error = Error::new(if status.is_success() {
        format!("the endpoint's answer is not in the configured API's format: {message}")
    } else {
        format!("the endpoint answered {}: {message}", status.as_u16())
    });
    if provider_error.is_final {
        return SendFailure::Permanent(error);
    }
    let first_pause = match status {
        StatusCode::TOO_MANY_REQUESTS => FIRST_PAUSE_AT_A_RATE_LIMIT,
        // Anthropic and OpenAI answer with a conflict when a lock of their own has timed out.
        StatusCode::REQUEST_TIMEOUT | StatusCode::CONFLICT => FIRST_PAUSE,
        _ if status.is_success() || status >= StatusCode::INTERNAL_SERVER_ERROR => FIRST_PAUSE,
        _ => return SendFailure::Permanent(with_hint_for(status, error)),
    };
    let pause = provider_error.requested_wait.map_or(RetryPause::Doubling(first_pause), RetryPause::Requested);
    SendFailure::Temporary { error, pause }
}

fn with_hint_for(status: StatusCode, error: Error) -> Error {
    match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            error.hint("szz.llm.keyEnv names the environment variable that holds the key")
        }
        StatusCode::NOT_FOUND => error.hint("check szz.llm.url, szz.llm.api and szz.llm.model"),
        _ => error,
    }
}

fn is_invalid_certificate(cause: &ureq::Error) -> bool {
    let tls_error = match cause {
        ureq::Error::Rustls(cause) => Some(cause),
        ureq::Error::Io(cause) => cause.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    matches!(tls_error, Some(rustls::Error::InvalidCertificate(_)))
}
