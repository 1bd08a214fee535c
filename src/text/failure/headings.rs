//! Recognises the lines with which each runtime starts a stack.

use regex::Regex;

use crate::text::message::pattern;

/// Says in which order a runtime prints the frames of a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StackOrder {
    InnermostFirst,
    InnermostLast,
}

/// Says how a stack is related to those that were printed before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StackRelation {
    /// It ranks after them. It is another failure, an error that they led to, or the next member of a group.
    Later,
    /// It caused the stack above it.
    Cause,
    /// The stack above it only gathers other errors, which follow.
    Members,
    /// It failed while the stack above it was cleaning up.
    Suppressed,
    /// It is a goroutine that was not running.
    Waiting,
}

/// A line that starts a stack.
pub struct StackHeading {
    pub relation: StackRelation,
    /// The width of the space just before the heading, which shows nesting even after a log's prefix.
    pub indent: usize,
    /// Python and Ruby state their order of frames in some headings.
    pub stated_order: Option<StackOrder>,
}

impl StackHeading {
    pub fn new(relation: StackRelation, indent: usize) -> Self {
        Self { relation, indent, stated_order: None }
    }
}

/// Returns the heading that a line is, if it is one. `previous_filled` is the nearest line above that is not blank.
pub fn read_heading(line: &str, previous_line: &str, previous_filled: &str) -> Option<StackHeading> {
    python_heading(line)
        .or_else(|| nested_heading(line))
        .or_else(|| ruby_heading(line, previous_line))
        .or_else(|| goroutine_heading(line, previous_filled))
        .or_else(|| test_heading(line))
}

/// Returns the length of a pattern's first group, which holds the indentation, or `None` when it does not match.
fn indent_of(heading: &Regex, line: &str) -> Option<usize> {
    heading.captures(line).map(|captures| captures[1].len())
}

/// Python prints a cause before the error that it led to. Inside a group, a bar or a plus starts every line.
fn python_heading(line: &str) -> Option<StackHeading> {
    let heading = pattern!(
        r"(?x)([\ \t]*) (?:[|+]\ )? (?: [A-Z][A-Za-z\ ]*(?:0x[0-9a-f]+\ )?\(most\ recent\ call\ (?:first|last)\) | \(most\ recent\ call
          | The\ above\ exception\ was\ the\ direct\ cause | During\ handling\ of\ the\ above\ exception | ___\ )"
    );
    let indent = indent_of(heading, line)?;
    let order = if line.contains("call first") { StackOrder::InnermostFirst } else { StackOrder::InnermostLast };
    Some(StackHeading { stated_order: Some(order), ..StackHeading::new(StackRelation::Later, indent) })
}

/// Reads the headings of errors that are printed below the error which holds them.
fn nested_heading(line: &str) -> Option<StackHeading> {
    // The alternatives are for the JVM, RSpec and PHPUnit, for Node, for jest, and for Monolog.
    let cause = pattern!(
        r"(?x)([\ \t]*) (?: (?:Caused|caused)\ [Bb]y(?::|$) | \[cause\]:\  | cause:\ [A-Za-z]*Error | Cause:$ | \[previous\ exception\] )"
    );
    // The alternatives are for Node, for jest, and for Python.
    let members = pattern!(r"([ \t]*)(?:\[errors\]: \[|Errors contained in AggregateError:|\+-\+-+ 1 -)");
    let suppressed = pattern!(r"([ \t]*)Suppressed: ");
    [(cause, StackRelation::Cause), (members, StackRelation::Members), (suppressed, StackRelation::Suppressed)]
        .into_iter()
        .find_map(|(heading, relation)| Some(StackHeading::new(relation, indent_of(heading, line)?)))
}

/// Ruby has no heading for a cause. It prints the innermost frame with the message, straight after the wrapper's frames.
/// Where it numbers the frames, the whole order is reversed.
fn ruby_heading(line: &str, previous_line: &str) -> Option<StackHeading> {
    let with_message = pattern!(r":[0-9]+:in [`'][^']*': ");
    let numbered = pattern!(r"\s[0-9]+: from \S");
    let relation = if numbered.is_match(line) && with_message.is_match(previous_line) {
        StackRelation::Later
    } else if !with_message.is_match(line) || numbered.is_match(previous_line) {
        return None;
    } else if pattern!(r":[0-9]+:in [`']|\.\.\. [0-9]+ levels\.\.\.").is_match(previous_line) {
        StackRelation::Cause
    } else {
        StackRelation::Later
    };
    Some(StackHeading::new(relation, 0))
}

/// Go may print every goroutine, but only one that was running can have crashed. After a crash in C code, that one
/// counts as being in a system call, and is printed straight after the signal.
fn goroutine_heading(line: &str, previous_line: &str) -> Option<StackHeading> {
    let captures = pattern!(r"goroutine [0-9]+ (?:gp=[^\[]*)?\[(?<state>[a-zA-Z]+).*\]:").captures(line)?;
    let crashed_in_c = &captures["state"] == "syscall" && previous_line.contains("signal arrived during");
    let is_running = &captures["state"] == "running" || crashed_in_c;
    Some(StackHeading::new(if is_running { StackRelation::Later } else { StackRelation::Waiting }, 0))
}

/// Jest puts a bullet before each failed test. Mocha, RSpec and PHPUnit number them.
fn test_heading(line: &str) -> Option<StackHeading> {
    pattern!(r"^\s*(?:●|[0-9]+\)) ").is_match(line).then(|| StackHeading::new(StackRelation::Later, 0))
}
