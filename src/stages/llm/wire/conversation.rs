//! Defines a conversation with a model in terms that do not depend on the provider's API.

use serde_json::{Value, json};

use super::json::text_of;

/// Everything that is sent to the model for one reply.
#[derive(Clone, Copy)]
pub struct ModelRequest<'a> {
    /// The system prompt.
    pub system: &'a str,
    /// The whole conversation so far, since the server remembers none of it.
    pub turns: &'a [Turn],
    /// The model must call one of these tools, if there are any.
    pub tools: &'a [ToolDeclaration],
    /// The tool that it must call now. The list of tools never changes instead, because the model's reasoning and the
    /// provider's caches are bound to that list.
    pub must_call: Option<&'a str>,
    /// The model must answer with JSON of this schema.
    pub schema: Option<&'a Value>,
    /// The most tokens that the reply may take.
    pub max_tokens: usize,
}

/// What the model is told about a tool that it may call.
pub struct ToolDeclaration {
    pub name: &'static str,
    pub description: &'static str,
    /// The JSON schema of its arguments.
    pub schema: Value,
}

/// One message of a conversation.
pub enum Turn {
    /// We ask a question, or object to an answer.
    User(String),
    /// The model writes, or calls tools.
    Model(ModelTurn),
    /// We give the results of the calls in the turn before.
    ToolResults(Vec<ToolResult>),
}

impl Turn {
    /// Adds a line to a turn of ours that is yet to be sent.
    pub fn append_line(&mut self, line: &str) {
        let text = match self {
            Self::User(text) => Some(text),
            Self::ToolResults(results) => results.last_mut().map(|result| &mut result.text),
            Self::Model(_) => None,
        };
        if let Some(text) = text {
            text.push('\n');
            text.push_str(line);
        }
    }
}

/// What the model wrote in one turn, and the tools that it called.
pub struct ModelTurn {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// The turn as the server sent it, or `None` for one that we wrote in its place.
    pub(super) native: Option<NativeTurn>,
}

/// A model's turn in the JSON of the API that wrote it. It holds reasoning and signatures that must go back unchanged.
pub(super) enum NativeTurn {
    /// This is the message of a chat completion.
    Chat(Value),
    /// This is the list of output items of a response.
    Responses(Value),
    /// This is the list of content blocks of a message.
    Anthropic(Value),
}

impl ModelTurn {
    /// Returns a turn with nothing but this text, to stand in the conversation for one that was unusable.
    pub fn text_only(text: String) -> Self {
        Self { text, calls: Vec::new(), native: None }
    }

    /// Returns the turn's size, from which its tokens are estimated when the server does not count them.
    pub fn size_in_bytes(&self) -> usize {
        match &self.native {
            Some(NativeTurn::Chat(json) | NativeTurn::Responses(json) | NativeTurn::Anthropic(json)) => {
                json.to_string().len()
            }
            None => self.text.len(),
        }
    }
}

/// The model's request to run one tool.
pub struct ToolCall {
    /// The id by which the result refers to this call.
    pub id: String,
    pub name: String,
    /// The arguments, or `None` when they are not a JSON object.
    pub arguments: Option<Value>,
}

impl ToolCall {
    /// Reads the call that has this index in its turn. Some servers leave the id out, or send the arguments as an
    /// object and not as its text.
    pub(super) fn read(index: usize, id: &Value, name: &Value, arguments: &Value) -> Self {
        let arguments = match arguments.as_str() {
            Some("") => Some(json!({})),
            Some(text) => serde_json::from_str(text).ok(),
            None => Some(arguments.clone()),
        };
        let id = match id.as_str() {
            None | Some("") => format!("call_{index}"),
            Some(id) => id.to_owned(),
        };
        Self { id, name: text_of(name), arguments: arguments.filter(Value::is_object) }
    }

    /// Returns the arguments as JSON text. Malformed ones become `{}`, because servers refuse a conversation that holds
    /// malformed arguments, even their own.
    pub(super) fn arguments_text(&self) -> String {
        self.arguments.as_ref().map_or("{}".into(), Value::to_string)
    }
}

/// What we tell the model about one of its calls.
pub struct ToolResult {
    pub call_id: String,
    /// The tool's output or, if it failed, the error.
    pub text: String,
    pub failed: bool,
}

/// The server's answer to one request.
pub struct ModelReply {
    pub turn: ModelTurn,
    pub ending: ReplyEnding,
    /// What the request cost, if the server counts that.
    pub usage: Option<TokenUsage>,
}

/// Why the model stopped writing.
#[derive(PartialEq, Eq)]
pub enum ReplyEnding {
    /// It had finished.
    Complete,
    /// It reached a limit on tokens.
    Truncated,
    /// The provider found that it does not fit the schema, and says that none of it may be used.
    AgainstSchema,
    /// The model or the provider's filter refused. The field is the reason, which may be empty.
    Refused(String),
}

/// The tokens that one request and its reply took.
#[derive(Clone, Copy)]
pub struct TokenUsage {
    pub input: usize,
    pub output: usize,
}

impl TokenUsage {
    /// Reads the two counts of these names in a response, or returns `None` when either is missing.
    pub(super) fn read(response: &Value, input_name: &str, output_name: &str) -> Option<Self> {
        Some(Self { input: token_count(response, input_name)?, output: token_count(response, output_name)? })
    }
}

/// Returns one count of a response's `usage`, or `None` when the server leaves it out.
pub(super) fn token_count(response: &Value, name: &str) -> Option<usize> {
    /// A larger count is cut to this, so that no server can make our sums overflow.
    const MAX_TOKENS: u64 = 1 << 40;
    response["usage"][name].as_u64().map(|count| count.min(MAX_TOKENS) as usize)
}
