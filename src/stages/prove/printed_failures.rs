//! Reads the failures that a run printed. There is a reader for each way in which test runners print them.

use crate::text::failure::read_headline;
use crate::text::message::pattern;

/// A message takes at most this many lines, which is enough for the expected and the actual value.
const MESSAGE_LINES: usize = 6;
/// A report of one failure is looked through for this many lines, so that a huge log is read in linear time.
const REPORT_LINES: usize = 400;

/// One failure in a run's output, without what differs from one run to the next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrintedFailure {
    /// This is the text of the test's failing line, or else the test's name. It is empty when the output has neither.
    pub place: String,
    /// This starts with the type of the exception, if there is one.
    pub message: String,
    pub source: FailureSource,
}

/// Tells how sure it is that some text is what made a test fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FailureSource {
    /// A runner or an interpreter gave it as the cause.
    Reported,
    /// It reads like an error, but may only have been logged.
    Mentioned,
}

impl PrintedFailure {
    fn new(source: FailureSource, place: &str, message: &str) -> Self {
        Self { place: masked(place), message: masked(message), source }
    }

    /// Returns the type of the exception, or an empty text when the message names none.
    pub fn kind(&self) -> &str {
        pattern!(r"^\w*(?:Error|Exception|Warning)\b").find(&self.message).map_or("", |kind| kind.as_str())
    }
}

/// A reader is given the output from some line on, and returns the failure whose report starts at that line.
type TestOutputReader = fn(&[&str]) -> Option<PrintedFailure>;

const READERS: [TestOutputReader; 7] =
    [python_traceback, pytest_section, tap_failure, jest_failure, thrown_error, rust_panic, go_message];

/// Returns every failure in the output, in the order in which they were printed.
pub fn read_failures(output: &str) -> Vec<PrintedFailure> {
    let lines: Vec<&str> = output.lines().collect();
    let mut failures = Vec::new();
    for start in 0..lines.len() {
        let report = &lines[start..lines.len().min(start + REPORT_LINES)];
        failures.extend(READERS.iter().find_map(|read| read(report)).or_else(|| mentioned_error(report[0])));
    }
    failures
}

