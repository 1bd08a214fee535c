//! What the tools for a model show, asked through `git szz mcp`.

use serde_json::{Value, json};

use crate::mcp::Client;
use crate::sandbox::{METER, Sandbox};

#[track_caller]
fn answer(client: &mut Client, tool: &str, arguments: Value) -> String {
    let (text, failed) = client.call(tool, arguments);
    assert!(!failed, "{text}");
    text
}

fn filler(prefix: &str, count: usize) -> String {
    (0..count).map(|number| format!("int {prefix}_{number} = {number};\n")).collect()
}

#[test]
fn a_diff_starts_with_what_lies_nearest_the_fix_and_can_be_narrowed() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("src/meter.c", METER)]);
    let meter =
        filler("early", 900) + &METER.replace("index < count", "index <= count").replace("whole / count", "whole / 2");
    let files = [("CHANGES.md", filler("note", 900)), ("src/aaa.c", filler("other", 900)), ("src/meter.c", meter)];
    let message = format!("Do much\n\n{}and that is why.", "There is a long story behind this. ".repeat(60));
    let culprit = repo.commit(&message, &files.each_ref().map(|(path, text)| (*path, text.as_str())));
    repo.write("CHANGES.md", filler("remark", 900));
    repo.edit("Stop before the end", "src/meter.c", "<=", "!=");
    let mut client = Client::start(&repo);

    let whole = answer(&mut client, "show", json!({"commit": culprit}));
    let first_hunk = whole.split("\n@@ ").nth(1).unwrap();
    assert!(first_hunk.contains("+\tfor (int index = 0; index <= count") && !whole.contains("note_"), "{whole}");
    assert!(whole.contains("and that is why."), "{whole}");
    assert!(
        answer(&mut client, "show", json!({"commit": "fix"})).split("\n@@ ").nth(1).unwrap().contains("index != count")
    );

    let by_text = answer(&mut client, "show", json!({"commit": culprit, "text": "other_777"}));
    assert!(
        by_text.contains("+int other_777") && !by_text.contains("meter.c") && !by_text.contains("[cut"),
        "{by_text}"
    );
    let by_function = answer(&mut client, "show", json!({"commit": culprit, "function": "average"}));
    assert!(by_function.contains("+\treturn whole / 2;") && !by_function.contains("<= count"), "{by_function}");
}

#[test]
fn files_and_functions_far_from_the_fix_have_histories_too() {
    let repo = Sandbox::new();
    let one = "int one(void)\n{\n\treturn 1;\n}\n";
    let start = repo.commit("Start counting", &[("lib/old.c", one)]);
    repo.git(&["mv", "lib/old.c", "lib/far.c"]);
    repo.commit("Rename", &[]);
    let added = repo.commit("Add two", &[("lib/far.c", &format!("{one}\nint two(void)\n{{\n\treturn 2;\n}}\n"))]);
    repo.simple_bug();
    let mut client = Client::start(&repo);
    let (start, added) = (&start[..10], &added[..10]);
    for (tool, arguments, expected) in [
        ("query_node", json!({"node": "file:lib/far.c"}), "Start counting (as lib/old.c)"),
        ("query_node", json!({"node": "lib/far.c"}), added),
        ("query_node", json!({"node": "function:lib/far.c:two"}), added),
        ("traverse_graph", json!({"node": "file:lib/far.c"}), added),
        ("log", json!({"pattern": "^start COUNT"}), &format!(">\n{start} 2020-01-02 Start counting\n<")),
        ("expand_context", json!({"path": "lib/far.c", "line": 3, "commit": start}), "lib/old.c, in one"),
        (
            "read_function",
            json!({"name": "two", "commit": start}),
            &format!("did not exist yet at {start}. It begins in {added}"),
        ),
        ("locate_symbol", json!({"name": "two", "commit": start}), "two did not exist yet"),
        ("function_history", json!({"path": "lib/far.c", "function": "two", "commit": start}), "two did not exist yet"),
        ("is_ancestor", json!({"commit": start, "of": added}), "Yes"),
    ] {
        let text = answer(&mut client, tool, arguments);
        assert!(text.contains(expected), "{tool}: {text}");
    }
    let blamed = answer(&mut client, "blame", json!({"path": "src/meter.c", "start": 1, "end": 15}));
    assert_eq!(["Add the meter", "Count from one"].map(|subject| blamed.matches(subject).count()), [1, 1]);
}
