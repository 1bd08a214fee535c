//! What one commit did to one file, examined lazily.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tracer;
use super::nesting::count_control;
use super::removed::Removed;
use crate::data::{FileLine, FileVersion, Id};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, line_key};
use crate::text::syntax::Alignment;

/// An old token, a new one, and the first line of the function in which one stands for the other.
type Swap = (u64, u64, Option<u32>);

pub struct Edit<'a> {
    pub tracer: &'a Tracer,
    pub repo: &'a Repo,
    /// The commit compared with; `None` for a first commit.
    pub parent: Option<Id>,
    pub version: &'a FileVersion,
    pub diff: &'a FileDiff,
    alignments: Vec<OnceCell<Alignment<'a>>>,
    control_balances: Vec<OnceCell<i32>>,
    removed_keys: OnceCell<FxHashSet<u64>>,
    pub removed: OnceCell<Removed>,
    /// Set when a line's source was looked for in vain, and one of the commit's other files could not be read.
    pub missed_a_source: Cell<bool>,
    /// Whether each is a rename.
    pub renames: RefCell<FxHashMap<Swap, bool>>,
    /// The hunks that remain when a change of encoding is left out.
    pub reencoded: OnceCell<Option<Vec<Hunk>>>,
    /// For a new file, the deleted one that it brings back.
    pub former_life: OnceCell<crate::base::error::Result<Option<FileVersion>>>,
}

impl<'a> Edit<'a> {
    pub fn new(
        tracer: &'a Tracer,
        repo: &'a Repo,
        parent: Option<Id>,
        version: &'a FileVersion,
        diff: &'a FileDiff,
    ) -> Self {
        let alignments = diff.hunks.iter().map(|_| OnceCell::new()).collect();
        Self {
            tracer,
            repo,
            parent,
            version,
            diff,
            alignments,
            control_balances: vec![OnceCell::new(); diff.hunks.len()],
            removed_keys: OnceCell::new(),
            removed: OnceCell::new(),
            missed_a_source: Cell::new(false),
            renames: RefCell::default(),
            reencoded: OnceCell::new(),
            former_life: OnceCell::new(),
        }
    }

    /// Whether some removed line equals this one but for whitespace.
    pub fn removes_the_like_of(&self, line: u32) -> bool {
        let keys = || self.diff.removed_lines().map(|old| line_key(self.diff.before.line(old))).collect();
        self.removed_keys.get_or_init(keys).contains(&line_key(self.diff.after.line(line)))
    }

    /// The index of the hunk that writes a line.
    pub fn hunk_index(&self, line: u32) -> Option<usize> {
        let index = self.diff.hunks.partition_point(|hunk| hunk.after.end <= line);
        self.diff.hunks.get(index).is_some_and(|hunk| hunk.after.contains(&line)).then_some(index)
    }

    pub fn hunk_at(&self, line: u32) -> Option<(&'a Hunk, &Alignment<'a>)> {
        self.hunk_index(line).map(|index| (&self.diff.hunks[index], self.alignment(index)))
    }

    pub fn alignment(&self, index: usize) -> &Alignment<'a> {
        let (diff, hunk) = (self.diff, &self.diff.hunks[index]);
        self.alignments[index]
            .get_or_init(|| Alignment::new(diff.old_tokens(&hunk.before), diff.new_tokens(&hunk.after)))
    }

    /// Conditions and loops that a hunk opens, less those that it removes.
    pub fn control_balance(&self, index: usize) -> i32 {
        let hunk = &self.diff.hunks[index];
        let count =
            || count_control(&self.diff.new_tokens(&hunk.after)) - count_control(&self.diff.old_tokens(&hunk.before));
        *self.control_balances[index].get_or_init(count)
    }

    /// A line of the file as it was before.
    pub fn old_spot(&self, line: u32) -> Option<FileLine> {
        Some(FileLine { version: FileVersion::of(self.parent?, self.diff.change.old.as_ref()?), line })
    }
}
