//! The questions that can be asked about the copies of a commit.

use super::index::MessageIndex;
use super::rules::{CopyRule, named_sources};
use crate::base::error::Result;
use crate::data::{Commit, Id};
use crate::repo::Repo;

/// Finds the copies of a commit among a given set of commits.
///
/// It holds the message of every commit in the set. For a single question, use the functions that take no `self`.
#[derive(Default)]
pub struct Copies {
    pub(super) index: MessageIndex,
    /// The commits that are not in the set, but of which one in the set calls itself a copy, directly or not.
    pub(super) outside_sources: Vec<Id>,
    /// The sources that have been named and not yet looked at.
    unread_sources: Vec<Id>,
}

impl Copies {
    /// Adds commits to the set. The commits that they were picked from are read too, since a copy of a copy may name
    /// only the one before it.
    pub(super) fn add(&mut self, repo: &Repo, commits: impl IntoIterator<Item = Id>) -> Result<()> {
        for id in commits {
            if !self.index.contains(id) {
                self.unread_sources.extend(self.index.add(repo, id)?);
            }
        }
        while let Some(source) = self.unread_sources.pop() {
            if !self.index.contains(source) {
                self.unread_sources.extend(self.index.add(repo, source)?);
                self.outside_sources.push(source);
            }
        }
        Ok(())
    }

    /// Returns the other commits that one of the rules takes for a copy of this one. Copies of those are not followed.
    pub(super) fn of(&self, repo: &Repo, id: Id, rules: &[CopyRule]) -> Result<Vec<Id>> {
        let original = repo.commit(id)?;
        let mut copies = Vec::new();
        for &rule in rules {
            for candidate in self.candidates(repo, &original, rule) {
                let is_new = candidate != id && !copies.contains(&candidate);
                if is_new && rule.holds(repo, &original, &*repo.commit(candidate)?)? {
                    copies.push(candidate);
                }
            }
        }
        Ok(copies)
    }

    /// Returns the commits of which the rule may hold.
    pub(super) fn candidates(&self, repo: &Repo, original: &Commit, rule: CopyRule) -> Vec<Id> {
        match rule {
            CopyRule::Trailer => {
                let mut candidates = self.picks_of(original.id);
                candidates.extend(self.sources_and_their_picks(repo, &named_sources(original)));
                candidates
            }
            CopyRule::ChangeId => self.index.with_same_change_id(original),
            CopyRule::Authorship => self.index.with_same_title_and_time(original).to_vec(),
            CopyRule::TitleAndLines => self.index.with_same_title(original).to_vec(),
        }
    }

    /// Returns the commits that call themselves copies of this one.
    pub(super) fn picks_of(&self, id: Id) -> Vec<Id> {
        self.index.picks_of(&id.to_string())
    }

    /// Returns the commits with these hashes, and those that call themselves copies of them. Two picks of one source
    /// are found even when the clone lacks that source.
    pub(super) fn sources_and_their_picks(&self, repo: &Repo, sources: &[&str]) -> Vec<Id> {
        let mut commits = Vec::new();
        for digits in sources {
            commits.extend(repo.commit_named(digits));
            commits.extend(self.index.picks_of(digits));
        }
        commits
    }

    /// Tells whether one of the rules takes `candidate` for a copy of `original`.
    pub fn is_copy(repo: &Repo, original: &Commit, candidate: &Commit, rules: &[CopyRule]) -> Result<bool> {
        for rule in rules {
            if rule.holds(repo, original, candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the oldest commit of which this one says that it is a copy, directly or through others, and which some
    /// branch or tag reaches. If there is none, it returns the commit itself.
    pub fn original_of(repo: &Repo, id: Id) -> Result<Id> {
        let mut sources = Vec::new();
        let mut copy = repo.commit(id)?;
        loop {
            let mut named = named_sources(&copy).into_iter().filter_map(|digits| repo.commit_named(digits));
            let Some(source) = named.find(|source| *source != id && !sources.contains(source)) else { break };
            sources.push(source);
            copy = repo.commit(source)?;
        }
        for &source in sources.iter().rev() {
            if repo.is_kept(source)? {
                return Ok(source);
            }
        }
        Ok(id)
    }
}