/// Returns the text with its addresses, times, line numbers and temporary names replaced, and its spaces evened out.
fn masked(text: &str) -> String {
    let changing = pattern!(
        r#"(?x) 0x[0-9a-fA-F.]+ | \.\.\.[0-9a-fx]{4,}
          | [^\s'"(]*(?:/tmp/|/var/folders/|/git-szz/runs/)[^\s'")]* | \btmp[a-z0-9_]{8}\b
          | (?-u:\b)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
          | [0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T\ ][0-9:.,]+ | [0-9]{2}:[0-9]{2}:[0-9.]+
          | (?-u:\b)[0-9.]+\ ?(?:ns|µs|ms|s)(?-u:\b)
          | [A-Za-z0-9_./-]+\.[a-z]{1,4}(?::[0-9]+)+ | (?:localhost|127\.0\.0\.1):[0-9]+ | (?:pid|id)[=\ ]'?[0-9]{4,}"#
    );
    let text = changing.replace_all(text, "_").split_whitespace().collect::<Vec<_>>().join(" ");
    // An exception keeps its name when it moves to another module.
    pattern!(r"^(?:\w+\.)+(\w+(?::|$))").replace(&text, "$1").into_owned()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Joins the first few of these lines that are not blank.
fn joined<'t>(lines: impl Iterator<Item = &'t &'t str>) -> String {
    lines.map(|line| line.trim()).filter(|line| !line.is_empty()).take(MESSAGE_LINES).collect::<Vec<_>>().join(" ")
}

/// Reads a traceback, as Python and unittest print it. The place is the test's own line, since the lines of the code
/// under test change from commit to commit.
fn python_traceback(lines: &[&str]) -> Option<PrintedFailure> {
    if lines[0] != "Traceback (most recent call last):" {
        return None;
    }
    let end = 1 + lines[1..].iter().position(|line| !line.is_empty() && indent_of(line) == 0)?;
    let frames = || (1..end).filter(|&index| lines[index].starts_with("  File "));
    let frame = frames().find(|&index| lines[index].contains(", in test")).or_else(|| frames().next())?;
    let place = if lines[frame + 1].starts_with("    ") { lines[frame + 1] } else { "" };
    let next_line = lines[end + 1..].iter().find(|line| !line.is_empty());
    let was_caught = next_line.is_some_and(|line| line.contains("he above exception"));
    let source = if was_caught { FailureSource::Mentioned } else { FailureSource::Reported };
    Some(PrintedFailure::new(source, place, lines[end]))
}

/// Reads the section that pytest prints for a failed test, in which `>` marks the failing line and `E` the error.
fn pytest_section(lines: &[&str]) -> Option<PrintedFailure> {
    let is_heading = |line: &str| line.starts_with('_') && pattern!(r"^_+ .*[^_ ].* _+$").is_match(line);
    if !is_heading(lines[0]) {
        return None;
    }
    let length = lines[1..].iter().take_while(|line| !is_heading(line) && !line.starts_with("===")).count();
    let section = &lines[1..=length];
    // Of a chain of exceptions, the last is the one that failed the test.
    let last = &section[section.iter().rposition(|line| line.contains("he above exception")).unwrap_or(0)..];
    let message = last.iter().find_map(|line| line.strip_prefix("E  "))?;
    let marked_line = last.iter().find_map(|line| line.strip_prefix("> "));
    // An old commit may set `--tb=short`, under which the failing line follows the test's name and has no mark.
    let line_below_name = || last.iter().skip_while(|line| !pattern!(r"^\S.*:[0-9]+: in test").is_match(line)).nth(1);
    let place = marked_line.or_else(|| line_below_name().copied()).unwrap_or_default();
    Some(PrintedFailure::new(FailureSource::Reported, place, message))
}

/// Reads a `not ok` line with the YAML below it, as node:test and tape print them.
fn tap_failure(lines: &[&str]) -> Option<PrintedFailure> {
    let numbered_name = lines[0].trim_start().strip_prefix("not ok ")?;
    let name = numbered_name.trim_start_matches(|character: char| character.is_ascii_digit());
    let details: Vec<&str> = lines[1..]
        .iter()
        .copied()
        .take_while(|line| line.is_empty() || indent_of(line) > indent_of(lines[0]))
        .collect();
    // These only say that something inside a suite or a file failed.
    let is_summary = details.iter().any(|line| line.contains("'subtestsFailed'") || line.contains(" exitCode: "));
    if is_summary || name.contains("# TODO") {
        return None;
    }
    let key = pattern!(r"^\s*(?:error|operator|expected|actual):");
    let kind = details.iter().find_map(|line| line.trim_start().strip_prefix("name: "));
    let mut message = kind.map(|kind| format!("{}: ", kind.trim_matches('\''))).unwrap_or_default();
    for (index, line) in details.iter().enumerate().filter(|(_, line)| key.is_match(line)) {
        let block = details[index + 1..].iter().take_while(|next| next.is_empty() || indent_of(next) > indent_of(line));
        let value = line.trim_start().trim_start_matches("error: ").trim_end_matches("|-");
        message += &format!("{value} {} ", joined(block));
    }
    Some(PrintedFailure::new(FailureSource::Reported, name.trim_start_matches(" - "), &message))
}

/// Tells whether a line belongs to a JavaScript stack, or to the excerpt of source that comes before one.
fn is_stack_or_excerpt(line: &str) -> bool {
    pattern!(r"^\s*(?:# +)?(?:at |❯ |>? *[0-9]+ ?\|)").is_match(line)
}

/// Reads the report that jest prints below a bullet with the test's name.
fn jest_failure(lines: &[&str]) -> Option<PrintedFailure> {
    let name = lines[0].strip_prefix("  ● ").filter(|&name| name != "Console")?;
    let message = joined(lines[1..].iter().take_while(|line| !is_stack_or_excerpt(line)));
    Some(PrintedFailure::new(FailureSource::Reported, name, &message))
}

/// Reads an error with a stack, as Node, mocha and vitest print it.
fn thrown_error(lines: &[&str]) -> Option<PrintedFailure> {
    let heading = pattern!(r"^ *(?:# )?(?:Uncaught )?([A-Za-z]*(?:Error|Exception)(?: \[[A-Z_]+\])?: .*)");
    let first_line = heading.captures(lines[0])?.get(1)?.as_str();
    let stack =
        1 + lines[1..].iter().take_while(|line| !heading.is_match(line)).position(|line| is_stack_or_excerpt(line))?;
    // A line such as "Expected values to be equal:" is the same for every failure, and the values follow it.
    let values = if first_line.ends_with(':') {
        joined(lines[1..stack].iter())
    } else if is_shortened(first_line) {
        joined(lines[1..stack].iter().filter(|line| is_changed_line_of_diff(line)))
    } else {
        String::new()
    };
    // Tape repeats each failure in the form of an error, which lacks the values.
    let is_repeated = lines[stack].contains("Test.assert");
    let source = if is_repeated { FailureSource::Mentioned } else { FailureSource::Reported };
    Some(PrintedFailure::new(source, "", &format!("{first_line} {values}")))
}

/// Tells whether vitest or chai has left out parts of the values, so that different failures could read the same.
fn is_shortened(message: &str) -> bool {
    pattern!(r"…|\{ Object \(|\[ Array\([0-9]+\) \]").is_match(message)
}

fn is_changed_line_of_diff(line: &str) -> bool {
    let is_legend = pattern!(r"(?i)^\s*[-+] (?:expected|received|actual)\b").is_match(line);
    line.trim_start().starts_with(['-', '+']) && !is_legend
}

/// Reads a panic, in the form of Rust 1.73 and later or in the older one, with the two sides of a failed comparison.
fn rust_panic(lines: &[&str]) -> Option<PrintedFailure> {
    let (thread, rest) = lines[0].split_once("thread '")?.1.split_once('\'')?;
    let (_, after) = rest.split_once(" panicked at ")?;
    let first_line = if after.ends_with(':') { lines.get(1)? } else { after };
    let is_side = |line: &&&str| line.starts_with("  left:") || line.starts_with(" right:");
    let sides = joined(lines.iter().take(MESSAGE_LINES).filter(is_side));
    let test = thread.rsplit("::").next()?;
    Some(PrintedFailure::new(FailureSource::Reported, test, &format!("{first_line} {sides}")))
}

/// Reads a message of a Go test. Its log lines look just like its errors, so only a test's last counts as reported.
fn go_message(lines: &[&str]) -> Option<PrintedFailure> {
    let located = pattern!(r"^\s+[A-Za-z0-9_.-]+\.go:[0-9]+: ?(.*)");
    let first_line = located.captures(lines[0])?.get(1)?.as_str();
    let length = lines[1..].iter().take_while(|line| indent_of(line) > indent_of(lines[0])).count();
    let message = format!("{first_line} {}", joined(lines[1..=length].iter()));
    let is_last = lines.get(length + 1).is_none_or(|next| !located.is_match(next));
    Some(PrintedFailure::new(if is_last { FailureSource::Reported } else { FailureSource::Mentioned }, "", &message))
}

/// Reads any other line that says what went wrong, as a plain script, a compiler or a sanitizer prints it.
fn mentioned_error(line: &str) -> Option<PrintedFailure> {
    let headline = read_headline(line);
    let source = if line.starts_with("panic: ") { FailureSource::Reported } else { FailureSource::Mentioned };
    (!headline.is_empty()).then(|| PrintedFailure::new(source, "", &headline))
}
