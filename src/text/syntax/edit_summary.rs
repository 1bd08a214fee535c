//! Sums up what an edit adds and removes, in a form small enough to keep for every revision of a file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::guards::{Guard, acquires, is_condition, is_exit, tested_part};
use super::language::Language;
use super::lexer::lex;
use super::token::{Token, TokenKind, expressions, line_hash, token_lines};
use crate::text::lines::{Hunk, Text, indent};
use crate::text::message::WordStems;

/// Only this many lines of each side of an edit are read.
const MAX_LINES: usize = 20_000;
/// Past this many guards or changed lines an edit is a rewrite, whose guards say nothing one by one.
const MAX_GUARDS: usize = 100;
const MAX_LINES_WITH_GUARDS: u32 = 2000;
/// These estimate the memory that a summary takes, for the cache that holds it.
const BYTES_PER_ENTRY: usize = 8;
const BYTES_PER_GUARD: usize = 100;

/// Whether an edit added something or removed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EditSide {
    Removed,
    Added,
}

/// How often an edit adds and removes one name, expression or line.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct TimesEdited {
    pub added: u16,
    pub removed: u16,
}

/// A table from the hash of a name, an expression or a line to how often an edit adds and removes it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EditCounts {
    /// The entries are sorted by hash.
    entries: Vec<(u32, TimesEdited)>,
}

impl EditCounts {
    fn from_occurrences(mut occurrences: Vec<(u32, EditSide)>) -> Self {
        occurrences.sort_unstable();
        let mut entries: Vec<(u32, TimesEdited)> = Vec::with_capacity(occurrences.len());
        for (hash, side) in occurrences {
            if entries.last().is_none_or(|(last_hash, _)| *last_hash != hash) {
                entries.push((hash, TimesEdited::default()));
            }
            let (_, times) = entries.last_mut().expect("an entry for this hash was just made sure of");
            match side {
                EditSide::Added => times.added = times.added.saturating_add(1),
                EditSide::Removed => times.removed = times.removed.saturating_add(1),
            }
        }
        entries.shrink_to_fit();
        Self { entries }
    }

    pub fn times(&self, hash: u32) -> TimesEdited {
        let Ok(index) = self.entries.binary_search_by_key(&hash, |(hash, _)| *hash) else {
            return TimesEdited::default();
        };
        let (_, times) = self.entries[index];
        times
    }
}

/// A guard that an edit adds or removes outright.
#[derive(Debug, Serialize, Deserialize)]
pub struct GuardLine {
    pub guard: Guard,
    pub added: bool,
    /// The line is on the new side if the guard was added, and on the old side otherwise.
    pub line: u32,
    /// These are the parts of the names that the guard tests.
    pub words: WordStems,
}

/// What one commit did to the code of one file, or of some hunks in it. A line that is both added and removed was only
/// moved, and counts nowhere but in `lines`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EditSummary {
    /// This tells whether the edit changes only layout and comments.
    pub is_cosmetic: bool,
    pub names: EditCounts,
    /// An expression is a run of three tokens.
    pub expressions: EditCounts,
    pub lines: EditCounts,
    /// These are the parts of the names that the edit adds.
    pub words: WordStems,
    pub guards: Vec<GuardLine>,
    /// These two count lines of code.
    pub added: u32,
    pub removed: u32,
    /// This counts the added and removed lines that hold a condition.
    pub conditions: u32,
    pub exits_added: u32,
    pub acquisitions_added: u32,
}

