//! What is and is not a refactoring, a dropped protection, or a fix with nothing to trace.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, skip_reason};

/// Commits the versions of a file in turn, a month apart.
fn history(path: &str, versions: &[String]) -> (Sandbox, Vec<String>) {
    let repo = Sandbox::new();
    let commit = |text: &String| {
        repo.wait(30);
        repo.commit("Change", &[(path, text)])
    };
    let ids = versions.iter().map(commit).collect();
    (repo, ids)
}

fn signal(record: &Value, id: &str, name: &str) -> bool {
    let candidate = record["candidates"].as_array().unwrap().iter().find(|one| one["id"] == id);
    candidate.is_some_and(|one| column(&one["signals"], "name").contains(&name.into()))
}

/// A function with a slot for a first statement and one for a last, with the use and the guarded use that fill the last.
#[rustfmt::skip]
const GUARDED: &[(&str, &str, &str, &str, &[&str])] = &[
    (
        "a.py", "def show(account):\nFIRST    count(1)\n    count(2)\n    count(3)\n    line = account.name\nLAST    return line\n",
        "    line += account.owner.title\n", "    if account.owner is not None:\n        line += account.owner.title\n",
        &["    hydrate(account)\n", "    account.warm_up()\n", "    account = complete(account)\n"],
    ),
    (
        "a.js", "function show(order) {\nFIRST  count(1);\n  count(2);\n  count(3);\n  let line = order.id;\nLAST  return line;\n}\n",
        "  line += order.customer.name;\n", "  line += order.customer?.name;\n",
        &["  await populate(order, 'customer');\n"],
    ),
    (
        "a.go", "package a\n\nfunc show(job *Job) string {\nFIRST\tcount(1)\n\tcount(2)\n\tcount(3)\n\tline := job.ID\nLAST\treturn line\n}\n",
        "\tline += job.Spec.Name\n", "\tif job.Spec != nil {\n\t\tline += job.Spec.Name\n\t}\n",
        &["\tapplyDefaults(job)\n"],
    ),
    (
        "a.c", "int show(struct conn *conn)\n{\n\tint size;\nFIRST\tcount(1);\n\tcount(2);\n\tcount(3);\n\tsize = conn->id;\nLAST\treturn size;\n}\n",
        "\tsize += conn->peer->length;\n", "\tif (conn->peer)\n\t\tsize += conn->peer->length;\n",
        &["\tresolve(conn);\n", "\tif (!conn->peer)\n\t\treturn 0;\n"],
    ),
];

#[test]
fn a_removed_preparation_is_the_culprit_whatever_its_name() {
    for (path, frame, used, guarded, preparations) in GUARDED {
        for preparation in *preparations {
            let version = |(first, last): (&str, &str)| frame.replace("FIRST", first).replace("LAST", last);
            let (repo, ids) =
                history(path, &[(*preparation, ""), (preparation, used), ("", used), ("", guarded)].map(version));
            for algorithm in ["semantic", "auto"] {
                let record = repo.json(&["--algorithm", algorithm]);
                let ranked = column(&record["candidates"], "id");
                let place = |id: &String| ranked.iter().position(|ranked| ranked == id);
                // Where the guard is an edit of the line itself, `auto` may prefer that line's author.
                let either_way = algorithm == "auto" && guarded.contains("?.");
                let places = [place(&ids[2]), place(&ids[1])];
                let is_right = places == [Some(0), Some(1)] || (either_way && places == [Some(1), Some(0)]);
                assert!(is_right, "{algorithm} {preparation} {record:#}");
            }
        }
    }
}

#[test]
fn a_removed_call_that_only_read_the_object_protected_nothing() {
    let (path, frame, used, guarded, _) = GUARDED[0];
    for call in ["    log.debug(account)\n", "    audit(account.id)\n", "    size = measure(account)\n"] {
        let version = |(first, last): (&str, &str)| frame.replace("FIRST", first).replace("LAST", last);
        let (repo, ids) = history(path, &[(call, ""), (call, used), ("", used), ("", guarded)].map(version));
        let record = repo.json(&["--algorithm=semantic", "--explain"]);
        assert!(
            record["verdict"] == json!([ids[1]]) && !signal(&record, &ids[2], "dropped_guard"),
            "{call} {record:#}"
        );
    }
}

