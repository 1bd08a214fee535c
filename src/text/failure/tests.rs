//! Samples of each format. Those of chained errors are what the runtimes print, with the paths shortened.

use super::*;

fn frames(text: &str) -> String {
    let show = |frame: &Frame| format!("{}:{} {}", frame.path, frame.line, frame.function).trim_end().to_owned();
    read_failure(text).frames.iter().map(show).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_runtime_gives_its_innermost_frame_first() {
    for (text, wanted) in [
        (
            "Traceback (most recent call last):\n  File \"C:\\my app\\a.py\", line 9, in <module>\n    f()\n  File \"b.py\", line 2, in f\n",
            "b.py:2 f, C:/my app/a.py:9 <module>",
        ),
        (
            "Stack (most recent call first):\n  File \"b.py\", line 2 in f\n  File \"a.py\", line 9 in g",
            "b.py:2 f, a.py:9 g",
        ),
        ("____ test_a ____\nt.py:4: in test_a\n    f()\nb.py:2: KeyError", "b.py:2, t.py:4 test_a"),
        (
            "X\n\tat app//a.B.run(B.java:3)\nCaused by: Y\n\tat a.C$D.<init>(C.java:5) ~[a.jar:1]\n\tat Main.main(Main.java:7)",
            "C.java:5 <init>, Main.java:7 main, B.java:3 run",
        ),
        (
            "a/b.(*T).Run(0x0)\n\t/s/b.go:12 +0x1d\nmain.f(...)\n\t/s/main.go:3",
            "/s/b.go:12 b.(*T).Run, /s/main.go:3 main.f",
        ),
        (
            "thread 'main' panicked at src/a.rs:4:5:\nno\n   3: app::run\n             at ./src/main.rs:9:1",
            "src/a.rs:4, ./src/main.rs:9 app::run",
        ),
        ("    at Box.get (/s/a.js:4:2)\n    at file:///s/b.mjs:7:1", "/s/a.js:4 Box.get, /s/b.mjs:7"),
        ("a.rb:2:in 'Box#get': no (KeyError)\n\tfrom b.rb:5:in `block in run'", "a.rb:2 Box#get, b.rb:5 run"),
        ("#0  sum (s=0x1 \"x.c:1\") at a.c:7\n#1  0x05 in main (n=1,\n    v=0x2) at b.c:3", "a.c:7 sum, b.c:3"),
        ("    #0 0x55 in sum /s/a.c:7:3\n==1==    by 0x10A: main (b.c:3)", "/s/a.c:7 sum, b.c:3 main"),
        ("a.c:1:2: warning: unused error\nb.c:3:4: error: no\nc.ts(5,6): error TS1: no", "b.c:3, c.ts:5"),
        ("warning: unused\n --> a.rs:1:1\nerror[E0308]: no\n --> b.rs:2:1", "b.rs:2"),
    ] {
        assert_eq!(frames(text), wanted, "{text}");
    }
}

#[test]
fn a_trace_is_found_among_other_lines_in_colour_and_inside_json() {
    let log = "12:00:01 INFO server.py:88 listening on example.invalid:80\nweb | \x1b[31m  File \"a.py\", line 2, in f\x1b[0m\nweb | KeyError: 'x'";
    assert_eq!((frames(log).as_str(), read_failure(log).headline.as_str()), ("a.py:2 f", "KeyError: 'x'"));
    assert_eq!(frames(&log.replace(' ', "\u{a0}")), "a.py:2 f");
    assert_eq!(read_failure(log).mentions[0].path, "server.py");
    assert_eq!(
        frames(r#"{"error":"Traceback (most recent call last):\n  File \"a.py\", line 2, in f\n"}"#),
        "a.py:2 f"
    );
}

const PYTHON_GROUP: &str = r#"  + Exception Group Traceback (most recent call last):
  |   File "outer.py", line 14, in group
  |     raise ExceptionGroup("many", errs)
  | ExceptionGroup: many (2 sub-exceptions)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "outer.py", line 4, in total
    |     lookup({})
    |   File "core.py", line 2, in lookup
    |     return d["a"]
    | KeyError: 'a'
    |
    | The above exception was the direct cause of the following exception:
    |
    | Traceback (most recent call last):
    |   File "outer.py", line 6, in total
    | ValueError: unknown item
    +---------------- 2 ----------------
    | Traceback (most recent call last):
    |   File "outer.py", line 9, in <lambda>
    | ZeroDivisionError: division by zero
    +------------------------------------"#;

const PYTEST_CHAIN: &str = "____ test_total ____
outer.py:4: in total
core.py:2: in lookup
E   KeyError: 'a'

During handling of the above exception, another exception occurred:
test_a.py:3: in test_total
outer.py:6: in total
E   ValueError: unknown item";

const NODE_GROUP: &str = "AggregateError: many
    at Object.all (/s/a.js:9:9)
    at node:internal/main/eval_string:51:3 {
  [errors]: [
    Error: no total
        at total (/s/a.js:6:11)
        ... 6 lines matching cause stack trace ...
        at /s/a.js:8:24 {
      [cause]: TypeError: no net
          at price (/s/a.js:2:17)
    },
    Error: second
        at Object.all (/s/a.js:9:32)
  ]
}";

const JEST_CHAIN: &str = "  ● t

    no total

      at Object.total (a.js:6:11)

    Cause:
    TypeError: no net

    > 2 |   return i.cost.net;

      at net (a.js:2:17)

  ● u

    RangeError: other

      at Object.net [as price] (b.js:2:17)";

const JAVA_CHAIN: &str = "Exception in thread \"main\" java.lang.RuntimeException: wrap
\tat M.total(M.java:4)
\tSuppressed: java.lang.RuntimeException: close
\t\tat M.close(M.java:2)
\tCaused by: java.io.IOException: full
\t\tat M.flush(M.java:7)
\t\t... 10 more
Caused by: java.lang.IllegalStateException: root
\tat M.price(M.java:1)
java.lang.RuntimeException: later
\tat M.later(M.java:8)
Caused by: java.io.IOException: unrelated
\tat M.read(M.java:9)";

const RUBY_CHAIN: &str = "a.rb:7:in `rescue in total': no total (RuntimeError)
\tfrom a.rb:9:in `<main>'
a.rb:2:in `fetch': key not found: :a (KeyError)
\tfrom a.rb:5:in `total'";

const PHP_CHAIN: &str = "PHP Fatal error:  Uncaught TypeError: no cost in /my app/a.php:3
Stack trace:
#0 /my app/a.php(6): price('x.php:3')
#1 {main}

Next RuntimeException: no total in /my app/a.php:7
Stack trace:
#0 /my app/a.php(8): Cart->total()
#1 {main}
  thrown in /my app/a.php on line 7";

#[test]
fn the_root_cause_comes_first_and_gives_the_headline() {
    for (text, wanted, headline) in [
        (
            PYTHON_GROUP,
            "core.py:2 lookup, outer.py:4 total, outer.py:6 total, outer.py:9 <lambda>, outer.py:14 group",
            "KeyError: 'a'",
        ),
        (PYTEST_CHAIN, "core.py:2 lookup, outer.py:4 total, outer.py:6 total, test_a.py:3 test_total", "KeyError: 'a'"),
        (
            NODE_GROUP,
            "/s/a.js:2 price, /s/a.js:6 total, /s/a.js:8, /s/a.js:9 Object.all, /s/a.js:9 Object.all",
            "TypeError: no net",
        ),
        (JEST_CHAIN, "a.js:2 net, a.js:6 Object.total, b.js:2 Object.net", "TypeError: no net"),
        (
            JAVA_CHAIN,
            "M.java:1 price, M.java:4 total, M.java:7 flush, M.java:2 close, M.java:9 read, M.java:8 later",
            "java.lang.IllegalStateException: root",
        ),
        (RUBY_CHAIN, "a.rb:2 fetch, a.rb:5 total, a.rb:7 total, a.rb:9 <main>", "key not found: :a (KeyError)"),
        (PHP_CHAIN, "/my app/a.php:3, /my app/a.php:6, /my app/a.php:7, /my app/a.php:8", "TypeError: no cost"),
    ] {
        let in_log: String = text.lines().map(|line| format!("web | {line}\r\n")).collect();
        let in_json = serde_json::json!({"level": "error", "stack": text, "time": 1}).to_string();
        let in_xml = format!("<testcase><failure>{}</failure></testcase>", html_escape::encode_safe(text));
        let in_cdata = format!("<testcase><error type=\"a>b\"><![CDATA[{text}]]></error></testcase>");
        for form in [text, &in_log, &in_json, &in_xml, &in_cdata] {
            assert_eq!(frames(form), wanted, "{form}");
            assert!(read_failure(form).headline.contains(headline), "{form}\n{}", read_failure(form).headline);
        }
    }
}

#[test]
fn a_junit_report_gives_each_failed_test_in_turn_and_then_their_output() {
    let xml = r#"<testsuite><testcase><system-out>  at log (z.js:1:1)</system-out></testcase>
        <testcase><failure message="no">t.py:4: in test_a&#10;a.py:2: KeyError</failure></testcase>
        <testcase><error type="E" message="t.py:8: in test_b&#10;b.py:3: KeyError"/></testcase></testsuite>"#;
    assert_eq!(frames(xml), "a.py:2, t.py:4 test_a, b.py:3, t.py:8 test_b, z.js:1 log");
}

#[test]
fn a_path_may_hold_a_query_brackets_and_escapes() {
    for (text, wanted) in [
        ("    at price (webpack:///src/price.ts?a1b2:3:32)", "src/price.ts:3 price"),
        ("    at Page (webpack-internal:///(rsc)/./app/(shop)/[id]/page.tsx:5:1)", "app/(shop)/[id]/page.tsx:5 Page"),
        ("    at async file:///my%20app/%5Bid%5D/caf%C3%A9.mjs?t=1:7:1", "/my app/[id]/café.mjs:7"),
        ("    at new Cart (C:\\Program Files (x86)\\a.js:2:1)", "C:/Program Files (x86)/a.js:2 Cart"),
        ("total@http://shop.invalid:5173/src/Cart.vue?t=17:9:3", "/src/Cart.vue:9 total"),
        (" ❯ price src/[id].ts:3:4", "src/[id].ts:3 price"),
        ("app/(shop)/[...id]/a.ts(5,6): error TS1: no", "app/(shop)/[...id]/a.ts:5"),
        (r#"{"trace":"no\n#0 \/s\/caf\u00e9.php(6): f()"}"#, "/s/café.php:6"),
    ] {
        assert_eq!(frames(text), wanted, "{text}");
    }
}

#[test]
fn only_a_running_goroutine_has_crashed() {
    let goroutine = |state: &str, line: u32| format!("\ngoroutine 7 {state}:\nmain.f()\n\t/s/a.go:{line} +0x1d\n");
    let parked = goroutine("[chan receive, 60 minutes]", 2) + &goroutine("gp=0xc0 m=nil [syscall]", 3);
    let crash = format!("fatal error: concurrent map writes\n{}{parked}", goroutine("[running]", 1));
    assert_eq!((frames(&crash).as_str(), read_failure(&crash).waiting.len()), ("/s/a.go:1 main.f", 2));
    let in_c = format!("signal arrived during cgo execution\n{}{parked}", goroutine("[syscall]", 1));
    assert_eq!(frames(&in_c), "/s/a.go:1 main.f");
}

#[test]
fn a_kernel_report_loses_its_own_frames_and_its_guesses() {
    for (text, wanted) in [
        (
            "[ 1.5] RIP: 0010:price.isra.0+0x1a/0x40 [shop]\n[ 1.5] Call Trace:\n[ 1.5]  ? stale+0x1/0x2\n[ 1.5]  dump_stack_lvl+0x1/0x2\n\
             [ 1.5]  __asan_report_load8_noabort+0x1/0x2\n[ 1.5]  total+0x2/0x30 [shop]",
            ":0 price, :0 total",
        ),
        (
            "Call Trace:\n __dump_stack lib/dump_stack.c:88 [inline]\n end+0x1/0x9 mm/kasan/report.c:4\n net inc/a.h:3 [inline]\n price+0x1/0x9 a.c:2",
            "inc/a.h:3, a.c:2",
        ),
        (
            "kernel BUG at a.c:1!\nCall Trace:\n? stale (b.c:1)\nprice (inc/a.h:3 a.c:2 (discriminator 1)) shop",
            "a.c:1, inc/a.h:3, a.c:2",
        ),
    ] {
        assert_eq!(frames(text), wanted, "{text}");
    }
}

#[test]
fn a_sentry_event_is_read_as_sent_and_as_the_api_returns_it() {
    let sent = r#"{"event_id": "1"}
{"exception": {"values": [
          {"type": "KeyError", "value": "'a'", "stacktrace": {"frames": [
            {"abs_path": "/s/a.py", "lineno": 4, "function": "total"}, {"filename": "b.py", "lineno": 2}, {"function": "native"}]}},
          {"type": "ValueError", "stacktrace": {"frames": [{"abs_path": "app:///src/c.js?1", "lineno": 6}]}}]}}"#;
    assert_eq!(frames(sent), "b.py:2, /s/a.py:4 total, src/c.js:6");
    assert_eq!(read_failure(sent).headline, "KeyError: 'a'");
    assert_eq!(frames(&format!("See:\n```json\n{sent}\n```")), frames(sent));
    assert_eq!(frames(&sent.replace(": 4", ": 4.0").replace(": 2", ": \"2\"")), frames(sent));
    assert!(read_failure(&sent.replace("]}}]", "]}},]")).json_error.is_some());
    let returned = r#"[{"entries": [{"type": "threads", "data": {"values": [
        {"crashed": false, "stacktrace": {"frames": [{"filename": "Idle.java", "lineNo": 1}]}},
        {"crashed": true, "stacktrace": {"frames": [{"absPath": null, "filename": "B.java", "module": "a.b.B", "lineNo": 3}]}}]}}]}]"#;
    assert_eq!(frames(returned), "B.java:3");
    assert_eq!(read_failure(returned).frames[0].package.as_deref(), Some("a.b"));
}
