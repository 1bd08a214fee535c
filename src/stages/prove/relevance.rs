//! Weighs a commit that the ranking did not name, by the files that it changes and the words of its subject.
//!
//! The factors are those of declared culprits that the ranking missed, measured against their neighbours. Each is relative
//! to a commit that changes one unrelated source file.

use crate::base::error::Result;
use crate::data::{FileRole, FileRoles, Id, Path, Subject};
use crate::repo::Repo;
use crate::text::message::WordStems;

const SAME_FILE_FACTOR: f64 = 20.0;
const SAME_FOLDER_FACTOR: f64 = 2.5;
const OTHER_SOURCE_FACTOR: f64 = 1.0;
const TEST_GENERATED_OR_VENDORED_FACTOR: f64 = 0.4;
const DOCUMENTATION_FACTOR: f64 = 0.15;
/// Only this many of a commit's files are looked at, so that a huge commit stays cheap.
const MAX_FILES_COMPARED: usize = 200;

/// Each word that the commit's subject shares with the bug's title counts this much, up to `MAX_SHARED_WORDS`.
const SHARED_WORD_FACTOR: f64 = 4.0;
const MAX_SHARED_WORDS: usize = 2;

/// A commit grows likelier with this power of the number of its files, up to `MAX_FILES_COUNTED`.
const FILE_COUNT_EXPONENT: f64 = 0.8;
const MAX_FILES_COUNTED: usize = 50;

/// Tells how closely any commit is related to one bug.
pub struct RelevanceScorer<'a> {
    repo: &'a Repo,
    roles: &'a FileRoles,
    /// These are the files of the fix or the symptom, with tests but without documentation.
    bug_paths: Vec<Path>,
    bug_words: WordStems,
}

impl<'a> RelevanceScorer<'a> {
    pub fn new(repo: &'a Repo, roles: &'a FileRoles, subject: &Subject) -> Result<Self> {
        let mut bug_paths: Vec<Path> =
            repo.patch_of_subject(subject)?.changes.iter().map(|change| change.path().clone()).collect();
        if let Some(symptom) = subject.symptom() {
            bug_paths.extend(symptom.spans.iter().map(|span| span.file.path.clone()));
        }
        bug_paths.retain(|path| roles.of(path) != FileRole::Documentation);
        Ok(Self { repo, roles, bug_paths, bug_words: WordStems::of(&subject.subject_line()) })
    }

    /// Returns how many times likelier than an ordinary commit this one is to be the culprit.
    pub fn of(&self, id: Id) -> Result<f64> {
        let changes = self.repo.changes(id)?;
        let file_factors = changes.iter().take(MAX_FILES_COMPARED).map(|change| self.file_factor(change.path()));
        // A commit that changes no file can still move a submodule.
        let nearest_file = file_factors.reduce(f64::max).unwrap_or(OTHER_SOURCE_FACTOR);

        let subject_words = WordStems::of(&self.repo.commit(id)?.subject_line());
        let shared_words = subject_words.iter().filter(|&word| self.bug_words.contains(word)).count();
        let wording = SHARED_WORD_FACTOR.powi(shared_words.min(MAX_SHARED_WORDS) as i32);

        let size = (changes.len().clamp(1, MAX_FILES_COUNTED) as f64).powf(FILE_COUNT_EXPONENT);
        Ok(nearest_file * wording * size)
    }

    fn file_factor(&self, path: &Path) -> f64 {
        if self.bug_paths.contains(path) {
            return SAME_FILE_FACTOR;
        }
        match self.roles.of(path) {
            FileRole::Source if self.is_beside_a_bug_path(path) => SAME_FOLDER_FACTOR,
            FileRole::Source => OTHER_SOURCE_FACTOR,
            FileRole::Test | FileRole::Generated | FileRole::Vendored => TEST_GENERATED_OR_VENDORED_FACTOR,
            FileRole::Documentation => DOCUMENTATION_FACTOR,
        }
    }

    fn is_beside_a_bug_path(&self, path: &Path) -> bool {
        self.bug_paths.iter().any(|bug_path| bug_path.folder() == path.folder())
    }
}
