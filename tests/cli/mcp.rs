//! `git szz mcp`, and through it every tool.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column};

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(repo: &Sandbox) -> Self {
        let mut server =
            repo.command("git").args(["szz", "mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let hello = client.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}));
        assert_eq!(hello["serverInfo"]["name"], "git-szz");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].clone()
    }

    /// The text of the result, and whether it is an error.
    fn call(&mut self, name: &str, arguments: Value) -> (String, bool) {
        let result = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        (result["content"][0]["text"].as_str().unwrap().to_owned(), result["isError"] == true)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

#[test]
fn every_tool_answers_and_none_sees_past_the_fix() {
    let repo = Sandbox::new();
    let [first, culprit, fix] = repo.simple_bug();
    repo.git(&["tag", "v1", &culprit]);
    let later = repo.commit("Later", &[("src/meter.c", &format!("{METER}int future;\n"))]);
    let (first, culprit, path) = (&first[..10], &culprit[..10], "src/meter.c");
    let mut client = Client::start(&repo);
    let calls = [
        ("analyze", json!({}), culprit),
        ("affected_releases", json!({"tags": "v*"}), r#""affected":["v1"]"#),
        ("list_candidates", json!({}), culprit),
        ("traverse_graph", json!({"node": culprit, "edge": "PRECEDES"}), first),
        ("query_node", json!({"node": "function:src/meter.c:total"}), culprit),
        ("read_node_content", json!({"node": culprit}), "-\tfor (int index = 0; index < count"),
        ("expand_context", json!({"path": path, "line": "6", "commit": format!("{culprit}^")}), "in total (lines 3-9)"),
        ("locate_symbol", json!({"name": "total"}), "src/meter.c:3: int total(const int *values, int count)\n</"),
        ("read_function", json!({"name": "total()", "commit": first}), "6 \tfor (int index = 0; index < count"),
        ("callers", json!({"name": "total"}), ">\nsrc/meter.c:13 in average: int whole = total(values, count);\n</"),
        ("grep", json!({"pattern": "future|whole /"}), ">\nsrc/meter.c:14: return whole / count;\n</"),
        (
            "blame",
            json!({"path": path, "start": 5, "end": 7}),
            &format!("[index];\n{culprit} 2020-01-03 Count from one\n6 "),
        ),
        ("show", json!({"commit": first, "path": "src"}), "+#include"),
        ("pickaxe", json!({"text": "<="}), "Count from one (0 -> 1 in src/meter.c)"),
        (
            "function_history",
            json!({"path": path, "function": "average"}),
            &format!("Add the meter\n{first} 2020-01-02 Add the meter (src/meter.c:11)\n</"),
        ),
        ("line_history", json!({"path": path, "line": 6}), "there since the first commit"),
        ("log", json!({"path": path}), &format!(">\n{culprit} 2020-01-03 Count from one\n{first} ")),
        ("is_ancestor", json!({"commit": culprit, "of": first}), "No: "),
    ];
    assert_eq!(column(&client.ask("tools/list", json!({}))["tools"], "name"), calls.each_ref().map(|call| call.0));
    for (name, mut arguments, expected) in calls {
        arguments["fix"] = json!(fix);
        let (text, failed) = client.call(name, arguments);
        assert!(!failed && text.contains(expected), "{name}: {text}");
    }
    for commit in [&later, "main", "HEAD", "--all"] {
        let (text, failed) = client.call("show", json!({"fix": fix, "commit": commit}));
        assert!(failed && text.contains("not an ancestor"), "{text}");
    }
}

#[test]
fn long_output_says_what_was_cut_and_the_workflows_are_prompts() {
    let repo = Sandbox::new();
    let long =
        repo.commit("Long", &[("a.c", &(0..3000).map(|number| format!("int value_{number};\n")).collect::<String>())]);
    repo.edit("Mend", "a.c", "value_7;", "value_7 = 0;");
    let mut client = Client::start(&repo);
    let (text, _) = client.call("show", json!({"commit": long}));
    assert!(text.len() < 12_200 && text.contains("more lines; narrow the request, or repeat it with skip="));
    assert!(client.call("show", json!({"commit": long, "skip": 2900})).0.contains("value_2999"));
    assert_eq!(column(&client.ask("prompts/list", json!({}))["prompts"], "name"), ["agentic", "mas"]);
    let prompt =
        client.ask("prompts/get", json!({"name": "mas", "arguments": {"advisory": "An overflow"}})).to_string();
    assert!(prompt.contains("Auditor") && prompt.contains("value_7 = 0") && prompt.contains("An overflow"));
}
