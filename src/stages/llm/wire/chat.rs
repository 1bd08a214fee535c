//! Writes requests and reads responses in the format of OpenAI's chat completions, with the liberties that other
//! servers take.

use serde_json::{Value, json};

use super::conversation::{
    ModelReply, ModelRequest, ModelTurn, NativeTurn, ReplyEnding, TokenUsage, ToolCall, ToolDeclaration, Turn,
};
use super::json::{items_of, text_of, text_of_parts};
use super::workarounds::{Workaround, Workarounds};

/// These fields of a message hold DeepSeek's and Kimi's reasoning, OpenRouter's, and Gemini's signature. Each of those
/// servers refuses a later turn unless its field is sent back.
const REASONING_FIELDS: [&str; 3] = ["reasoning_content", "reasoning_details", "extra_content"];

pub fn request_body(model: &str, request: &ModelRequest<'_>, workarounds: Workarounds) -> Value {
    let limit_name = if workarounds.has(Workaround::RenameTokenLimit) { "max_completion_tokens" } else { "max_tokens" };
    let mut body = json!({"model": model, limit_name: request.max_tokens});
    if let Some(schema) = request.schema {
        let format = json!({"name": "answer", "strict": true, "schema": schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": format});
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(declaration).collect();
        body["tool_choice"] = match request.must_call {
            _ if workarounds.has(Workaround::OmitForcedCall) => json!("auto"),
            Some(name) => json!({"type": "function", "function": {"name": name}}),
            None => json!("required"),
        };
    }
    body["messages"] = messages(request).into();
    body
}

fn declaration(tool: &ToolDeclaration) -> Value {
    let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.schema});
    json!({"type": "function", "function": function})
}

fn messages(request: &ModelRequest<'_>) -> Vec<Value> {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    for turn in request.turns {
        match turn {
            Turn::User(text) => messages.push(json!({"role": "user", "content": text})),
            Turn::Model(turn) => messages.push(assistant_message(turn)),
            Turn::ToolResults(results) => {
                for result in results {
                    messages.push(json!({"role": "tool", "tool_call_id": result.call_id, "content": result.text}));
                }
            }
        }
    }
    messages
}

/// Returns a turn as this API wrote it, or else builds a message from its text and calls.
fn assistant_message(turn: &ModelTurn) -> Value {
    if let Some(NativeTurn::Chat(message)) = &turn.native {
        return message.clone();
    }
    let mut message = json!({"role": "assistant", "content": turn.text});
    if !turn.calls.is_empty() {
        message["tool_calls"] = turn.calls.iter().map(call_entry).collect();
    }
    message
}

fn call_entry(call: &ToolCall) -> Value {
    let function = json!({"name": call.name, "arguments": call.arguments_text()});
    json!({"id": call.id, "type": "function", "function": function})
}

/// Returns a turn of this text to stand for an unusable one. It keeps that turn's reasoning if this API wrote it, since
/// some servers insist on that in a conversation with tools.
pub fn with_text_and_reasoning(unusable: &ModelTurn, text: String) -> ModelTurn {
    let native = match &unusable.native {
        Some(NativeTurn::Chat(message)) => Some(NativeTurn::Chat(message_with_reasoning(message, &json!(text)))),
        _ => None,
    };
    ModelTurn { text, calls: Vec::new(), native }
}

/// Returns a message of this content, with the reasoning of the one that the server sent.
fn message_with_reasoning(received: &Value, content: &Value) -> Value {
    let mut message = json!({"role": "assistant", "content": content});
    for field in REASONING_FIELDS {
        if !received[field].is_null() {
            message[field] = received[field].clone();
        }
    }
    message
}

/// Returns the reply in a response, or `None` when the response is not in this format or reports an error.
pub fn read_reply(response: &Value) -> Option<ModelReply> {
    let choice = &response["choices"][0];
    let ending = read_ending(choice)?;
    let usage = TokenUsage::read(response, "prompt_tokens", "completion_tokens");
    Some(ModelReply { turn: read_turn(&choice["message"]), ending, usage })
}

fn read_ending(choice: &Value) -> Option<ReplyEnding> {
    let refusal = text_of(&choice["message"]["refusal"]);
    if !refusal.is_empty() {
        return Some(ReplyEnding::Refused(refusal));
    }
    let finish_reason = text_of(&choice["finish_reason"]);
    // Gemini adds its reason to this word, and leaves the message out.
    if finish_reason.starts_with("content_filter") {
        return Some(ReplyEnding::Refused(finish_reason));
    }
    if !choice["message"].is_object() {
        return None;
    }
    match finish_reason.as_str() {
        "error" => None,
        "length" | "model_length" => Some(ReplyEnding::Truncated),
        _ => Some(ReplyEnding::Complete),
    }
}

fn read_turn(received: &Value) -> ModelTurn {
    let mut calls = Vec::new();
    let mut entries_to_send_back = Vec::new();
    for entry in items_of(&received["tool_calls"]).filter(|entry| entry["function"].is_object()) {
        let function = &entry["function"];
        let call = ToolCall::read(calls.len(), &entry["id"], &function["name"], &function["arguments"]);
        // The entry may hold a signature, so it goes back whole, with only its id and arguments repaired.
        let mut repaired = entry.clone();
        repaired["id"] = call.id.clone().into();
        repaired["function"]["arguments"] = call.arguments_text().into();
        entries_to_send_back.push(repaired);
        calls.push(call);
    }
    let content = &received["content"];
    let mut message = message_with_reasoning(received, content);
    if !entries_to_send_back.is_empty() {
        message["tool_calls"] = entries_to_send_back.into();
    }
    // Mistral's content is a list of chunks when it thinks.
    let text = text_of(content) + &text_of_parts(items_of(content), "text", "text");
    ModelTurn { text, calls, native: Some(NativeTurn::Chat(message)) }
}