/// A statement where it is used, and the same behind a function whose parameters have other names. `N` is the fault.
#[rustfmt::skip]
const EXTRACTED: &[(&str, &str, &str)] = &[
    (
        "a.py", "def bill(items, rate):\n    note(items)\n    total = price(items) * rate + N\n    return total\n",
        "def bill(items, rate):\n    note(items)\n    total = gross(items, rate)\n    return total\n\n\ndef gross(goods, factor):\n    return price(goods) * factor + N\n",
    ),
    (
        "a.c", "int bill(struct cart *cart, int rate)\n{\n\tint total = 0;\n\ttotal += price(cart->items) * rate + N;\n\treturn total;\n}\n",
        "int bill(struct cart *cart, int rate)\n{\n\tint total = 0;\n\tadd(&total, cart->items, rate);\n\treturn total;\n}\n\nstatic void add(int *sum, struct item *goods, int factor)\n{\n\t*sum += price(goods) * factor + N;\n}\n",
    ),
    (
        "A.java", "class A {\n  void bill(Cart cart, int rate) {\n    note(cart);\n    int total = cart.price() * rate + N;\n    cart.charge(total);\n  }\n}\n",
        "class A {\n  void bill(Cart cart, int rate) {\n    note(cart);\n    settle(rate, cart);\n  }\n\n  private void settle(int factor, Cart basket) {\n    int sum = basket.price() * factor + N;\n    basket.charge(sum);\n  }\n}\n",
    ),
    (
        "a.go", "package a\n\nfunc bill(cart Cart, rate int) {\n\tnote(cart)\n\tcart.Charge(cart.Price()*rate + N)\n}\n",
        "package a\n\nfunc bill(cart Cart, rate int) {\n\tnote(cart)\n\tsettle(cart, rate)\n}\n\nfunc settle(basket Cart, factor int) {\n\tbasket.Charge(basket.Price()*factor + N)\n}\n",
    ),
];

#[test]
fn a_call_is_seen_through_when_its_parameters_have_other_names() {
    for (path, inline, extracted) in EXTRACTED {
        for (from, to, reason) in [(inline, extracted, "extract-function"), (extracted, inline, "inline-function")] {
            let versions =
                [(from, "0"), (from, "17"), (to, "17"), (to, "1")].map(|(text, fault)| text.replace('N', fault));
            let (repo, ids) = history(path, &versions);
            for algorithm in ["semantic", "auto"] {
                let record = repo.json(&["--algorithm", algorithm]);
                let found = (&record["verdict"], skip_reason(&record, &ids[2]));
                assert_eq!(found, (&json!([ids[1]]), Some(reason)), "{path} {algorithm} {record:#}");
            }
        }
    }
}

#[test]
fn an_extraction_that_swaps_the_arguments_is_no_refactoring() {
    let (path, inline, extracted) = EXTRACTED[0];
    let swapped = extracted.replace("gross(items, rate)", "gross(rate, items)");
    let (repo, ids) = history(path, &[inline.replace('N', "1"), swapped.replace('N', "1"), swapped.replace('N', "2")]);
    assert_eq!(skip_reason(&repo.json(&["--algorithm=semantic"]), &ids[1]), None);
}

#[test]
fn removing_the_condition_around_a_line_is_not_whitespace() {
    for (path, frame) in [
        ("a.c", "void f(char *p)\n{\n\tstart();\nBODY\tend();\n}\n"),
        ("a.js", "function f(p) {\n\tstart();\nBODY\tend();\n}\n"),
    ] {
        for inside in ["\tif (p)\n\t\tsend(p, 1);\n", "\tif (p) {\n\t\tsend(p, 1);\n\t}\n"] {
            let versions =
                [inside, "\tsend(p, 1);\n", "\tsend(p ? p : EMPTY, 1);\n"].map(|body| frame.replace("BODY", body));
            let (repo, ids) = history(path, &versions);
            for option in ["--algorithm=semantic", "--algorithm=auto", "--vulnerability"] {
                let record = repo.json(&[option, "--explain"]);
                assert_eq!(skip_reason(&record, &ids[1]), None, "{path} {inside} {option}");
                assert!(!signal(&record, &ids[1], "only_refactored"), "{record:#}");
            }
            assert_eq!(repo.verdict(&[]), [ids[1].as_str()], "{path} {inside}");
        }
    }
}

