//! Each provider's own rules, enforced by a mock, under all three methods.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::mock::{Model, Reply, Request, flawed_history, plain_role};
use crate::sandbox::{Sandbox, strings};

const METHODS: [&str; 3] = ["--algorithm=agentic", "--algorithm=mas", "--algorithm=llm4szz"];

/// Runs each method against a model that calls a tool, rambles, calls another, and answers only in its last turn.
/// `provider` gets the request and the plain response, and gives its own or what it objects to.
fn all_methods_work(api: &str, provider: fn(&Request, Value) -> Result<Value, String>) -> Vec<Request> {
    let (repo, culprit) = flawed_history();
    repo.git(&["config", "szz.llm.maxSteps", "4"]);
    let named = culprit.clone();
    let model = Model::serve(&repo, api, move |request, _| {
        let reply = plain_role(request).unwrap_or_else(|| match request.turn() {
            2 => Reply::Text("Let me think.".into()),
            _ if request.last_message().contains("your last turn") => Reply::naming(&named, "index <= count"),
            _ => Reply::Call("show", json!({"commit": named})),
        });
        provider(request, reply.written_for(request)).map_or_else(|fault| Reply::error(400, "", &fault), Reply::body)
    });
    for method in METHODS {
        let record = repo.json(&[method]);
        assert_eq!((&record["verdict"], &record["warnings"]), (&json!([culprit]), &json!([])), "{method}");
    }
    model.requests()
}

