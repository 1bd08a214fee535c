//! The questions that can be asked about the copies of a commit.

use super::index::MessageIndex;
use super::rules::{CopyRule, named_sources};
use crate::base::error::Result;
use crate::data::{Commit, Id};
use crate::repo::Repo;
use crate::text::message::quotes_subject;

/// Finds the copies of a commit among a given set of commits.
///
/// Making one reads the message of every commit in the set, which pays for many questions. For a single question that
/// can stop early, use the functions that take no `self`.
pub struct Copies {
    pub(super) index: MessageIndex,
}

impl Copies {
    /// Prepares to look among these commits. Where several are copies by the same rule, they are found in this order.
    pub fn among(repo: &Repo, commits: impl IntoIterator<Item = Id>) -> Result<Self> {
        let mut index = MessageIndex::default();
        for id in commits {
            index.add(repo, id)?;
        }
        Ok(Self { index })
    }

    /// Returns the other commits that one of the rules takes for a copy of this one. Copies of those are not followed.
    pub fn of(&self, repo: &Repo, id: Id, rules: &[CopyRule]) -> Result<Vec<Id>> {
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

    /// Returns the few commits of which the rule may hold.
    pub(super) fn candidates(&self, repo: &Repo, original: &Commit, rule: CopyRule) -> Vec<Id> {
        match rule {
            CopyRule::Trailer => {
                let mut candidates = self.picks_of(original.id);
                candidates.extend(self.sources_and_their_picks(repo, &named_sources(original)));
                candidates
            }
            CopyRule::TrailerOfCopy => self.picks_of(original.id),
            CopyRule::ChangeId => self.index.with_same_change_id(original),
            CopyRule::Authorship | CopyRule::ExactAuthorship => self.index.with_same_title_and_time(original).to_vec(),
            CopyRule::TitleAndTime { most_namesakes } | CopyRule::TitleAndLines { most_namesakes } => {
                let namesakes = self.index.with_same_title(original);
                if namesakes.len() <= most_namesakes { namesakes.to_vec() } else { Vec::new() }
            }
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

    /// Returns the nearest ancestor of the tips that one of the rules takes for a copy of `original`.
    pub fn nearest(repo: &Repo, original: Id, tips: &[Id], rules: &[CopyRule]) -> Result<Option<Id>> {
        let original = repo.commit(original)?;
        repo.find_recent_ancestor(tips, |candidate| Self::is_copy(repo, &original, candidate, rules))
    }

    /// Returns the nearest ancestor of the tips whose subject holds this one, and that is no revert. That is all there
    /// is to go by when the original is known only from a quotation.
    pub fn nearest_with_subject(repo: &Repo, subject: &str, tips: &[Id]) -> Result<Option<Id>> {
        repo.find_recent_ancestor(tips, |candidate| {
            let own = candidate.subject();
            Ok(own.contains(subject) && quotes_subject(subject, &own) && !own.starts_with("Revert \""))
        })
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