#[test]
fn a_commit_that_edits_what_it_moves_did_not_only_refactor() {
    for (edit, only_refactored) in [("sum = 0", true), ("sum = seed()", false)] {
        let repo = Sandbox::new();
        let padded = METER.replace("\tfor (", "\tnote(1);\n\tnote(2);\n\tnote(3);\n\tfor (");
        repo.commit("Add the meter", &[("a.c", &padded), ("b.c", "int other;\n")]);
        let (total, average) = padded.split_at(padded.find("int average").unwrap());
        let mover = repo
            .commit("Split", &[("a.c", average), ("b.c", &format!("int other;\n{}", total.replace("sum = 0", edit)))]);
        repo.edit("Mend", "b.c", "index < count", "index != count");
        let record = repo.json(&["--explain"]);
        assert_eq!(signal(&record, &mover, "only_refactored"), only_refactored, "{record:#}");
    }
}

#[test]
fn a_fix_of_comments_directives_or_layout_has_an_answer() {
    for (path, frame, [sound, faulty, fixed]) in [
        ("a.c", "/* X */\nint limit = 1;\n", ["The limit.", "The limit, in meters.", "The limit, in bytes."]),
        ("a.py", "def f():\n    \"\"\"X\"\"\"\n    return 1\n", ["One.", "Gives two.", "Gives one."]),
        ("a.go", "//go:build X\n\npackage a\n", ["linux", "linux && amd64", "linux && !386"]),
        ("run.sh", "#!X\necho\n", ["/bin/sh", "/bin/bash", "/usr/bin/env bash"]),
        ("Makefile", "all:\nXcc a.c\n", ["\t", "    ", "\t\t"]),
    ] {
        let (repo, ids) = history(path, &[sound, faulty, fixed].map(|text| frame.replace('X', text)));
        let record = repo.json(&[]);
        assert!(record["verdict"] == json!([ids[1]]) && record["candidates"][0]["probability"].is_f64(), "{record:#}");
    }
}

#[test]
fn a_fix_that_only_moves_a_file_blames_the_commit_that_put_it_there() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("meter.c", METER)]);
    repo.git(&["mv", "meter.c", "metre.c"]);
    let culprit = repo.commit("Tidy", &[]);
    repo.edit("Seed", "metre.c", "sum = 0", "sum = 1");
    repo.git(&["mv", "metre.c", "gauge.c"]);
    repo.commit("Mend the build", &[]);
    let best = &repo.json(&[])["candidates"][0];
    assert!(best["id"] == culprit && best["probability"].is_f64(), "{best:#}");
    assert_eq!(best["evidence"][0]["text"], "put a file at metre.c, from where the fix moves it");
}

#[test]
fn a_vulnerability_is_no_older_than_the_tokens_that_its_fix_corrects() {
    for (sound, faulty, fixed) in [("< count", "<= count", "!= count"), ("[index]", "[index + SLACK]", "[index - 1]")] {
        let (repo, ids) = history("a.c", &[sound, faulty, fixed].map(|text| METER.replace(sound, text)));
        let record = repo.json(&["--vulnerability"]);
        assert_eq!((&record["verdict"], &record["warnings"]), (&json!([ids[1]]), &json!([])), "{record:#}");
    }
}

#[test]
fn a_disagreement_with_the_default_is_said() {
    let repo = Sandbox::new();
    let [first, culprit, _] = repo.simple_bug();
    let zeros = [0; 32];
    let oldest = json!({"version": 1, "bias": zeros, "output": zeros, "signals": {"created_file": {"mean": 0, "scale": 1, "direct": 20, "hidden": zeros}}});
    let record = repo.json(&["--vulnerability", "--weights", &repo.outside("oldest.json", oldest.to_string())]);
    assert_eq!((&record["verdict"], &record["candidates"][0]["confidence"]), (&json!([first]), &json!("medium")));
    let warning = format!("without --vulnerability the answer is {} (\"Count from one\")", &culprit[..12]);
    assert!(record["warnings"][0].as_str().unwrap().contains(&warning), "{record:#}");
}

