//! Finds the line of a failure that says what went wrong.

use crate::text::message::pattern;

/// A headline is cut to this many characters, since it serves as a title.
const LONGEST_HEADLINE: usize = 200;
/// Rust's message for a panic holds these words.
const RUST_PANIC: &str = "panicked at ";

/// Returns the first line that says what went wrong, or an empty text when none does.
pub fn read_headline(text: &str) -> String {
    // pytest prints the test's source first, which may quote an error too. It marks the real one with an `E`.
    let mut marked_lines = text.lines().filter(|line| line.starts_with("E  "));
    if let Some(headline) = marked_lines.find_map(|line| error_message(line, None)) {
        return headline;
    }
    let next_lines = text.lines().skip(1).map(Some).chain([None]);
    text.lines().zip(next_lines).find_map(|(line, next_line)| error_message(line, next_line)).unwrap_or_default()
}

/// Returns the error message that a line holds or announces, without any prefix that a log has put before it.
pub fn error_message(line: &str, next_line: Option<&str>) -> Option<String> {
    if let Some((_, after_panic)) = line.split_once(RUST_PANIC) {
        // Newer versions of Rust end this line with a colon, and put the message on the next.
        return if line.ends_with(':') { next_line } else { Some(after_panic) }.map(as_headline);
    }
    // Ruby puts the message after the innermost frame, and PHP after its own words for a crash.
    if let Some(captures) = pattern!(r"(?::[0-9]+:in [`'][^']*': |Fatal error: +Uncaught )(.+)").captures(line) {
        return Some(as_headline(&captures[1]));
    }
    let message = pattern!(
        r"(?x)(?:[A-Za-z0-9_.]*(?:Error|Exception)|panic|(?:fatal\ |runtime\ )?error(?:\[E[0-9]+\])?|[A-Za-z]+Sanitizer):\ .*
          | Assertion\ .* | signal\ SIG.* | [^:]*\([A-Za-z:]*Error\)$ | [A-Za-z0-9_.]+(?:Error|Exception)$
          | (?-u:\b)(?:BUG:\ |UBSAN:\ |kernel\ BUG\ at\ |Unable\ to\ handle\ kernel\ |general\ protection\ fault|WARNING:\ CPU:).*"
    );
    message.find(line).map(|message| as_headline(message.as_str()))
}

/// Returns as much of a message as can serve as a title.
pub fn as_headline(message: &str) -> String {
    message.trim().lines().next().unwrap_or_default().chars().take(LONGEST_HEADLINE).collect()
}

#[test]
fn an_error_that_a_tests_source_quotes_is_not_its_failure() {
    let output = "    def test_pager():\n        \"\"\"It gave ``TypeError: bytes``.\"\"\"\n>       page()\nE       KeyError: 'less'\n";
    assert_eq!(read_headline(output), "KeyError: 'less'");
}
