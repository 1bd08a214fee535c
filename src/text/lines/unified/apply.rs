//! Applying the hunks of a unified diff to a text.

use super::patch::{PatchHunk, PatchMarker};
use crate::text::lines::bytes::equal_without_whitespace;
use crate::text::lines::text::Text;

/// Returns the text with the hunks applied. Each goes where its old lines stand nearest to the place that it claims,
/// whitespace aside. When a hunk fits nowhere, the error is the line of the diff on which that hunk starts.
pub fn apply(text: &Text, hunks: &[PatchHunk]) -> Result<Vec<u8>, usize> {
    let mut result = Vec::new();
    let mut next_line = 0;
    for hunk in hunks {
        let start = find_start(text, hunk, next_line).ok_or(hunk.header_line)?;
        result.extend(text.span(next_line..start));
        next_line = write_hunk(text, hunk, start, &mut result);
    }
    result.extend(text.span(next_line..text.len()));
    Ok(result)
}

/// Returns the line from `earliest` on at which the hunk fits and that is nearest to its claim, or `None` when there is
/// none. Of two that are equally near, the later is taken.
fn find_start(text: &Text, hunk: &PatchHunk, earliest: u32) -> Option<u32> {
    let latest = text.len().checked_sub(hunk.old_lines().count() as u32)?;
    if latest < earliest {
        return None;
    }
    let claimed = hunk.claimed_start.clamp(earliest, latest);
    for distance in 0..=latest - earliest {
        for start in [claimed.checked_add(distance), claimed.checked_sub(distance)].into_iter().flatten() {
            if (earliest..=latest).contains(&start) && fits_at(text, hunk, start) {
                return Some(start);
            }
        }
    }
    None
}

fn fits_at(text: &Text, hunk: &PatchHunk, start: u32) -> bool {
    hunk.old_lines().zip(start..).all(|(expected, line)| equal_without_whitespace(expected, text.line(line)))
}

/// Writes what the hunk makes of the lines from `start` on, and returns the first line after them.
fn write_hunk(text: &Text, hunk: &PatchHunk, start: u32, result: &mut Vec<u8>) -> u32 {
    let drops_returns = has_gained_carriage_returns(text, hunk, start);
    let mut next_line = start;
    for line in &hunk.lines {
        match line.marker {
            PatchMarker::Context => {
                result.extend(text.line(next_line));
                next_line += 1;
            }
            PatchMarker::Removed => next_line += 1,
            PatchMarker::Added => match line.text.strip_suffix(b"\r\n") {
                Some(content) if drops_returns => {
                    result.extend(content);
                    result.push(b'\n');
                }
                _ => result.extend(&line.text),
            },
        }
    }
    next_line
}

/// Tells whether the hunk has carriage returns that the file never had, as a patch saved on Windows does.
fn has_gained_carriage_returns(text: &Text, hunk: &PatchHunk, start: u32) -> bool {
    let mut pairs = hunk.old_lines().zip(start..);
    pairs.any(|(expected, line)| expected.ends_with(b"\r\n") && !text.line(line).ends_with(b"\r\n"))
}
