//! A pasted failure: the places that it names, and the line that says what went wrong.

use std::borrow::Cow;
use std::collections::VecDeque;

use regex::Captures;

use crate::base::limits;
use crate::text::message::pattern;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// As the failing program knew it, with forward slashes.
    pub path: String,
    /// From 1.
    pub line: u32,
    pub function: String,
    /// The JVM names a package in place of a folder.
    pub package: Option<String>,
    /// The next line, where Python quotes the source.
    pub quotation: String,
}

#[derive(Debug, Default)]
pub struct Failure {
    /// Frames and a compiler's errors. The root cause comes first, and within it the innermost frame.
    pub frames: Vec<Frame>,
    /// Places in other lines that speak of a failure.
    pub complaints: Vec<Frame>,
    /// Places in warnings, notes and other log lines.
    pub mentions: Vec<Frame>,
    pub headline: String,
}

/// What the rest of its line makes of a place.
enum Setting {
    Frame,
    Complaint,
    Mention,
}

/// The stacks read so far.
#[derive(Default)]
struct Stacks {
    finished: Vec<VecDeque<Frame>>,
    /// The stack being read, and after it those that it caused.
    current: VecDeque<Frame>,
    caused: Vec<VecDeque<Frame>>,
    /// Python and Ruby say so when they depart from their usual order.
    innermost_last: Option<bool>,
}

impl Stacks {
    fn notice_heading(&mut self, line: &str) {
        if line.contains("Caused by: ") {
            self.caused.push(std::mem::take(&mut self.current));
        } else if line.contains("(most recent call ") || line.contains("___ ") {
            self.finish();
            self.innermost_last = Some(!line.contains("call first"));
        }
    }

    fn add(&mut self, frame: Frame) {
        let is_python = frame.path.ends_with(".py");
        if self.innermost_last.unwrap_or(is_python) && (is_python || frame.path.ends_with(".rb")) {
            self.current.push_front(frame);
        } else {
            self.current.push_back(frame);
        }
    }

    fn finish(&mut self) {
        self.finished.push(std::mem::take(&mut self.current));
        self.finished.extend(self.caused.drain(..).rev());
    }
}

pub fn read_failure(text: &str) -> Failure {
    let plain = pattern!(r"\x1b\[[0-9;]*[A-Za-z]|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)").replace_all(text, "");
    // Web pages and chat programs keep indentation with no-break spaces.
    let plain = plain.replace('\u{a0}', " ");
    let unescaped: Vec<Cow<'_, str>> = plain.lines().map(unescape).collect();
    let all = unescaped.iter().flat_map(|line| line.lines());
    let lines: Vec<&str> = all.map(|line| &line[..line.floor_char_boundary(limits::LINE_BYTES)]).collect();
    let (mut stacks, mut complaints, mut mentions) = (Stacks::default(), Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate() {
        let (previous, next) = (at.checked_sub(1).map_or("", |at| lines[at]), lines.get(at + 1).unwrap_or(&""));
        stacks.notice_heading(line);
        match labelled_frame(line, next).map(|frame| (frame, Setting::Frame)).or_else(|| place(line, previous)) {
            Some((frame, Setting::Frame)) => stacks.add(frame),
            Some((frame, Setting::Complaint)) => complaints.push(frame),
            Some((frame, Setting::Mention)) => mentions.push(frame),
            None => {}
        }
    }
    stacks.finish();
    Failure {
        frames: stacks.finished.into_iter().flatten().collect(),
        complaints,
        mentions,
        headline: headline(&lines),
    }
}

/// A structured log holds a whole trace in one string.
fn unescape(line: &str) -> Cow<'_, str> {
    if !line.contains(r"\n\t") && !line.contains(r"\n  ") {
        return Cow::Borrowed(line);
    }
    pattern!(r#"\\([nrt"\\/])"#).replace_all(line, |found: &Captures<'_>| match &found[1] {
        "n" => "\n".to_owned(),
        "r" | "t" => " ".to_owned(),
        other => other.to_owned(),
    })
}

fn frame(found: &Captures<'_>) -> Option<Frame> {
    Some(Frame {
        path: found["path"].replace('\\', "/").replace("%20", " "),
        line: found["line"].parse().ok().filter(|&line| line > 0)?,
        function: found.name("function").map_or("", |name| name.as_str()).to_owned(),
        ..Frame::default()
    })
}

/// Python's and the JVM's frames, which nothing else resembles.
fn labelled_frame(line: &str, next: &str) -> Option<Frame> {
    let python = pattern!(r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:,? in (?<function>\S+))?"#);
    if let Some(found) = python.captures(line) {
        return Some(Frame { quotation: next.trim_end().to_owned(), ..frame(&found)? });
    }
    let jvm = pattern!(
        r"(?x)(?:^|[\s/]) (?:(?<package>[^\s/()]+)\.)? [^\s/().]+ \. (?<function>[^/().]+)
          \( (?<path>[^\s/():]+\.(?:java|kt|scala|groovy)) : (?<line>[0-9]+) \)"
    );
    let found = jvm.captures(line)?;
    let package = found.name("package").map_or("", |package| package.as_str());
    Some(Frame { package: Some(package.to_owned()), ..frame(&found)? })
}