fn require(holds: bool, complaint: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

fn replies_in(request: &Request) -> impl Iterator<Item = &Value> {
    request.messages().iter().filter(|message| message["role"] == "assistant")
}

fn openai(request: &Request, mut response: Value) -> Result<Value, String> {
    let body = &request.body;
    if request.is_to("/chat/completions") {
        require(
            body["max_tokens"].is_null(),
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        )?;
        let complaint = "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
        return require(body["tools"].is_null(), complaint).map(|()| response);
    }
    let known =
        ["model", "instructions", "input", "max_output_tokens", "store", "text", "tools", "tool_choice", "include"];
    require(body.as_object().unwrap().keys().all(|key| known.contains(&key.as_str())), "Unknown parameter.")?;
    require(body["store"] == false, "The code would be kept.")?;
    let mut tools = body["tools"].as_array().into_iter().flatten();
    require(tools.all(|tool| tool["name"].is_string() && tool["strict"] == false), "Invalid schema for function.")?;
    for pair in request.messages().windows(2) {
        let is_thought = pair[0]["encrypted_content"] == "sealed";
        require(pair[1]["type"] != "function_call" || is_thought, "A function_call lacks its reasoning item.")?;
        let is_answered = pair[1]["type"] == "function_call_output" && pair[1]["call_id"] == pair[0]["call_id"];
        require(pair[0]["type"] != "function_call" || is_answered, "No tool output found for function call.")?;
    }
    let sealed = (body["include"] == json!(["reasoning.encrypted_content"])).then_some("sealed");
    let thought = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": sealed});
    response["output"].as_array_mut().unwrap().insert(0, thought);
    Ok(response)
}

#[test]
fn openai_and_azure_take_tools_only_in_responses() {
    assert!(all_methods_work("responses", openai).iter().all(|request| request.is_to("/responses")));
    let requests = all_methods_work("openai", openai);
    let refused = requests.iter().filter(|request| request.is_to("/chat/completions") && request.role() == "tracer");
    assert_eq!(refused.count(), 1, "the server is asked once, and then believed");
}

#[test]
fn anthropic_binds_thinking_to_all_before_it_and_caches() {
    let requests = all_methods_work("anthropic", |request, mut response| {
        let (body, messages) = (&request.body, request.messages());
        let forces = body["tool_choice"]["type"].as_str().is_some_and(|kind| kind != "auto");
        require(!forces, "Thinking may not be enabled when tool_choice forces tool use.")?;
        let signature = |turns: usize| {
            let mut hasher = std::hash::DefaultHasher::new();
            std::hash::Hash::hash(&json!([body["system"], body["tools"], messages[..turns]]).to_string(), &mut hasher);
            std::hash::Hasher::finish(&hasher).to_string()
        };
        for (index, message) in messages.iter().enumerate().filter(|(_, one)| one["content"][1]["type"] == "tool_use") {
            require(
                message["content"][0]["signature"] == signature(index),
                "Invalid `signature` in `thinking` block.",
            )?;
        }
        require(replies_in(request).all(|reply| reply["content"][0]["type"] != "tool_use"), "Expected `thinking`.")?;
        let thought = json!({"type": "thinking", "thinking": "Hm {}", "signature": signature(messages.len())});
        response["content"].as_array_mut().unwrap().insert(0, thought);
        Ok(response)
    });
    let is_cached = |request: &Request| request.body["cache_control"]["type"] == "ephemeral";
    assert!(requests.iter().all(|request| is_cached(request) == request.body["tools"].is_array()));
}

#[test]
fn a_gateway_that_knows_no_caching_still_works() {
    all_methods_work("anthropic", |request, response| {
        let is_plain = !request.body.to_string().contains("cache_control");
        require(is_plain, "cache_control: Extra inputs are not permitted").map(|()| response)
    });
}

#[test]
fn deepseek_and_kimi_get_their_reasoning_back() {
    all_methods_work("openai", |request, mut response| {
        let body = &request.body;
        require(body["response_format"].is_null(), "This response_format type is unavailable now")?;
        require(
            body["tools"].is_null() || body["tool_choice"] == "auto",
            "Thinking mode does not support this tool_choice",
        )?;
        let is_echoed = replies_in(request).all(|reply| reply["reasoning_content"] == "Hm");
        require(is_echoed, "The reasoning_content in the thinking mode must be passed back to the API.")?;
        response["choices"][0]["message"]["reasoning_content"] = json!("Hm");
        Ok(response)
    });
}

#[test]
fn openrouter_and_gemini_get_their_signatures_back() {
    all_methods_work("openai", |request, mut response| {
        let details = json!([{"type": "reasoning.encrypted", "data": "sealed", "index": 0}]);
        let signed = json!({"google": {"thought_signature": "sealed"}});
        for reply in replies_in(request).filter(|reply| reply["tool_calls"].is_array()) {
            require(reply["reasoning_details"] == details, "The reasoning details must be preserved.")?;
            require(
                reply["tool_calls"][0]["extra_content"] == signed,
                "Function call is missing a thought_signature.",
            )?;
        }
        let message = &mut response["choices"][0]["message"];
        message["reasoning_details"] = details;
        if message["tool_calls"].is_array() {
            message["tool_calls"][0]["extra_content"] = signed;
        }
        Ok(response)
    });
}

#[test]
fn mistral_answers_in_chunks_and_takes_nothing_extra() {
    all_methods_work("openai", |request, mut response| {
        let is_plain = |reply: &Value| {
            reply.as_object().unwrap().keys().all(|key| ["role", "content", "tool_calls"].contains(&&**key))
        };
        require(replies_in(request).all(is_plain), "Extra inputs are not permitted")?;
        let is_misplaced = |pair: &[Value]| pair[0]["role"] == "tool" && pair[1]["role"] == "user";
        require(!request.messages().windows(2).any(is_misplaced), "Unexpected role 'user' after role 'tool'")?;
        let content = &mut response["choices"][0]["message"]["content"];
        let (start, end) = content.as_str().map_or(("", ""), |text| text.split_at(text.len() / 2));
        let thought = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Perhaps {}"}]});
        *content = json!([thought, {"type": "text", "text": start}, {"type": "text", "text": end}]);
        Ok(response)
    });
}

fn over_quota(delay: &str) -> Reply {
    let details = json!([{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]);
    Reply::Raw(429, "", json!([{"error": {"code": 429, "message": "Quota exceeded.", "details": details}}]).to_string())
}

#[test]
fn geminis_wait_is_read_from_the_body() {
    for method in METHODS {
        let (repo, culprit) = flawed_history();
        repo.git(&["config", "szz.llm.retries", "1"]);
        let (start, named) = (Mutex::new(None), culprit.clone());
        Model::serve(&repo, "openai", move |request, _| {
            if start.lock().unwrap().get_or_insert_with(Instant::now).elapsed() < Duration::from_millis(900) {
                return over_quota("0.9s");
            }
            plain_role(request).unwrap_or(Reply::naming(&named, "index <= count"))
        });
        let record = repo.json(&[method]);
        assert_eq!((&record["verdict"], &record["warnings"]), (&json!([culprit]), &json!([])), "{method}");
    }
}

#[test]
fn what_asking_again_cannot_mend_is_shown_at_once() {
    let (repo, _) = flawed_history();
    let chat = |choice: Value| Reply::body(json!({"choices": [choice]}));
    let refusal = json!([{"type": "message", "content": [{"type": "refusal", "refusal": "I can't help."}]}]);
    let details = json!({"type": "refusal", "category": "cyber", "explanation": "It looks like an exploit."});
    let no_credit = json!({"error": {"message": "No credit.", "code": "insufficient_quota"}}).to_string();
    let cases = [
        ("openai", chat(json!({"message": {"content": null, "refusal": "I can't help."}})), "refused: I can't help."),
        ("openai", chat(json!({"finish_reason": "content_filter: PROHIBITED_CONTENT"})), "PROHIBITED_CONTENT"),
        ("responses", Reply::body(json!({"status": "completed", "output": refusal})), "refused: I can't help."),
        (
            "responses",
            Reply::body(
                json!({"status": "incomplete", "incomplete_details": {"reason": "content_filter"}, "output": []}),
            ),
            "refused: content_filter",
        ),
        (
            "anthropic",
            Reply::body(json!({"content": [], "stop_reason": "refusal", "stop_details": details})),
            "refused: It looks like an exploit.",
        ),
        ("anthropic", Reply::body(json!({"content": [], "stop_reason": "refusal"})), "refused, and gave no reason"),
        ("openai", over_quota("52758s"), "429: Quota exceeded. (it asks for a wait of 52759 s)"),
        ("openai", Reply::Raw(429, "", no_credit), "429: No credit."),
    ];
    for ((api, reply, complaint), method) in cases.into_iter().zip(METHODS.into_iter().cycle()) {
        let model = Model::saying(&repo, api, vec![reply]);
        repo.szz(&[method]).fails(0, complaint);
        assert_eq!(model.requests().len(), 1, "{complaint}");
    }
    Model::saying(&repo, "openai", vec![Reply::Text("I'd rather not.".into())]);
    repo.szz(&[METHODS[0]]).fails(0, "the model said: I'd rather not.");
}

#[test]
fn anthropics_conflict_is_retried_and_a_reply_that_failed_its_schema_is_not_used() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let Reply::Call(name, input) = Reply::naming(&first, "int sum = 0;") else { unreachable!() };
    let call = json!({"type": "tool_use", "id": "toolu_1", "name": name, "input": input});
    let text = json!({"type": "text", "text": input.to_string()});
    let failed = |block: Value| Reply::body(json!({"content": [block], "stop_reason": "schema_enforcement_failed"}));
    let good = Reply::naming(&culprit, "index <= count");
    let replies = vec![Reply::error(409, "", "lock timeout"), failed(call), failed(text), good];
    let model = Model::saying(&repo, "anthropic", replies);
    let record = repo.json(&[METHODS[0]]);
    assert_eq!((&record["verdict"], &record["warnings"]), (&json!([culprit]), &json!([])));
    let requests = model.requests();
    assert_eq!((requests.len(), &requests[0].body), (4, &requests[1].body));
    assert!(requests[2].last_message().contains("does not fit its schema"));
}

#[test]
fn the_url_may_be_the_whole_address() {
    let (repo, _) = flawed_history();
    for (api, path) in [("openai", "/chat/completions"), ("openai", "/responses"), ("anthropic", "/messages")] {
        let model = Model::saying(&repo, api, vec![Reply::error(400, "", "enough")]);
        repo.git(&["config", "szz.llm.url", &format!("http://127.0.0.1:{}/v1{path}/", model.port)]);
        repo.szz(&[METHODS[0]]).fails(0, "enough");
        assert!(model.requests()[0].is_to(path));
    }
}

/// The files are what version 0.1.0 kept of `llm4szz` on this very history, in each of its two APIs.
#[test]
fn replies_that_the_first_release_cached_are_still_used() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.1.0/replies");
    let cache = repo.home().join("replies");
    std::fs::create_dir(&cache).unwrap();
    for file in stored.read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), cache.join(file.file_name())).unwrap();
    }
    repo.git(&["config", "szz.llm.cache", cache.to_str().unwrap()]);
    for api in ["openai", "anthropic"] {
        let idle = Model::saying(&repo, api, vec![Reply::error(400, "", "not cached")]);
        let record = repo.json(&["--algorithm=llm4szz"]);
        assert_eq!((strings(&record["warnings"]), strings(&record["verdict"])), (vec![], vec![culprit.clone()]));
        assert!(record["candidates"][0]["evidence"].to_string().contains("the loop reads one value too many"));
        assert_eq!((&record["model"]["requests"], idle.requests().len()), (&json!(3), 0));
    }
}
