//! Finds one side of a hunk, its old lines or its new lines, in another version of the file.
//!
//! The *source* is the version that the side belongs to, and the *target* is the version in which it is looked for.

use std::ops::Range;

use super::code_lines::CodeLines;
use crate::text::lines::diff_sequences;

/// At most this many lines are compared on each side of a hunk.
const MAX_CONTEXT: usize = 8;
/// This many equal lines both above and below a hunk identify its place by themselves.
const FULL_CONTEXT: usize = 3;
/// Lines that stand where the diff expects them need only this many equal neighbours in all.
const CONTEXT_IN_PLACE: usize = 2;
/// When a hunk's own neighbours differ, over half of this many lines on each side must be recognised instead.
const SURROUNDINGS: usize = 4;

/// The old lines or the new lines of one hunk, as indices into the `CodeLines` of their version.
pub struct EditedLines {
    pub range: Range<usize>,
    /// The lines of the range that can tell two versions apart, which comments and brackets usually cannot.
    pub significant: Vec<usize>,
}

/// Where one side of a hunk was found in the target, and how well the lines around it agree.
pub struct SideLocation {
    /// A line of the source at the hunk, and the same line in the target.
    pub line: LinePair,
    equal_above: usize,
    equal_below: usize,
}

impl SideLocation {
    /// Returns how many neighbouring lines are the same in both versions.
    pub fn context(&self) -> usize {
        self.equal_above + self.equal_below
    }

    pub fn has_full_context(&self) -> bool {
        self.equal_above.min(self.equal_below) >= FULL_CONTEXT
    }
}

/// The indices of one line in the source and in the target.
#[derive(Clone, Copy)]
pub struct LinePair {
    pub source: usize,
    pub target: usize,
}

/// Which lines of the source are which lines of the target, according to their diff.
pub struct Alignment<'a> {
    source: &'a CodeLines,
    target: &'a CodeLines,
    /// For each line of the source, its index in the target.
    in_target: Vec<Option<usize>>,
    /// For each line of the target, whether the source has it.
    is_in_source: Vec<bool>,
}

impl<'a> Alignment<'a> {
    pub fn new(source: &'a CodeLines, target: &'a CodeLines) -> Self {
        let mut in_target = Vec::with_capacity(source.keys.len());
        let mut next_in_target = 0;
        for hunk in diff_sequences(source.keys.iter().copied(), target.keys.iter().copied()) {
            in_target.extend((next_in_target..hunk.after.start as usize).map(Some));
            in_target.resize(hunk.before.end as usize, None);
            next_in_target = hunk.after.end as usize;
        }
        in_target.extend((next_in_target..target.keys.len()).map(Some));
        let mut is_in_source = vec![false; target.keys.len()];
        for &index in in_target.iter().flatten() {
            is_in_source[index] = true;
        }
        Self { source, target, in_target, is_in_source }
    }

    /// Returns where the target has these lines unchanged between their neighbours: in their place, or in a block
    /// that has moved.
    pub fn find_exactly(&self, side: &EditedLines) -> Option<SideLocation> {
        self.find_in_place(&side.range).or_else(|| self.find_moved(&side.range))
    }

    fn find_in_place(&self, range: &Range<usize>) -> Option<SideLocation> {
        let start = match self.in_target.get(range.start) {
            Some(&start) => start?,
            None => self.target.keys.len(),
        };
        let location = self.compare_at(range, self.target, start)?;
        let needed = if range.is_empty() { FULL_CONTEXT } else { CONTEXT_IN_PLACE };
        (location.equal_above > 0 && location.equal_below > 0 && location.context() >= needed).then_some(location)
    }

    /// Returns where a block has moved to. The block must be unique in both versions, or it could be another one.
    fn find_moved(&self, range: &Range<usize>) -> Option<SideLocation> {
        let location = self.only_occurrence(range, self.target)?;
        self.only_occurrence(range, self.source).is_some().then_some(location)
    }

    /// Returns the place where `other` has the source's lines with full context, or `None` unless there is just one.
    fn only_occurrence(&self, range: &Range<usize>, other: &CodeLines) -> Option<SideLocation> {
        let mut occurrences = (0..=other.keys.len())
            .filter_map(|start| self.compare_at(range, other, start))
            .filter(SideLocation::has_full_context);
        let first = occurrences.next()?;
        occurrences.next().is_none().then_some(first)
    }

