//! `-L` and `--trace`: a bug with no fix yet.

use serde_json::{Value, json};

use crate::sandbox::{METER, Sandbox, column, run, strings};

const CART: &str = "\
class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self, prices):
        amounts = [prices.get(item, 0) for item in self.items]
        return sum(amounts)
";

fn places(record: &Value) -> Vec<String> {
    let show = |one: &Value| format!("{}:{}-{}", one["path"].as_str().unwrap(), one["start"], one["end"]);
    record["symptom"]["lines"].as_array().unwrap().iter().map(show).collect()
}

fn traced(repo: &Sandbox, trace: &str) -> Value {
    serde_json::from_str(&repo.szz_with(&["--format=json", "--trace", "-"], trace).ok()).unwrap()
}

#[test]
fn every_form_of_a_range_finds_the_same_commit() {
    let repo = Sandbox::new();
    let [_, culprit, _] = repo.simple_bug();
    for (range, lines) in [
        ("6,7:src/meter.c", "6-7"),
        ("6,+1:src/meter.c", "6-6"),
        ("/for (/,/sum/:src/meter.c", "6-7"),
        (":total:src/meter.c", "3-9"),
        (":^int.tot:src/meter.c", "3-10"),
        ("src/meter.c:6", "6-6"),
        ("./src/meter.c:6:12", "6-6"),
    ] {
        let record = repo.json(&["-L", range, "HEAD^"]);
        assert_eq!(places(&record), [format!("src/meter.c:{lines}")], "{range}");
        assert_eq!(strings(&record["verdict"]), [culprit.as_str()], "{range}");
        assert_eq!(
            (&record["symptom"]["commit"], &record["candidates"][0]["probability"]),
            (&json!(culprit), &Value::Null)
        );
    }
    let below =
        run(repo.command("git").current_dir(repo.dir.join("src")).args(["szz", "-Lmeter.c:6", "HEAD^"]), "").ok();
    assert!(below.starts_with(&format!("bug in {}\nlines: src/meter.c:6\n", &culprit[..7])), "{below}");
    assert!(below.contains("wrote `for (int index = 0; index <= count; index++)`, now src/meter.c:6"), "{below}");
    assert!(!below.contains("fix") && !below.contains('%'), "{below}");
}

#[test]
fn a_bad_range_says_what_is_wrong() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER), ("logo", "\0")]);
    repo.szz(&["-L", "a.c"]).fails(129, "expected <start>,<end>:<file>");
    repo.szz(&["-L", "b.c:1"]).fails(128, "there is no file 'b.c'");
    repo.szz(&["-L", "a.c:99"]).fails(128, "has only 15 lines");
    repo.szz(&["-L", ":missing:a.c"]).fails(128, "no match");
    repo.szz(&["-L", "logo:1"]).fails(128, "binary");
    repo.szz(&["-L", "a.c:1", "--staged"]).fails(129, "cannot be used with");
    repo.szz(&["-L", "a.c:1", "--good", "HEAD"]).fails(128, "does not come before");
    repo.szz(&["--good", "HEAD"]).fails(129, "--good needs");
    repo.write("a.c", format!("\n{METER}"));
    assert!(repo.szz(&["-L", "a.c:6"]).stderr.contains("a.c has uncommitted changes; its lines are counted in HEAD"));
}

#[test]
fn a_good_commit_clears_itself_and_its_ancestors() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("cart.py", CART)]);
    let good = repo.edit("Look prices up", "cart.py", "prices.get(item, 0)", "prices[item]");
    let later = repo.edit("Round", "cart.py", "sum(amounts)", "round(sum(amounts))");
    assert_eq!(repo.verdict(&["-L", "cart.py:6", "-m", "KeyError in prices"]), [good.as_str()]);
    let record = repo.json(&["-L", ":total:cart.py", "--good", &good]);
    assert_eq!((places(&record), column(&record["candidates"], "id")), (vec!["cart.py:5-7".into()], vec![later]));
}