/// A file and a line in any other spelling.
fn place(line: &str, previous: &str) -> Option<(Frame, Setting)> {
    let spelt = pattern!(
        r#"(?x)(?<path>(?:(?-u:\b)[A-Za-z]:)?[^\s:'"`()\[\]<>,=|]*\.[A-Za-z][A-Za-z0-9+]{0,7})
           (?: :\[? | \( | :line\ | (?:\ on)?\ line\ ) (?<line>[0-9]+)"#
    );
    // In a gdb frame, an argument before the place can look like one too.
    let is_numbered = pattern!(r"(?:^|\s)\#[0-9]+\s").is_match(line);
    let found = if is_numbered { spelt.captures_iter(line).last() } else { spelt.captures(line) }?;
    let (before, after) = (&line[..found.get_match().start()], &line[found.get_match().end()..]);
    let leads_to_frame = pattern!(
        r"(?x)(?:^\s?|\s\s|\t|[|>\]):]\s)(?:at|by\ 0x[0-9A-F]+:)\s(?:.*[(/:]\s?|async\ |.*\)\ in\ )?$ | panicked\ at\ (?:.*,\ )?$"
    );
    let ends_frame = pattern!(
        r"(?x)^(?: :in\ [`'] | :\ in\ \S+$ | :\ ?$ | :\ [A-Za-z.]*(?:Error|Exception)$ | \ \+0x[0-9a-f]+
          | [0-9:,)]*:\ (?:fatal\ |runtime\ )?error | :\ .*Assertion\ .*\ failed )"
    );
    let is_go_frame = before.ends_with(['\t', ' ']) && after.is_empty() && previous.ends_with(')');
    let is_rust_error = before.ends_with("--> ") && pattern!(r"(?-u)\berror(?:\[E[0-9]+\])?:").is_match(previous);
    let says_error = pattern!(r"(?i-u)error|exception|fatal|panic|assert|fail");
    let setting = if pattern!(r"(?i-u): (?:warning|note)\b|included from").is_match(line) {
        Setting::Mention
    } else if is_numbered
        || leads_to_frame.is_match(before)
        || ends_frame.is_match(after)
        || is_go_frame
        || is_rust_error
    {
        Setting::Frame
    } else if says_error.is_match(before) || says_error.is_match(after) {
        Setting::Complaint
    } else {
        Setting::Mention
    };
    Some((Frame { function: function(line, previous).to_owned(), ..frame(&found)? }, setting))
}

fn function<'a>(line: &'a str, previous: &'a str) -> &'a str {
    let in_line = pattern!(
        r"(?x)\#[0-9]+\s+(?:0x[0-9a-f]+\ in\ )?([^\s(]+) | 0x[0-9A-F]+:\ ([^\s(]+)
          | :\ ?in\ [`']?(?:[a-z]+\ (?:\(.*\)\ )?in\ )?([^\s']+) | \sat\ (?:async\ |new\ )?([^\s(]+)\ \("
    );
    // Go and Rust name it on the line before.
    let above = pattern!(r"([^\s/]+)\([^()]*\)$|\s[0-9]+: +(?:0x[0-9a-f]+ - )?(\S.*)$");
    let is_continuation = pattern!(r"^\s+(?:at )?\S+(?: \+0x[0-9a-f]+)?$").is_match(line);
    let found = in_line.captures(line).or_else(|| above.captures(previous).filter(|_| is_continuation));
    found.and_then(|found| found.iter().skip(1).flatten().next()).map_or("", |name| name.as_str())
}

/// The first line that says what went wrong; empty when none does.
pub fn read_headline(text: &str) -> String {
    headline(&text.lines().collect::<Vec<_>>())
}

fn headline(lines: &[&str]) -> String {
    const LONGEST: usize = 200;
    let complaint = pattern!(
        r"(?x)(?:[A-Za-z0-9_.]*(?:Error|Exception)|panic|(?:fatal\ |runtime\ )?error(?:\[E[0-9]+\])?|[A-Za-z]+Sanitizer):\ .*
          | Assertion\ .* | signal\ SIG.* | [^:]*\([A-Za-z:]*Error\)$ | [A-Za-z0-9_.]+(?:Error|Exception)$"
    );
    let said = lines.iter().enumerate().find_map(|(at, line)| match line.contains("panicked at ") {
        true if line.ends_with(':') => lines.get(at + 1).copied(),
        true => line.split_once("panicked at ").map(|(_, message)| message),
        false => complaint.find(line).map(|found| found.as_str()),
    });
    said.unwrap_or_default().trim().chars().take(LONGEST).collect()
}

#[cfg(test)]
mod tests {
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
            ("    at Box.get (/s/a.js:4:2)\n    at file:///s/b.mjs:7:1", "/s/a.js:4 Box.get, ///s/b.mjs:7"),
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
}
