//! OpenAI's chat completions, with the liberties that other servers take.

use serde_json::{Value, json};

use super::{Api, Call, Concession, Concessions, Ending, Reply, Request, Said, Turn};
use super::{items, text_of, text_of_parts, usage};

/// DeepSeek's and Kimi's reasoning, OpenRouter's, and Gemini's signature. Each refuses a later turn without its own.
const ECHOED: [&str; 3] = ["reasoning_content", "reasoning_details", "extra_content"];

pub fn body(model: &str, request: &Request<'_>, concessions: Concessions) -> Value {
    let mut messages = vec![json!({"role": "system", "content": request.system})];
    for turn in request.turns {
        match turn {
            Turn::User(text) => messages.push(json!({"role": "user", "content": text})),
            Turn::Model(said) => messages.push(said.native_to(Api::Openai).cloned().unwrap_or_else(|| message(said))),
            Turn::Results(results) => messages
                .extend(results.iter().map(|one| json!({"role": "tool", "tool_call_id": one.id, "content": one.text}))),
        }
    }
    let limit = if concessions.has(Concession::NewerTokenLimit) { "max_completion_tokens" } else { "max_tokens" };
    let mut body = json!({"model": model, limit: request.max_tokens});
    if let Some(schema) = request.schema {
        let format = json!({"name": "answer", "strict": true, "schema": schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": format});
    }
    if !request.functions.is_empty() {
        let functions = request.functions.iter();
        let functions =
            functions.map(|one| json!({"name": one.name, "description": one.description, "parameters": one.schema}));
        body["tools"] = functions.map(|function| json!({"type": "function", "function": function})).collect();
        body["tool_choice"] = match request.must_call {
            _ if concessions.has(Concession::NoForcedCall) => json!("auto"),
            Some(name) => json!({"type": "function", "function": {"name": name}}),
            None => json!("required"),
        };
    }
    body["messages"] = messages.into();
    body
}

/// For a turn that this API did not write.
fn message(said: &Said) -> Value {
    let mut message = json!({"role": "assistant", "content": said.text});
    if !said.calls.is_empty() {
        let function = |call: &Call| json!({"name": call.name, "arguments": call.arguments_text()});
        let calls =
            said.calls.iter().map(|call| json!({"id": call.id, "type": "function", "function": function(call)}));
        message["tool_calls"] = calls.collect();
    }
    message
}

pub fn with_text(message: &Value, text: &str) -> Value {
    with_reasoning(message, json!(text))
}

fn with_reasoning(given: &Value, content: Value) -> Value {
    let mut message = json!({"role": "assistant", "content": content});
    for field in ECHOED.into_iter().filter(|field| !given[field].is_null()) {
        message[field] = given[field].clone();
    }
    message
}

pub fn reply(response: &Value) -> Option<Reply> {
    let (given, finish) = (&response["choices"][0]["message"], text_of(&response["choices"][0]["finish_reason"]));
    let ending = match given["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        Some(refusal) => Ending::Refused(refusal.into()),
        // Gemini adds its reason, and leaves the message out.
        None if finish.starts_with("content_filter") => Ending::Refused(finish),
        None if !given.is_object() || finish == "error" => return None,
        None if finish == "length" || finish == "model_length" => Ending::Truncated,
        None => Ending::Complete,
    };
    let (mut message, mut calls, mut echoed) =
        (with_reasoning(given, given["content"].clone()), Vec::new(), Vec::new());
    for (index, entry) in items(&given["tool_calls"]).filter(|entry| entry["function"].is_object()).enumerate() {
        let call = Call::read(index, &entry["id"], &entry["function"]["name"], &entry["function"]["arguments"]);
        let mut entry = entry.clone();
        (entry["id"], entry["function"]["arguments"]) = (call.id.clone().into(), call.arguments_text().into());
        echoed.push(entry);
        calls.push(call);
    }
    if !echoed.is_empty() {
        message["tool_calls"] = echoed.into();
    }
    // Mistral's content is a list of chunks when it thinks.
    let text = text_of(&given["content"]) + &text_of_parts(items(&given["content"]), "text", "text");
    let tokens = usage(response, "prompt_tokens").zip(usage(response, "completion_tokens"));
    Some(Reply { said: Said { text, calls, native: Some((Api::Openai, message)) }, ending, tokens })
}
