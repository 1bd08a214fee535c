//! A change to a file with its text and hunks.

use std::ops::Range;
use std::sync::Arc;

use super::{List, Repo};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, Fix, Id, Path, Subject};
use crate::text::lines::{Hunk, Opaque, Text, Whitespace};
use crate::text::syntax::{Language, Token, lex};

#[derive(Clone)]
pub struct FileDiff {
    pub change: Change,
    pub language: &'static Language,
    pub before: Arc<Text>,
    pub after: Arc<Text>,
    /// Empty when either side is opaque.
    pub hunks: List<Hunk>,
}

impl FileDiff {
    pub fn path(&self) -> &Path {
        self.change.path()
    }

    /// With comments read as code is.
    pub fn as_text(&self) -> Self {
        Self { language: Language::text(), ..self.clone() }
    }

    pub fn opaque(&self) -> Option<Opaque> {
        self.before.opaque.or(self.after.opaque)
    }

    pub fn old_tokens(&self, lines: &Range<u32>) -> Vec<Token<'_>> {
        lex(self.language, &self.before, lines.clone())
    }

    pub fn new_tokens(&self, lines: &Range<u32>) -> Vec<Token<'_>> {
        lex(self.language, &self.after, lines.clone())
    }

    pub fn removed_lines(&self) -> impl Iterator<Item = u32> + '_ {
        self.hunks.iter().flat_map(|hunk| hunk.before.clone())
    }

    pub fn added_lines(&self) -> impl Iterator<Item = u32> + '_ {
        self.hunks.iter().flat_map(|hunk| hunk.after.clone())
    }
}

/// The files that one commit changes.
#[derive(Default)]
pub struct Patch {
    /// With renames paired.
    pub changes: Vec<Change>,
    /// Whether there were too many deleted and added files to look for inexact renames.
    pub rename_limit_reached: bool,
}

impl Repo {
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

    pub fn patch(&self, commit: Id) -> Result<Patch> {
        self.paired(&self.changes(commit)?)
    }

    pub fn paired(&self, changes: &[Change]) -> Result<Patch> {
        self.prefetch_changes(changes.iter().take(limits::FIX_FILES))?;
        let (changes, rename_limit_reached) = self.pair_renames(changes)?;
        Ok(Patch { changes, rename_limit_reached })
    }

    pub fn file_diff(&self, change: &Change) -> Result<FileDiff> {
        let text = |side: &Option<File>| side.as_ref().map_or(Ok(Arc::default()), |file| self.text(file.blob));
        let (after, before): (Arc<Text>, Arc<Text>) = (text(&change.new)?, text(&change.old)?);
        let hunks = match (&change.old, &change.new) {
            (Some(old), Some(new)) => self.hunks(old.blob, new.blob, Whitespace::Counts)?.unwrap_or_default(),
            _ if before.len() + after.len() == 0 => List::default(),
            _ => Arc::from([Hunk { before: 0..before.len(), after: 0..after.len() }]),
        };
        Ok(FileDiff { change: change.clone(), language: Language::of(change.path()), before, after, hunks })
    }

    /// Lines added plus lines removed, over all of a commit's files.
    pub fn lines_changed(&self, commit: Id) -> Result<usize> {
        let size = |change: &Change| {
            Ok(self.file_diff(change)?.hunks.iter().map(|hunk| hunk.before.len() + hunk.after.len()).sum::<usize>())
        };
        self.patch(commit)?.changes.iter().map(size).sum()
    }
}
