//! The clues in the lines of source that a commit adds and removes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clue::{Clue, ClueKind, scaled_as_group, traits};
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, Text, edit_similarity, indent};
use crate::text::syntax::{Token, TokenAlignment, TokenKind, is_condition, is_exit, token_lines};

/// The tokens of this many hunks of each file, and of this many lines on each side of a hunk, stand for the rest.
const HUNKS_READ: usize = 12;
const LINES_READ: u32 = 40;

/// A commit that adds and removes at most this many lines "is small".
const SMALL_COMMIT_LINES: usize = 12;
/// A commit that adds and removes at least this many lines "is large".
const LARGE_COMMIT_LINES: usize = 150;
/// Up to this many lines are "a few": a guard or a changed condition, rather than new or moved code.
const A_FEW_LINES: usize = 10;
/// A rename shows in at least this many hunks.
const RENAME_HUNKS: usize = 3;
/// A line of fewer tokens, such as a closing brace, recurs without having been moved.
const MOVED_LINE_TOKENS: usize = 3;
/// The keyword of a definition is among this many tokens at the start of its line.
const DEFINITION_KEYWORD_TOKENS: usize = 3;

/// A longer token is some project's own name, and gives no clue.
const LONGEST_TOKEN_BYTES: usize = 15;
/// The added tokens count this much together, and so do the removed ones.
const TOKENS_WEIGHT: f32 = 1.0;

/// Two words in a string are spellings of one word when they are this long and at least this similar.
const RESPELT_WORD_BYTES: usize = 5;
const RESPELT_SIMILARITY: f64 = 0.7;

/// Counts of what a commit's hunks add and remove.
#[derive(Default)]
pub struct LineStatistics<'a> {
    pub added_lines: usize,
    removed_lines: usize,
    hunks: usize,
    /// The added lines with no code on them, which are comments or blank.
    added_remarks: usize,
    /// For each token, how many more there are than before.
    net_tokens: FxHashMap<&'a [u8], i32>,
    /// For the hash of each line's tokens, how often such a line is added and removed.
    line_counts: FxHashMap<u64, LineTurnover>,
    net_conditions: i32,
    net_definitions: i32,
    adds_guard: bool,
    changes_condition: bool,
    changes_string: bool,
}

/// How often lines with the same tokens are added, and how often removed.
#[derive(Default)]
struct LineTurnover {
    added: usize,
    removed: usize,
}

impl<'a> LineStatistics<'a> {
    pub fn add_file(&mut self, diff: &'a FileDiff) {
        for (index, hunk) in diff.hunks.iter().enumerate() {
            self.hunks += 1;
            self.removed_lines += hunk.before.len();
            self.added_lines += hunk.after.len();
            if index < HUNKS_READ {
                self.read_hunk(diff, hunk);
            }
        }
    }

    fn read_hunk(&mut self, diff: &'a FileDiff, hunk: &Hunk) {
        let old = diff.old_tokens(&part_read(&hunk.before));
        let new = diff.new_tokens(&part_read(&hunk.after));
        self.count_side(&old, &diff.before, -1);
        self.count_side(&new, &diff.after, 1);
        for hash in movable_lines(&old) {
            self.line_counts.entry(hash).or_default().removed += 1;
        }
        for hash in movable_lines(&new) {
            self.line_counts.entry(hash).or_default().added += 1;
        }
        self.added_remarks += part_read(&hunk.after).len() - token_lines(&new).count();

        let old_conditions = tokens_of_conditions(&old);
        let new_conditions = tokens_of_conditions(&new);
        if hunk.after.len() <= A_FEW_LINES && !new_conditions.is_empty() {
            self.adds_guard |= old_conditions.is_empty() && is_exit(&new);
            self.changes_condition |= !old_conditions.is_empty() && old_conditions != new_conditions;
        }
        self.changes_string |= !old.is_empty() && !new.is_empty() && tokens_of_strings(&old) != tokens_of_strings(&new);
    }

