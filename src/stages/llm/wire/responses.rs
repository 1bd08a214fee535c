//! OpenAI's Responses, the only API in which its reasoning models take function tools.

use serde_json::{Value, json};

use super::{Api, Call, Concession, Concessions, Ending, Reply, Request, Said, Turn};
use super::{items, text_of, text_of_parts, usage};

pub fn body(model: &str, request: &Request<'_>, concessions: Concessions) -> Value {
    let mut input = Vec::new();
    for turn in request.turns {
        match turn {
            Turn::User(text) => input.push(json!({"role": "user", "content": text})),
            Turn::Model(said) => match said.native_to(Api::Responses) {
                Some(output) => input.extend(items(output).cloned()),
                None => input.extend(output(said)),
            },
            Turn::Results(results) => input.extend(
                results
                    .iter()
                    .map(|one| json!({"type": "function_call_output", "call_id": one.id, "output": one.text})),
            ),
        }
    }
    // By default the provider would keep the code for a month.
    let mut body = json!({"model": model, "instructions": request.system, "max_output_tokens": request.max_tokens, "store": false});
    if let Some(schema) = request.schema {
        body["text"] = json!({"format": {"type": "json_schema", "name": "answer", "strict": true, "schema": schema}});
    }
    if !request.functions.is_empty() {
        // A strict function may have no optional parameter.
        let tools = request.functions.iter().map(|one| {
            json!({"type": "function", "name": one.name, "description": one.description, "parameters": one.schema, "strict": false})
        });
        body["tools"] = tools.collect();
        body["tool_choice"] = match request.must_call {
            _ if concessions.has(Concession::NoForcedCall) => json!("auto"),
            Some(name) => json!({"type": "function", "name": name}),
            None => json!("required"),
        };
        // As nothing is stored, reasoning reaches the next turn only through us.
        if !concessions.has(Concession::NoEncryptedReasoning) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
    }
    body["input"] = input.into();
    body
}

/// For a turn that this API did not write.
fn output(said: &Said) -> impl Iterator<Item = Value> {
    let call = |call: &Call| json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments_text()});
    let text = (!said.text.is_empty()).then(|| json!({"role": "assistant", "content": said.text}));
    text.into_iter().chain(said.calls.iter().map(call))
}

pub fn reply(response: &Value) -> Option<Reply> {
    let mut output = response["output"].as_array().filter(|_| response["status"] != "failed")?.clone();
    let mut calls = Vec::new();
    for (index, item) in output.iter_mut().filter(|item| item["type"] == "function_call").enumerate() {
        let call = Call::read(index, &item["call_id"], &item["name"], &item["arguments"]);
        item["call_id"] = call.id.clone().into();
        if call.arguments.is_none() || !item["arguments"].is_string() {
            item["arguments"] = call.arguments_text().into();
        }
        calls.push(call);
    }
    let parts = || output.iter().filter(|item| item["type"] == "message").flat_map(|item| items(&item["content"]));
    let text = text_of_parts(parts(), "output_text", "text");
    let reason = text_of(&response["incomplete_details"]["reason"]);
    let ending = if parts().any(|part| part["type"] == "refusal") {
        Ending::Refused(text_of_parts(parts(), "refusal", "refusal"))
    } else if reason == "content_filter" {
        Ending::Refused(reason)
    } else if response["status"] == "incomplete" {
        Ending::Truncated
    } else {
        Ending::Complete
    };
    let tokens = usage(response, "input_tokens").zip(usage(response, "output_tokens"));
    Some(Reply { said: Said { text, calls, native: Some((Api::Responses, output.into())) }, ending, tokens })
}