impl EditSummary {
    pub fn new<'h>(
        language: &Language,
        before: &Text,
        after: &Text,
        hunks: impl Iterator<Item = &'h Hunk> + Clone,
    ) -> Self {
        let old = lex_within_limit(language, before, hunks.clone().map(|hunk| &hunk.before));
        let new = lex_within_limit(language, after, hunks.clone().map(|hunk| &hunk.after));
        // A diff can pair the wrong braces of reindented code, so only the whole span tells a reformat from a move.
        let is_cosmetic = unordered_hash(&old) == unordered_hash(&new)
            && span_of(hunks).is_none_or(|span| keeps_code(language, before, after, span));
        let line_hashes = edited_lines(&old, &new).map(|(line, side)| (line_hash(line), side)).collect();
        let mut summary = Self { is_cosmetic, lines: EditCounts::from_occurrences(line_hashes), ..Self::default() };
        summary.count_changed_lines(&old, &new);
        summary.drop_validations_that_stay(&old);
        summary.words = summary.words_gained(&new);
        summary
    }

    fn count_changed_lines(&mut self, old: &[Token<'_>], new: &[Token<'_>]) {
        let mut names: Vec<(u32, EditSide)> = Vec::new();
        let mut runs: Vec<(u32, EditSide)> = Vec::new();
        for (line, side) in edited_lines(old, new) {
            let times = self.lines.times(line_hash(line));
            if times.added == times.removed {
                continue;
            }
            names.extend(line.iter().filter(|token| token.is_name()).map(|token| (token.hash as u32, side)));
            runs.extend(expressions(line).map(|(hash, _)| (hash, side)));
            let larger_side = if times.added > times.removed { EditSide::Added } else { EditSide::Removed };
            if side == larger_side {
                self.count_line(line, side);
            }
        }
        self.names = EditCounts::from_occurrences(names);
        self.expressions = EditCounts::from_occurrences(runs);
    }

    fn count_line(&mut self, line: &[Token<'_>], side: EditSide) {
        match side {
            EditSide::Added => self.added += 1,
            EditSide::Removed => self.removed += 1,
        }
        self.conditions += u32::from(is_condition(line));
        if self.guards.len() >= MAX_GUARDS || self.added + self.removed >= MAX_LINES_WITH_GUARDS {
            return;
        }
        let added = side == EditSide::Added;
        self.exits_added += u32::from(added && is_exit(line));
        self.acquisitions_added += u32::from(added && acquires(line));
        if let Some(guard) = Guard::of(line) {
            let tested_names =
                tested_part(line).iter().filter(|token| token.kind == TokenKind::Word && token.is_name());
            let words = WordStems::of_names(tested_names.map(|token| token.text));
            self.guards.push(GuardLine { guard, added, line: line[0].line, words });
        }
    }

    /// Forgets each removed validating call that loses none of its names, since such a call was only reflowed or given
    /// more arguments.
    fn drop_validations_that_stay(&mut self, old: &[Token<'_>]) {
        let names = &self.names;
        self.guards.retain(|guard_line| {
            if guard_line.added || guard_line.guard != Guard::Validation {
                return true;
            }
            let first_token = old.partition_point(|token| token.line < guard_line.line);
            let mut on_line = old[first_token..].iter().take_while(|token| token.line == guard_line.line);
            on_line.any(|token| {
                let times = names.times(token.hash as u32);
                times.added < times.removed
            })
        });
    }

    /// Returns the parts of the names that the edit adds more often than it removes them.
    fn words_gained(&self, new: &[Token<'_>]) -> WordStems {
        let mut names: Vec<&Token<'_>> = new.iter().filter(|token| token.is_name()).collect();
        names.sort_unstable_by_key(|token| token.hash);
        names.dedup_by_key(|token| token.hash);
        names.retain(|token| {
            let times = self.names.times(token.hash as u32);
            times.added > times.removed
        });
        WordStems::of_names(names.iter().map(|token| token.text))
    }

    pub fn heap_bytes(&self) -> usize {
        let counted = self.names.entries.len() + self.expressions.entries.len() + self.lines.entries.len();
        size_of::<Self>() + BYTES_PER_ENTRY * (counted + self.words.iter().len()) + BYTES_PER_GUARD * self.guards.len()
    }
}

/// Returns the tokens of the first `MAX_LINES` lines of the ranges.
fn lex_within_limit<'a, 'h>(
    language: &Language,
    text: &'a Text,
    ranges: impl Iterator<Item = &'h Range<u32>>,
) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token<'a>> = Vec::new();
    let mut lines_left = MAX_LINES as u32;
    for lines in ranges {
        let taken = lines_left.min(lines.len() as u32);
        lines_left -= taken;
        tokens.extend(lex(language, text, lines.start..lines.start + taken));
    }
    tokens
}

/// Returns the tokens of each removed line, and then those of each added line.
fn edited_lines<'t, 'a>(
    old: &'t [Token<'a>],
    new: &'t [Token<'a>],
) -> impl Iterator<Item = (&'t [Token<'a>], EditSide)> {
    let removed = token_lines(old).map(|line| (line, EditSide::Removed));
    removed.chain(token_lines(new).map(|line| (line, EditSide::Added)))
}

/// Returns a hash that is the same for the same tokens in any order.
fn unordered_hash(tokens: &[Token<'_>]) -> u64 {
    tokens.iter().fold(0, |sum, token| sum.wrapping_add(token.hash))
}

/// Returns one hunk that reaches from the first hunk to the last.
fn span_of<'h>(mut hunks: impl Iterator<Item = &'h Hunk>) -> Option<Hunk> {
    let first = hunks.next()?;
    let last = hunks.last().unwrap_or(first);
    Some(Hunk { before: first.before.start..last.before.end, after: first.after.start..last.after.end })
}

/// Tells whether both sides of the span have the same tokens and, where indentation has meaning, the same nesting.
fn keeps_code(language: &Language, before: &Text, after: &Text, span: Hunk) -> bool {
    // Nesting can only be counted from the top of the file.
    let span = if language.indented { Hunk { before: 0..before.len(), after: 0..after.len() } } else { span };
    if span.before.len().max(span.after.len()) > MAX_LINES {
        return false;
    }
    let old = lex(language, before, span.before);
    let new = lex(language, after, span.after);
    old.iter().map(|token| token.hash).eq(new.iter().map(|token| token.hash))
        && (!language.indented || nesting(before, &old) == nesting(after, &new))
}

/// Returns how many levels of indentation enclose each line of code.
fn nesting(text: &Text, tokens: &[Token<'_>]) -> Vec<usize> {
    let mut open_indents: Vec<usize> = Vec::new();
    let mut depths: Vec<usize> = Vec::new();
    for line in token_lines(tokens) {
        let width = indent(text.line(line[0].line));
        open_indents.truncate(open_indents.partition_point(|&outer| outer < width));
        open_indents.push(width);
        depths.push(open_indents.len());
    }
    depths
}