/// A function in which `NAME` is declared with no type or keyword before it. `FAULT` is the fault.
#[rustfmt::skip]
const RENAMED: &[(&str, &str)] = &[
    ("a.go", "package a\n\nfunc bill(NAME *Cart, rate int) int {\n\tnote(rate)\n\treturn NAME.Price()*rate + FAULT\n}\n"),
    ("a.go", "package a\n\nfunc (NAME *Cart) bill(rate int) int {\n\tnote(rate)\n\treturn NAME.Price()*rate + FAULT\n}\n"),
    ("a.go", "package a\n\nfunc bill(rate int) int {\n\t_, NAME := open()\n\tnote(rate)\n\treturn NAME.Price()*rate + FAULT\n}\n"),
    ("a.py", "def bill(rate, NAME=None):\n    note(rate)\n    return NAME.price() * rate + FAULT\n"),
    ("a.py", "def bill(rate):\n    for key, NAME in carts():\n        note(key)\n        charge(NAME.price() * rate + FAULT)\n"),
    ("a.rs", "fn bill(NAME: &Cart, rate: u32) -> u32 {\n    note(rate);\n    NAME.price() * rate + FAULT\n}\n"),
    ("a.js", "function bill(rate, NAME) {\n  note(rate);\n  return NAME.price() * rate + FAULT;\n}\n"),
];

#[test]
fn a_renamed_parameter_or_unpacked_name_is_stepped_past() {
    for (path, frame) in RENAMED {
        let versions = [("cart", "0"), ("cart", "17"), ("basket", "17"), ("basket", "1")];
        let (repo, ids) = history(path, &versions.map(|(name, n)| frame.replace("NAME", name).replace("FAULT", n)));
        let record = repo.json(&[]);
        let found = (&record["verdict"], skip_reason(&record, &ids[2]));
        assert_eq!(found, (&json!([ids[1]]), Some("rename")), "{frame} {record:#}");
    }
}

#[test]
fn another_type_or_another_argument_is_no_rename() {
    for (path, frame) in [
        ("a.c", "int bill(NAME rate)\n{\n\tnote(rate);\n\treturn sizeof(NAME) * rate + FAULT;\n}\n"),
        ("a.py", "def bill(rate):\n    note(rate, NAME, size=2)\n    count()\n    return price(NAME) * rate + FAULT\n"),
    ] {
        let versions = [("Small", "17"), ("Large", "17"), ("Large", "1")];
        let (repo, ids) = history(path, &versions.map(|(name, n)| frame.replace("NAME", name).replace("FAULT", n)));
        assert_eq!(skip_reason(&repo.json(&["--algorithm=semantic"]), &ids[1]), None, "{frame}");
    }
}

#[test]
fn a_shell_function_is_seen_through_unless_it_is_handed_something_else() {
    let fish = (
        "a.fish",
        "function hosts\n    read_hosts |\n        string replace -m N long short |\n        string split ' '\nend\n",
        "function hosts\n    names (read_hosts)\nend\n\nfunction names\n    string replace -m N -- long short $argv |\n        string split ' '\nend\n",
    );
    let inline = "main() {\n    start\n    head --lines N \"$report\" | sort\n}\n";
    let extracted = "main() {\n    start\n    show \"$report\"\n}\n\nshow() {\n    head --lines N \"$1\" | sort\n}\n";
    let other_file = extracted.replace("$report", "$draft");
    let skipped = Some("extract-function");
    for ((path, from, to), reason) in
        [(fish, skipped), (("a.sh", inline, extracted), skipped), (("a.sh", inline, &other_file), None)]
    {
        let versions = [(from, "0"), (from, "17"), (to, "17"), (to, "1")].map(|(text, fault)| text.replace('N', fault));
        let (repo, ids) = history(path, &versions);
        let record = repo.json(&[]);
        assert_eq!(skip_reason(&record, &ids[2]), reason, "{to} {record:#}");
        assert!(reason.is_none() || record["verdict"] == json!([ids[1]]), "{record:#}");
    }
}

