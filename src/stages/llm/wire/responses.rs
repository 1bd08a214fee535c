//! Writes requests and reads responses in the format of OpenAI's Responses, the only API in which its reasoning models
//! take function tools.

use serde_json::{Value, json};

use super::conversation::{
    ModelReply, ModelRequest, ModelTurn, NativeTurn, ReplyEnding, TokenUsage, ToolCall, ToolDeclaration, ToolResult,
    Turn,
};
use super::json::{items_of, text_of, text_of_parts};
use super::workarounds::{Workaround, Workarounds};

pub fn request_body(model: &str, request: &ModelRequest<'_>, workarounds: Workarounds) -> Value {
    let mut body = json!({
        "model": model,
        "instructions": request.system,
        "max_output_tokens": request.max_tokens,
        // By default the provider would keep the code for a month.
        "store": false,
    });
    if let Some(schema) = request.schema {
        body["text"] = json!({"format": {"type": "json_schema", "name": "answer", "strict": true, "schema": schema}});
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(declaration).collect();
        body["tool_choice"] = match request.must_call {
            _ if workarounds.has(Workaround::OmitForcedCall) => json!("auto"),
            Some(name) => json!({"type": "function", "name": name}),
            None => json!("required"),
        };
        // As nothing is stored, reasoning reaches the next turn only through us.
        if !workarounds.has(Workaround::OmitEncryptedReasoning) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
    }
    body["input"] = request.turns.iter().flat_map(input_items).collect();
    body
}

fn declaration(tool: &ToolDeclaration) -> Value {
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
        // A strict function may have no optional parameter.
        "strict": false,
    })
}

fn input_items(turn: &Turn) -> Vec<Value> {
    match turn {
        Turn::User(text) => vec![json!({"role": "user", "content": text})],
        Turn::Model(turn) => model_items(turn),
        Turn::ToolResults(results) => results.iter().map(result_item).collect(),
    }
}

/// Returns a turn as this API wrote it, or else builds items from its text and calls.
fn model_items(turn: &ModelTurn) -> Vec<Value> {
    if let Some(NativeTurn::Responses(output)) = &turn.native {
        return items_of(output).cloned().collect();
    }
    let mut items = Vec::new();
    if !turn.text.is_empty() {
        items.push(json!({"role": "assistant", "content": turn.text}));
    }
    items.extend(turn.calls.iter().map(call_item));
    items
}

fn call_item(call: &ToolCall) -> Value {
    json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments_text()})
}

fn result_item(result: &ToolResult) -> Value {
    json!({"type": "function_call_output", "call_id": result.call_id, "output": result.text})
}

/// Returns the reply in a response, or `None` when the response is not in this format or reports a failure.
pub fn read_reply(response: &Value) -> Option<ModelReply> {
    if response["status"] == "failed" {
        return None;
    }
    let mut output = response["output"].as_array()?.clone();
    let calls = read_and_repair_calls(&mut output);
    let text = text_of_parts(message_parts(&output), "output_text", "text");
    let ending = read_ending(response, &output);
    let turn = ModelTurn { text, calls, native: Some(NativeTurn::Responses(output.into())) };
    Some(ModelReply { turn, ending, usage: TokenUsage::read(response, "input_tokens", "output_tokens") })
}

/// Returns the calls among the output's items, and gives each item the id and arguments with which it can be sent back.
fn read_and_repair_calls(output: &mut [Value]) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    for item in output.iter_mut().filter(|item| item["type"] == "function_call") {
        let call = ToolCall::read(calls.len(), &item["call_id"], &item["name"], &item["arguments"]);
        item["call_id"] = call.id.clone().into();
        if call.arguments.is_none() || !item["arguments"].is_string() {
            item["arguments"] = call.arguments_text().into();
        }
        calls.push(call);
    }
    calls
}

fn message_parts(output: &[Value]) -> impl Iterator<Item = &Value> {
    output.iter().filter(|item| item["type"] == "message").flat_map(|message| items_of(&message["content"]))
}

fn read_ending(response: &Value, output: &[Value]) -> ReplyEnding {
    let reason = text_of(&response["incomplete_details"]["reason"]);
    if message_parts(output).any(|part| part["type"] == "refusal") {
        ReplyEnding::Refused(text_of_parts(message_parts(output), "refusal", "refusal"))
    } else if reason == "content_filter" {
        ReplyEnding::Refused(reason)
    } else if response["status"] == "incomplete" {
        ReplyEnding::Truncated
    } else {
        ReplyEnding::Complete
    }
}
