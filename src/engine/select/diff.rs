//! The clues in a commit's diff.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::clue::{Clue, Place, as_one_voice, traits};
use crate::base::error::Result;
use crate::data::{Change, FileRole};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, Text, edit_similarity, indent};
use crate::text::syntax::{Alignment, Language, Token, TokenKind, is_condition, is_exit};

/// A commit of more source files than this is a sweep, whatever words it has.
const SWEEP_FILES: usize = 30;
/// The files, and the lines of each hunk's side, that stand for a larger commit.
const READ_FILES: usize = 4;
const READ_LINES: u32 = 40;
const READ_HUNKS: usize = 12;
const TOKEN_LOUDNESS: f32 = 1.0;

/// A commit's files, with what each is for.
pub struct Files<'a> {
    pub all: Vec<(&'a Change, FileRole)>,
}

impl<'a> Files<'a> {
    fn of(&self, wanted: FileRole) -> impl Iterator<Item = &'a Change> {
        self.all.iter().filter(move |(_, role)| *role == wanted).map(|(change, _)| *change)
    }

    pub fn are_many(&self) -> bool {
        self.of(FileRole::Source).count() > SWEEP_FILES
    }

    /// Whether source changes in more than layout, comments and the spelling of its strings.
    pub fn change_behaviour(&self, repo: &Repo) -> Result<bool> {
        repo.prefetch_changes(self.of(FileRole::Source))?;
        for change in self.of(FileRole::Source) {
            let diff = repo.file_diff(change)?;
            if diff.hunks.iter().any(|hunk| changes_behaviour(&diff, hunk)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn add_source(&self) -> bool {
        self.of(FileRole::Source).any(|change| change.old.is_none())
    }

    /// What the paths alone say.
    pub fn outline(&self) -> Vec<Clue> {
        let source = || self.of(FileRole::Source);
        let is_header = |change: &Change| matches!(change.path().extension(), b"h" | b"hh" | b"hpp" | b"pyi");
        let is_log = |change: &Change| {
            let path = change.path().to_string().to_lowercase();
            ["change", "news", "release", "history"].iter().any(|word| path.contains(word))
        };
        let is_example = |change: &Change| {
            let mut folders = change.path().folder().split(|&byte| byte == b'/');
            folders
                .any(|name| matches!(name, b"example" | b"examples" | b"samples" | b"demo" | b"benches" | b"scripts"))
        };
        let mut clues = vec![
            Clue::magnitude("source files", source().count()),
            Clue::magnitude("test files", self.of(FileRole::Test).count()),
        ];
        clues.extend(traits([
            (self.add_source(), "adds source files"),
            (source().any(|change| change.new.is_none()), "removes source files"),
            (source().any(is_header), "changes a header"),
            (source().all(is_example), "changes only examples or scripts"),
            (!source().any(is_code), "changes no code"),
            (source().any(is_code) && !source().all(is_code), "changes other files beside code"),
            (self.of(FileRole::Test).next().is_some(), "comes with a test"),
            (self.of(FileRole::Test).any(|change| change.old.is_none()), "adds a test file"),
            (self.of(FileRole::Documentation).any(is_log), "has a changelog entry"),
            (!self.of(FileRole::Documentation).all(is_log), "changes documentation"),
            (self.of(FileRole::Generated).next().is_some(), "changes generated files"),
        ]));
        clues
    }

    /// What the changed lines say.
    pub fn content(&self, repo: &Repo) -> Result<Vec<Clue>> {
        let mut source: Vec<&Change> = self.of(FileRole::Source).collect();
        source.sort_by_key(|change| !is_code(change));
        let test = self.of(FileRole::Test).find(|change| change.old.is_some() && is_code(change));
        let read = &source[..source.len().min(READ_FILES)];
        repo.prefetch_changes(read.iter().copied().chain(test))?;
        let diffs = read.iter().map(|change| repo.file_diff(change)).collect::<Result<Vec<_>>>()?;
        let mut edits = Edits::default();
        for diff in &diffs {
            diff.hunks.iter().enumerate().for_each(|(index, hunk)| edits.add(diff, hunk, index < READ_HUNKS));
        }
        let mut clues = edits.clues();
        if let Some(test) = test.map(|change| repo.file_diff(change)).transpose()? {
            let (removed, added) = (test.removed_lines().count(), test.added_lines().count());
            clues.extend(traits([
                (added > 4 * removed, "adds to a test"),
                (added > 4 * removed && added > edits.added_lines, "adds more test than code"),
                (added <= removed, "adapts a test"),
            ]));
        }
        Ok(clues)
    }
}

fn is_code(change: &Change) -> bool {
    Language::of(change.path()).has_grammar()
        || matches!(
            change.path().extension(),
            b"kt" | b"scala" | b"swift" | b"dart" | b"lua" | b"m" | b"pl" | b"ex" | b"zig" | b"vue" | b"S"
        )
}

#[derive(Default)]
struct Edits<'a> {
    added_lines: usize,
    removed_lines: usize,
    hunks: usize,
    /// Added lines with no code on them.
    remarks: usize,
    /// For each token, how many more there are than before.
    balance: FxHashMap<&'a [u8], i32>,
    /// The same for whole lines, by their tokens.
    line_balance: FxHashMap<u64, (u32, u32)>,
    conditions: i32,
    definitions: i32,
    adds_guard: bool,
    changes_condition: bool,
    changes_string: bool,
}

impl<'a> Edits<'a> {
    fn add(&mut self, diff: &'a FileDiff, hunk: &Hunk, read: bool) {
        self.hunks += 1;
        self.removed_lines += hunk.before.len();
        self.added_lines += hunk.after.len();
        if !read {
            return;
        }
        let start = |lines: &Range<u32>| lines.start..lines.end.min(lines.start + READ_LINES);
        let (old, new) = (diff.old_tokens(&start(&hunk.before)), diff.new_tokens(&start(&hunk.after)));
        for (tokens, sign) in [(&old, -1), (&new, 1)] {
            for token in tokens.iter().filter(|token| token.kind != TokenKind::Quoted) {
                *self.balance.entry(token.text).or_default() += sign;
            }
            for line in lines(tokens) {
                self.conditions += sign * i32::from(is_condition(line));
                self.definitions +=
                    sign * i32::from(is_definition(line, if sign > 0 { &diff.after } else { &diff.before }));
                if line.len() > 2 {
                    let key = line.iter().fold(0u64, |sum, token| sum.rotate_left(7) ^ token.hash);
                    let counts = self.line_balance.entry(key).or_default();
                    *(if sign > 0 { &mut counts.1 } else { &mut counts.0 }) += 1;
                }
            }
        }
        self.remarks += start(&hunk.after).len() - lines(&new).count();
        let conditions = |tokens: &[Token<'_>]| -> Vec<u64> {
            lines(tokens).filter(|line| is_condition(line)).flatten().map(|token| token.hash).collect()
        };
        let strings = |tokens: &[Token<'_>]| -> Vec<u64> {
            tokens.iter().filter(|token| token.kind == TokenKind::Quoted).map(|token| token.hash).collect()
        };
        let (before, after) = (conditions(&old), conditions(&new));
        let is_small = hunk.after.len() <= 10;
        self.adds_guard |= is_small && before.is_empty() && !after.is_empty() && is_exit(&new);
        self.changes_condition |= is_small && !before.is_empty() && !after.is_empty() && before != after;
        self.changes_string |= !old.is_empty() && !new.is_empty() && strings(&old) != strings(&new);
    }

    fn clues(&self) -> Vec<Clue> {
        let surplus = |sign: i32| self.balance.iter().filter(move |(_, count)| **count * sign > 0);
        let total = |sign: i32| surplus(sign).map(|(_, count)| count.unsigned_abs() as usize).sum::<usize>();
        let moved: usize = self.line_balance.values().map(|&(old, new)| old.min(new) as usize).sum();
        let (added, removed) = (self.added_lines, self.removed_lines);
        let only_names = self.balance.iter().all(|(text, count)| *count == 0 || text[0].is_ascii_alphabetic());
        let mut clues = vec![
            Clue::magnitude("added lines", added),
            Clue::magnitude("removed lines", removed),
            Clue::magnitude("hunks", self.hunks),
            Clue::magnitude("added tokens", total(1)),
            Clue::magnitude("removed tokens", total(-1)),
            Clue::magnitude("remarks", self.remarks),
            Clue::magnitude("added conditions", self.conditions.max(0) as usize),
            Clue::magnitude("added definitions", self.definitions.max(0) as usize),
        ];
        clues.extend(traits([
            (added + removed <= 12, "is small"),
            (added + removed >= 150, "is large"),
            (removed == 0, "only adds lines"),
            (removed > 2 * added, "mostly removes code"),
            (self.adds_guard, "adds a guard"),
            (self.changes_condition, "changes a condition"),
            (self.conditions > 0, "adds a condition"),
            (self.conditions < 0, "removes a condition"),
            (self.definitions > 0, "adds definitions"),
            (self.definitions < 0, "removes definitions"),
            (self.changes_string, "changes a string"),
            (moved > 0 && 2 * moved >= removed && removed <= 10, "reorders or wraps a few lines"),
            (2 * moved >= removed && removed > 10, "moves code"),
            (only_names && self.hunks > 2 && added == removed, "renames"),
        ]));
        for (place, sign) in [(Place::Added, 1), (Place::Removed, -1)] {
            let short = surplus(sign).filter(|(text, _)| text.len() < 16);
            let tokens = short.map(|(text, _)| Clue::new(place, String::from_utf8_lossy(text).to_lowercase()));
            clues.extend(as_one_voice(tokens.collect(), TOKEN_LOUDNESS));
        }
        clues
    }
}

fn lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|a, b| a.line == b.line)
}

