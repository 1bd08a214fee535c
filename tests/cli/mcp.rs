//! Checks `git szz mcp` through a client of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::library::picked_bug;
use crate::sandbox::{METER, Sandbox, column, sorted};

/// A running server, and the pipes over which a test talks to it.
pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(repo: &Sandbox) -> Self {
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

    /// Returns the text of the result, and whether it is an error.
    pub fn call(&mut self, name: &str, arguments: Value) -> (String, bool) {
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
    let offered = column(&client.ask("tools/list", json!({}))["tools"], "name");
    let without_a_fix = ["analyze_lines", "analyze_trace", "backport_plan"];
    assert_eq!(sorted(offered), sorted(calls.iter().map(|call| call.0).chain(without_a_fix)));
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

#[test]
fn an_argument_that_does_not_fit_is_never_taken_for_head() {
    let repo = Sandbox::new();
    let [.., fix] = repo.simple_bug();
    let mut client = Client::start(&repo);
    for (name, arguments, complaint) in [
        ("analyze", json!({"fix": 1234567}), "'fix' must be a string, not 1234567"),
        ("analyze", json!({"fix": [fix]}), "'fix' must be a string"),
        ("analyze", json!({"commit": fix}), "there is no argument 'commit'"),
        ("analyze", json!({"vulnerability": "yes"}), "'vulnerability' must be true or false"),
        ("analyze", json!({"run": "true"}), "there is no argument 'run'"),
        ("affected_releases", json!({"assume": 1234567}), "'assume' must be a string"),
        ("list_candidates", json!({"fix": true}), "'fix' must be a string"),
        ("grep", json!({"pattern": "sum", "commit": 1234567}), "'commit' must be a string"),
        ("blame", json!({"path": "src/meter.c", "start": 1, "end": -1}), "'end' must be a whole number"),
        ("analyze_lines", json!({"lines": []}), "'lines' is required"),
        ("analyze_lines", json!({"lines": "src/meter.c:6", "good": [1234567]}), "'good' must be a list of strings"),
    ] {
        let (text, failed) = client.call(name, arguments);
        assert!(failed && text.contains(complaint), "{text}");
    }
    assert!(!client.call("analyze", json!({"fix": null, "skip": "0"})).1);
    assert_eq!(client.ask("prompts/get", json!({"name": "agentic", "arguments": {"fix": 1234567}})), Value::Null);
}

#[test]
fn a_client_may_leave_after_a_look_or_ask_without_a_handshake() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let request = |method: &str, mut params: Value| {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    };
    for (input, expected) in [
        (String::new(), ""),
        (request("server/discover", json!({})), "supportedVersions"),
        (request("tools/call", json!({"name": "analyze"})), &culprit),
    ] {
        let run = repo.szz_with(&["mcp"], input);
        assert!((run.status, &*run.stderr) == (0, "") && run.stdout.contains(expected), "{run:?}");
    }
}

#[test]
fn a_bug_with_no_fix_is_given_by_its_lines_or_its_trace() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let mut client = Client::start(&repo);
    for (name, mut arguments) in [
        ("analyze_lines", json!({"lines": ["6,6:src/meter.c"]})),
        ("analyze_lines", json!({"lines": ":total:src/meter.c", "good": first})),
        ("analyze_trace", json!({"trace": "#0 0x4011 in total src/meter.c:6\n", "good": [first]})),
    ] {
        arguments["commit"] = json!("HEAD^");
        let (text, failed) = client.call(name, arguments);
        assert!(!failed && text.contains(&format!(r#""verdict":["{culprit}"]"#)), "{text}");
    }
    let file = repo.outside("trace.txt", "#0 0x4011 in total src/meter.c:6\n");
    assert!(client.call("analyze_trace", json!({"trace": file})).1, "a file is never read");
}

#[test]
fn the_answer_for_lines_or_a_trace_names_its_pull_request() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("src/meter.c", METER)]);
    repo.edit("Count from one (#12)", "src/meter.c", "index < count", "index <= count");
    let mut client = Client::start(&repo);
    for (name, arguments) in [
        ("analyze_lines", json!({"lines": ["6,6:src/meter.c"]})),
        ("analyze_trace", json!({"trace": "#0 0x4011 in total src/meter.c:6\n"})),
    ] {
        let (text, _) = client.call(name, arguments);
        let record: Value = serde_json::from_str(text.lines().find(|line| line.starts_with('{')).unwrap()).unwrap();
        assert_eq!(record["candidates"][0]["arrival"]["pull_request"]["number"], 12, "{text}");
    }
}

#[test]
fn the_backport_plan_is_the_commands_own() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    repo.git(&["branch", "stable", &culprit]);
    let fix = repo.edit(&format!("Mend the average\n\nFixes: {first}"), "src/meter.c", "/ count", "/ max(count, 1)");
    let mut client = Client::start(&repo);
    let (whole, _) = client.call("backport_plan", json!({"branch": "stable"}));
    let report = repo.szz(&["--backport", "stable"]).ok();
    assert!(report.contains("Stop before the end") && whole.contains(report.trim_end()), "{whole}");
    for mut narrowed in [json!({"fixes": [fix]}), json!({"since": "HEAD^"})] {
        narrowed["branch"] = json!("stable");
        let (text, _) = client.call("backport_plan", narrowed);
        assert!(text.contains("Mend the average") && !text.contains("Stop before the end"), "{text}");
    }
    assert!(client.call("backport_plan", json!({"branch": "nowhere"})).1);
}

fn analyzed(client: &mut Client) -> Value {
    let (text, _) = client.call("analyze", json!({}));
    serde_json::from_str(text.lines().find(|line| line.starts_with('{')).unwrap()).unwrap()
}

#[test]
fn a_running_server_sees_a_branch_go() {
    let (repo, [original, copy]) = picked_bug();
    let mut client = Client::start(&repo);
    assert_eq!(analyzed(&mut client)["verdict"], json!([original]));
    repo.git(&["branch", "-qD", "draft"]);
    assert_eq!(analyzed(&mut client)["verdict"], json!([copy]));
}

#[test]
fn a_running_server_sees_the_ref_of_a_pull_request_come() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "topic"]);
    let inner = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    let head = repo.commit("Add notes", &[("NOTES", "A meter\n")]);
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["merge", "-q", "--squash", "topic"]);
    repo.commit("Improve the meter (#12)", &[]);
    repo.edit("Mend", "a.c", "<=", "!=");
    let mut client = Client::start(&repo);
    let mut inner_commit = || analyzed(&mut client)["candidates"][0]["arrival"]["inner_commit"]["id"].clone();
    // After a few questions, the refs of all requests are listed once and kept.
    for _ in 0..8 {
        assert_eq!(inner_commit(), Value::Null);
    }
    repo.git(&["update-ref", "refs/pull/12/head", &head]);
    assert_eq!(inner_commit(), inner);
}

#[test]
fn the_tools_of_a_running_server_see_a_new_list_of_commits_to_ignore() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    let mut client = Client::start(&repo);
    let (before, _) = client.call("list_candidates", json!({}));
    repo.write(".git-blame-ignore-revs", format!("{culprit}\n"));
    let (after, _) = client.call("list_candidates", json!({}));
    assert_ne!(after, before);
    assert_eq!(after, Client::start(&repo).call("list_candidates", json!({})).0);
}
