//! What the fix's own diff does, as far as sentences need to know.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::data::FixHunkId;
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, indent, line_key};
use crate::text::syntax::{Token, line_hash, token_lines};

/// To bound the work on a huge fix, no further hunk is read after this many added lines, or this many removed ones.
const MAX_LINES: usize = 5000;
/// A line with fewer names may be part of another line by chance.
const NAMES_OF_A_KNOWN_LINE: usize = 3;
/// For the same reason, only this many lines of each side of a hunk are read.
const MAX_HUNK_LINES: u32 = 400;

/// A line of code that the fix adds or removes.
pub struct FixLine<'a> {
    pub hunk: FixHunkId,
    pub tokens: Vec<Token<'a>>,
}

/// The lines that the fix adds and removes, which are split into tokens when they are first asked for.
pub struct FixLines<'a> {
    files: &'a [FileDiff],
    added: OnceCell<Vec<FixLine<'a>>>,
    removed: OnceCell<Vec<FixLine<'a>>>,
    /// For the key of each line, how many more times the fix adds it than removes it.
    net_counts: OnceCell<FxHashMap<u64, i32>>,
}

/// What the fix does to a line on the old side of one of its hunks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineFate {
    Changed,
    Reindented,
    Moved,
    Removed,
}

impl LineFate {
    /// Returns the verb that completes "which the fix ...".
    pub fn verb(self) -> &'static str {
        match self {
            Self::Changed => "changes",
            Self::Reindented => "re-indents",
            Self::Moved => "moves",
            Self::Removed => "removes",
        }
    }
}

impl<'a> FixLines<'a> {
    pub fn new(files: &'a [FileDiff]) -> Self {
        Self { files, added: OnceCell::new(), removed: OnceCell::new(), net_counts: OnceCell::new() }
    }

    pub fn file(&self, id: FixHunkId) -> &'a FileDiff {
        &self.files[id.file]
    }

    pub fn hunk(&self, id: FixHunkId) -> &'a Hunk {
        &self.files[id.file].hunks[id.hunk]
    }

    pub fn added(&self) -> &[FixLine<'a>] {
        self.added.get_or_init(|| self.read_side(added_tokens))
    }

    pub fn removed(&self) -> &[FixLine<'a>] {
        self.removed.get_or_init(|| self.read_side(removed_tokens))
    }

    /// Returns the tokens of each line that one hunk adds.
    pub fn added_in(&self, id: FixHunkId) -> impl Iterator<Item = &[Token<'a>]> + Clone {
        self.added().iter().filter(move |line| line.hunk == id).map(|line| &line.tokens[..])
    }

    /// Returns the tokens of each line that one hunk removes.
    pub fn removed_in(&self, id: FixHunkId) -> impl Iterator<Item = &[Token<'a>]> + Clone {
        self.removed().iter().filter(move |line| line.hunk == id).map(|line| &line.tokens[..])
    }

    fn read_side(&self, tokens_of: impl Fn(&'a FileDiff, &Hunk) -> Vec<Token<'a>>) -> Vec<FixLine<'a>> {
        let mut lines = Vec::new();
        for (file_index, file) in self.files.iter().enumerate() {
            for (hunk_index, hunk) in file.hunks.iter().enumerate() {
                if lines.len() >= MAX_LINES {
                    return lines;
                }
                let id = FixHunkId { file: file_index, hunk: hunk_index };
                let tokens = tokens_of(file, hunk);
                lines.extend(token_lines(&tokens).map(|line| FixLine { hunk: id, tokens: line.to_vec() }));
            }
        }
        lines
    }

    /// Returns what the fix does to a line on the old side of a hunk.
    pub fn fate_of(&self, id: FixHunkId, line: u32) -> LineFate {
        let file = self.file(id);
        let hunk = self.hunk(id);
        let old = file.before.line(line);
        let is_added_again = self.net_counts().get(&line_key(old)).is_some_and(|&net| net >= 0);
        if is_added_again {
            let mut new_lines = hunk.after.clone().map(|new| file.after.line(new));
            return match new_lines.find(|new| line_key(new) == line_key(old)) {
                Some(new) if indent(new) != indent(old) => LineFate::Reindented,
                Some(new) if new != old => LineFate::Changed,
                _ => LineFate::Moved,
            };
        }
        let code = file.old_tokens(&(line..line + 1));
        if code.is_empty() || !added_tokens(file, hunk).is_empty() {
            return LineFate::Changed;
        }
        // The same code may turn up elsewhere with another comment.
        let copies_in =
            |lines: &[FixLine<'_>]| lines.iter().filter(|other| line_hash(&other.tokens) == line_hash(&code)).count();
        if copies_in(self.added()) >= copies_in(self.removed()).max(1) {
            LineFate::Moved
        } else if self.has_longer_form_elsewhere(id, &code) {
            LineFate::Changed
        } else {
            LineFate::Removed
        }
    }

    /// Tells whether another hunk of the same file adds a line that starts alike and has all of this code, and more. A
    /// diff shows a changed line like that when the lines around it moved.
    fn has_longer_form_elsewhere(&self, id: FixHunkId, code: &[Token<'_>]) -> bool {
        let mut added = self.added().iter().filter(|line| line.hunk.file == id.file).map(|line| &line.tokens);
        code.iter().filter(|token| token.is_name()).count() >= NAMES_OF_A_KNOWN_LINE
            && added.any(|new| {
                let mut rest = new.iter();
                new.len() > code.len()
                    && new[0].hash == code[0].hash
                    && code.iter().all(|token| rest.any(|other| other.hash == token.hash))
            })
    }

    fn net_counts(&self) -> &FxHashMap<u64, i32> {
        self.net_counts.get_or_init(|| {
            let mut counts = FxHashMap::default();
            for file in self.files {
                for line in file.added_lines() {
                    *counts.entry(line_key(file.after.line(line))).or_default() += 1;
                }
                for line in file.removed_lines() {
                    *counts.entry(line_key(file.before.line(line))).or_default() -= 1;
                }
            }
            counts
        })
    }
}

/// Returns as much of one side of a hunk as is read.
pub fn part_read(lines: &Range<u32>) -> Range<u32> {
    lines.start..lines.end.min(lines.start + MAX_HUNK_LINES)
}

/// Returns the tokens of a hunk's new side, as far as it is read.
pub fn added_tokens<'a>(diff: &'a FileDiff, hunk: &Hunk) -> Vec<Token<'a>> {
    diff.new_tokens(&part_read(&hunk.after))
}

/// Returns the tokens of a hunk's old side, as far as it is read.
pub fn removed_tokens<'a>(diff: &'a FileDiff, hunk: &Hunk) -> Vec<Token<'a>> {
    diff.old_tokens(&part_read(&hunk.before))
}
