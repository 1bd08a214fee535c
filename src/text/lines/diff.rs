//! Diffs that agree with git's, and lines carried across them.

use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use gix::diff::blob::Hunk;
use gix::diff::blob::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput, Token};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::squeeze;

/// Unchanged lines kept around a window, so that a small hunk slides as it would in the whole file.
const MARGIN: usize = 16;
/// From this many changed lines on, git's alignment depends on how common each line is in the whole file.
const WHOLE_FILE_FROM: usize = 7;
const TAB_WIDTH: u8 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Whitespace {
    Counts,
    Ignored,
}

/// The hunks of `git diff -U0`, or of `git diff -U0 -w`.
pub fn diff(old: &[u8], new: &[u8], whitespace: Whitespace) -> Vec<Hunk> {
    let tail = tail_that_git_drops(old, new);
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    match whitespace {
        Whitespace::Counts => diff_window(old, new).unwrap_or_else(|| diff_lines(old, new, |line| line)),
        Whitespace::Ignored => diff_lines(old, new, Squeezed),
    }
}

/// Diffs only the region that differs. `None` when the whole file could align differently.
fn diff_window(old: &[u8], new: &[u8]) -> Option<Vec<Hunk>> {
    let prefix = common_prefix(old, new);
    let suffix = common_suffix(&old[prefix..], &new[prefix..]);
    let start = memchr::memrchr_iter(b'\n', &old[..prefix]).nth(MARGIN).map_or(0, |at| at + 1);
    let kept = memchr::memchr_iter(b'\n', &old[old.len() - suffix..]).nth(MARGIN).map_or(suffix, |at| at + 1);
    let dropped = suffix - kept;
    if (start + dropped) * 2 < old.len() {
        return None;
    }
    let mut hunks = diff_lines(&old[start..old.len() - dropped], &new[start..new.len() - dropped], |line| line);
    let removed: usize = hunks.iter().map(|hunk| hunk.before.len()).sum();
    let added: usize = hunks.iter().map(|hunk| hunk.after.len()).sum();
    if removed.max(added) >= WHOLE_FILE_FROM {
        return None;
    }
    let skipped = memchr::memchr_iter(b'\n', &old[..start]).count() as u32;
    for range in hunks.iter_mut().flat_map(|hunk| [&mut hunk.before, &mut hunk.after]) {
        *range = range.start + skipped..range.end + skipped;
    }
    Some(hunks)
}

fn diff_lines<'a, Line: Eq + Hash>(old: &'a [u8], new: &'a [u8], key: fn(&'a [u8]) -> Line) -> Vec<Hunk> {
    let old_lines: Vec<&[u8]> = split_lines(old).collect();
    let mut tokens = FxHashMap::with_capacity_and_hasher(old_lines.len(), FxBuildHasher);
    // For each token, its line and where that first stands in the old text.
    let mut distinct: Vec<(&[u8], usize)> = Vec::with_capacity(old_lines.len());
    let mut intern = |line: &'a [u8], at: usize| {
        let token = *tokens.entry(key(line)).or_insert_with(|| {
            distinct.push((line, at));
            Token(distinct.len() as u32 - 1)
        });
        (token, distinct[token.0 as usize].1)
    };
    let before: Vec<Token> = old_lines.iter().enumerate().map(|(at, line)| intern(line, at).0).collect();
    // Most new lines repeat the next old one, which is cheaper to see than to look up.
    let (mut after, mut rest, mut next) = (Vec::with_capacity(before.len()), new, 0);
    while !rest.is_empty() {
        let repeated = old_lines.get(next).filter(|line| line.ends_with(b"\n") && rest.starts_with(line));
        let line = repeated.copied().or_else(|| split_lines(rest).next()).unwrap_or(rest);
        let (token, at) = if repeated.is_some() { (before[next], next) } else { intern(line, usize::MAX) };
        after.push(token);
        (rest, next) = (&rest[line.len()..], at.checked_add(1).unwrap_or(next));
    }
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &before, &after, distinct.len() as u32);
    let indent = |token: Token| IndentLevel::for_ascii_line(distinct[token.0 as usize].0.iter().copied(), TAB_WIDTH);
    diff.postprocess_with(&before, &after, IndentHeuristic::new(indent));
    diff.hunks().collect()
}

