//! One commit's diff of one file, with what the tracer has worked out about it so far.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::equivalent_line::TokenRename;
use super::move_index::MoveIndexCache;
use super::removed::RemovedLineIndex;
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion, Id};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, line_key};
use crate::text::syntax::{Token, TokenAlignment};

/// What one commit did to one file, as the tracer examines it.
///
/// Many lines are judged against the same diff, and most need only a cheap test. So each costly view of the diff is
/// made on first use, and kept. A parameter called `line` is always a line of the file as the commit left it.
pub struct ExaminedEdit<'a> {
    pub move_indexes: &'a MoveIndexCache,
    pub repo: &'a Repo,
    /// The commit that the diff compares with, or `None` for a first commit.
    pub parent: Option<Id>,
    /// The file as the commit left it.
    pub version: &'a FileVersion,
    pub diff: &'a FileDiff,
    /// Set when a line's source was looked for in vain, and one of the commit's other files could not be read.
    pub missed_a_source: Cell<bool>,
    /// Whether each swap of names that has been checked is a true rename.
    pub checked_renames: RefCell<FxHashMap<RenameInFunction, bool>>,
    /// The hunks that remain when a change of encoding is left out.
    pub hunks_beyond_encoding: OnceCell<Option<Vec<Hunk>>>,
    /// For a new file, the deleted file that it brings back.
    pub restored_file: OnceCell<Result<Option<FileVersion>>>,
    alignments: Vec<OnceCell<TokenAlignment<'a>>>,
    control_balances: Vec<OnceCell<i32>>,
    removed_keys: OnceCell<FxHashSet<u64>>,
    removed_index: OnceCell<RemovedLineIndex>,
}

/// A possible rename together with the function in which it was seen, since a rename may hold in one function only.
#[derive(PartialEq, Eq, Hash)]
pub struct RenameInFunction {
    pub rename: TokenRename,
    /// The function's first line, or `None` outside any function.
    pub function_start: Option<u32>,
}

impl<'a> ExaminedEdit<'a> {
    pub fn new(
        move_indexes: &'a MoveIndexCache,
        repo: &'a Repo,
        parent: Option<Id>,
        version: &'a FileVersion,
        diff: &'a FileDiff,
    ) -> Self {
        Self {
            move_indexes,
            repo,
            parent,
            version,
            diff,
            missed_a_source: Cell::new(false),
            checked_renames: RefCell::default(),
            hunks_beyond_encoding: OnceCell::new(),
            restored_file: OnceCell::new(),
            alignments: diff.hunks.iter().map(|_| OnceCell::new()).collect(),
            control_balances: vec![OnceCell::new(); diff.hunks.len()],
            removed_keys: OnceCell::new(),
            removed_index: OnceCell::new(),
        }
    }

    /// Returns a line of the file as it was before the commit, or `None` when the commit adds the file.
    pub fn old_line(&self, line: u32) -> Option<FileLine> {
        Some(FileLine { version: FileVersion::of(self.parent?, self.diff.change.old.as_ref()?), line })
    }

    /// Returns the index of the hunk that writes the line, or `None` when the commit leaves the line alone.
    pub fn hunk_index(&self, line: u32) -> Option<usize> {
        let index = self.diff.hunks.partition_point(|hunk| hunk.after.end <= line);
        self.diff.hunks.get(index).is_some_and(|hunk| hunk.after.contains(&line)).then_some(index)
    }

    pub fn writes(&self, line: u32) -> bool {
        self.hunk_index(line).is_some()
    }

    /// Returns which old token each new token of a hunk continues.
    pub fn alignment(&self, hunk_index: usize) -> &TokenAlignment<'a> {
        let hunk = &self.diff.hunks[hunk_index];
        self.alignments[hunk_index]
            .get_or_init(|| TokenAlignment::new(self.diff.old_tokens(&hunk.before), self.diff.new_tokens(&hunk.after)))
    }

    /// Returns the alignment of the hunk that writes the line.
    pub fn alignment_at(&self, line: u32) -> Option<&TokenAlignment<'a>> {
        self.hunk_index(line).map(|index| self.alignment(index))
    }

    /// Returns the old line that lies as far through the hunk's old side as `line` does through its new side.
    pub fn old_line_at_same_height(&self, line: u32) -> Option<u32> {
        let hunk = &self.diff.hunks[self.hunk_index(line)?];
        if hunk.before.is_empty() {
            return None;
        }
        let offset = (line - hunk.after.start) as usize * hunk.before.len() / hunk.after.len();
        Some(hunk.before.start + offset as u32)
    }

    /// Returns the old line opposite `line`, but only when the hunk replaces its lines one for one.
    pub fn old_line_opposite(&self, line: u32) -> Option<u32> {
        let hunk = &self.diff.hunks[self.hunk_index(line)?];
        (hunk.before.len() == hunk.after.len()).then(|| hunk.before.start + (line - hunk.after.start))
    }

    /// Tells whether some removed line equals this one but for whitespace.
    pub fn removes_same_text(&self, line: u32) -> bool {
        let keys = || self.diff.removed_lines().map(|old| line_key(self.diff.before.line(old))).collect();
        self.removed_keys.get_or_init(keys).contains(&line_key(self.diff.after.line(line)))
    }

    /// Returns how many conditions and loops a hunk opens, less those that it removes.
    pub fn control_balance(&self, hunk_index: usize) -> i32 {
        let hunk = &self.diff.hunks[hunk_index];
        *self.control_balances[hunk_index].get_or_init(|| {
            count_control_words(&self.diff.new_tokens(&hunk.after))
                - count_control_words(&self.diff.old_tokens(&hunk.before))
        })
    }

    /// Returns the index by which the removed lines that share a token with a new one are found.
    pub fn removed_index(&self) -> &RemovedLineIndex {
        self.removed_index.get_or_init(|| {
            let mut index = RemovedLineIndex::default();
            for (hunk_index, hunk) in self.diff.hunks.iter().enumerate() {
                if !hunk.before.is_empty() {
                    index.add_hunk(hunk_index, &self.alignment(hunk_index).old);
                }
            }
            index
        })
    }
}

/// Counts the words that open a condition or a loop.
fn count_control_words(tokens: &[Token<'_>]) -> i32 {
    let opens_block = |token: &&Token<'_>| {
        matches!(
            token.text,
            b"if" | b"else" | b"unless" | b"for" | b"foreach" | b"while" | b"loop" | b"switch" | b"match" | b"try"
        )
    };
    tokens.iter().filter(opens_block).count() as i32
}
