//! What a commit changes: its files, with renames paired, and the text and hunks of each.

use std::ops::Range;
use std::sync::Arc;

use super::{List, Repo};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, Fix, Id, Path, Subject};
use crate::text::lines::{Hunk, Opaque, Text, Whitespace};
use crate::text::syntax::{Language, Token, lex};

/// A change to one file, with the text of both sides and the hunks between them.
#[derive(Clone)]
pub struct FileDiff {
    pub change: Change,
    pub language: &'static Language,
    pub before: Arc<Text>,
    pub after: Arc<Text>,
    /// There are no hunks when either side cannot be read as text.
    pub hunks: List<Hunk>,
}

impl FileDiff {
    pub fn path(&self) -> &Path {
        self.change.path()
    }

    /// Returns the same diff as plain text, so that its comments are read as code is.
    pub fn as_text(&self) -> Self {
        Self { language: Language::text(), ..self.clone() }
    }

    /// Returns why one of the sides cannot be read as text, or `None` when both can.
    pub fn opaque(&self) -> Option<Opaque> {
        self.before.opaque.or(self.after.opaque)
    }

    pub fn old_tokens(&self, lines: &Range<u32>) -> Vec<Token<'_>> {
        lex(self.language, &self.before, lines.clone())
    }

    pub fn new_tokens(&self, lines: &Range<u32>) -> Vec<Token<'_>> {
        lex(self.language, &self.after, lines.clone())
    }

    /// Returns the numbers of the removed lines in `before`.
    pub fn removed_lines(&self) -> impl Iterator<Item = u32> + '_ {
        self.hunks.iter().flat_map(|hunk| hunk.before.clone())
    }

    /// Returns the numbers of the added lines in `after`.
    pub fn added_lines(&self) -> impl Iterator<Item = u32> + '_ {
        self.hunks.iter().flat_map(|hunk| hunk.after.clone())
    }
}

/// The files that one commit changes.
#[derive(Default)]
pub struct Patch {
    /// A renamed file is one change here, and not a deletion and an addition.
    pub changes: Vec<Change>,
    /// Whether there were too many deleted and added files to look for inexact renames.
    pub rename_limit_reached: bool,
}

impl Repo {
    /// Returns what a fix changes, whether or not it has been committed.
    pub fn patch_of(&self, fix: &Fix) -> Result<Patch> {
        match (&fix.uncommitted, fix.id) {
            (Some(changes), _) => self.paired(changes),
            (None, Some(id)) => self.patch(id),
            (None, None) => Ok(Patch::default()),
        }
    }

    /// Returns what the subject's fix changes. A bug that has no fix yet changes nothing.
    pub fn patch_of_subject(&self, subject: &Subject) -> Result<Patch> {
        subject.fix().map_or_else(|| Ok(Patch::default()), |fix| self.patch_of(fix))
    }

    /// Returns what a commit changes against its first parent.
    pub fn patch(&self, commit: Id) -> Result<Patch> {
        self.paired(&self.changes(commit)?)
    }

    /// Returns the changes with the deletion and the addition of each renamed file joined into one.
    pub fn paired(&self, changes: &[Change]) -> Result<Patch> {
        self.prefetch_changes(changes.iter().take(limits::FIX_FILES))?;
        let (changes, rename_limit_reached) = self.pair_renames(changes)?;
        Ok(Patch { changes, rename_limit_reached })
    }

    pub fn file_diff(&self, change: &Change) -> Result<FileDiff> {
        let after = self.text_or_empty(change.new.as_ref())?;
        let before = self.text_or_empty(change.old.as_ref())?;
        let hunks = match (&change.old, &change.new) {
            (Some(old), Some(new)) => self.hunks(old.blob, new.blob, Whitespace::Counts)?.unwrap_or_default(),
            _ if before.len() + after.len() == 0 => List::default(),
            _ => Arc::from([Hunk { before: 0..before.len(), after: 0..after.len() }]),
        };
        Ok(FileDiff { change: change.clone(), language: Language::of(change.path()), before, after, hunks })
    }

    /// Returns the text of one side of a change, which is empty where that side has no file.
    pub(super) fn text_or_empty(&self, side: Option<&File>) -> Result<Arc<Text>> {
        match side {
            Some(file) => self.text(file.blob),
            None => Ok(Arc::default()),
        }
    }

    /// Returns the number of added lines plus the number of removed lines, over all of a commit's files.
    pub fn lines_changed(&self, commit: Id) -> Result<usize> {
        let mut lines = 0;
        for change in &self.patch(commit)?.changes {
            for hunk in self.file_diff(change)?.hunks.iter() {
                lines += hunk.before.len() + hunk.after.len();
            }
        }
        Ok(lines)
    }
}
