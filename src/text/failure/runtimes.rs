//! Reads the frames of Python, the JVM, JavaScript and PHP, each of which has a form that nothing else resembles.

use super::frame::Frame;
use crate::text::message::pattern;

/// Returns the frame that a line is, if it is one of these runtimes'.
pub fn read_runtime_frame(line: &str, next_line: &str) -> Option<Frame> {
    python_frame(line, next_line)
        .or_else(|| jvm_frame(line))
        .or_else(|| javascript_frame(line))
        .or_else(|| php_frame(line, next_line))
}

/// Reads a frame such as `File "a.py", line 3, in f`.
fn python_frame(line: &str, next_line: &str) -> Option<Frame> {
    let python = pattern!(r#"File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:,? in (?<function>\S+))?"#);
    let frame = Frame::from_captures(&python.captures(line)?)?;
    Some(Frame { quotation: next_line.trim_end().to_owned(), ..frame })
}

/// Reads a frame such as `at org.example.Box.get(Box.java:3)`.
fn jvm_frame(line: &str) -> Option<Frame> {
    let jvm = pattern!(
        r"(?x)(?:^|[\s/]) (?:(?<package>[^\s/()]+)\.)? [^\s/().]+ \. (?<function>[^/().]+)
          \( (?<path>[^\s/():]+\.(?:java|kt|scala|groovy)) : (?<line>[0-9]+) \)"
    );
    let captures = jvm.captures(line)?;
    let package = captures.name("package").map_or("", |package| package.as_str());
    Some(Frame { package: Some(package.to_owned()), ..Frame::from_captures(&captures)? })
}

/// Reads a frame such as `at get (a.js:4:2)`. Its path may be a URL, and may hold spaces and brackets.
fn javascript_frame(line: &str) -> Option<Frame> {
    let forms = [
        // V8 puts the place in brackets when it names a function.
        pattern!(
            r"(?x)(?:^\s?|\s\s|\t|[|>\]):]\s) at\ (?:async\ |new\ )? (?<function>[^\s(]+) [^(]*\ \(
              (?<path>[^<>]+) : (?<line>[0-9]+) :[0-9]+ \) [\s{,]*$"
        ),
        pattern!(
            r"(?x)(?:^\s?|\s\s|\t|[|>\]):]\s) at\ (?:async\ )? (?<path>[^<>]+) : (?<line>[0-9]+) :[0-9]+ [\s{,]*$"
        ),
        // This is the form of Firefox and Safari.
        pattern!(r"(?:^|\s)(?<function>[^\s@]*)@(?<path>[a-z-]+://\S+):(?<line>[0-9]+):[0-9]+\s*$"),
        // This is the form of Vitest.
        pattern!(r"❯ (?:(?<function>\S+) )?(?<path>\S+):(?<line>[0-9]+):[0-9]+\s*$"),
    ];
    let frame = Frame::from_captures(&forms.iter().find_map(|form| form.captures(line))?)?;
    pattern!(r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)$").is_match(&frame.path).then_some(frame)
}

/// Reads a frame such as `#0 a.php(6): f()`, which names the function that the line calls and not the one that holds it.
/// The innermost place is not among these: it ends the error's message.
fn php_frame(line: &str, next_line: &str) -> Option<Frame> {
    let numbered = pattern!(r"(?:^|\s)#[0-9]+ (?<path>[^:]*(?::[\\/][^:]*)?\.(?:php|phtml|inc))\((?<line>[0-9]+)\): ");
    // PHPUnit prints each frame as a place alone on its line.
    let alone = pattern!(r"^\s*(?<path>\S+\.php):(?<line>[0-9]+)\s*$");
    let after_message = pattern!(r"^.* (?:in|at) (?<path>.+\.(?:php|phtml|inc)):(?<line>[0-9]+)\)?\s*$");
    let is_above_stack = next_line.contains("Stack trace:") || next_line.contains("[stacktrace]");
    let captures = if is_above_stack { after_message.captures(line) } else { None };
    Frame::from_captures(&captures.or_else(|| numbered.captures(line)).or_else(|| alone.captures(line))?)
}
