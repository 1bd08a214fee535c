//! What the fix's own diff does, as far as sentences need to know.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::repo::FileDiff;
use crate::text::lines::{Hunk, indent, line_key};
use crate::text::syntax::{Token, line_hash};

/// Lines of one side of the fix, and of one hunk, that are read.
const MOST_LINES: usize = 5000;
const HUNK_LINES: u32 = 400;

/// A line of code that the fix adds or removes.
pub struct FixLine<'a> {
    /// The indices of its file and hunk.
    pub site: (usize, usize),
    pub tokens: Vec<Token<'a>>,
}

pub struct FixDiff<'a> {
    files: &'a [FileDiff],
    added: OnceCell<Vec<FixLine<'a>>>,
    removed: OnceCell<Vec<FixLine<'a>>>,
    /// How many more times each line is added than removed.
    balance: OnceCell<FxHashMap<u64, i32>>,
}

impl<'a> FixDiff<'a> {
    pub fn new(files: &'a [FileDiff]) -> Self {
        Self { files, added: OnceCell::new(), removed: OnceCell::new(), balance: OnceCell::new() }
    }

    pub fn at(&self, (file, hunk): (usize, usize)) -> (&'a FileDiff, &'a Hunk) {
        (&self.files[file], &self.files[file].hunks[hunk])
    }

    pub fn added(&self) -> &[FixLine<'a>] {
        self.added.get_or_init(|| self.read(|file, hunk| file.new_tokens(&head_of(&hunk.after))))
    }

    pub fn removed(&self) -> &[FixLine<'a>] {
        self.removed.get_or_init(|| self.read(|file, hunk| file.old_tokens(&head_of(&hunk.before))))
    }

    pub fn added_at(&self, site: (usize, usize)) -> impl Iterator<Item = &[Token<'a>]> + Clone {
        self.added().iter().filter(move |line| line.site == site).map(|line| &line.tokens[..])
    }

    pub fn removed_at(&self, site: (usize, usize)) -> impl Iterator<Item = &[Token<'a>]> + Clone {
        self.removed().iter().filter(move |line| line.site == site).map(|line| &line.tokens[..])
    }

    fn read(&self, side: impl Fn(&'a FileDiff, &Hunk) -> Vec<Token<'a>>) -> Vec<FixLine<'a>> {
        let mut lines = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            for (at, hunk) in file.hunks.iter().enumerate() {
                if lines.len() >= MOST_LINES {
                    return lines;
                }
                let line = |tokens: &[Token<'a>]| FixLine { site: (index, at), tokens: tokens.to_vec() };
                lines.extend(side(file, hunk).chunk_by(|a, b| a.line == b.line).map(line));
            }
        }
        lines
    }

    /// What the fix does to a line of this hunk's old side.
    pub fn fate(&self, site: (usize, usize), line: u32) -> &'static str {
        let (file, hunk) = self.at(site);
        let old = file.before.line(line);
        if self.balance().get(&line_key(old)).is_some_and(|&balance| balance >= 0) {
            let twin = hunk.after.clone().map(|new| file.after.line(new)).find(|new| line_key(new) == line_key(old));
            return match twin {
                Some(new) if indent(new) != indent(old) => "re-indents",
                Some(new) if new != old => "changes",
                _ => "moves",
            };
        }
        let code = file.old_tokens(&(line..line + 1));
        if code.is_empty() || !file.new_tokens(&head_of(&hunk.after)).is_empty() {
            return "changes";
        }
        // It may turn up elsewhere with another comment.
        let count =
            |lines: &[FixLine<'_>]| lines.iter().filter(|other| line_hash(&other.tokens) == line_hash(&code)).count();
        if count(self.added()) >= count(self.removed()).max(1) { "moves" } else { "removes" }
    }

    fn balance(&self) -> &FxHashMap<u64, i32> {
        self.balance.get_or_init(|| {
            let mut balance = FxHashMap::default();
            for file in self.files {
                file.added_lines().for_each(|line| *balance.entry(line_key(file.after.line(line))).or_default() += 1);
                file.removed_lines()
                    .for_each(|line| *balance.entry(line_key(file.before.line(line))).or_default() -= 1);
            }
            balance
        })
    }
}

/// As much of a hunk's side as is read.
pub fn head_of(lines: &std::ops::Range<u32>) -> std::ops::Range<u32> {
    lines.start..lines.end.min(lines.start + HUNK_LINES)
}
