//! Chooses the address, the headers and the JSON format of a request by the API that the server speaks.

use serde_json::Value;

use super::conversation::{ModelReply, ModelRequest};
use super::workarounds::{Workaround, Workarounds};
use super::{anthropic, chat, responses};

/// The format in which a server takes requests, as `szz.llm.api` names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// OpenAI's chat completions, which most servers copy.
    Openai,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Anthropic,
}

impl Api {
    /// Returns the API to speak once a server has said what it refuses.
    pub fn with_workarounds(self, workarounds: Workarounds) -> Self {
        if self == Self::Openai && workarounds.has(Workaround::UseResponsesApi) { Self::Responses } else { self }
    }

    /// Returns the URL to post to. `base` may be a whole address already, as providers print it.
    pub fn address(self, base: &str) -> String {
        let base = base.trim_end_matches('/');
        let known_paths = ["/chat/completions", "/responses", "/v1/messages"];
        let base = known_paths.iter().find_map(|path| base.strip_suffix(path)).unwrap_or(base);
        match self {
            Self::Openai => format!("{base}/chat/completions"),
            Self::Responses => format!("{base}/responses"),
            // Anthropic's own clients take a base without the version.
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
        }
    }

    /// Returns the names and values of the HTTP headers that carry the key and the API's version.
    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = Vec::new();
        if let Some(key) = key {
            headers.push(match self {
                Self::Openai | Self::Responses => ("authorization", format!("Bearer {key}")),
                Self::Anthropic => ("x-api-key", key.to_owned()),
            });
        }
        if self == Self::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".into()));
        }
        headers
    }

    /// Returns the JSON to post for a request.
    pub fn request_body(self, model: &str, request: &ModelRequest<'_>, workarounds: Workarounds) -> Value {
        let mut request = *request;
        if workarounds.has(Workaround::OmitSchema) {
            request.schema = None;
        }
        match self.with_workarounds(workarounds) {
            Self::Openai => chat::request_body(model, &request, workarounds),
            Self::Responses => responses::request_body(model, &request, workarounds),
            Self::Anthropic => anthropic::request_body(model, &request, workarounds),
        }
    }

    /// Returns the reply in a server's response, or `None` when the response is not in this API's format.
    pub fn read_reply(self, response: &Value) -> Option<ModelReply> {
        match self {
            // We switch to OpenAI's Responses API when a server asks for it, so a reply may be in either form.
            Self::Openai => chat::read_reply(response).or_else(|| responses::read_reply(response)),
            Self::Responses => responses::read_reply(response),
            Self::Anthropic => anthropic::read_reply(response),
        }
    }
}
