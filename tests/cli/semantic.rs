//! `semantic`, `graph` and `auto`: refactorings stepped past, and culprits that blame cannot see.

use serde_json::{Value, json};

use crate::sandbox::{DAY, METER, Sandbox, column, skip_reason, sorted};

/// The culprit writes a line, a refactoring touches it, and a fix changes it.
#[track_caller]
fn assert_stepped_past(reason: &str, refactor: impl Fn(&Sandbox) -> String, fix: (&str, &str, &str)) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER), ("b.c", "int other;\n")]);
    repo.wait(100);
    let culprit = repo.edit(
        "Weigh the values",
        "a.c",
        "sum += values[index];",
        "sum += scaled(values[index], count + 1, WEIGHT_TABLE);",
    );
    repo.wait(30);
    let refactoring = refactor(&repo);
    repo.wait(30);
    repo.edit("Correct the bound", fix.0, fix.1, fix.2);
    for algorithm in ["semantic", "auto"] {
        let record = repo.json(&["--algorithm", algorithm]);
        assert_eq!(
            (&record["verdict"], skip_reason(&record, &refactoring)),
            (&json!([culprit]), Some(reason)),
            "{algorithm}: {record:#}"
        );
    }
}

const BOUND: (&str, &str, &str) = ("a.c", "+ 1", "- 1");

#[test]
fn a_rename() {
    assert_stepped_past("rename", |repo| repo.edit("Rename", "a.c", "index", "position"), BOUND);
}

#[test]
fn a_reflow() {
    assert_stepped_past(
        "reformat",
        |repo| repo.edit("Reflow", "a.c", "], count + 1, ", "],\n\t\t\tcount + 1,\n\t\t\t"),
        BOUND,
    );
}

#[test]
fn redundant_brackets() {
    assert_stepped_past("reformat", |repo| repo.edit("Bracket", "a.c", "count + 1", "(count + 1)"), BOUND);
}

#[test]
fn a_move_to_another_file() {
    let moved = |repo: &Sandbox| {
        let text = repo.read("a.c");
        let (total, average) = text.split_at(text.find("int average").unwrap());
        repo.commit("Split", &[("a.c", average), ("b.c", &format!("int other;\n{total}"))])
    };
    assert_stepped_past("move", moved, ("b.c", "+ 1", "- 1"));
}

const WEIGHING: &str = "sum += scaled(values[index], count + 1, WEIGHT_TABLE);";

fn extract(repo: &Sandbox) -> String {
    let helper = format!(
        "static int step(int sum, const int *values, int index, int count)\n{{\n\t{WEIGHING}\n\treturn sum;\n}}\n"
    );
    repo.commit(
        "Extract",
        &[("a.c", &(repo.read("a.c").replace(WEIGHING, "sum = step(sum, values, index, count);") + "\n" + &helper))],
    )
}

#[test]
fn an_extracted_function() {
    assert_stepped_past("extract-function", extract, BOUND);
}

#[test]
fn an_inlined_function() {
    let inlined = |repo: &Sandbox| {
        let whole = repo.read("a.c");
        extract(repo);
        repo.commit("Inline", &[("a.c", &whole)])
    };
    assert_stepped_past("inline-function", inlined, BOUND);
}

/// Why `semantic` stepped past the middle one of three versions of a file, if it did.
fn middle_is_skipped(path: &str, versions: [&str; 3]) -> Option<String> {
    let repo = Sandbox::new();
    let [_, middle, _] = versions.map(|text| repo.commit("Change", &[(path, text)]));
    skip_reason(&repo.json(&["--algorithm=semantic", "--no-declared"]), &middle).map(str::to_owned)
}

