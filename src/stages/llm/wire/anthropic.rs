//! Anthropic's Messages. A thinking block is bound to the system prompt, the tools and the turns before it, so a
//! conversation may only grow.

use serde_json::{Value, json};

use super::{Api, Call, Concession, Concessions, Ending, Reply, Request, Said, Turn};
use super::{text_of, text_of_parts, usage};

pub fn body(model: &str, request: &Request<'_>, concessions: Concessions) -> Value {
    let message = |turn: &Turn| match turn {
        Turn::User(text) => json!({"role": "user", "content": text}),
        Turn::Model(said) => {
            json!({"role": "assistant", "content": said.native_to(Api::Anthropic).unwrap_or(&json!(said.text))})
        }
        Turn::Results(results) => {
            let blocks = results.iter().map(
                |one| json!({"type": "tool_result", "tool_use_id": one.id, "content": one.text, "is_error": one.failed}),
            );
            json!({"role": "user", "content": blocks.collect::<Value>()})
        }
    };
    let mut body = json!({"model": model, "system": request.system, "max_tokens": request.max_tokens});
    if let Some(schema) = request.schema {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    if let Some(last) = request.functions.len().checked_sub(1) {
        let functions = request.functions.iter();
        let tools =
            functions.map(|one| json!({"name": one.name, "description": one.description, "input_schema": one.schema}));
        body["tools"] = tools.collect();
        body["tool_choice"] = match request.must_call {
            _ if concessions.has(Concession::NoForcedCall) => json!({"type": "auto"}),
            Some(name) => json!({"type": "tool", "name": name}),
            None => json!({"type": "any"}),
        };
        // The tools are shared by all fixes, and the rest by this conversation's later turns. A role without tools
        // asks once, and would only pay for writing the cache.
        if !concessions.has(Concession::NoCaching) {
            body["tools"][last]["cache_control"] = json!({"type": "ephemeral"});
            body["cache_control"] = json!({"type": "ephemeral"});
        }
    }
    body["messages"] = request.turns.iter().map(message).collect();
    body
}

pub fn reply(response: &Value) -> Option<Reply> {
    let blocks = response["content"].as_array()?;
    let uses = blocks.iter().filter(|block| block["type"] == "tool_use").enumerate();
    let calls = uses.map(|(index, block)| Call::read(index, &block["id"], &block["name"], &block["input"])).collect();
    let text = text_of_parts(blocks.iter(), "text", "text");
    let ending = match response["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Ending::Truncated,
        Some("refusal") => {
            let details = &response["stop_details"];
            let reasons = [text_of(&details["explanation"]), text.clone(), text_of(&details["category"])];
            Ending::Refused(reasons.into_iter().find(|reason| !reason.is_empty()).unwrap_or_default())
        }
        _ => Ending::Complete,
    };
    let cached: usize = ["cache_read_input_tokens", "cache_creation_input_tokens"]
        .iter()
        .filter_map(|name| usage(response, name))
        .sum();
    let tokens = usage(response, "input_tokens").map(|input| input + cached).zip(usage(response, "output_tokens"));
    Some(Reply { said: Said { text, calls, native: Some((Api::Anthropic, blocks.clone().into())) }, ending, tokens })
}
