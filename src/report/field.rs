//! The labelled lines that the text reports put below a commit, such as `Confidence:  high`.

use crate::render::put;
use crate::render::width::write_wrapped;

/// The longest label fits in this many columns, with its colon and a space.
const LABEL_WIDTH: usize = 13;
/// A label stands this far from the margin.
const INDENT: &str = "    ";

/// Writes each value on a line of its own, with the label before the first. Writes nothing when there are no values.
pub fn write_field(out: &mut String, label: &str, values: impl IntoIterator<Item = String>) {
    let mut label = format!("{label}:");
    for value in values {
        put!(out, "{INDENT}{label:<LABEL_WIDTH$}{value}");
        label.clear();
    }
}

/// Appends lines of a report, broken to fit the terminal if there is one. A field goes on below its value, and any other
/// line a little further in than it began.
pub fn write_fitted(out: &mut String, lines: &str, width: Option<usize>) {
    let Some(width) = width else { return out.push_str(lines) };
    for line in lines.lines() {
        let margin = line.len() - line.trim_start_matches(' ').len();
        let hang = INDENT.len() + if margin >= INDENT.len() { LABEL_WIDTH } else { margin };
        write_wrapped(out, line, width, hang);
    }
}
