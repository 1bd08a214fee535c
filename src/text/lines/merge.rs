//! Three-way merges, which conflict wherever git's would.

use std::ops::Range;

use super::{Hunk, Text, Whitespace, diff, diff_sequences};

/// The merged file, or the lines of `base` where `theirs` changes what `ours` has changed or adjoins.
pub fn merge(base: &Text, ours: &Text, theirs: &Text) -> Result<Vec<u8>, Vec<Range<u32>>> {
    fn lines(text: &Text) -> impl Iterator<Item = &[u8]> {
        (0..text.len()).map(|line| text.line(line))
    }
    let merged = weave(base, [ours, theirs].map(|side| (side, diff_sequences(lines(base), lines(side)))))?;
    // Git aligns by one algorithm or the other, by its version and settings. A clean merge must not hang on that.
    weave(base, [ours, theirs].map(|side| (side, diff(base.bytes(), side.bytes(), Whitespace::Counts))))?;
    Ok(merged)
}

fn weave(base: &Text, sides: [(&Text, Vec<Hunk>); 2]) -> Result<Vec<u8>, Vec<Range<u32>>> {
    let [(ours, our_hunks), (theirs, their_hunks)] = sides;
    let mut edits: Vec<(Range<u32>, &[u8])> =
        our_hunks.iter().map(|hunk| (hunk.before.clone(), ours.span(hunk.after.clone()))).collect();
    let mut conflicts = Vec::new();
    for hunk in &their_hunks {
        let edit = (hunk.before.clone(), theirs.span(hunk.after.clone()));
        let next = our_hunks.partition_point(|other| other.before.end < hunk.before.start);
        match our_hunks.get(next).filter(|other| other.before.start <= hunk.before.end) {
            None => edits.push(edit),
            Some(_) if edits[next] == edit => {}
            Some(_) => conflicts.push(edit.0),
        }
    }
    if !conflicts.is_empty() {
        return Err(conflicts);
    }
    edits.sort_by_key(|(lines, _)| lines.start);
    let (mut merged, mut next) = (Vec::new(), 0);
    for (lines, replacement) in edits {
        merged.extend([base.span(next..lines.start), replacement].concat());
        next = lines.end;
    }
    merged.extend(base.span(next..base.len()));
    Ok(merged)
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
