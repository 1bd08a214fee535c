//! Finds the code in a Jupyter notebook. Only the cells' source is code: outputs, counts and ids change with every run.

use std::ops::Range;

use crate::text::lines::{Text, indent};

/// The start of a cell's source is looked for this many lines above a range, and no further.
const LONGEST_CELL: u32 = 3000;

/// Returns the number and the code of each line of the range that holds source, without the JSON around it. Every tool
/// that writes notebooks puts one line of source on one line of the file.
pub(super) fn source_lines(text: &Text, lines: Range<u32>) -> impl Iterator<Item = (u32, &[u8])> {
    let mut in_source_list = starts_in_source_list(text, lines.start);
    (lines.start..lines.end.min(text.len())).filter_map(move |line| {
        let value = if in_source_list { text.line(line).trim_ascii() } else { value_of_source_key(text.line(line))? };
        in_source_list = if in_source_list { value.starts_with(b"\"") } else { value == b"[" };
        Some((line, unquoted(value)?))
    })
}

/// Tells whether the nearest line above that is indented less opens a `"source": [` list.
fn starts_in_source_list(text: &Text, line: u32) -> bool {
    let own_indent = indent(text.line(line));
    let mut lines_above = (line.saturating_sub(LONGEST_CELL)..line).rev().map(|above| text.line(above));
    lines_above.find(|above| indent(above) < own_indent).and_then(value_of_source_key) == Some(b"[")
}

/// Returns what follows `"source":`, or `None` for a line that starts otherwise.
fn value_of_source_key(line: &[u8]) -> Option<&[u8]> {
    let after_key = line.trim_ascii().strip_prefix(b"\"source\"")?;
    Some(after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii())
}

/// Returns what stands between the first and the last quote, without an escaped newline at its end.
fn unquoted(value: &[u8]) -> Option<&[u8]> {
    let after_quote = &value[memchr::memchr(b'"', value)? + 1..];
    let code = &after_quote[..memchr::memrchr(b'"', after_quote)?];
    Some(code.strip_suffix(b"\\n").unwrap_or(code))
}
