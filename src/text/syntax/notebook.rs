//! Jupyter notebooks, in which only the cells' source is code: outputs, counts and ids change with every run.

use std::ops::Range;

use crate::text::lines::{Text, indent};

/// Lines above a range in which the start of its cell's source is looked for.
const LONGEST_CELL: u32 = 3000;

/// The lines of the range that hold source, each without the JSON around it. Every tool writes one to a line.
pub(super) fn source_lines(text: &Text, lines: Range<u32>) -> impl Iterator<Item = (u32, &[u8])> {
    let value = |line: u32| {
        Some(
            text.line(line)
                .trim_ascii()
                .strip_prefix(b"\"source\"")?
                .trim_ascii_start()
                .strip_prefix(b":")?
                .trim_ascii(),
        )
    };
    let depth = indent(text.line(lines.start));
    let holder =
        (lines.start.saturating_sub(LONGEST_CELL)..lines.start).rev().find(|&line| indent(text.line(line)) < depth);
    let mut in_source = holder.and_then(value) == Some(b"[");
    (lines.start..lines.end.min(text.len())).filter_map(move |line| {
        let string = if in_source { text.line(line).trim_ascii() } else { value(line)? };
        in_source = if in_source { string.starts_with(b"\"") } else { string == b"[" };
        let code = &string[memchr::memchr(b'"', string)? + 1..];
        let code = &code[..memchr::memrchr(b'"', code)?];
        Some((line, code.strip_suffix(b"\\n").unwrap_or(code)))
    })
}