#[test]
fn a_traceback_leads_past_foreign_frames_and_log_lines() {
    let repo = Sandbox::new();
    let main = "from shop.cart import Cart\n\nprint(Cart().total({}))\n";
    repo.commit(
        "Start",
        &[("src/shop/cart.py", CART), ("src/shop/__init__.py", ""), ("main.py", main), ("decoder.py", CART)],
    );
    let culprit = repo.edit("Look prices up", "src/shop/cart.py", "prices.get(item, 0)", "prices[item]");
    repo.edit("Hold more", "decoder.py", "append(item)", "extend(item)");
    let trace = |line: u32| {
        format!(
            "12:00 ERROR decoder.py:3 request failed\nTraceback (most recent call last):
  File \"/srv/app/main.py\", line 3, in <module>\n    print(Cart().total({{}}))
  File \"/v/site-packages/other/cart.py\", line 3, in add
  File \"/v/site-packages/shop/cart.py\", line {line}, in total\n    amounts = [prices[item] for item in self.items]
  File \"/usr/lib/python3.12/json/decoder.py\", line 3, in decode\nKeyError: 'tea'\n"
        )
    };
    for (line, warnings) in [(6, 0), (40, 1)] {
        let record = traced(&repo, &trace(line).replace('\n', "\r\n"));
        assert_eq!(places(&record), ["src/shop/cart.py:6-6", "main.py:3-3"]);
        assert_eq!(
            (strings(&record["verdict"]), &record["fix"]["subject"]),
            (vec![culprit.clone()], &json!("KeyError: 'tea'"))
        );
        assert_eq!(strings(&record["warnings"]).len(), warnings);
    }
    repo.szz_with(&["--trace", "-"], "it broke\n").fails(128, "names no file and line");
    repo.szz_with(&["--trace", "-"], "  at f (/a/b.js:1:2)\n").fails(128, "the first is /a/b.js:1");
}

#[test]
fn build_paths_map_to_the_projects_files_and_namesakes_do_not() {
    let repo = Sandbox::new();
    let body = "one();\ntwo();\nthree();\n";
    let mut files = ["a/util.c", "b/util.c", "malloc.c", "src/lib.rs", "lib/box.js", "server.go", "lib/box.rb"]
        .map(|path| (path, body))
        .to_vec();
    files.extend([("package.json", r#"{"name": "box"}"#), ("java/List.java", "package a.b;\nclass List {}\n")]);
    repo.commit("Start", &files);
    for (trace, wanted) in [
        ("#0 0x1 in __libc_malloc ./malloc/malloc.c:1\n#1 0x2 in two /b/x/out/../b/util.c:2:3", "b/util.c:2-2"),
        ("C:\\work\\a\\util.c(3,1): error C2065: no", "a/util.c:3-3"),
        ("  at /c/registry/src/i-1/dep-1.0.0/src/lib.rs:1:1\n  at ./src/lib.rs:2:1", "src/lib.rs:2-2"),
        ("  at f (/a/node_modules/dep/lib/box.js:1:1)\n  at g (/a/node_modules/box/lib/box.js:3:1)", "lib/box.js:3-3"),
        ("f()\n\t/usr/local/go/src/net/http/server.go:1 +0x1\nmain.two()\n\t/w/server.go:2 +0x2", "server.go:2-2"),
        ("/g/gems/dep-1.0/lib/box.rb:1:in `f'\n\tfrom /w/lib/box.rb:2:in `two'", "lib/box.rb:2-2"),
        ("\tat java.base/java.util.List.get(List.java:1)\n\tat a.b.List.get(List.java:2)", "java/List.java:2-2"),
    ] {
        assert_eq!(places(&traced(&repo, trace)), [wanted], "{trace}");
    }
    repo.szz_with(&["--trace", "-"], "util.c:1:1: error: no").fails(128, "it could be a/util.c or b/util.c");
}

#[test]
fn eval_measures_lines_without_the_fix() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("a.c", METER)]);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.edit(&format!("Stop\n\nFixes: {culprit}"), "a.c", "index <= count", "index != count");
    let figures = &repo.szz(&["eval", "--lines", "--algorithm=auto", "--format=json"]).records()[0];
    assert_eq!((&figures["top1"], &figures["calibration"][0]["stated"]), (&json!(1.0), &Value::Null), "{figures}");
}

