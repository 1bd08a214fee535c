//! The search for one fix, and the ways to add to its results the commits that other stages found.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::limits::SearchLimits;
use super::searcher::{Searcher, UnreadEdit};
use super::{fixed_files, related_files};
use crate::base::error::Result;
use crate::base::meter::{self, WorkKind};
use crate::data::{Change, Id, Trail};
use crate::engine::gather::fix::{AncestorMessage, FixProfile, PreparedFix, SearchResults};
use crate::repo::Ancestor;
use crate::text::syntax::Language;

/// A commit that only its message led to is read if it changes at most this many files in the fix's languages.
const MAX_FILES_READ: usize = 12;
/// Only this many commits on the trails are read beyond those that the search itself met.
const MAX_STEPS_READ: usize = 60;

/// Reads the earlier edits and messages that may bear on one fix.
#[derive(Clone, Copy)]
pub struct FixSearch<'a> {
    pub searcher: &'a Searcher,
    pub fix: &'a PreparedFix<'a>,
    pub profile: &'a FixProfile,
}

/// A commit whose edits are about to be read.
struct UnreadCommit {
    id: Id,
    distance: u32,
    /// Its changes of files in the fix's languages.
    changes: Vec<Change>,
}

impl FixSearch<'_> {
    /// Reads the recent messages, the history of the fixed files, and that of the files related to them.
    pub fn run(&self, limits: SearchLimits) -> Result<SearchResults> {
        let Self { searcher, fix, profile } = *self;
        let mut results =
            SearchResults { messages: self.recent_messages(limits.recent_commits)?, ..SearchResults::default() };
        for (position, &file_index) in profile.files.iter().enumerate() {
            let limits = SearchLimits { revisions: limits.revisions / (1 + position / 2), ..limits };
            fixed_files::search(searcher, fix, profile, file_index, limits, &mut results)?;
        }
        related_files::search(searcher, fix, profile, limits.horizon, &mut results)?;
        let mut has_message: FxHashSet<Id> = results.messages.iter().map(|message| message.commit).collect();
        for edit in &results.edits {
            if has_message.insert(edit.commit) {
                results.messages.push(self.message_of(edit.commit, edit.distance)?);
            }
        }
        Ok(results)
    }

    /// Adds the edits on the trails that the search did not reach, or that lie in files from which the code moved.
    pub fn add_trail_steps(&self, trails: &[Trail], results: &mut SearchResults) -> Result<()> {
        let repo = self.fix.repo;
        let mut known: BTreeSet<Id> = results.edits.iter().map(|edit| edit.commit).collect();
        let new_steps = trails.iter().flat_map(|trail| &trail.steps).filter(|step| known.insert(step.commit()));
        for step in new_steps.take(MAX_STEPS_READ) {
            let change = repo.last_change(&step.place.version)?.change();
            let edit = self.searcher.read_edit(repo, self.profile, uncounted(step.commit(), change, step.distance))?;
            if !edit.digest.is_cosmetic {
                results.edits.push(edit);
            }
            self.add_message(step.commit(), step.distance, results)?;
        }
        Ok(())
    }

    /// Adds the messages and edits of commits that no file's history led to.
    pub fn add_commits(&self, commits: impl IntoIterator<Item = Ancestor>, results: &mut SearchResults) -> Result<()> {
        let repo = self.fix.repo;
        let mut unread: Vec<UnreadCommit> = Vec::new();
        for Ancestor { id, distance } in commits {
            self.add_message(id, distance, results)?;
            let changes = self.changes_in_same_languages(id)?;
            if changes.len() <= MAX_FILES_READ
                && repo.parents(id)?.len() == 1
                && results.edits.iter().all(|edit| edit.commit != id)
                && unread.iter().all(|commit| commit.id != id)
            {
                unread.push(UnreadCommit { id, distance, changes });
            }
        }
        // These files are only guesses, so one that cannot be fetched or read is passed over.
        let _ = repo.prefetch_changes(unread.iter().flat_map(|commit| &commit.changes));
        for commit in unread {
            let Ok(patch) = repo.paired(&commit.changes) else { continue };
            for change in patch.changes {
                if let Ok(edit) =
                    self.searcher.read_edit(repo, self.profile, uncounted(commit.id, change, commit.distance))
                    && !edit.digest.is_cosmetic
                {
                    results.edits.push(edit);
                }
            }
        }
        Ok(())
    }

    /// Returns the messages of those of the fix's `count` nearest ancestors that are not merges.
    fn recent_messages(&self, count: usize) -> Result<Vec<AncestorMessage>> {
        let mut messages = Vec::new();
        for ancestor in self.fix.repo.dag().ancestors(&[self.fix.parent]).take(count) {
            let Ancestor { id, distance } = ancestor?;
            let message = self.message_of(id, distance)?;
            if !message.parsed.is_merge {
                messages.push(message);
            }
        }
        meter::note(WorkKind::Commits, self.fix.parent, messages.len() as u32);
        Ok(messages)
    }

    /// Returns a commit's changes of files in the fix's languages, up to one more than will be read.
    fn changes_in_same_languages(&self, commit: Id) -> Result<Vec<Change>> {
        let is_in_same_family = |change: &&Change| {
            let family = Language::of(change.path()).family();
            self.fix.files.iter().any(|file| file.language.family() == family)
        };
        Ok(self.fix.repo.changes(commit)?.iter().filter(is_in_same_family).take(MAX_FILES_READ + 1).cloned().collect())
    }

    fn add_message(&self, commit: Id, distance: u32, results: &mut SearchResults) -> Result<()> {
        if results.messages.iter().all(|known| known.commit != commit) {
            results.messages.push(self.message_of(commit, distance)?);
        }
        Ok(())
    }

    fn message_of(&self, commit: Id, distance: u32) -> Result<AncestorMessage> {
        Ok(AncestorMessage { commit, distance, parsed: self.searcher.read_message(self.fix.repo, commit)? })
    }
}

/// Describes an edit in a file whose revisions were not counted. The distance, which bounds them, stands in.
fn uncounted(commit: Id, change: Change, distance: u32) -> UnreadEdit {
    UnreadEdit { commit, change, distance, revisions_back: distance as usize }
}