#[test]
fn what_keeps_the_flow_is_skipped_and_what_changes_it_is_not() {
    let script = |line: &str| format!("function f(a) {{\n  {line}\n  return n;\n}}\n");
    let middle = |lines: [&str; 3]| middle_is_skipped("a.js", lines.map(script).each_ref().map(String::as_str));
    assert_eq!(middle(["var n = a + 1;", "const n = a + 1;", "const n = a + 2;"]).as_deref(), Some("same-flow"));
    assert_eq!(middle(["n = g('x', 1);", "n = g(\"x\", 1);", "n = g(\"x\", 2);"]).as_deref(), Some("reformat"));
    assert_eq!(middle(["n = a + b * 1;", "n = (a + b) * 1;", "n = (a + b) * 2;"]), None);
    assert_eq!(middle(["n = floor(a, 1);", "n = round(a, 1);", "n = round(a, 2);"]), None);
    assert_eq!(middle(["n = g('a b', 1);", "n = g('ab', 1);", "n = g('ab', 2);"]), None);
}

#[test]
fn pythons_indentation_is_meaning() {
    let dedented = [
        "def f(a):\n  if a:\n    g()\n    h(1)\n",
        "def f(a):\n  if a:\n    g()\n  h(1)\n",
        "def f(a):\n  if a:\n    g()\n  h(2)\n",
    ];
    assert_eq!(middle_is_skipped("a.py", dedented), None);
    let widened = [
        "def f(a):\n  if a:\n    h(1)\n",
        "def f(a):\n    if a:\n        h(1)\n",
        "def f(a):\n    if a:\n        h(2)\n",
    ];
    assert_eq!(middle_is_skipped("a.py", widened).as_deref(), Some("whitespace"));
}

/// A use is added; a year later a rename touches it; then a third commit removes the validation, on other lines.
pub fn removed_validation() -> (Sandbox, [String; 3]) {
    let repo = Sandbox::new();
    let service = "class Service {\n  String describe(User user) {\n    validateProfile(user);\n    log(user.id);\n    count += 1;\n    audit(user.id);\n    String text = user.name;\n    return text;\n  }\n}\n";
    repo.commit(
        "Add the service",
        &[("Service.java", service), ("User.java", "class User {\n  String name;\n  Profile p;\n}\n")],
    );
    repo.wait(200);
    let used = repo.edit(
        "Show the title",
        "Service.java",
        "    return text;",
        "    text += user.p.title();\n    return text;",
    );
    repo.wait(300);
    repo.write("User.java", repo.read("User.java").replace("Profile p;", "Profile profile;"));
    let renamed = repo.edit("Name the field", "Service.java", "user.p.", "user.profile.");
    repo.wait(44);
    let removed = repo.edit("Speed up describing", "Service.java", "    validateProfile(user);\n", "");
    repo.wait(21);
    repo.edit(
        "Guard against a missing profile",
        "Service.java",
        "    text += user.profile",
        "    if (user.profile != null) text += user.profile",
    );
    (repo, [used, renamed, removed])
}

#[test]
fn the_commit_that_removed_the_guard_beats_the_one_that_added_the_use() {
    let (repo, [used, renamed, removed]) = removed_validation();
    assert_eq!(repo.verdict(&["--algorithm=b"]), [renamed.as_str()]);
    for algorithm in ["semantic", "auto"] {
        let record = repo.json(&["--algorithm", algorithm]);
        assert_eq!(
            column(&record["candidates"], "id")[..2],
            [removed.clone(), used.clone()],
            "{algorithm}: {record:#}"
        );
        assert_eq!(skip_reason(&record, &renamed), Some("rename"));
        assert_eq!(
            record["candidates"][0]["evidence"][0]["text"],
            "removed the validation `validateProfile(user);`; the fix adds a null check"
        );
    }
}

#[test]
fn a_validation_that_only_gained_an_argument_was_not_removed() {
    let repo = Sandbox::new();
    let source = "void emit(struct user *user)\n{\n\tcheck_header(user->profile);\n\tprepare();\n\tsend(user);\n}\n";
    repo.commit("Add", &[("a.c", source)]);
    repo.edit("Pass a length", "a.c", "(user->profile)", "(\n\t\tLENGTH, user->profile)");
    repo.edit("Mend", "a.c", "\tsend(", "\tcheck_header(user->profile);\n\tsend(");
    let record = repo.json(&[]).to_string();
    assert!(record.contains("Pass a length") && !record.contains("removed the validation"), "{record}");
}