/// By its keyword or, as in C, by a parameter list at the left margin.
fn is_definition(line: &[Token<'_>], text: &Text) -> bool {
    let keyword = |token: &Token<'_>| {
        token.kind == TokenKind::Word
            && matches!(
                token.text,
                b"fn" | b"func" | b"def" | b"function" | b"class" | b"public" | b"interface" | b"define"
            )
    };
    line.iter().take(3).any(keyword)
        || (line[0].kind == TokenKind::Word
            && indent(text.line(line[0].line)) == 0
            && line.iter().any(|token| token.text == b"("))
}

fn changes_behaviour(diff: &FileDiff, hunk: &Hunk) -> bool {
    let alignment = Alignment::new(diff.old_tokens(&hunk.before), diff.new_tokens(&hunk.after));
    let is_word = |text: &[u8]| text.len() > 4 && text.iter().all(u8::is_ascii_alphabetic);
    let respelt =
        alignment.swaps.iter().map(|&(old, new)| (&alignment.old[old], &alignment.new[new])).filter(|(old, new)| {
            old.kind == TokenKind::Quoted
                && is_word(old.text)
                && is_word(new.text)
                && edit_similarity(old.text, new.text) >= 0.7
        });
    let differing = alignment.survives.iter().filter(|kept| !**kept).count()
        + alignment.source.iter().filter(|source| source.is_none()).count();
    differing > 2 * respelt.count() || (!alignment.old.is_empty() && shifts_indentation(diff, hunk))
}

fn shifts_indentation(diff: &FileDiff, hunk: &Hunk) -> bool {
    diff.language.indented
        && hunk
            .before
            .clone()
            .zip(hunk.after.clone())
            .any(|(old, new)| indent(diff.before.line(old)) != indent(diff.after.line(new)))
}
