//! Carrying lines and ranges of lines across a diff, from its new side back to its old side.

use std::ops::Range;

use super::diff::Hunk;

/// Where a line of the new side of a diff comes from.
#[derive(Debug, PartialEq, Eq)]
pub enum MappedLine<'a> {
    /// The line is unchanged, and has this number on the old side.
    Kept(u32),
    /// This hunk wrote the line.
    Written(&'a Hunk),
}

/// Tells where a line of the new side comes from.
pub fn map_back(hunks: &[Hunk], line: u32) -> MappedLine<'_> {
    let hunks_so_far = &hunks[..hunks.partition_point(|hunk| hunk.after.start <= line)];
    match hunks_so_far.last() {
        None => MappedLine::Kept(line),
        Some(hunk) if line < hunk.after.end => MappedLine::Written(hunk),
        Some(hunk) => MappedLine::Kept(hunk.before.end + (line - hunk.after.end)),
    }
}

/// Returns the old lines that became `lines`. An empty range stands for the gap before its start.
pub fn map_range_back(hunks: &[Hunk], lines: &Range<u32>) -> Range<u32> {
    let start = match map_back(hunks, lines.start) {
        MappedLine::Kept(line) => line,
        MappedLine::Written(hunk) => hunk.before.start,
    };
    if lines.is_empty() {
        return start..start;
    }
    let end = match map_back(hunks, lines.end - 1) {
        MappedLine::Kept(line) => line + 1,
        MappedLine::Written(hunk) => hunk.before.end,
    };
    start..end.max(start)
}

/// Returns the ranges in order, with those that touch or overlap joined.
pub fn merged(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.sort_by_key(|lines| lines.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_ranges_cross_a_diff() {
        let hunks = [Hunk { before: 1..3, after: 1..1 }, Hunk { before: 5..5, after: 3..6 }];
        assert_eq!(map_back(&hunks, 0), MappedLine::Kept(0));
        assert_eq!(map_back(&hunks, 1), MappedLine::Kept(3));
        assert_eq!(map_back(&hunks, 4), MappedLine::Written(&hunks[1]));
        assert_eq!(map_back(&hunks, 6), MappedLine::Kept(5));
        assert_eq!(map_range_back(&hunks, &(0..5)), 0..5);
        assert_eq!(map_range_back(&hunks, &(3..6)), 5..5);
    }
}