#[test]
fn a_trace_that_stays_in_the_tests_says_so() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("cart.py", CART), ("tests/test_cart.py", "def test_total():\n    assert total() == 1\n")]);
    let in_test = "tests/test_cart.py:2: in test_total\n";
    let warnings = strings(&traced(&repo, in_test)["warnings"]).join("\n");
    assert!(warnings.contains("no frame in the project's source") && warnings.contains("--run"), "{warnings}");
    assert_eq!(traced(&repo, &format!("{in_test}cart.py:6: in total\n"))["warnings"], json!([]));
}

#[test]
fn parked_goroutines_count_only_when_no_running_one_is_in_the_project() {
    let repo = Sandbox::new();
    repo.commit("Start", &[("shop.go", "package shop\nfunc Price() { sum() }\nfunc Poll() { <-done }\n")]);
    let running = "goroutine 2 [running]:\nshop.Price()\n\t/b/shop.go:2 +0x1\n\n";
    let parked = "goroutine 1 [chan receive]:\nshop.Poll()\n\t/b/shop.go:3 +0x1\n";
    assert_eq!(places(&traced(&repo, &format!("{running}{parked}"))), ["shop.go:2-2"]);
    assert_eq!(places(&traced(&repo, parked)), ["shop.go:3-3"]);
}

#[test]
fn a_jest_frame_may_be_named_after_what_it_calls() {
    let repo = Sandbox::new();
    let source = "function price(item) {\n  return item.cost.net;\n}\nfunction total() {\n  return price({});\n}\n";
    repo.commit("Start", &[("cart.js", source)]);
    let record = traced(&repo, "TypeError: no\n  at net (cart.js:2:20)\n  at Object.price (cart.js:5:10)\n");
    assert_eq!(places(&record), ["cart.js:2-2", "cart.js:5-5"]);
    assert_eq!(record["warnings"], json!([]));
}

#[test]
fn a_raw_oops_leads_to_its_functions_and_their_calls() {
    let repo = Sandbox::new();
    let price = "static int price(struct item *item)\n{\n\treturn item->cost;\n}\n";
    let total = "\nint total(struct item *item)\n{\n\tint sum = 1;\n\tsum += price(item);\n\treturn sum;\n}\n";
    let shop = format!("{price}{total}");
    repo.commit("Start", &[("shop.c", &shop), ("other.c", price), ("dump.c", "void dump_stack(void)\n{\n}\n")]);
    let culprit = repo.edit("Use the net cost", "shop.c", "item->cost", "item->cost->net");
    let heading = "[ 1.5] BUG: KASAN: null-ptr-deref in price+0x1a/0x40 [shop]\n";
    let stack =
        "[ 1.5] Call Trace:\n[ 1.5]  dump_stack+0x1/0x9\n[ 1.5]  price+0x1a/0x40\n[ 1.5]  total.cold+0x2/0x30\n";
    let record = traced(&repo, &format!("{heading}{stack}"));
    assert_eq!(places(&record), ["shop.c:1-4", "shop.c:9-9"]);
    assert_eq!(strings(&record["verdict"]), [culprit]);
    repo.szz_with(&["--trace", "-"], heading).fails(128, "`price` was left out: it could be other.c:1 or shop.c:1");
    repo.szz_with(&["--trace", "-"], "RIP: 0010:elsewhere+0x1/0x9").fails(128, "the first is `elsewhere`");
}
