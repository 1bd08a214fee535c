//! A scripted model on loopback that speaks each API. It tests the protocol, and says nothing about accuracy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox};

pub const APIS: [&str; 3] = ["openai", "responses", "anthropic"];

#[derive(Clone)]
pub enum Reply {
    Text(String),
    Call(&'static str, Value),
    Truncated,
    /// A status, extra header lines and a body.
    Raw(u16, &'static str, String),
    Silence,
}

impl Reply {
    pub fn error(status: u16, headers: &'static str, message: &str) -> Self {
        Self::Raw(status, headers, json!({"error": {"message": message}}).to_string())
    }

    pub fn body(body: Value) -> Self {
        Self::Raw(200, "", body.to_string())
    }

    pub fn json(answer: Value) -> Self {
        Self::Text(format!("Here it is:\n```json\n{answer}\n```"))
    }

    pub fn naming(commit: &str, quotation: &str) -> Self {
        let answer = json!({"commit": commit, "causal_chain": "it overreads", "category": "wrong-logic", "quotation": quotation, "confidence": "high"});
        Self::Call("submit_answer", answer)
    }

    /// The response's body, in the API that the request's path names.
    pub fn written_for(self, request: &Request) -> Value {
        let (text, call, is_cut) = match self {
            Self::Text(text) => (Some(text), None, false),
            Self::Call(name, input) => (None, Some((name, input)), false),
            _ => (Some("{\"commit".to_owned()), None, true),
        };
        let id = format!("call{:05}", request.turn());
        if request.is_to("/chat/completions") {
            let mut message = json!({"role": "assistant", "content": text});
            if let Some((name, input)) = call {
                message["tool_calls"] =
                    json!([{"id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}}]);
            }
            let finish = if is_cut { "length" } else { "stop" };
            json!({"choices": [{"message": message, "finish_reason": finish}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})
        } else if request.is_to("/responses") {
            let item = match call {
                Some((name, input)) => {
                    json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": name, "arguments": input.to_string()})
                }
                None => {
                    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
                }
            };
            let status = if is_cut { "incomplete" } else { "completed" };
            json!({"status": status, "output": [item], "usage": {"input_tokens": 100, "output_tokens": 10}})
        } else {
            let block = match call {
                Some((name, input)) => json!({"type": "tool_use", "id": id, "name": name, "input": input}),
                None => json!({"type": "text", "text": text}),
            };
            let stop = if is_cut { "max_tokens" } else { "end_turn" };
            json!({"content": [block], "stop_reason": stop, "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10}})
        }
    }
}

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
}

impl Request {
    pub fn is_to(&self, path: &str) -> bool {
        self.head.starts_with(&format!("POST /v1{path} "))
    }

    pub fn role(&self) -> &str {
        let system = [&self.body["system"], &self.body["instructions"], &self.body["messages"][0]["content"]];
        let system = system.into_iter().find_map(Value::as_str).unwrap();
        system.strip_prefix("You are the ").unwrap().split('.').next().unwrap()
    }

    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().or(self.body["input"].as_array()).unwrap()
    }

    /// From 1, for a model that makes one call at a time.
    pub fn turn(&self) -> usize {
        let is_ours =
            |one: &&Value| one["role"] == "user" || one["role"] == "tool" || one["type"] == "function_call_output";
        self.messages().iter().filter(is_ours).count()
    }

    pub fn last_message(&self) -> String {
        let last = self.messages().last().unwrap();
        let texts = [&last["content"], &last["output"], &last["content"][0]["content"]];
        texts.into_iter().find_map(Value::as_str).unwrap().to_owned()
    }
}

pub struct Model {
    pub port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Model {
    /// Points the repository at a server whose script gets each request and its number.
    pub fn serve(repo: &Sandbox, api: &str, script: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let port = listen(move |stream| {
            exchange(stream, |request| {
                let number = {
                    let mut log = log.lock().unwrap();
                    log.push(request.clone());
                    log.len() - 1
                };
                script(request, number)
            });
        });
        for (key, value) in [("url", &*format!("http://127.0.0.1:{port}/v1")), ("model", "scripted"), ("api", api)] {
            repo.git(&["config", &format!("szz.llm.{key}"), value]);
        }
        Self { port, requests }
    }

    /// Gives the replies in order, and the last one from then on.
    pub fn saying(repo: &Sandbox, api: &str, replies: Vec<Reply>) -> Self {
        Self::serve(repo, api, move |_, number| replies[number.min(replies.len() - 1)].clone())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// Serves each connection on a thread of its own, and returns the port.
pub fn listen(serve: impl Fn(TcpStream) + Send + Sync + 'static) -> u16 {
    let (listener, serve) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(serve));
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(stream));
        }
    });
    port
}

/// Answers one request, unless the client gives up before sending it.
pub fn exchange(stream: impl Read + Write, script: impl FnOnce(&Request) -> Reply) {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).is_ok_and(|read| read > 0) {}
    let Some(length) = head.lines().find_map(|line| line.strip_prefix("content-length: ")) else { return };
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    let request = Request { head, body: serde_json::from_slice(&body).unwrap() };
    let (status, headers, body) = match script(&request) {
        Reply::Silence => return std::thread::sleep(Duration::from_secs(30)),
        Reply::Raw(status, headers, body) => (status, headers, body),
        reply => (200, "", reply.written_for(&request).to_string()),
    };
    let length = body.len();
    let response =
        format!("HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {length}\r\n\r\n{body}");
    let _ = reader.get_mut().write_all(response.as_bytes());
}

/// The flaw arrives in the second commit; then the file and a variable are renamed, and the line is edited again.
pub fn flawed_history() -> (Sandbox, String) {
    let repo = Sandbox::new();
    repo.commit("Start", &[("old.c", METER)]);
    let culprit = repo.edit("Count from one", "old.c", "index < count", "index <= count");
    repo.git(&["mv", "old.c", "a.c"]);
    repo.edit("Rename", "a.c", "index", "at");
    repo.edit("Narrow", "a.c", "int at", "short at");
    repo.write("a.c", repo.read("a.c").replace("meter.h", "gauge.h"));
    repo.edit("Stop before the end", "a.c", "<=", "!=");
    (repo, culprit)
}

/// Plays the roles without tools rightly, for a fix of a loop in `a.c` that ran one step too far.
pub fn plain_role(request: &Request) -> Option<Reply> {
    let question = request.last_message();
    let hunks = || {
        question
            .split("\nHunk ")
            .skip(1)
            .map(|hunk| (hunk.split(':').next().unwrap().parse::<u32>().unwrap(), hunk.contains("\n-\tfor")))
    };
    Some(Reply::json(match request.role() {
        "analyst" | "auditor" => {
            json!({"root_cause": "an overread", "claims": [{"claim": "c", "quotation": "<= count"}]})
        }
        "judge" => json!({"accept": true, "feedback": ""}),
        "reviewer" => {
            json!({"intents": hunks().map(|(hunk, mends)| json!({"hunk": hunk, "intent": if mends { "fix" } else { "chore" }})).collect::<Value>()})
        }
        "evaluator" => json!({"hunks": hunks().map(|hunk| hunk.0).collect::<Value>()}),
        "locator" => {
            json!({"statements": [{"path": "a.c", "line": 99, "code": "<= count"}, {"path": "a.c", "line": 1, "code": "+= values["}]})
        }
        "examiner" => {
            let (before, after) = question.split_once("After it:").unwrap();
            json!({"reason": "the bound", "bug_before": before.contains("<= count"), "bug_after": after.contains("<= count")})
        }
        _ => return None,
    }))
}
