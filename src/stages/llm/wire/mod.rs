//! A conversation, and the three APIs in which it can be sent.

mod anthropic;
mod chat;
mod concessions;
mod responses;

use serde_json::{Value, json};

pub use concessions::{Concession, Concessions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// OpenAI's chat completions, which most servers copy.
    Openai,
    /// OpenAI's Responses.
    Responses,
    /// Anthropic's Messages.
    Anthropic,
}

pub struct Function {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

pub enum Turn {
    User(String),
    Model(Said),
    Results(Vec<Outcome>),
}

impl Turn {
    /// Adds to a turn of ours that is yet to be sent.
    pub fn append(&mut self, note: &str) {
        let text = match self {
            Self::User(text) => Some(text),
            Self::Results(results) => results.last_mut().map(|result| &mut result.text),
            Self::Model(_) => None,
        };
        text.into_iter().for_each(|text| *text += &format!("\n{note}"));
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub system: &'a str,
    pub turns: &'a [Turn],
    /// The model must call one of these, if there are any.
    pub functions: &'a [Function],
    /// The one that it must call now. The list itself never changes, since thinking and caches are bound to it.
    pub must_call: Option<&'a str>,
    /// The model must answer with JSON of this schema.
    pub schema: Option<&'a Value>,
    pub max_tokens: usize,
}

pub struct Call {
    pub id: String,
    pub name: String,
    /// `None` when they are not a JSON object.
    pub arguments: Option<Value>,
}

impl Call {
    /// Some servers leave the id out, or send the arguments as an object and not as its text.
    fn read(index: usize, id: &Value, name: &Value, arguments: &Value) -> Self {
        let arguments = match arguments.as_str() {
            Some("") => Some(json!({})),
            Some(text) => serde_json::from_str(text).ok(),
            None => Some(arguments.clone()),
        };
        let id = id.as_str().filter(|id| !id.is_empty()).map_or_else(|| format!("call_{index}"), str::to_owned);
        Self { id, name: text_of(name), arguments: arguments.filter(Value::is_object) }
    }

    /// Servers refuse a history that holds malformed arguments, even their own.
    fn arguments_text(&self) -> String {
        self.arguments.as_ref().map_or("{}".into(), Value::to_string)
    }
}

/// What a call gave.
pub struct Outcome {
    pub id: String,
    pub text: String,
    pub failed: bool,
}

/// One turn of the model.
pub struct Said {
    pub text: String,
    pub calls: Vec<Call>,
    /// The turn in the server's own form. It holds reasoning and signatures that must come back unchanged.
    native: Option<(Api, Value)>,
}

impl Said {
    /// Only this text, in place of a turn that was unusable. Among tools, some servers still want its reasoning.
    pub fn replaced_by(self, text: String, has_tools: bool) -> Self {
        let native = self.native.filter(|(api, _)| *api == Api::Openai && has_tools);
        Self { native: native.map(|(api, message)| (api, chat::with_text(&message, &text))), text, calls: Vec::new() }
    }

    fn native_to(&self, api: Api) -> Option<&Value> {
        self.native.as_ref().filter(|(own, _)| *own == api).map(|(_, message)| message)
    }

    pub fn bytes(&self) -> usize {
        self.native.as_ref().map_or(self.text.len(), |(_, message)| message.to_string().len())
    }
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Complete,
    Truncated,
    /// With the reason, if the server gives one.
    Refused(String),
}

pub struct Reply {
    pub said: Said,
    pub ending: Ending,
    /// Input and output, where the server counts them.
    pub tokens: Option<(usize, usize)>,
}

impl Api {
    /// The API to speak, once a server has said what it refuses.
    pub fn after(self, concessions: Concessions) -> Self {
        if self == Self::Openai && concessions.has(Concession::OnlyResponses) { Self::Responses } else { self }
    }

    /// `base` may be the whole address already, as providers print it.
    pub fn address(self, base: &str) -> String {
        let base = base.trim_end_matches('/');
        let known = ["/chat/completions", "/responses", "/v1/messages"];
        let base = known.iter().find_map(|path| base.strip_suffix(path)).unwrap_or(base);
        match self {
            Self::Openai => format!("{base}/chat/completions"),
            Self::Responses => format!("{base}/responses"),
            // Anthropic's own clients take a base without the version.
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
        }
    }

    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::Openai | Self::Responses => {
                key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
            }
            Self::Anthropic => key
                .map(|key| ("x-api-key", key.to_owned()))
                .into_iter()
                .chain([("anthropic-version", "2023-06-01".into())])
                .collect(),
        }
    }

    pub fn body(self, model: &str, request: &Request<'_>, concessions: Concessions) -> Value {
        let request = Request { schema: request.schema.filter(|_| !concessions.has(Concession::NoSchema)), ..*request };
        match self.after(concessions) {
            Self::Openai => chat::body(model, &request, concessions),
            Self::Responses => responses::body(model, &request, concessions),
            Self::Anthropic => anthropic::body(model, &request, concessions),
        }
    }

    /// `None` when the response is not this API's. A cached one may come from after a change to Responses.
    pub fn reply(self, response: &Value) -> Option<Reply> {
        match self {
            Self::Openai => chat::reply(response).or_else(|| responses::reply(response)),
            Self::Responses => responses::reply(response),
            Self::Anthropic => anthropic::reply(response),
        }
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// One field of the parts that have this type, joined.
fn text_of_parts<'a>(parts: impl Iterator<Item = &'a Value>, kind: &str, field: &str) -> String {
    parts.filter(|part| part["type"] == kind).map(|part| text_of(&part[field])).collect()
}

fn usage(response: &Value, name: &str) -> Option<usize> {
    response["usage"][name].as_u64().map(|count| count.min(1 << 40) as usize)
}