#[test]
fn a_commit_that_only_indented_the_fixed_line_ranks_after_its_author_and_neither_is_sure() {
    let flat = ".page .title {\n  color: red;\n}\n.page .icon {\n  padding-top: 17px;\n}\n";
    let nested = ".page {\n  & .title {\n    color: red;\n  }\n  & .icon {\n    padding-top: 17px;\n  }\n}\n";
    let repo = Sandbox::new();
    let author = repo.commit("Add styles", &[("a.css", flat)]);
    repo.wait(900);
    let tidy = repo.commit("Nest the icon's styles\n\nPart of #12", &[("a.css", nested)]);
    repo.edit("Fix the outline of the icon\n\nCloses #12", "a.css", "padding-top: 17px", "margin-top: 10px");
    let record = repo.json(&[]);
    assert_eq!(column(&record["candidates"], "id"), [author, tidy], "{record:#}");
    assert_eq!(column(&record["candidates"], "confidence"), ["medium", "low"], "{record:#}");
}

#[test]
fn a_removed_call_is_a_sure_culprit_only_if_its_name_or_body_shows_a_guard() {
    let frame = "class Shop {\n  String show(Order order) {\n    CALL(order);\n    log(order.id);\n    count += 1;\n    \
                 audit(order.id);\n    String text = order.name;\n    return text;\n  }\n\n  \
                 void adopt(Order one) {\n    one.buyer = nobody();\n  }\n\n  void greet(Order one) {\n    send(one.id);\n  }\n}\n";
    for (callee, is_known) in [("validateBuyer", true), ("adopt", true), ("greet", false), ("sendLeaflet", false)] {
        let repo = Sandbox::new();
        let edit_after = |days, message: &str, from: &str, to: &str| {
            repo.wait(days);
            repo.edit(message, "Shop.java", from, to)
        };
        let order = "class Order {\n  String name;\n  Buyer b;\n}\n";
        repo.commit("Add the shop", &[("Shop.java", &frame.replace("CALL", callee)), ("Order.java", order)]);
        edit_after(200, "Show the title", "    return text", "    text += order.b.title();\n    return text");
        repo.write("Order.java", order.replace(" b;", " buyer;"));
        edit_after(300, "Name the field", "order.b.", "order.buyer.");
        let removal = edit_after(44, "Speed up showing, for #12", &format!("    {callee}(order);\n"), "");
        edit_after(21, "Guard against a missing buyer, for #12", "text += ", "if (order.buyer != null) text += ");
        let best = &repo.json(&[])["candidates"][0];
        let confidence = if is_known { "high" } else { "medium" };
        assert!(best["id"] == removal && best["confidence"] == confidence, "{callee} {best:#}");
    }
}

#[test]
fn a_port_to_another_language_is_no_sure_culprit() {
    let java = "class Meter {\n  int last(int count) {\n    return count + 1;\n  }\n}\n";
    let kotlin = "class Meter {\n  fun last(count: Int): Int = count + 1\n}\n";
    for (old_file, is_port) in [("Meter.java", true), ("Gauge.java", false)] {
        let repo = Sandbox::new();
        repo.commit("Start", &[(old_file, java)]);
        repo.git(&["rm", "-q", old_file]);
        let rewrite = repo.commit("Use Kotlin", &[("Meter.kt", kotlin)]);
        repo.edit("Fix the last index", "Meter.kt", "+ 1", "- 1");
        let best = &repo.json(&[])["candidates"][0];
        assert!(best["id"] == rewrite && best["confidence"] == if is_port { "medium" } else { "high" }, "{best:#}");
        let caveat = "it ported Meter.java to another language, so the fault may be older".to_owned();
        assert_eq!(column(&best["evidence"], "text").contains(&caveat), is_port, "{best:#}");
    }
}
