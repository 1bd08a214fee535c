//! Diffs that agree with git's, hunk for hunk.

use std::hash::{Hash, Hasher};
use std::ops::Range;

pub use gix::diff::blob::Hunk;
use gix::diff::blob::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput, Token};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytes::{common_prefix, common_suffix, equal_without_whitespace, line_key};

/// This many unchanged lines are kept around a window, so that a small hunk slides as it would in the whole file.
const MARGIN_LINES: usize = 16;
/// From this many changed lines on, git's alignment depends on how common each line is in the whole file.
const WHOLE_FILE_FROM: usize = 7;
/// Git cuts the common end of two files in blocks of this many bytes.
const TAIL_BLOCK_BYTES: usize = 1024;
/// Git takes a tab for this many columns when it slides a hunk to where the indentation fits best.
const TAB_WIDTH: u8 = 8;

/// Whether lines that differ only in whitespace count as different.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Whitespace {
    Counts,
    Ignored,
}

/// Returns the hunks of `git diff -U0`, or of `git diff -U0 -w`.
pub fn diff(old: &[u8], new: &[u8], whitespace: Whitespace) -> Vec<Hunk> {
    let tail = tail_that_git_drops(old, new);
    let old = &old[..old.len() - tail];
    let new = &new[..new.len() - tail];
    match whitespace {
        Whitespace::Counts => diff_window(old, new).unwrap_or_else(|| diff_lines(old, new, |line| line)),
        Whitespace::Ignored => diff_lines(old, new, |line| WhitespaceBlindLine { line }),
    }
}

/// Returns the diff of two sequences of anything, such as tokens, by the histogram algorithm.
pub fn diff_sequences<T: Default + Eq + Hash>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().collect()
}

/// Returns the number of bytes at the end that git leaves out of a diff without context lines. It cuts the common end
/// in whole blocks, and then gives one line back.
fn tail_that_git_drops(old: &[u8], new: &[u8]) -> usize {
    let cut = common_suffix(old, new) / TAIL_BLOCK_BYTES * TAIL_BLOCK_BYTES;
    memchr::memchr(b'\n', &old[old.len() - cut..]).map_or(0, |newline| cut - newline - 1)
}

/// Diffs only the region that differs, which is much quicker for a small change to a large file. Returns `None` when
/// that region is most of the file, or when the whole file could align differently.
fn diff_window(old: &[u8], new: &[u8]) -> Option<Vec<Hunk>> {
    let prefix = common_prefix(old, new);
    let suffix = common_suffix(&old[prefix..], &new[prefix..]);
    let newline_above = memchr::memrchr_iter(b'\n', &old[..prefix]).nth(MARGIN_LINES);
    let newline_below = memchr::memchr_iter(b'\n', &old[old.len() - suffix..]).nth(MARGIN_LINES);
    let head = newline_above.map_or(0, |newline| newline + 1);
    let tail = newline_below.map_or(0, |newline| suffix - newline - 1);
    if (head + tail) * 2 < old.len() {
        return None;
    }

    let mut hunks = diff_lines(&old[head..old.len() - tail], &new[head..new.len() - tail], |line| line);
    let removed: usize = hunks.iter().map(|hunk| hunk.before.len()).sum();
    let added: usize = hunks.iter().map(|hunk| hunk.after.len()).sum();
    if removed.max(added) >= WHOLE_FILE_FROM {
        return None;
    }
    let lines_above = memchr::memchr_iter(b'\n', &old[..head]).count() as u32;
    for hunk in &mut hunks {
        hunk.before = shifted(&hunk.before, lines_above);
        hunk.after = shifted(&hunk.after, lines_above);
    }
    Some(hunks)
}

fn shifted(lines: &Range<u32>, distance: u32) -> Range<u32> {
    lines.start + distance..lines.end + distance
}

