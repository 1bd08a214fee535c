//! Tells, for each hunk of a change to one file, whether another version of the file has its old or its new lines.

use std::ops::Range;

use super::alignment::{Alignment, EditedLines, SideLocation};
use super::code_lines::CodeLines;
use crate::text::lines::diff_sequences;
use crate::text::syntax::Language;

/// A hunk weighs as much as its lines, up to this many, so that one long addition cannot outvote the rest of a fix.
const HEAVIEST_HUNK: usize = 4;
/// This many of a hunk's first lines are enough to tell whether it has moved within its function.
const LINES_TRIED_FOR_A_MOVE: usize = 20;

/// Which side of a hunk a version of the file has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HunkState {
    Old,
    New,
    Neither,
}

/// Which changed lines are trusted to tell two versions of a file apart.
#[derive(Clone, Copy)]
pub enum SignificantLines {
    /// Lines that hold more than comments and brackets.
    Code,
    All,
}

/// One hunk of a change, with at least one significant line.
pub struct EditedHunk {
    old: EditedLines,
    new: EditedLines,
}

impl EditedHunk {
    pub fn weight(&self) -> usize {
        self.old.significant.len().max(self.new.significant.len()).min(HEAVIEST_HUNK)
    }

    pub fn removes_lines(&self) -> bool {
        !self.old.significant.is_empty()
    }
}

/// A file before and after a change, with the hunks between the two.
pub struct FileEdit {
    language: &'static Language,
    before: CodeLines,
    after: CodeLines,
    pub hunks: Vec<EditedHunk>,
}

impl FileEdit {
    pub fn new(language: &'static Language, before: CodeLines, after: CodeLines, lines: SignificantLines) -> Self {
        let side = |code: &CodeLines, range: &Range<u32>| {
            let range = range.start as usize..range.end as usize;
            let significant = match lines {
                SignificantLines::Code => code.lines_with_code(language, &range),
                SignificantLines::All => range.clone().collect(),
            };
            EditedLines { range, significant }
        };
        let hunks = diff_sequences(before.keys.iter().copied(), after.keys.iter().copied())
            .iter()
            .map(|hunk| EditedHunk { old: side(&before, &hunk.before), new: side(&after, &hunk.after) })
            .filter(|hunk| hunk.weight() > 0)
            .collect();
        Self { language, before, after, hunks }
    }

    /// Returns the state of each hunk in another version of the file.
    pub fn states_in(&self, target: &CodeLines) -> Vec<HunkState> {
        let old = Alignment::new(&self.before, target);
        let new = Alignment::new(&self.after, target);
        let state = |hunk: &EditedHunk| match find_side(hunk, &old, &new) {
            Some(side) if self.is_convincing(hunk, &side, target) => side.state,
            _ => HunkState::Neither,
        };
        self.hunks.iter().map(state).collect()
    }

    /// Tells whether a side that was found stands in the right function and, if it is only a gap, whether the lines
    /// of the other side are really gone and have not just moved.
    fn is_convincing(&self, hunk: &EditedHunk, found: &FoundSide, target: &CodeLines) -> bool {
        let (source, side) = match found.state {
            HunkState::Old => (&self.before, &hunk.old),
            _ => (&self.after, &hunk.new),
        };
        if side.significant.is_empty() {
            let missing_lines = match found.state {
                HunkState::Old => significant_keys(&self.after, &hunk.new),
                _ => significant_keys(&self.before, &hunk.old),
            };
            if self.has_lines_nearby(source, target, &found.location, &missing_lines) {
                return false;
            }
        }
        !self.is_in_another_function(source, target, &found.location)
    }

    /// Tells whether three quarters of the lines that are missing from their place stand elsewhere in that function.
    fn has_lines_nearby(&self, source: &CodeLines, target: &CodeLines, location: &SideLocation, lines: &[u64]) -> bool {
        let ours = source.keys_around(self.language, location.line.source);
        let theirs = target.keys_around(self.language, location.line.target);
        let tried = &lines[..lines.len().min(LINES_TRIED_FOR_A_MOVE)];
        let moved = tried.iter().filter(|&&line| occurrences(theirs, line) > occurrences(ours, line)).count();
        4 * moved >= 3 * tried.len()
    }

