//! What the search reads from the text of a commit's message, before it asks the repository about the hashes there.

use serde::{Deserialize, Serialize};

use crate::data::Commit;
use crate::engine::gather::fix::CitedCommit;
use crate::repo::Repo;
use crate::text::message::{NamedCommits, WordStems, issue_references};

/// Only this many of the commits that a message names are kept. A message that names more is a changelog.
const MAX_CITED: usize = 6;

/// The words and references of one message. They depend on the commit alone, so the cache on disk can keep them.
#[derive(Serialize, Deserialize)]
pub(super) struct MessageText {
    pub subject: WordStems,
    pub message: WordStems,
    pub issues: Vec<String>,
    /// The hashes that it names, as it writes them. Those that it blames come first.
    hashes: Vec<String>,
    blamed_count: usize,
}

impl MessageText {
    pub fn of(commit: &Commit) -> Self {
        let named = NamedCommits::parse(&commit.message);
        let hashes = named.culprits.iter().chain(&named.mentions).take(MAX_CITED);
        Self {
            subject: WordStems::of(&commit.subject_line()),
            message: WordStems::of_message(&commit.message),
            issues: issue_references(&commit.message),
            hashes: hashes.map(|digits| digits.to_string()).collect(),
            blamed_count: named.culprits.len(),
        }
    }

    /// Returns the commits of this repository that the message names, those that it blames first.
    pub fn cited_commits(&self, repo: &Repo) -> Vec<CitedCommit> {
        let mut citations = Vec::new();
        for (position, digits) in self.hashes.iter().enumerate() {
            if let Some(commit) = repo.commit_cited(digits) {
                citations.push(CitedCommit { commit, is_blamed: position < self.blamed_count });
            }
        }
        citations
    }
}
