//! Turns what a user names into the subject of an analysis: a revision, an uncommitted change or a symptom.

use std::path::PathBuf;

use super::analyzer::Session;
use crate::base::error::Result;
use crate::data::{Fix, Subject, UncommittedSource};
use crate::engine::gather::BugDescription;
use crate::input::read_bytes;

/// Where to read a fix that has not been committed.
#[derive(Debug, Clone)]
pub enum UncommittedChange {
    /// The fix is what the index has and HEAD lacks.
    Staged,
    /// The fix is every change to a tracked file.
    WorkTree,
    /// The fix is a diff or a mail in this file. It applies to the revision `base`, or else to HEAD.
    Patch { file: PathBuf, base: Option<String> },
}

impl Session {
    /// Returns the commit that a revision names, taken as a fix.
    pub fn committed_fix(&self, revision: &str) -> Result<Fix> {
        self.repo().fix(self.repo().resolve(revision)?)
    }

    /// Returns an uncommitted change, taken as a fix. A `message` replaces the one that a mail has.
    pub fn uncommitted_fix(&self, change: &UncommittedChange, message: Option<&str>) -> Result<Fix> {
        let repo = self.repo();
        let mut fix = match change {
            UncommittedChange::Staged => Fix { uncommitted_source: Some(UncommittedSource::Staged), ..repo.staged()? },
            UncommittedChange::WorkTree => {
                Fix { uncommitted_source: Some(UncommittedSource::WorkTree), ..repo.worktree()? }
            }
            UncommittedChange::Patch { file, base } => {
                let (name, bytes) = read_bytes(file)?;
                let base = base.as_deref().map(|revision| repo.resolve(revision)).transpose()?;
                let fix = repo.patched(&name, &bytes, base)?;
                Fix { uncommitted_source: Some(UncommittedSource::Patch { name, bytes: bytes.into() }), ..fix }
            }
        };
        if let Some(message) = message {
            fix.issues = repo.issues_cited(message);
            fix.message = message.to_owned();
        }
        Ok(fix)
    }

    /// Returns the subject for a bug that has no fix yet, with the lines that its description points at.
    pub fn locate_symptom(&self, description: &BugDescription) -> Result<Subject> {
        description.locate(self.repo(), &self.options)
    }
}
