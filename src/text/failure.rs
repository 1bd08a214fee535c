//! Reads a pasted stack trace, compiler error or log for the places in the code that it names, and for the line that says
//! what went wrong.

use std::borrow::Cow;
use std::collections::VecDeque;

use regex::Captures;

use crate::base::limits;
use crate::text::message::pattern;

/// A headline is cut to this many characters, since it serves as a title.
const LONGEST_HEADLINE: usize = 200;
/// Rust's message for a panic holds these words.
const RUST_PANIC: &str = "panicked at ";

/// A place in the code that a failure names: a frame of a stack, or a file and line in some other message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The path as the failing program knew it, with forward slashes.
    pub path: String,
    /// The line counts from 1.
    pub line: u32,
    /// The name is empty when the text gives none.
    pub function: String,
    /// The JVM names a package in place of a folder.
    pub package: Option<String>,
    /// For a Python frame, this is the next line of the text, where Python quotes the source.
    pub quotation: String,
}

/// What was read from the text of a failure. Its three lists of places go from the most telling to the least.
#[derive(Debug, Default)]
pub struct Failure {
    /// The frames of stacks, and a compiler's errors. The root cause comes first, and within it the innermost frame.
    pub frames: Vec<Frame>,
    /// The places in other lines that speak of a failure.
    pub complaints: Vec<Frame>,
    /// The places in warnings, notes and other lines of a log.
    pub mentions: Vec<Frame>,
    /// The first line that says what went wrong, which is empty when none does.
    pub headline: String,
}

/// Says in which list of a `Failure` a place belongs, going by the rest of its line.
enum PlaceRole {
    StackFrame,
    Complaint,
    Mention,
}

/// Says in which order a runtime prints the frames of a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StackOrder {
    InnermostFirst,
    InnermostLast,
}

/// Collects frames in the order of the text, and returns them with the root cause and the innermost frame first.
#[derive(Default)]
struct StackCollector {
    /// The frames of the stacks that have ended, already in their final order.
    finished: Vec<Frame>,
    /// The stack that is being read, with its innermost frame first.
    current: VecDeque<Frame>,
    /// The stacks that the current one caused, as printed above each "Caused by:".
    consequences: Vec<VecDeque<Frame>>,
    /// Python and Ruby state the order in a heading when they depart from their usual one.
    stated_order: Option<StackOrder>,
}

impl StackCollector {
    /// Starts a new stack if the line is a heading: the JVM's "Caused by:", a traceback's, or pytest's underscores.
    fn notice_heading(&mut self, line: &str) {
        if line.contains("Caused by: ") {
            self.consequences.push(std::mem::take(&mut self.current));
        } else if line.contains("(most recent call ") || line.contains("___ ") {
            self.finish_stack();
            let order =
                if line.contains("call first") { StackOrder::InnermostFirst } else { StackOrder::InnermostLast };
            self.stated_order = Some(order);
        }
    }

    fn add(&mut self, frame: Frame) {
        let order = if frame.path.ends_with(".py") {
            self.stated_order.unwrap_or(StackOrder::InnermostLast)
        } else if frame.path.ends_with(".rb") {
            self.stated_order.unwrap_or(StackOrder::InnermostFirst)
        } else {
            StackOrder::InnermostFirst
        };
        match order {
            StackOrder::InnermostFirst => self.current.push_back(frame),
            StackOrder::InnermostLast => self.current.push_front(frame),
        }
    }

    fn finish_stack(&mut self) {
        self.finished.extend(self.current.drain(..));
        self.finished.extend(self.consequences.drain(..).rev().flatten());
    }

    fn into_frames(mut self) -> Vec<Frame> {
        self.finish_stack();
        self.finished
    }
}

pub fn read_failure(text: &str) -> Failure {
    let plain = without_formatting(text);
    let unescaped: Vec<Cow<'_, str>> = plain.lines().map(unescape_embedded_trace).collect();
    let whole_lines = unescaped.iter().flat_map(|text| text.lines());
    let lines: Vec<&str> = whole_lines.map(|line| &line[..line.floor_char_boundary(limits::LINE_BYTES)]).collect();

    let mut stacks = StackCollector::default();
    let mut complaints = Vec::new();
    let mut mentions = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let previous_line = if index > 0 { lines[index - 1] } else { "" };
        let next_line = lines.get(index + 1).copied().unwrap_or_default();
        stacks.notice_heading(line);
        match read_line(line, previous_line, next_line) {
            Some((frame, PlaceRole::StackFrame)) => stacks.add(frame),
            Some((frame, PlaceRole::Complaint)) => complaints.push(frame),
            Some((frame, PlaceRole::Mention)) => mentions.push(frame),
            None => {}
        }
    }
    Failure { frames: stacks.into_frames(), complaints, mentions, headline: find_headline(&lines) }
}

