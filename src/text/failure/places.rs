//! Reads a file and a line wherever a compiler, a debugger, a log, Go, Rust, Ruby or pytest names one, and tells from the
//! rest of the line how much that place says about the failure.

use regex::Captures;

use super::frame::Frame;
use crate::text::message::pattern;

/// Says in which list of a `Failure` a place belongs, going by the rest of its line.
pub enum PlaceRole {
    StackFrame,
    Complaint,
    Mention,
}

/// Reads a file and a line such as `a.c:7`, `a.ts(7,2)` or `a.php on line 7`. A name in the path may be in
/// brackets, as the routes of web frameworks are, and a query may follow it.
pub fn read_place(line: &str, previous_line: &str) -> Option<(Frame, PlaceRole)> {
    let place = pattern!(
        r#"(?x)(?<path>(?:(?-u:\b)[A-Za-z]:)?(?:[^\s:'"`()\[\]<>,=|]|/\[+[A-Za-z0-9_.=-]+\]+|/\([A-Za-z0-9_.-]+\))*
           \.[A-Za-z][A-Za-z0-9+]{0,7}) (?:\?[^\s:()]*)?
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
    Some((Frame { function: function_name(line, previous_line).to_owned(), ..Frame::from_captures(&captures)? }, role))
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
