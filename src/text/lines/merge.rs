//! Three-way merges, which conflict wherever git's would.

use std::ops::Range;

use super::diff::{Hunk, Whitespace, diff, diff_sequences};
use super::text::Text;

/// Some lines of the base, and the bytes that one side puts in their place.
#[derive(PartialEq)]
struct LineReplacement<'a> {
    base_lines: Range<u32>,
    new_bytes: &'a [u8],
}

/// Returns the merged file. When there are conflicts, the error holds the lines of `base` where `theirs` changes what
/// `ours` has changed or adjoins.
pub fn merge(base: &Text, ours: &Text, theirs: &Text) -> Result<Vec<u8>, Vec<Range<u32>>> {
    // Git aligns by one algorithm or the other, by its version and settings. So a merge counts as clean only
    // if it is clean under both.
    let replacements = combine(replacements_by_histogram(base, ours), replacements_by_histogram(base, theirs))?;
    combine(replacements_by_myers(base, ours), replacements_by_myers(base, theirs))?;

    let mut merged = Vec::new();
    let mut next_line = 0;
    for replacement in replacements {
        merged.extend(base.span(next_line..replacement.base_lines.start));
        merged.extend(replacement.new_bytes);
        next_line = replacement.base_lines.end;
    }
    merged.extend(base.span(next_line..base.len()));
    Ok(merged)
}

fn replacements_by_histogram<'a>(base: &Text, side: &'a Text) -> Vec<LineReplacement<'a>> {
    replacements_of(diff_sequences(lines_of(base), lines_of(side)), side)
}

fn replacements_by_myers<'a>(base: &Text, side: &'a Text) -> Vec<LineReplacement<'a>> {
    replacements_of(diff(base.bytes(), side.bytes(), Whitespace::Counts), side)
}

fn replacements_of(hunks: Vec<Hunk>, side: &Text) -> Vec<LineReplacement<'_>> {
    let replacement = |hunk: Hunk| LineReplacement { base_lines: hunk.before, new_bytes: side.span(hunk.after) };
    hunks.into_iter().map(replacement).collect()
}

fn lines_of(text: &Text) -> impl Iterator<Item = &[u8]> {
    (0..text.len()).map(|line| text.line(line))
}

/// Returns the replacements of both sides in order, with one that both make listed once. The error holds the lines of
/// each of their replacements that touches a different one of ours.
fn combine<'a>(
    ours: Vec<LineReplacement<'a>>,
    theirs: Vec<LineReplacement<'a>>,
) -> Result<Vec<LineReplacement<'a>>, Vec<Range<u32>>> {
    let mut only_theirs = Vec::new();
    let mut conflicts = Vec::new();
    for replacement in theirs {
        let lines = &replacement.base_lines;
        let first_not_above = ours.partition_point(|our| our.base_lines.end < lines.start);
        match ours.get(first_not_above).filter(|our| our.base_lines.start <= lines.end) {
            None => only_theirs.push(replacement),
            Some(touching) if *touching == replacement => {}
            Some(_) => conflicts.push(replacement.base_lines),
        }
    }
    if !conflicts.is_empty() {
        return Err(conflicts);
    }
    let mut combined = ours;
    combined.extend(only_theirs);
    combined.sort_by_key(|replacement| replacement.base_lines.start);
    Ok(combined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_merge_unless_they_touch() {
        let text = |letters: &str| Text::new(letters.bytes().flat_map(|letter| [letter, b'\n']).collect());
        let merged = |ours: &str, theirs: &str| merge(&text("abcde"), &text(ours), &text(theirs)).ok();
        assert_eq!(merged("Xbcde", "abYde"), Some(text("XbYde").bytes().to_vec()));
        assert_eq!(merged("Xbcd", "Xbcde"), Some(text("Xbcd").bytes().to_vec()));
        for (ours, theirs) in [("Xbcde", "aYcde"), ("abXcde", "abYcde"), ("abde", "abYde")] {
            assert_eq!(merged(ours, theirs), None, "{ours} {theirs}");
        }
    }
}