/// Diffs two texts as git does by default. Two lines are equal when `key_of` gives them equal keys.
fn diff_lines<'a, Key: Eq + Hash>(old: &'a [u8], new: &'a [u8], key_of: fn(&'a [u8]) -> Key) -> Vec<Hunk> {
    let old_lines = split_lines(old);
    let mut interner = LineInterner::new(old_lines.len(), key_of);
    let old_tokens: Vec<Token> = old_lines.iter().map(|line| interner.intern(line)).collect();
    let new_tokens = interner.intern_new_text(new, &old_lines, &old_tokens);

    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &old_tokens, &new_tokens, interner.distinct_lines.len() as u32);
    let indent = |token: Token| IndentLevel::for_ascii_line(interner.line_of(token).bytes.iter().copied(), TAB_WIDTH);
    diff.postprocess_with(&old_tokens, &new_tokens, IndentHeuristic::new(indent));
    diff.hunks().collect()
}

/// Returns the lines with their endings.
fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    let mut start = 0;
    for newline in memchr::memchr_iter(b'\n', bytes) {
        lines.push(&bytes[start..=newline]);
        start = newline + 1;
    }
    if start < bytes.len() {
        lines.push(&bytes[start..]);
    }
    lines
}

/// Returns the first line with its ending.
fn first_line(bytes: &[u8]) -> &[u8] {
    memchr::memchr(b'\n', bytes).map_or(bytes, |newline| &bytes[..=newline])
}

/// Gives equal lines the same number, their *token*, since the diff algorithm compares only numbers.
struct LineInterner<'a, Key> {
    key_of: fn(&'a [u8]) -> Key,
    tokens: FxHashMap<Key, Token>,
    /// The line that each token stands for.
    distinct_lines: Vec<DistinctLine<'a>>,
    /// The number of lines given so far. Those of the old text come first.
    lines_seen: usize,
}

/// The first line that was given some token.
struct DistinctLine<'a> {
    bytes: &'a [u8],
    /// Its number in the old text, or a number past the end of that text when only the new text has it.
    position: usize,
}

impl<'a, Key: Eq + Hash> LineInterner<'a, Key> {
    fn new(expected_lines: usize, key_of: fn(&'a [u8]) -> Key) -> Self {
        Self {
            key_of,
            tokens: FxHashMap::with_capacity_and_hasher(expected_lines, FxBuildHasher),
            distinct_lines: Vec::with_capacity(expected_lines),
            lines_seen: 0,
        }
    }

    fn intern(&mut self, line: &'a [u8]) -> Token {
        let position = self.lines_seen;
        self.lines_seen += 1;
        *self.tokens.entry((self.key_of)(line)).or_insert_with(|| {
            self.distinct_lines.push(DistinctLine { bytes: line, position });
            Token(self.distinct_lines.len() as u32 - 1)
        })
    }

    /// Returns the tokens of the new text. Most of its lines repeat the old line after the one that was matched last,
    /// which is cheaper to check than to look up.
    fn intern_new_text(&mut self, new: &'a [u8], old_lines: &[&[u8]], old_tokens: &[Token]) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(old_tokens.len());
        let mut unread = new;
        let mut expected = 0;
        while !unread.is_empty() {
            if let Some(old_line) = old_lines.get(expected)
                && old_line.ends_with(b"\n")
                && let Some(rest) = unread.strip_prefix(*old_line)
            {
                tokens.push(old_tokens[expected]);
                expected += 1;
                unread = rest;
                continue;
            }
            let line = first_line(unread);
            let token = self.intern(line);
            tokens.push(token);
            let position = self.line_of(token).position;
            if position < old_lines.len() {
                expected = position + 1;
            }
            unread = &unread[line.len()..];
        }
        tokens
    }

    fn line_of(&self, Token(number): Token) -> &DistinctLine<'a> {
        &self.distinct_lines[number as usize]
    }
}

/// A line that equals any line with the same bytes apart from whitespace.
struct WhitespaceBlindLine<'a> {
    line: &'a [u8],
}

impl PartialEq for WhitespaceBlindLine<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.line == other.line || equal_without_whitespace(self.line, other.line)
    }
}

impl Eq for WhitespaceBlindLine<'_> {}

impl Hash for WhitespaceBlindLine<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(line_key(self.line));
    }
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
}