#[test]
fn a_short_history_leaves_no_room_for_an_unseen_culprit() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("README", "A meter\n")]);
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.edit("Mend", "a.c", "sum = 0", "sum = 1");
    let record = repo.json(&[]);
    let odds = record["candidates"].as_array().unwrap().iter().map(|one| one["probability"].as_f64().unwrap());
    assert!(odds.sum::<f64>() > 0.99 && record["candidates"][0]["confidence"] == "high", "{record:#}");
}

#[test]
fn a_culprit_committed_seconds_before_its_fix_is_still_named() {
    let fixes = [("+ 1", "- 1"), ("\t\tsum +=", "\t\tif (WEIGHT_TABLE)\n\t\tsum +=")];
    for (days_since_first, (from, to)) in [0, 100].into_iter().flat_map(|days| fixes.map(|fix| (days, fix))) {
        let repo = Sandbox::new();
        let edit_at_once = |message, from, to| {
            repo.clock.set(repo.clock.get() - DAY + 1);
            repo.edit(message, "a.c", from, to)
        };
        repo.commit("Add the meter", &[("a.c", METER)]);
        repo.wait(days_since_first);
        let culprit = edit_at_once("Weigh the values", "sum += values[index];", WEIGHING);
        edit_at_once("Rename", "index", "position");
        edit_at_once("Fix a crash", from, to);
        assert_eq!(repo.verdict(&[]), [culprit], "{days_since_first} days, {to}");
    }
}

#[test]
fn reindenting_a_whole_file_takes_no_credit_from_its_authors() {
    let java = "class A {\n  int f(Item item) {\n    while (more()) {\n      use(1);\n    }\n  }\n}\n";
    let python = "def f(item):\n  while more():\n    use(1)\n  return 0\n";
    for (path, text) in [("A.java", java), ("a.py", python)] {
        let repo = Sandbox::new();
        let first = repo.commit("Start", &[(path, text)]);
        let culprit = repo.edit("Use the price", path, "use(1)", "use(item.price)");
        repo.edit("Reindent", path, "  ", "    ");
        repo.edit("Mend", path, "item.price", "item.cost");
        let record = repo.json(&["--explain"]);
        assert_eq!(column(&record["candidates"], "id"), [culprit, first], "{path}");
    }
}

#[test]
fn a_licence_header_is_no_evidence() {
    let repo = Sandbox::new();
    let header = "# SPDX-License-Identifier: MIT\n";
    repo.commit("Add", &[("jobs", "lint\nbuild\n"), ("words", &format!("{header}teh\n"))]);
    repo.edit("Trim the list", "words", header, "");
    repo.commit("Mend", &[("jobs", "filter\nbuild\n"), ("filter", &format!("{header}strip\n"))]);
    let record = repo.json(&[]).to_string();
    assert!(record.contains("Trim the list") && !record.contains("SPDX"), "{record}");
}

#[test]
fn the_changed_token_is_traced_past_a_later_edit_of_its_line() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.wait(100);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.edit("Narrow the type", "a.c", "int index = 0", "short index = 0");
    repo.wait(100);
    repo.edit("Stop before the end", "a.c", "<=", "<");
    for algorithm in ["semantic", "auto"] {
        let best = &repo.json(&["--algorithm", algorithm])["candidates"][0];
        assert_eq!(best["id"], culprit, "{algorithm}");
        assert!(
            column(&best["evidence"], "text")
                .iter()
                .any(|text| text.starts_with("wrote the `<=` that the fix changes")),
            "{best:#}"
        );
    }
}