    /// Tells whether the hunk was found in a different function. One of another name may still be the same function
    /// renamed, if the lines around the hunk agree and the source has no function with its header.
    fn is_in_another_function(&self, source: &CodeLines, target: &CodeLines, location: &SideLocation) -> bool {
        let Some(ours) = source.function_at(self.language, location.line.source) else { return false };
        let Some(theirs) = target.function_at(self.language, location.line.target) else { return false };
        ours.name != theirs.name && (!location.has_full_context() || source.keys.contains(&target.header_key(&theirs)))
    }
}

/// The side of a hunk that the target seems to have, and where.
struct FoundSide {
    state: HunkState,
    location: SideLocation,
}

/// Returns the side of the hunk that fits the target better, or `None` when neither fits or both fit equally well.
fn find_side(hunk: &EditedHunk, old: &Alignment<'_>, new: &Alignment<'_>) -> Option<FoundSide> {
    let as_old = |location| Some(FoundSide { state: HunkState::Old, location });
    let as_new = |location| Some(FoundSide { state: HunkState::New, location });
    match (old.find_exactly(&hunk.old), new.find_exactly(&hunk.new)) {
        (Some(in_old), Some(in_new)) if in_old.context() == in_new.context() => None,
        (Some(in_old), Some(in_new)) if in_old.context() > in_new.context() => as_old(in_old),
        (_, Some(in_new)) => as_new(in_new),
        (Some(in_old), None) => as_old(in_old),
        (None, None) => {
            match (old.find_loosely(&hunk.old, new, &hunk.new), new.find_loosely(&hunk.new, old, &hunk.old)) {
                (Some(in_old), None) => as_old(in_old),
                (None, Some(in_new)) => as_new(in_new),
                _ => None,
            }
        }
    }
}

fn significant_keys(code: &CodeLines, side: &EditedLines) -> Vec<u64> {
    side.significant.iter().map(|&index| code.keys[index]).collect()
}

fn occurrences(keys: &[u64], line: u64) -> usize {
    keys.iter().filter(|&&key| key == line).count()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::data::Path;
    use crate::text::lines::Text;

    fn function(name: &str, body: &str) -> String {
        format!(
            "int {name}(void)\n{{\n\tlock();\n\tif ({name}_failed()) {{\n{body}\t\treturn -1;\n\t}}\n\tunlock();\n}}\n"
        )
    }

    fn states(before: &str, after: &str, target: &str) -> Vec<HunkState> {
        let code = |text: &str| CodeLines::new(Arc::new(Text::new(text.into())));
        let language = Language::of(&Path::new("a.c"));
        FileEdit::new(language, code(before), code(after), SignificantLines::Code).states_in(&code(target))
    }

    #[test]
    fn an_added_line_counts_only_in_its_own_place() {
        let sell = function("sell", "");
        let fixed_sell = function("sell", "\t\tunlock();\n");
        let buy = function("buy", "");
        let fixed_buy = function("buy", "\t\tunlock();\n");
        let before = format!("{sell}{buy}");
        let after = format!("{fixed_sell}{buy}");
        for (target, state) in [
            (before.clone(), HunkState::Old),
            (after.replace('\t', "  "), HunkState::New),
            (format!("{sell}{fixed_buy}"), HunkState::Old),
            (format!("{buy}{fixed_sell}"), HunkState::New),
            (format!("{fixed_buy}{sell}"), HunkState::Old),
            (before.replace("sell_failed()", "sell_failed(1)"), HunkState::Old),
            (after.replace("sell_failed()", "sell_failed(1)"), HunkState::New),
            (fixed_buy.clone(), HunkState::Neither),
            (sell.replace("\tlock();\n", "\tunlock();\n\tlock();\n") + &buy, HunkState::Neither),
            (function("sell", "\t\trelease();\n") + &buy, HunkState::Neither),
        ] {
            assert_eq!(states(&before, &after, &target), [state], "{target}");
            let opposite = match state {
                HunkState::Old => HunkState::New,
                HunkState::New => HunkState::Old,
                HunkState::Neither => HunkState::Neither,
            };
            assert_eq!(states(&after, &before, &target), [opposite], "{target}");
        }
    }

    #[test]
    fn swapped_lines_are_told_from_their_old_order_and_comments_tell_nothing() {
        let before = function("f", "\t\tone();\n\t\ttwo();\n");
        let after = function("f", "\t\ttwo();\n\t\tone();\n");
        assert_eq!(states(&before, &after, &before), [HunkState::Old; 2]);
        assert_eq!(states(&before, &after, &after), [HunkState::New; 2]);
        assert_eq!(states(&before, &format!("/* Why. */\n{before}"), &before), []);
    }
}
