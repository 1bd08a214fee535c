//! What an edit adds and removes, small enough to keep for every revision of a file.

use super::guards::{Guard, acquires, is_condition, is_exit, subject_of};
use super::{Language, Token, TokenKind, lex};
use crate::text::lines::{Hunk, Text, indent};
use crate::text::message::Words;

/// Lines of one side of an edit that are read.
const MOST_LINES: usize = 20_000;
const MOST_GUARDS: usize = 100;

/// How often each key is added and removed. Sorted by key.
#[derive(Debug, Default)]
pub struct Counts(Vec<(u32, u16, u16)>);

impl Counts {
    fn from_events(mut events: Vec<(u32, bool)>) -> Self {
        events.sort_unstable();
        let count = |same: &[(u32, bool)], added: bool| {
            same.iter().filter(|event| event.1 == added).count().min(u16::MAX.into()) as u16
        };
        let mut counts: Vec<_> =
            events.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, count(same, true), count(same, false))).collect();
        counts.shrink_to_fit();
        Self(counts)
    }

    /// Times added and times removed.
    pub fn get(&self, key: u32) -> (u16, u16) {
        self.0.binary_search_by_key(&key, |entry| entry.0).map_or((0, 0), |at| (self.0[at].1, self.0[at].2))
    }
}

/// A guard that an edit adds or removes outright.
#[derive(Debug)]
pub struct GuardLine {
    pub guard: Guard,
    pub added: bool,
    /// On the new side if it was added, else on the old.
    pub line: u32,
    pub words: Words,
}

#[derive(Debug, Default)]
pub struct Digest {
    /// It changes only layout and comments.
    pub is_cosmetic: bool,
    pub names: Counts,
    /// Runs of three tokens.
    pub expressions: Counts,
    pub lines: Counts,
    /// The parts of the names that it adds.
    pub words: Words,
    pub guards: Vec<GuardLine>,
    /// Lines of code, not counting those that it only moves.
    pub added: u32,
    pub removed: u32,
    /// Of those lines.
    pub conditions: u32,
    pub exits_added: u32,
    pub acquisitions_added: u32,
}