/// Removes a terminal's colours and links, and turns into plain spaces the no-break spaces with which web pages and chat
/// programs keep indentation.
fn without_formatting(text: &str) -> String {
    let escape_sequence = pattern!(r"\x1b\[[0-9;]*[A-Za-z]|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)");
    escape_sequence.replace_all(text, "").replace('\u{a0}', " ")
}

/// Turns a line of a structured log, which holds a whole trace in one JSON string, back into several lines.
fn unescape_embedded_trace(line: &str) -> Cow<'_, str> {
    if !line.contains(r"\n\t") && !line.contains(r"\n  ") {
        return Cow::Borrowed(line);
    }
    pattern!(r#"\\([nrt"\\/])"#).replace_all(line, |escape: &Captures<'_>| match &escape[1] {
        "n" => "\n".to_owned(),
        "r" | "t" => " ".to_owned(),
        other => other.to_owned(),
    })
}

/// Returns the place that a line names, if it names one. Python's and the JVM's frames are tried first, since nothing
/// else resembles them.
fn read_line(line: &str, previous_line: &str, next_line: &str) -> Option<(Frame, PlaceRole)> {
    let python = pattern!(r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:,? in (?<function>\S+))?"#);
    let frame = match python.captures(line) {
        Some(captures) => {
            frame_from(&captures).map(|frame| Frame { quotation: next_line.trim_end().to_owned(), ..frame })
        }
        None => read_jvm_frame(line),
    };
    match frame {
        Some(frame) => Some((frame, PlaceRole::StackFrame)),
        None => read_other_place(line, previous_line),
    }
}

/// Builds a frame from the groups `path`, `line` and perhaps `function`. Returns `None` for an impossible line number.
fn frame_from(captures: &Captures<'_>) -> Option<Frame> {
    Some(Frame {
        path: captures["path"].replace('\\', "/").replace("%20", " "),
        line: captures["line"].parse().ok().filter(|&line| line > 0)?,
        function: captures.name("function").map_or("", |name| name.as_str()).to_owned(),
        ..Frame::default()
    })
}

/// Reads a frame such as `at org.example.Box.get(Box.java:3)`.
fn read_jvm_frame(line: &str) -> Option<Frame> {
    let jvm = pattern!(
        r"(?x)(?:^|[\s/]) (?:(?<package>[^\s/()]+)\.)? [^\s/().]+ \. (?<function>[^/().]+)
          \( (?<path>[^\s/():]+\.(?:java|kt|scala|groovy)) : (?<line>[0-9]+) \)"
    );
    let captures = jvm.captures(line)?;
    let package = captures.name("package").map_or("", |package| package.as_str());
    Some(Frame { package: Some(package.to_owned()), ..frame_from(&captures)? })
}

/// Reads a file and a line in any other spelling, such as `a.c:7`, `a.ts(7,2)` or `a.php on line 7`.
fn read_other_place(line: &str, previous_line: &str) -> Option<(Frame, PlaceRole)> {
    let place = pattern!(
        r#"(?x)(?<path>(?:(?-u:\b)[A-Za-z]:)?[^\s:'"`()\[\]<>,=|]*\.[A-Za-z][A-Za-z0-9+]{0,7})
           (?: :\[? | \( | :line\ | (?:\ on)?\ line\ ) (?<line>[0-9]+)"#
    );
    // Gdb and the sanitizers number their frames. There, an argument before the place can look like a place too.
    let is_numbered_frame = pattern!(r"(?:^|\s)\#[0-9]+\s").is_match(line);
    let captures = if is_numbered_frame { place.captures_iter(line).last() } else { place.captures(line) }?;
    let before = &line[..captures.get_match().start()];
    let after = &line[captures.get_match().end()..];

    let is_warning = pattern!(r"(?i-u): (?:warning|note)\b|included from").is_match(line);
    let role = if is_warning {
        PlaceRole::Mention
    } else if is_numbered_frame || is_frame_or_compiler_error(before, after, previous_line) {
        PlaceRole::StackFrame
    } else if speaks_of_failure(before) || speaks_of_failure(after) {
        PlaceRole::Complaint
    } else {
        PlaceRole::Mention
    };
    Some((Frame { function: function_name(line, previous_line).to_owned(), ..frame_from(&captures)? }, role))
}

/// Tells from the text before and after a place whether it is a frame of a stack or the site of a compiler's error.
fn is_frame_or_compiler_error(before: &str, after: &str, previous_line: &str) -> bool {
    // Node, .NET and Rust put "at" before a frame, and Valgrind puts "at" or "by" and an address.
    let start_of_frame = pattern!(
        r"(?x)(?:^\s?|\s\s|\t|[|>\]):]\s)(?:at|by\ 0x[0-9A-F]+:)\s(?:.*[(/:]\s?|async\ |.*\)\ in\ )?$ | panicked\ at\ (?:.*,\ )?$"
    );
    // Ruby, pytest, Go, compilers and C's assert are known by what they put after the place.
    let end_of_frame = pattern!(
        r"(?x)^(?: :in\ [`'] | :\ in\ \S+$ | :\ ?$ | :\ [A-Za-z.]*(?:Error|Exception)$ | \ \+0x[0-9a-f]+
          | [0-9:,)]*:\ (?:fatal\ |runtime\ )?error | :\ .*Assertion\ .*\ failed )"
    );
    let is_go_frame = before.ends_with(['\t', ' ']) && after.is_empty() && previous_line.ends_with(')');
    let is_rust_error = before.ends_with("--> ") && pattern!(r"(?-u)\berror(?:\[E[0-9]+\])?:").is_match(previous_line);
    start_of_frame.is_match(before) || end_of_frame.is_match(after) || is_go_frame || is_rust_error
}