    /// Returns how the neighbours agree if `other` has the source's lines from `start` on, and `None` if it doesn't.
    fn compare_at(&self, range: &Range<usize>, other: &CodeLines, start: usize) -> Option<SideLocation> {
        let ours = &self.source.keys;
        let theirs = &other.keys;
        let end = start + range.len();
        if theirs.get(start..end)? != &ours[range.clone()] {
            return None;
        }
        // The line above an empty range is in the function that the gap belongs to.
        let lines_up = usize::from(range.is_empty());
        Some(SideLocation {
            line: LinePair { source: range.start.saturating_sub(lines_up), target: start.saturating_sub(lines_up) },
            equal_above: count_equal(ours[..range.start].iter().rev(), theirs[..start].iter().rev()),
            equal_below: count_equal(ours[range.end..].iter(), theirs[end..].iter()),
        })
    }

    /// Returns where the target has most of this side's lines, though something around them differs. It may have at
    /// most a quarter of the hunk's other side, which `opposite` aligns with the target.
    pub fn find_loosely(
        &self,
        side: &EditedLines,
        opposite: &Self,
        opposite_side: &EditedLines,
    ) -> Option<SideLocation> {
        if 4 * opposite.distinguishing_lines(opposite_side, self).len() > opposite_side.significant.len() {
            return None;
        }
        let line = if side.significant.is_empty() {
            self.line_above_gap(&side.range)?
        } else {
            self.first_of_most_lines(side, opposite)?
        };
        Some(SideLocation { line, equal_above: 0, equal_below: 0 })
    }

    /// Returns the nearest recognised line above a side that has no code, if the target has no more lines there than
    /// the source. Other lines in the gap might do what the hunk does in other words.
    fn line_above_gap(&self, range: &Range<usize>) -> Option<LinePair> {
        let top = self.lines_above(range).rev().find_map(|index| self.pair(index))?;
        let bottom = self.lines_below(range).find_map(|index| self.pair(index))?;
        let is_no_wider = bottom.target - top.target <= bottom.source - top.source;
        (self.are_surroundings_recognised(range) && is_no_wider).then_some(top)
    }

    /// Returns the side's first line in the target, if three quarters of its lines are there and not by chance.
    fn first_of_most_lines(&self, side: &EditedLines, opposite: &Self) -> Option<LinePair> {
        let lines = self.distinguishing_lines(side, opposite);
        let first = *lines.first()?;
        let key = self.source.keys[first.source];
        let is_distinctive =
            lines.len() > 1 || (self.source.has_exactly_once(key) && self.target.has_exactly_once(key));
        let has_most = 4 * lines.len() >= 3 * side.significant.len();
        (has_most && (is_distinctive || self.are_surroundings_recognised(&side.range))).then_some(first)
    }

    /// Returns the side's lines that the target has, and that the opposite version does not account for.
    fn distinguishing_lines(&self, side: &EditedLines, opposite: &Self) -> Vec<LinePair> {
        let in_target = side.significant.iter().filter_map(|&index| self.pair(index));
        in_target.filter(|line| !opposite.is_in_source[line.target]).collect()
    }

    fn are_surroundings_recognised(&self, range: &Range<usize>) -> bool {
        let surroundings = self.lines_above(range).chain(self.lines_below(range));
        let recognised = surroundings.clone().filter_map(|index| self.pair(index)).count();
        2 * recognised > surroundings.count()
    }

    fn lines_above(&self, range: &Range<usize>) -> Range<usize> {
        range.start.saturating_sub(SURROUNDINGS)..range.start
    }

    fn lines_below(&self, range: &Range<usize>) -> Range<usize> {
        range.end..(range.end + SURROUNDINGS).min(self.in_target.len())
    }

    fn pair(&self, source: usize) -> Option<LinePair> {
        Some(LinePair { source, target: self.in_target[source]? })
    }
}

/// Counts the equal lines with which two sequences start. Where both end together, as at the edge of both files, they
/// agree however far we look.
fn count_equal<'k>(mut ours: impl Iterator<Item = &'k u64>, mut theirs: impl Iterator<Item = &'k u64>) -> usize {
    (0..MAX_CONTEXT).take_while(|_| ours.next() == theirs.next()).count()
}