    /// Adds `sign` to the net count of each token, condition and definition: -1 for a hunk's old side, and 1 for its
    /// new.
    fn count_side(&mut self, tokens: &[Token<'a>], text: &Text, sign: i32) {
        for token in tokens.iter().filter(|token| token.kind != TokenKind::Quoted) {
            *self.net_tokens.entry(token.text).or_default() += sign;
        }
        for line in token_lines(tokens) {
            self.net_conditions += sign * i32::from(is_condition(line));
            self.net_definitions += sign * i32::from(is_definition(line, text));
        }
    }

    pub fn clues(&self) -> Vec<Clue> {
        let added_tokens = self.net_tokens.iter().filter(|&(_, &net)| net > 0);
        let removed_tokens = self.net_tokens.iter().filter(|&(_, &net)| net < 0);
        let mut clues = vec![
            Clue::magnitude("added lines", self.added_lines),
            Clue::magnitude("removed lines", self.removed_lines),
            Clue::magnitude("hunks", self.hunks),
            Clue::magnitude("added tokens", added_tokens.clone().map(|(_, net)| net.unsigned_abs() as usize).sum()),
            Clue::magnitude("removed tokens", removed_tokens.clone().map(|(_, net)| net.unsigned_abs() as usize).sum()),
            Clue::magnitude("remarks", self.added_remarks),
            Clue::magnitude("added conditions", self.net_conditions.max(0) as usize),
            Clue::magnitude("added definitions", self.net_definitions.max(0) as usize),
        ];
        clues.extend(self.trait_clues());
        clues.extend(token_clues(ClueKind::Added, added_tokens.map(|(&text, _)| text)));
        clues.extend(token_clues(ClueKind::Removed, removed_tokens.map(|(&text, _)| text)));
        clues
    }

    fn trait_clues(&self) -> impl Iterator<Item = Clue> {
        let added = self.added_lines;
        let removed = self.removed_lines;
        let moved: usize = self.line_counts.values().map(|times| times.added.min(times.removed)).sum();
        let mostly_moves = 2 * moved >= removed;
        let changes_only_names = self.net_tokens.iter().all(|(text, &net)| net == 0 || text[0].is_ascii_alphabetic());
        traits([
            (added + removed <= SMALL_COMMIT_LINES, "is small"),
            (added + removed >= LARGE_COMMIT_LINES, "is large"),
            (removed == 0, "only adds lines"),
            (removed > 2 * added, "mostly removes code"),
            (self.adds_guard, "adds a guard"),
            (self.changes_condition, "changes a condition"),
            (self.net_conditions > 0, "adds a condition"),
            (self.net_conditions < 0, "removes a condition"),
            (self.net_definitions > 0, "adds definitions"),
            (self.net_definitions < 0, "removes definitions"),
            (self.changes_string, "changes a string"),
            (moved > 0 && mostly_moves && removed <= A_FEW_LINES, "reorders or wraps a few lines"),
            (mostly_moves && removed > A_FEW_LINES, "moves code"),
            (changes_only_names && self.hunks >= RENAME_HUNKS && added == removed, "renames"),
        ])
    }
}

fn part_read(lines: &Range<u32>) -> Range<u32> {
    lines.start..lines.end.min(lines.start + LINES_READ)
}

fn token_clues<'a>(kind: ClueKind, tokens: impl Iterator<Item = &'a [u8]>) -> Vec<Clue> {
    let short = tokens.filter(|text| text.len() <= LONGEST_TOKEN_BYTES);
    let clues = short.map(|text| Clue::new(kind, String::from_utf8_lossy(text).to_lowercase()));
    scaled_as_group(clues.collect(), TOKENS_WEIGHT)
}

/// Returns a hash of each line that is long enough to be recognised elsewhere.
fn movable_lines(tokens: &[Token<'_>]) -> impl Iterator<Item = u64> {
    // The rotation makes the hash depend on the order of the tokens.
    let hash = |line: &[Token<'_>]| line.iter().fold(0u64, |hash, token| hash.rotate_left(7) ^ token.hash);
    token_lines(tokens).filter(|line| line.len() >= MOVED_LINE_TOKENS).map(hash)
}

fn tokens_of_conditions(tokens: &[Token<'_>]) -> Vec<u64> {
    token_lines(tokens).filter(|line| is_condition(line)).flatten().map(|token| token.hash).collect()
}

fn tokens_of_strings(tokens: &[Token<'_>]) -> Vec<u64> {
    tokens.iter().filter(|token| token.kind == TokenKind::Quoted).map(|token| token.hash).collect()
}

/// Tells whether a line begins a definition, by its keyword or, as in C, by a parameter list at the left margin.
fn is_definition(line: &[Token<'_>], text: &Text) -> bool {
    let has_keyword = line.iter().take(DEFINITION_KEYWORD_TOKENS).any(|token| {
        token.kind == TokenKind::Word
            && matches!(
                token.text,
                b"fn" | b"func" | b"def" | b"function" | b"class" | b"public" | b"interface" | b"define"
            )
    });
    let starts_at_margin = line[0].kind == TokenKind::Word && indent(text.line(line[0].line)) == 0;
    has_keyword || (starts_at_margin && line.iter().any(|token| token.text == b"("))
}

/// Tells whether a hunk changes more than layout, comments and the spelling of words in strings.
pub fn changes_behaviour(diff: &FileDiff, hunk: &Hunk) -> bool {
    let alignment = TokenAlignment::new(diff.old_tokens(&hunk.before), diff.new_tokens(&hunk.after));
    let removed = alignment.survives.iter().filter(|&&survives| !survives).count();
    let added = alignment.source.iter().filter(|source| source.is_none()).count();
    let respelt = alignment.swaps.iter().filter(|&&(old, new)| is_respelt(&alignment.old[old], &alignment.new[new]));
    // Each respelt word accounts for one removed token and one added token.
    removed + added > 2 * respelt.count() || (!alignment.old.is_empty() && shifts_indentation(diff, hunk))
}

fn is_respelt(old: &Token<'_>, new: &Token<'_>) -> bool {
    let is_word = |text: &[u8]| text.len() >= RESPELT_WORD_BYTES && text.iter().all(u8::is_ascii_alphabetic);
    old.kind == TokenKind::Quoted
        && is_word(old.text)
        && is_word(new.text)
        && edit_similarity(old.text, new.text) >= RESPELT_SIMILARITY
}

/// Tells whether a hunk changes the indentation of a line, in a language where that changes its meaning.
fn shifts_indentation(diff: &FileDiff, hunk: &Hunk) -> bool {
    let mut pairs = hunk.before.clone().zip(hunk.after.clone());
    diff.language.indented && pairs.any(|(old, new)| indent(diff.before.line(old)) != indent(diff.after.line(new)))
}