fn speaks_of_failure(text: &str) -> bool {
    pattern!(r"(?i-u)error|exception|fatal|panic|assert|fail").is_match(text)
}

/// Returns the name of the function that goes with the place on a line, which is empty when the text gives none.
fn function_name<'a>(line: &'a str, previous_line: &'a str) -> &'a str {
    // The alternatives are for gdb and the sanitizers, for Valgrind, for Ruby and pytest, and for Node.
    let on_same_line = pattern!(
        r"(?x)\#[0-9]+\s+(?:0x[0-9a-f]+\ in\ )?([^\s(]+) | 0x[0-9A-F]+:\ ([^\s(]+)
          | :\ ?in\ [`']?(?:[a-z]+\ (?:\(.*\)\ )?in\ )?([^\s']+) | \sat\ (?:async\ |new\ )?([^\s(]+)\ \("
    );
    if let Some(captures) = on_same_line.captures(line) {
        return first_group(&captures);
    }
    // Go and Rust name the function on one line, and put the place alone on the next.
    let holds_only_a_place = pattern!(r"^\s+(?:at )?\S+(?: \+0x[0-9a-f]+)?$").is_match(line);
    if !holds_only_a_place {
        return "";
    }
    let on_previous_line = pattern!(r"([^\s/]+)\([^()]*\)$|\s[0-9]+: +(?:0x[0-9a-f]+ - )?(\S.*)$");
    on_previous_line.captures(previous_line).map_or("", |captures| first_group(&captures))
}

/// Returns the text of the first group that matched, in a pattern whose alternatives each have one group.
fn first_group<'a>(captures: &Captures<'a>) -> &'a str {
    captures.iter().skip(1).flatten().next().map_or("", |group| group.as_str())
}

/// Returns the first line that says what went wrong, or an empty text when none does.
pub fn read_headline(text: &str) -> String {
    find_headline(&text.lines().collect::<Vec<_>>())
}

fn find_headline(lines: &[&str]) -> String {
    for (index, line) in lines.iter().enumerate() {
        if let Some(message) = error_message(line, lines.get(index + 1).copied()) {
            return message.trim().chars().take(LONGEST_HEADLINE).collect();
        }
    }
    String::new()
}

/// Returns the error message that a line holds or announces, without any prefix that a log has put before it.
fn error_message<'a>(line: &'a str, next_line: Option<&'a str>) -> Option<&'a str> {
    if let Some((_, after_panic)) = line.split_once(RUST_PANIC) {
        // Newer versions of Rust end this line with a colon, and put the message on the next.
        return if line.ends_with(':') { next_line } else { Some(after_panic) };
    }
    let message = pattern!(
        r"(?x)(?:[A-Za-z0-9_.]*(?:Error|Exception)|panic|(?:fatal\ |runtime\ )?error(?:\[E[0-9]+\])?|[A-Za-z]+Sanitizer):\ .*
          | Assertion\ .* | signal\ SIG.* | [^:]*\([A-Za-z:]*Error\)$ | [A-Za-z0-9_.]+(?:Error|Exception)$"
    );
    message.find(line).map(|message| message.as_str())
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