#[test]
fn a_definition_in_another_file_is_found_by_its_name() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("meter.c", METER), ("meter.h", "int total(const int *values, int count);\n")]);
    repo.wait(400);
    let culprit = repo.commit(
        "Allow a sentinel at the end",
        &[("meter.h", "#define SENTINEL_SLOTS 1\nint total(const int *values, int count);\n")],
    );
    repo.edit("Leave out the sentinel", "meter.c", "\tint sum = 0;\n", "\tint sum = 0;\n\tcount -= SENTINEL_SLOTS;\n");
    let record = repo.json(&[]);
    let found = record["candidates"].as_array().unwrap().iter().find(|candidate| candidate["id"] == culprit).unwrap();
    assert_eq!(found["source"], "search");
    assert!(
        column(&found["evidence"], "text")
            .iter()
            .any(|text| text.contains("`SENTINEL_SLOTS`") && text.contains("meter.h")),
        "{found:#}"
    );
}

#[test]
fn a_declared_culprit_ranks_first_with_inference_beside_it() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let with_message = |message: String, args: &[&str]| {
        repo.git(&["commit", "-q", "--amend", "-m", &message]);
        repo.json(args)
    };
    let record = with_message(format!("Mend\n\nFixes: {} (\"Add the meter\")", &first[..12]), &[]);
    assert_eq!(
        (column(&record["candidates"], "id"), &record["candidates"][0]["source"]),
        (vec![first.clone(), culprit.clone()], &json!("declared"))
    );
    let blind = |message: String| with_message(message, &["--no-declared"])["candidates"].clone();
    assert_eq!(blind(format!("Mend\n\nFixes: {} (\"Add the meter\")", &first[..12])), blind("Mend".into()));
    let record = with_message(format!("Mend\n\nFollow-up to {first}"), &[]);
    assert!(!column(&record["candidates"], "source").contains(&"declared".into()));
    assert!(record.to_string().contains("the fix's message mentions it"));
    assert_eq!(
        with_message("Mend\n\nFixes: abcdef012345".into(), &[])["warnings"],
        json!(["the message blames abcdef012345, which is not in the fix's history"])
    );
}

#[test]
fn a_close_call_comes_with_the_command_that_settles_it() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("a.c", METER)]);
    repo.edit("One", "a.c", "sum = 0", "sum = seed(1)");
    repo.edit("Two", "a.c", "whole / count", "whole / seed(1)");
    repo.edit("Mend", "a.c", "seed(1)", "seed(2)");
    // Weights that cannot tell the two owners apart.
    let zeros = [0; 32];
    let weights = json!({"version": 1, "bias": zeros, "output": zeros, "signals": {"owns": {"mean": 0, "scale": 1, "direct": 9, "hidden": zeros}}});
    let option = format!("--weights={}", repo.outside("weights.json", weights.to_string()));
    let command = format!("git bisect start {} {}", &repo.git(&["rev-parse", "HEAD^"])[..12], &first[..12]);
    let to_type = format!("a close call; to settle it\n    git szz --run '<test command>' {}\n", &repo.head()[..7]);
    assert!(repo.szz(&[&option]).ok().ends_with(&to_type));
    assert_eq!(repo.json(&[&option])["bisect"], command);
    assert!(repo.szz(&[&option, "--explain"]).ok().contains("it owns a changed line (owns = 1)"));
    repo.git(&command.split(' ').skip(1).collect::<Vec<_>>());
}

#[test]
fn json_keeps_every_direct_hit_even_past_the_shortlist() {
    let repo = Sandbox::new();
    let text = |lines: usize, value: u8| (0..lines).map(|line| format!("int v{line} = {value};\n")).collect::<String>();
    let owners: Vec<String> = (1..=45).map(|lines| repo.commit("Grow", &[("a.c", &text(lines, 1))])).collect();
    repo.commit("Mend", &[("a.c", &text(45, 2))]);
    assert_eq!(sorted(column(&repo.json(&[])["candidates"], "id")), sorted(owners));
}

#[test]
fn when_every_trail_ends_in_an_import_the_evidence_says_so() {
    let repo = Sandbox::new();
    repo.commit("Empty", &[]);
    repo.commit("Import version 1.0", &[("a.c", METER)]);
    repo.edit("Mend", "a.c", "sum = 0", "sum = 1");
    assert!(column(&repo.json(&[])["candidates"][0]["evidence"], "kind").contains(&"import".into()));
}

