//! The two APIs: OpenAI's chat completions, which most servers copy, and Anthropic's Messages.

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    Openai,
    Anthropic,
}

pub struct Function {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

pub enum Turn {
    User(String),
    /// A reply as the server wrote it. Some put signatures in it that must come back unchanged.
    Model(Value),
    /// Each call's id, its result, and whether that is an error.
    Results(Vec<(String, String, bool)>),
}

pub struct Request<'a> {
    pub system: &'a str,
    pub turns: &'a [Turn],
    /// The model must call one of these, if there are any.
    pub functions: &'a [Function],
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

pub struct Reply {
    pub message: Value,
    pub text: String,
    pub calls: Vec<Call>,
    pub truncated: bool,
    /// Input and output, where the server counts them.
    pub tokens: Option<(usize, usize)>,
}

/// Parts of a request that some servers refuse, and that we can do without.
#[derive(Clone, Copy)]
pub struct Concessions(pub u8);

impl Concessions {
    const NEWER_TOKEN_LIMIT: u8 = 1;
    const NO_SCHEMA: u8 = 2;
    const NO_FORCED_CALL: u8 = 4;

    fn has(self, concession: u8) -> bool {
        self.0 & concession != 0
    }

    /// With one more, if the server's complaint names a part that we still send.
    pub fn widened_for(self, complaint: &str) -> Option<Self> {
        let parts = [
            (Self::NEWER_TOKEN_LIMIT, &["max_completion_tokens"][..]),
            (Self::NO_SCHEMA, &["response_format", "json_schema", "output_config", "structured output"]),
            (Self::NO_FORCED_CALL, &["tool_choice"]),
        ];
        let named = parts
            .iter()
            .find(|(concession, words)| !self.has(*concession) && words.iter().any(|word| complaint.contains(word)));
        named.map(|(concession, _)| Self(self.0 | concession))
    }
}

impl Api {
    pub fn address(self, base: &str) -> String {
        let base = base.trim_end_matches('/');
        match self {
            Self::Openai => format!("{base}/chat/completions"),
            // Anthropic's own clients take a base without the version.
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
        }
    }

    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::Openai => key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect(),
            Self::Anthropic => key
                .map(|key| ("x-api-key", key.to_owned()))
                .into_iter()
                .chain([("anthropic-version", "2023-06-01".into())])
                .collect(),
        }
    }

    pub fn said(self, text: &str) -> Turn {
        Turn::Model(json!({"role": "assistant", "content": text}))
    }

    pub fn body(self, model: &str, request: &Request<'_>, concessions: Concessions) -> Value {
        let schema = request.schema.filter(|_| !concessions.has(Concessions::NO_SCHEMA));
        let forced = !concessions.has(Concessions::NO_FORCED_CALL);
        let mut messages = Vec::new();
        for turn in request.turns {
            match (turn, self) {
                (Turn::User(text), _) => messages.push(json!({"role": "user", "content": text})),
                (Turn::Model(message), _) => messages.push(message.clone()),
                (Turn::Results(results), Self::Openai) => messages.extend(
                    results.iter().map(|(id, text, _)| json!({"role": "tool", "tool_call_id": id, "content": text})),
                ),
                (Turn::Results(results), Self::Anthropic) => {
                    let blocks = results.iter().map(|(id, text, failed)| json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": failed}));
                    messages.push(json!({"role": "user", "content": blocks.collect::<Vec<_>>()}));
                }
            }
        }
        let mut body = json!({"model": model});
        let functions = request.functions.iter();
        let (tools, choice): (Value, Value) = match self {
            Self::Openai => {
                messages.insert(0, json!({"role": "system", "content": request.system}));
                body[if concessions.has(Concessions::NEWER_TOKEN_LIMIT) {
                    "max_completion_tokens"
                } else {
                    "max_tokens"
                }] = request.max_tokens.into();
                schema.inspect(|schema| body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}}));
                let tools = functions.map(|one| json!({"type": "function", "function": {"name": one.name, "description": one.description, "parameters": one.schema}}));
                (tools.collect(), json!(if forced { "required" } else { "auto" }))
            }
            Self::Anthropic => {
                (body["system"], body["max_tokens"]) = (request.system.into(), request.max_tokens.into());
                schema.inspect(|schema| {
                    body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}})
                });
                let tools = functions
                    .map(|one| json!({"name": one.name, "description": one.description, "input_schema": one.schema}));
                (tools.collect(), json!({"type": if forced { "any" } else { "auto" }}))
            }
        };
        if !request.functions.is_empty() {
            (body["tools"], body["tool_choice"]) = (tools, choice);
        }
        body["messages"] = messages.into();
        body
    }

    /// `None` when the response is not this API's.
    pub fn reply(self, response: &Value) -> Option<Reply> {
        let text_of = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let count = |name: &str| response["usage"][name].as_u64().map(|count| count.min(1 << 40) as usize);
        match self {
            Self::Openai => {
                let choice = &response["choices"][0];
                let mut message =
                    json!({"role": "assistant", "content": choice["message"].as_object()?.get("content")});
                let mut calls = Vec::new();
                for (index, call) in choice["message"]["tool_calls"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|call| call["function"].is_object())
                    .enumerate()
                {
                    // Some servers leave the id out, or send the arguments as an object.
                    let (mut call, given) = (call.clone(), &call["function"]["arguments"]);
                    let arguments = match given.as_str() {
                        Some("") => Some(json!({})),
                        Some(text) => serde_json::from_str(text).ok(),
                        None => Some(given.clone()),
                    };
                    let arguments = arguments.filter(Value::is_object);
                    let id = call["id"]
                        .as_str()
                        .filter(|id| !id.is_empty())
                        .map_or_else(|| format!("call_{index}"), str::to_owned);
                    (call["id"], call["function"]["arguments"]) =
                        (id.clone().into(), arguments.as_ref().map_or("{}".into(), Value::to_string).into());
                    calls.push((Call { id, name: text_of(&call["function"]["name"]), arguments }, call));
                }
                let (calls, echoed): (Vec<Call>, Vec<Value>) = calls.into_iter().unzip();
                if !echoed.is_empty() {
                    message["tool_calls"] = echoed.into();
                }
                let tokens = count("prompt_tokens").zip(count("completion_tokens"));
                Some(Reply {
                    text: text_of(&message["content"]),
                    message,
                    calls,
                    truncated: choice["finish_reason"] == "length",
                    tokens,
                })
            }
            Self::Anthropic => {
                let blocks = response["content"].as_array()?;
                let call = |block: &Value| Call {
                    id: text_of(&block["id"]),
                    name: text_of(&block["name"]),
                    arguments: Some(block["input"].clone()).filter(Value::is_object),
                };
                let cached =
                    count("cache_read_input_tokens").unwrap_or(0) + count("cache_creation_input_tokens").unwrap_or(0);
                Some(Reply {
                    message: json!({"role": "assistant", "content": blocks}),
                    text: blocks.iter().map(|block| text_of(&block["text"])).collect(),
                    calls: blocks.iter().filter(|block| block["type"] == "tool_use").map(call).collect(),
                    truncated: matches!(
                        response["stop_reason"].as_str(),
                        Some("max_tokens" | "model_context_window_exceeded")
                    ),
                    tokens: count("input_tokens").map(|input| input + cached).zip(count("output_tokens")),
                })
            }
        }
    }
}