pub fn line_hash(tokens: &[Token<'_>]) -> u32 {
    (tokens.iter().fold(0u64, |state, token| (state.rotate_left(17) ^ token.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        >> 32) as u32
}

/// The runs of three tokens that hold a name or a number, with their hashes.
pub fn expressions<'t, 'a>(line: &'t [Token<'a>]) -> impl Iterator<Item = (u32, &'t [Token<'a>])> {
    let telling = |run: &&[Token<'_>]| run.iter().any(|token| token.is_name() || token.kind == TokenKind::Number);
    line.windows(3).filter(telling).map(|run| (line_hash(run), run))
}

/// From the first hunk to the last.
fn span_of<'h>(mut hunks: impl Iterator<Item = &'h Hunk>) -> Option<Hunk> {
    let first = hunks.next()?;
    let last = hunks.last().unwrap_or(first);
    Some(Hunk { before: first.before.start..last.before.end, after: first.after.start..last.after.end })
}

fn keeps_code(language: &Language, before: &Text, after: &Text, span: Hunk) -> bool {
    // Nesting is counted from the top of the file.
    let span = if language.indented { Hunk { before: 0..before.len(), after: 0..after.len() } } else { span };
    if span.before.len().max(span.after.len()) > MOST_LINES {
        return false;
    }
    let (old, new) = (lex(language, before, span.before), lex(language, after, span.after));
    old.iter().map(|token| token.hash).eq(new.iter().map(|token| token.hash))
        && (!language.indented || nesting(before, &old) == nesting(after, &new))
}

/// How many levels of indentation enclose each line of code.
fn nesting(text: &Text, tokens: &[Token<'_>]) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    let depth = |line: &[Token<'_>]| {
        let width = indent(text.line(line[0].line));
        open.truncate(open.partition_point(|&outer| outer < width));
        open.push(width);
        open.len()
    };
    tokens.chunk_by(|a, b| a.line == b.line).map(depth).collect()
}

impl Digest {
    pub fn new<'h>(
        language: &Language,
        before: &Text,
        after: &Text,
        hunks: impl Iterator<Item = &'h Hunk> + Clone,
    ) -> Self {
        let side = |text, lines: fn(&Hunk) -> &std::ops::Range<u32>| {
            let mut left = MOST_LINES as u32;
            let within_limit = hunks.clone().map(lines).map(|lines| {
                let taken = left.min(lines.len() as u32);
                left -= taken;
                lines.start..lines.start + taken
            });
            within_limit.flat_map(|lines| lex(language, text, lines)).collect::<Vec<Token<'_>>>()
        };
        let (old, new) = (side(before, |hunk| &hunk.before), side(after, |hunk| &hunk.after));
        let lines = || {
            [(&old, false), (&new, true)]
                .into_iter()
                .flat_map(|(tokens, added)| tokens.chunk_by(|a, b| a.line == b.line).map(move |line| (line, added)))
        };
        let mut digest = Self {
            lines: Counts::from_events(lines().map(|(line, added)| (line_hash(line), added)).collect()),
            ..Self::default()
        };
        let sum = |tokens: &[Token<'_>]| tokens.iter().fold(0u64, |sum, token| sum.wrapping_add(token.hash));
        // A diff can pair the wrong braces of reindented code, so only the whole span tells a reformat from a move.
        digest.is_cosmetic =
            sum(&old) == sum(&new) && span_of(hunks).is_none_or(|span| keeps_code(language, before, after, span));
        let (mut names, mut runs) = (Vec::new(), Vec::new());
        for (line, added) in lines() {
            let (times_added, times_removed) = digest.lines.get(line_hash(line));
            if times_added == times_removed {
                continue;
            }
            names.extend(line.iter().filter(|token| token.is_name()).map(|token| (token.hash as u32, added)));
            runs.extend(expressions(line).map(|(key, _)| (key, added)));
            if added == (times_added > times_removed) {
                digest.count_line(line, added);
            }
        }
        (digest.names, digest.expressions) = (Counts::from_events(names), Counts::from_events(runs));
        // A validating call that was only reflowed, or given more arguments, loses none of its names.
        let loses_a_name = |line: u32| {
            let tokens = &old[old.partition_point(|token| token.line < line)..];
            tokens
                .iter()
                .take_while(|token| token.line == line)
                .any(|token| matches!(digest.names.get(token.hash as u32), (added, removed) if added < removed))
        };
        digest.guards.retain(|one| one.added || one.guard != Guard::Validation || loses_a_name(one.line));
        let mut gained: Vec<&Token<'_>> = new.iter().filter(|token| token.is_name()).collect();
        gained.sort_unstable_by_key(|token| token.hash);
        gained.dedup_by_key(|token| token.hash);
        gained.retain(|token| matches!(digest.names.get(token.hash as u32), (added, removed) if added > removed));
        digest.words = Words::of_names(gained.iter().map(|token| token.text));
        digest
    }

    fn count_line(&mut self, line: &[Token<'_>], added: bool) {
        *(if added { &mut self.added } else { &mut self.removed }) += 1;
        self.conditions += u32::from(is_condition(line));
        // A long edit is a rewrite, whose guards say nothing one by one.
        if self.guards.len() < MOST_GUARDS && self.added + self.removed < 2000 {
            self.exits_added += u32::from(added && is_exit(line));
            self.acquisitions_added += u32::from(added && acquires(line));
            if let Some(guard) = Guard::of(line) {
                let words = Words::of_names(
                    subject_of(line)
                        .iter()
                        .filter(|token| token.kind == TokenKind::Word && token.is_name())
                        .map(|token| token.text),
                );
                self.guards.push(GuardLine { guard, added, line: line[0].line, words });
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + 8 * (self.names.0.len() + self.expressions.0.len() + self.lines.0.len() + self.words.iter().len())
            + 100 * self.guards.len()
    }
}