fn split_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let unterminated = bytes.last().is_some_and(|&last| last != b'\n');
    let ends = memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain(unterminated.then_some(bytes.len()));
    ends.scan(0, |start, end| Some(&bytes[std::mem::replace(start, end)..end]))
}

/// The diff of two sequences of anything, such as tokens.
pub fn diff_sequences<T: Default + Eq + Hash>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().collect()
}

/// Without context lines, git cuts the common end in whole kibibytes and then gives one line back.
fn tail_that_git_drops(old: &[u8], new: &[u8]) -> usize {
    let blocks = common_suffix(old, new) / 1024 * 1024;
    memchr::memchr(b'\n', &old[old.len() - blocks..]).map_or(0, |at| blocks - at - 1)
}

const STRIDE: usize = 128;

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let whole = a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE)).take_while(|(a, b)| a == b).count() * STRIDE;
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let whole = a.rchunks_exact(STRIDE).zip(b.rchunks_exact(STRIDE)).take_while(|(a, b)| a == b).count() * STRIDE;
    whole + a.iter().rev().skip(whole).zip(b.iter().rev().skip(whole)).take_while(|(a, b)| a == b).count()
}

/// A line that equals any line with the same bytes apart from whitespace.
struct Squeezed<'a>(&'a [u8]);

impl PartialEq for Squeezed<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || squeeze(self.0).eq(squeeze(other.0))
    }
}

impl Eq for Squeezed<'_> {}

impl Hash for Squeezed<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(super::line_key(self.0));
    }
}

/// Where a line of the new side comes from.
#[derive(Debug, PartialEq, Eq)]
pub enum Mapped<'a> {
    /// Unchanged, from this line of the old side.
    Kept(u32),
    Written(&'a Hunk),
}

pub fn map_back(hunks: &[Hunk], line: u32) -> Mapped<'_> {
    match hunks[..hunks.partition_point(|hunk| hunk.after.start <= line)].last() {
        None => Mapped::Kept(line),
        Some(hunk) if line < hunk.after.end => Mapped::Written(hunk),
        Some(hunk) => Mapped::Kept(hunk.before.end + (line - hunk.after.end)),
    }
}

/// The old lines that became `lines`. An empty range stands for the gap before its start.
pub fn map_range_back(hunks: &[Hunk], lines: &Range<u32>) -> Range<u32> {
    let start = match map_back(hunks, lines.start) {
        Mapped::Kept(line) => line,
        Mapped::Written(hunk) => hunk.before.start,
    };
    if lines.is_empty() {
        return start..start;
    }
    let end = match map_back(hunks, lines.end - 1) {
        Mapped::Kept(line) => line + 1,
        Mapped::Written(hunk) => hunk.before.end,
    };
    start..end.max(start)
}

/// The ranges in order, with those that touch or overlap joined.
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

    fn numbered(lines: Range<u32>) -> String {
        lines.map(|n| format!("line {n}\n")).collect()
    }

    #[test]
    fn a_window_reports_lines_of_the_whole_file() {
        let old = numbered(0..900);
        let new = old.replace("line 500\n", "changed\nadded\n");
        assert_eq!(
            diff(old.as_bytes(), new.as_bytes(), Whitespace::Counts),
            [Hunk { before: 500..501, after: 500..502 }]
        );
    }

    #[test]
    fn whitespace_can_be_ignored() {
        assert_eq!(diff(b"a = 1\r\nb\n", b"  a=1\nb", Whitespace::Ignored), []);
    }

    #[test]
    fn lines_and_ranges_cross_a_diff() {
        let hunks = [Hunk { before: 1..3, after: 1..1 }, Hunk { before: 5..5, after: 3..6 }];
        assert_eq!(map_back(&hunks, 0), Mapped::Kept(0));
        assert_eq!(map_back(&hunks, 1), Mapped::Kept(3));
        assert_eq!(map_back(&hunks, 4), Mapped::Written(&hunks[1]));
        assert_eq!(map_back(&hunks, 6), Mapped::Kept(5));
        assert_eq!(map_range_back(&hunks, &(0..5)), 0..5);
        assert_eq!(map_range_back(&hunks, &(3..6)), 5..5);
    }
}
