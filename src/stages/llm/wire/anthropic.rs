//! Writes requests and reads responses in the format of Anthropic's Messages API.
//!
//! A thinking block is bound to the system prompt, the tools and the turns before it, so a conversation may only grow.

use serde_json::{Value, json};

use super::conversation::{
    ModelReply, ModelRequest, ModelTurn, NativeTurn, ReplyEnding, TokenUsage, ToolCall, ToolResult, Turn, token_count,
};
use super::json::{text_of, text_of_parts};
use super::workarounds::{Workaround, Workarounds};

pub fn request_body(model: &str, request: &ModelRequest<'_>, workarounds: Workarounds) -> Value {
    let mut body = json!({"model": model, "system": request.system, "max_tokens": request.max_tokens});
    if let Some(schema) = request.schema {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    if !request.tools.is_empty() {
        add_tools(&mut body, request, workarounds);
    }
    body["messages"] = request.turns.iter().map(message).collect();
    body
}

fn add_tools(body: &mut Value, request: &ModelRequest<'_>, workarounds: Workarounds) {
    body["tools"] = request
        .tools
        .iter()
        .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema}))
        .collect();
    body["tool_choice"] = match request.must_call {
        _ if workarounds.has(Workaround::OmitForcedCall) => json!({"type": "auto"}),
        Some(name) => json!({"type": "tool", "name": name}),
        None => json!({"type": "any"}),
    };
    // The tools are shared by all fixes, and the rest by this conversation's later turns. A role without tools asks
    // once, and would only pay for writing the cache.
    if !workarounds.has(Workaround::OmitPromptCaching) {
        let last_tool = request.tools.len() - 1;
        body["tools"][last_tool]["cache_control"] = json!({"type": "ephemeral"});
        body["cache_control"] = json!({"type": "ephemeral"});
    }
}

fn message(turn: &Turn) -> Value {
    match turn {
        Turn::User(text) => json!({"role": "user", "content": text}),
        Turn::Model(turn) => match &turn.native {
            Some(NativeTurn::Anthropic(blocks)) => json!({"role": "assistant", "content": blocks}),
            _ => json!({"role": "assistant", "content": turn.text}),
        },
        Turn::ToolResults(results) => {
            let blocks: Value = results.iter().map(result_block).collect();
            json!({"role": "user", "content": blocks})
        }
    }
}

fn result_block(result: &ToolResult) -> Value {
    json!({"type": "tool_result", "tool_use_id": result.call_id, "content": result.text, "is_error": result.failed})
}

/// Returns the reply in a response, or `None` when the response is not in this format.
pub fn read_reply(response: &Value) -> Option<ModelReply> {
    let blocks = response["content"].as_array()?;
    let mut calls = Vec::new();
    for block in blocks.iter().filter(|block| block["type"] == "tool_use") {
        calls.push(ToolCall::read(calls.len(), &block["id"], &block["name"], &block["input"]));
    }
    let text = text_of_parts(blocks.iter(), "text", "text");
    let ending = read_ending(response, &text);
    let turn = ModelTurn { text, calls, native: Some(NativeTurn::Anthropic(blocks.clone().into())) };
    Some(ModelReply { turn, ending, usage: read_usage(response) })
}

fn read_ending(response: &Value, text: &str) -> ReplyEnding {
    match response["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => ReplyEnding::Truncated,
        Some("schema_enforcement_failed") => ReplyEnding::AgainstSchema,
        Some("refusal") => {
            let details = &response["stop_details"];
            let reasons = [text_of(&details["explanation"]), text.to_owned(), text_of(&details["category"])];
            ReplyEnding::Refused(reasons.into_iter().find(|reason| !reason.is_empty()).unwrap_or_default())
        }
        _ => ReplyEnding::Complete,
    }
}

/// Returns the usage with the tokens of the prompt cache added to the input, since this API counts those apart.
fn read_usage(response: &Value) -> Option<TokenUsage> {
    let mut usage = TokenUsage::read(response, "input_tokens", "output_tokens")?;
    for name in ["cache_read_input_tokens", "cache_creation_input_tokens"] {
        usage.input += token_count(response, name).unwrap_or(0);
    }
    Some(usage)
}
