//! What one commit did to one file, examined lazily.

use std::cell::OnceCell;

use super::Tracer;
use crate::data::{Id, Spot, Version};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::Hunk;
use crate::text::syntax::Alignment;

pub struct Edit<'a> {
    pub tracer: &'a Tracer,
    pub repo: &'a Repo,
    /// The commit compared with; `None` for a first commit.
    pub parent: Option<Id>,
    pub version: &'a Version,
    pub diff: &'a FileDiff,
    alignments: Vec<OnceCell<Alignment<'a>>>,
}

impl<'a> Edit<'a> {
    pub fn new(
        tracer: &'a Tracer,
        repo: &'a Repo,
        parent: Option<Id>,
        version: &'a Version,
        diff: &'a FileDiff,
    ) -> Self {
        Self { tracer, repo, parent, version, diff, alignments: diff.hunks.iter().map(|_| OnceCell::new()).collect() }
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

    /// A line of the file as it was before.
    pub fn old_spot(&self, line: u32) -> Option<Spot> {
        Some(Spot { version: Version::of(self.parent?, self.diff.change.old.as_ref()?), line })
    }
}
