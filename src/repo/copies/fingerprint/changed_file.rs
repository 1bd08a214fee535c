//! Finds one file of a change in other commits, where it may have another name, and reads its hunks there.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::code_lines::CodeLines;
use super::file_edit::{EditedHunk, FileEdit, HunkState, SignificantLines};
use crate::base::error::Result;
use crate::data::{Change, File, FileVersion, Id, Path};
use crate::repo::Repo;
use crate::text::syntax::Language;

/// A file with more hunks than this is recognised by its first ones.
const MAX_HUNKS: usize = 100;

/// One file of a fingerprint, with what has been learnt about its names and its other versions.
pub struct FingerprintedFile<'a> {
    repo: &'a Repo,
    pub change: Change,
    edit: FileEdit,
    /// The file in the commit that the change was made to, or `None` when the change adds it.
    before: Option<FileVersion>,
    /// The names that the file is known to have on other branches, or later.
    aliases: RefCell<Vec<Path>>,
    older_names: OnceCell<Vec<Path>>,
    states_by_blob: RefCell<FxHashMap<Id, Vec<HunkState>>>,
}

impl<'a> FingerprintedFile<'a> {
    /// Returns `None` when the file is not text, or when no significant line of it changes.
    pub fn new(repo: &'a Repo, base: Option<Id>, change: &Change, lines: SignificantLines) -> Result<Option<Self>> {
        let old_text = repo.text_or_empty(change.old.as_ref())?;
        let new_text = repo.text_or_empty(change.new.as_ref())?;
        if old_text.opaque.is_some() || new_text.opaque.is_some() {
            return Ok(None);
        }
        let language = Language::of(change.path());
        let mut edit = FileEdit::new(language, CodeLines::new(old_text), CodeLines::new(new_text), lines);
        edit.hunks.truncate(MAX_HUNKS);
        if edit.hunks.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            repo,
            change: change.clone(),
            edit,
            before: base.zip(change.old.as_ref()).map(|(base, old)| FileVersion::of(base, old)),
            aliases: RefCell::default(),
            older_names: OnceCell::new(),
            states_by_blob: RefCell::default(),
        }))
    }

    pub fn with_aliases(self, aliases: Vec<Path>) -> Self {
        Self { aliases: RefCell::new(aliases), ..self }
    }

    pub fn hunks(&self) -> &[EditedHunk] {
        &self.edit.hunks
    }

    /// Returns the state of each hunk in a commit, or `None` when it lacks a file that both sides of the change have.
    pub fn states_in(&self, commit: Id) -> Result<Option<Vec<HunkState>>> {
        let blob = self.find_in(commit)?.map(|file| file.blob);
        if blob == self.change.new.as_ref().map(|new| new.blob) {
            return Ok(Some(vec![HunkState::New; self.hunks().len()]));
        }
        if blob == self.change.old.as_ref().map(|old| old.blob) {
            return Ok(Some(vec![HunkState::Old; self.hunks().len()]));
        }
        let Some(blob) = blob else { return Ok(None) };
        if let Some(states) = self.states_by_blob.borrow().get(&blob) {
            return Ok(Some(states.clone()));
        }
        let states = self.edit.states_in(&CodeLines::new(self.repo.text(blob)?));
        self.states_by_blob.borrow_mut().insert(blob, states.clone());
        Ok(Some(states))
    }

    /// Forgets the hunks whose new lines the commit does not have.
    pub fn keep_hunks_present_in(&mut self, commit: Id) -> Result<()> {
        let mut states = self.states_in(commit)?.unwrap_or_default().into_iter();
        self.edit.hunks.retain(|_| states.next() == Some(HunkState::New));
        self.states_by_blob.take();
        Ok(())
    }

    /// Returns the file in a commit, under any name that it is known to have or to have had.
    pub fn find_in(&self, commit: Id) -> Result<Option<File>> {
        match self.first_existing(commit, &self.known_names())? {
            Some(file) => Ok(Some(file)),
            None => self.first_existing(commit, self.older_names()?),
        }
    }

    fn first_existing(&self, commit: Id, names: &[Path]) -> Result<Option<File>> {
        for name in names {
            if let Some(file) = self.repo.remembered_file_at(commit, name)? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// Searches the whole tree of a commit that seems to lack the file, and remembers the name that it has there.
    pub fn find_if_renamed_in(&self, commit: Id) -> Result<()> {
        if self.find_in(commit)?.is_none()
            && let Some(before) = &self.before
            && let Some(renamed) = self.repo.renamed_from(commit, before)?
        {
            self.aliases.borrow_mut().push(renamed.path);
        }
        Ok(())
    }

    /// Returns the names that are known without walking the file's history.
    pub fn known_names(&self) -> Vec<Path> {
        let own_names = self.change.new.iter().chain(&self.change.old).map(|file| file.path.clone());
        own_names.chain(self.aliases.borrow().iter().cloned()).collect()
    }

    /// Returns every name that the file had before the change, newest first. The first call walks its whole history.
    pub fn older_names(&self) -> Result<&[Path]> {
        if let Some(names) = self.older_names.get() {
            return Ok(names);
        }
        let mut names = Vec::new();
        if let Some(before) = &self.before {
            for step in self.repo.file_history(before) {
                let (_, revision) = step?;
                if !names.contains(&revision.version.path) {
                    names.push(revision.version.path.clone());
                }
            }
        }
        Ok(self.older_names.get_or_init(|| names))
    }
}
