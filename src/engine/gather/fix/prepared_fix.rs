//! A fix with its diffs read, which is what every stage of gathering starts from.

use super::deletions::as_deletions;
use super::file_selection::{SelectedFiles, changes_code, select_files};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, Commit, FileVersion, Id, Options, Subject};
use crate::repo::{FileDiff, Repo};

/// A fix that is ready to be traced: the diffs of the files that matter, with the repository and the options.
pub struct PreparedFix<'a> {
    pub repo: &'a Repo,
    /// What is being examined. Its message may have had the commits that it names taken out.
    pub subject: &'a Subject,
    /// The fix's message as it was written, with the culprits that it declares. Inference must not read it.
    pub whole_message: &'a str,
    pub options: &'a Options,
    /// The commit that has the bug, from which tracing starts.
    pub parent: Id,
    /// The diffs of the files to trace.
    pub files: Vec<FileDiff>,
    /// The tests, documents and the like, which are not traced when the fix also changes source.
    pub set_aside: Vec<Change>,
    /// Whether code that the fix changes is past a limit, and goes untraced.
    pub omits_code: bool,
    pub warnings: Vec<String>,
    /// Whether the files are read as plain text, because the fix changes only comments, layout or paths.
    pub changes_no_code: bool,
}

impl<'a> PreparedFix<'a> {
    pub fn new(repo: &'a Repo, subject: &'a Subject, parent: Id, options: &'a Options) -> Result<Self> {
        let patch = repo.patch_of_subject(subject)?;
        let SelectedFiles { files, set_aside, omits_code, mut warnings } = match subject.symptom() {
            Some(symptom) => SelectedFiles { files: as_deletions(repo, options, symptom)?, ..SelectedFiles::default() },
            None => select_files(repo, options, patch.changes)?,
        };
        if patch.rename_limit_reached && subject.symptom().is_none() {
            let pairs = limits::RENAME_PAIRS;
            warnings.insert(0, format!("only exact renames were looked for: the limit is {pairs} pairs of files"));
        }
        let whole_message = subject.message();
        Ok(Self {
            repo,
            subject,
            whole_message,
            options,
            parent,
            files,
            set_aside,
            omits_code,
            warnings,
            changes_no_code: false,
        })
    }

    /// Returns the same fix with its comments read as code is, or `None` when it edits code and so needs no such help.
    pub fn as_text(&self) -> Option<Self> {
        let edits_code = |file: &FileDiff| file.change.old.is_some() && changes_code(file);
        if self.subject.symptom().is_some() || self.files.iter().any(edits_code) {
            return None;
        }
        Some(Self {
            files: self.files.iter().map(FileDiff::as_text).collect(),
            set_aside: self.set_aside.clone(),
            warnings: Vec::new(),
            changes_no_code: true,
            ..*self
        })
    }

    /// Returns the file as it was before the fix, or `None` when the fix adds it.
    pub fn version_before(&self, file: &FileDiff) -> Option<FileVersion> {
        file.change.old.as_ref().map(|old| FileVersion::of(self.parent, old))
    }

    /// Returns the changes of the traced files, and then at most `most_set_aside` of those that were set aside.
    pub fn changes_with_set_aside(&self, most_set_aside: usize) -> impl Iterator<Item = &Change> {
        self.files.iter().map(|file| &file.change).chain(self.set_aside.iter().take(most_set_aside))
    }

    /// Tells whether the commit was written after the bug was reported.
    pub fn is_too_late(&self, commit: &Commit) -> bool {
        self.subject.reported().is_some() && commit.author.seconds() > self.subject.reported()
    }

    /// Returns the sentence that tells the user why these files give no line to trace.
    pub fn why_nothing_to_trace(&self) -> &'static str {
        let edited = || self.files.iter().filter(|file| !file.hunks.is_empty());
        if self.files.is_empty() && !self.options.pathspec.is_empty() {
            "the fix changes no file that the pathspec matches"
        } else if self.files.is_empty() {
            "the fix changes no file's content"
        } else if self.files.iter().all(|file| file.change.old.is_none()) {
            "the fix only adds files"
        } else if edited().next().is_none() && self.files.iter().any(|file| file.opaque().is_some()) {
            "the fix changes only binary or oversized files"
        } else if edited().next().is_none() {
            "the fix only renames files or changes their modes"
        } else if !edited().any(changes_code) {
            "the fix changes only comments, blank lines or whitespace"
        } else if edited().all(|file| file.removed_lines().next().is_none()) {
            "the fix only adds lines"
        } else {
            "the fix removes or changes no line of code"
        }
    }
}