#[test]
fn the_graph_has_its_tiers_and_edges() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("old.c", METER)]);
    repo.git(&["mv", "old.c", "a.c"]);
    let blamed = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    let same_function = repo.edit("Seed", "a.c", "sum = 0", "sum = 1");
    let same_file = repo.edit("Round", "a.c", "whole / count", "whole % count");
    let fix = repo.edit("Mend \"it\"", "a.c", "<=", "!=");
    let record = repo.json(&["--algorithm=graph"]);
    assert_eq!(column(&record["candidates"], "id"), [&blamed, &first, &same_function, &same_file].map(String::clone));
    assert_eq!(column(&record["candidates"], "source"), ["blame", "blame-ancestor", "fix-ancestor", "fix-ancestor"]);

    let graph: Value = serde_json::from_str(&repo.szz(&["graph", "--format=json"]).ok()).unwrap();
    let edges = |kind: &str| {
        sorted(
            graph["edges"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|edge| edge["kind"] == kind)
                .map(|edge| [&edge["from"], &edge["to"]].map(|end| end.as_str().unwrap())),
        )
    };
    assert_eq!(
        edges("PRECEDES"),
        sorted([[&*first, &blamed], [&blamed, &same_function], [&same_function, &same_file], [&same_file, &fix]])
    );
    assert_eq!(edges("DEFINED_IN"), [["function:a.c:total", "file:a.c"]]);
    assert_eq!(edges("MODIFIES_FUNCTION").len(), 4);
    let dot = repo.szz(&["graph", "--depth=0"]).ok();
    assert!(dot.starts_with("digraph") && dot.contains(r#"Mend \"it\""#) && !dot.contains(&first));
}

#[test]
fn a_vulnerability_is_traced_through_rewrites_and_splits() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("main.c", METER)]);
    let parser = "\nvoid read_cookie(char *name, const char *header, int length)\n{\n\tint size = length;\n\tmemcpy(name, header, size);\n\tname[size] = 0;\n}\n";
    let origin = repo.commit("Add cookie support", &[("main.c", &format!("{METER}{parser}"))]);
    for round in 0..12 {
        repo.wait(100);
        repo.commit(
            "Adjust",
            &[("main.c", &format!("{METER}{}", parser.replace("header, size", &format!("header + {round}, size"))))],
        );
    }
    repo.commit("Split", &[("main.c", METER), ("cookie.c", &parser.replace("header, size", "header + 11, size"))]);
    repo.edit(
        "Use our own copy",
        "cookie.c",
        "memcpy(name, header + 11, size)",
        "copy_bytes(size, skip(header), name)",
    );
    repo.wait(400);
    repo.edit("Bound the cookie's name", "cookie.c", "copy_bytes(size,", "copy_bytes(min(size, 64),");
    assert_eq!(repo.verdict(&["--vulnerability"]), [origin]);
}

#[test]
fn a_vulnerability_is_traced_across_a_move_that_took_two_commits() {
    let format = "void write_out(const char *format)\n{\n\tif (*format == ESCAPE)\n\t\tput_escaped(format[1]);\n}\n";
    for order in [["add", "delete"], ["delete", "add"]] {
        let repo = Sandbox::new();
        repo.commit("Start", &[("main.c", METER)]);
        let origin = repo.commit("Support formats", &[("lib/out.c", format)]);
        for half in order {
            if half == "add" {
                repo.commit("Put it in the tool", &[("src/out.c", format)]);
            } else {
                repo.git(&["rm", "-q", "lib/out.c"]);
                repo.commit("Drop it from the library", &[]);
            }
        }
        repo.edit("Mind the end", "src/out.c", "== ESCAPE", "== ESCAPE && format[1]");
        assert_eq!(repo.verdict(&["--vulnerability"]), [origin], "{order:?}");
    }
}
