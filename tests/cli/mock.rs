//! A scripted model on loopback that speaks both APIs. It tests the protocol, and says nothing about accuracy.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub const APIS: [&str; 2] = ["openai", "anthropic"];

#[derive(Clone)]
pub enum Reply {
    Text(String),
    Call(&'static str, Value),
    Truncated,
    /// A status, extra header lines and a body.
    Raw(u16, &'static str, String),
    Silence,
}

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
}

impl Request {
    pub fn role(&self) -> &str {
        let system = self.body["system"].as_str().or(self.body["messages"][0]["content"].as_str()).unwrap();
        system.strip_prefix("You are the ").unwrap().split('.').next().unwrap()
    }

    pub fn last_message(&self) -> String {
        self.body["messages"].as_array().unwrap().last().unwrap().to_string()
    }
}

pub struct Model(Arc<Mutex<Vec<Request>>>);

impl Model {
    /// Points the repository at a server whose script gets each request and its number.
    pub fn serve(
        repo: &Sandbox,
        api: &'static str,
        script: impl Fn(&Request, usize) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        for (key, value) in
            [("url", &*format!("http://{}/v1", listener.local_addr().unwrap())), ("model", "scripted"), ("api", api)]
        {
            repo.git(&["config", &format!("szz.llm.{key}"), value]);
        }
        let (requests, script) = (Arc::new(Mutex::new(Vec::new())), Arc::new(script));
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, script) = (log.clone(), script.clone());
                std::thread::spawn(move || {
                    let request = read_request(&stream);
                    let number = {
                        let mut log = log.lock().unwrap();
                        log.push(request.clone());
                        log.len() - 1
                    };
                    respond(stream, api, script(&request, number));
                });
            }
        });
        Self(requests)
    }

    /// Gives the replies in order, and the last one from then on.
    pub fn saying(repo: &Sandbox, api: &'static str, replies: Vec<Reply>) -> Self {
        Self::serve(repo, api, move |_, number| replies[number.min(replies.len() - 1)].clone())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.0.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Request {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap() }
}

fn respond(mut stream: TcpStream, api: &str, reply: Reply) {
    let openai = |message: Value, finish: &str| json!({"choices": [{"message": message, "finish_reason": finish}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}});
    let anthropic = |block: Value, stop: &str| json!({"content": [block], "stop_reason": stop, "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10}});
    let (status, headers, body) = match (reply, api) {
        (Reply::Silence, _) => return std::thread::sleep(Duration::from_secs(30)),
        (Reply::Raw(status, headers, body), _) => (status, headers, body),
        (reply, api) => {
            let body = match (reply, api == "openai") {
                (Reply::Text(text), true) => openai(json!({"content": text}), "stop"),
                (Reply::Text(text), false) => anthropic(json!({"type": "text", "text": text}), "end_turn"),
                (Reply::Call(name, input), true) => openai(
                    json!({"content": null, "tool_calls": [{"id": "c1", "type": "function", "function": {"name": name, "arguments": input.to_string()}}]}),
                    "tool_calls",
                ),
                (Reply::Call(name, input), false) => {
                    anthropic(json!({"type": "tool_use", "id": "c1", "name": name, "input": input}), "tool_use")
                }
                (_, true) => openai(json!({"content": "{\"commit"}), "length"),
                (_, false) => anthropic(json!({"type": "text", "text": "{\"commit"}), "max_tokens"),
            };
            (200, "", body.to_string())
        }
    };
    let _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n{body}",
        body.len()
    );
}
