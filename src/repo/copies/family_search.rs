//! Gathers a change's copies and reverts, the copies and reverts of those, and so on.

use super::family::{ChangeEffect, CopyFamily};
use super::fingerprint::ChangeFingerprint;
use super::rules::{CopyRule, is_same_hash, named_sources, repeats_half_of, undoes_most_of};
use super::same_patch::SamePatch;
use super::scope::FamilyScope;
use super::search::Copies;
use crate::base::error::Result;
use crate::data::{Commit, CopyMatch, Id};
use crate::repo::Repo;

/// A title that more commits on other lines of history share than this says nothing of any of them.
const MAX_NAMESAKES: usize = 100;

/// Which parts of the members' messages lead to further members.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MessageParts {
    /// The lines that name a picked or a reverted commit.
    Trailers,
    /// Those, and also a shared Change-Id, or the same author, author time and title.
    All,
}

/// A family while it is being gathered.
pub struct FamilySearch<'s> {
    repo: &'s Repo,
    /// It may hold more commits than the scope does, so all that it finds goes through [`Self::in_scope`].
    copies: &'s Copies,
    scope: &'s FamilyScope<'s>,
    fingerprint: &'s ChangeFingerprint<'s>,
    family: CopyFamily,
}

impl<'s> FamilySearch<'s> {
    pub fn new(
        repo: &'s Repo,
        copies: &'s Copies,
        scope: &'s FamilyScope<'s>,
        fingerprint: &'s ChangeFingerprint<'s>,
        own_ids: &[Id],
    ) -> Self {
        let family = CopyFamily::new(scope.graph.clone(), own_ids, scope.earlier.clone());
        Self { repo, copies, scope, fingerprint, family }
    }

    /// Returns the family. A member keeps the first match that finds it, so the matches that prove most come first.
    pub fn gather(mut self, change: Id, same_patches: &[SamePatch]) -> Result<CopyFamily> {
        self.follow_messages(MessageParts::Trailers)?;
        for same in same_patches {
            self.family.add(same.id, same.effect, CopyMatch::PatchId);
        }
        for merge in self.scope.graph.merges_bringing(change) {
            self.follow_merge(merge, change)?;
        }
        self.follow_messages(MessageParts::All)?;
        Ok(self.family)
    }

    /// Returns those of the commits that count, with parents before their children.
    fn in_scope(&self, commits: &[Id]) -> Result<Vec<Id>> {
        let mut counted = Vec::new();
        for &id in commits {
            if self.counts(id)? {
                counted.push(id);
            }
        }
        counted.sort_by_cached_key(|&id| (self.scope.position(id).unwrap_or(usize::MAX), id));
        Ok(counted)
    }

    /// Tells whether a commit is in the scope, or one in the scope calls itself its copy, directly or through others.
    fn counts(&self, id: Id) -> Result<bool> {
        let mut chain = vec![id];
        let mut position = 0;
        while let Some(&id) = chain.get(position) {
            if self.scope.contains(id)? {
                return Ok(true);
            }
            let picks: Vec<Id> = self.copies.picks_of(id).into_iter().filter(|pick| !chain.contains(pick)).collect();
            chain.extend(picks);
            position += 1;
        }
        Ok(false)
    }

    /// Follows the message of each member, including those that join meanwhile. So a copy of a copy is a copy, and so
    /// is a revert of a revert.
    fn follow_messages(&mut self, parts: MessageParts) -> Result<()> {
        let mut position = 0;
        while let Some(member) = self.family.members().get(position) {
            let effect = member.effect;
            let commit = self.repo.commit(member.id)?;
            let is_first = position == 0;
            let sources = named_sources(&commit);
            // A squash of several picks is a copy of each, but they are no copies of each other.
            let is_squash = !is_first && self.are_different_changes(&sources)?;
            let mut linked = self.in_scope(&self.copies.picks_of(commit.id))?;
            if !is_squash {
                for digits in sources {
                    linked.extend(self.repo.commit_named(digits));
                    linked.extend(self.in_scope(&self.copies.index.picks_of(digits))?);
                }
            }
            for id in linked {
                self.family.add(id, effect, CopyMatch::Trailer);
            }
            self.add_reverts_of(commit.id, effect)?;
            if parts == MessageParts::All && !is_squash {
                self.add_matches(&commit, effect, CopyRule::ChangeId, CopyMatch::ChangeId)?;
                self.add_matches(&commit, effect, CopyRule::Authorship, CopyMatch::Authorship)?;
                if is_first {
                    self.add_namesakes(&commit)?;
                }
            }
            position += 1;
        }
        Ok(())
    }

    /// Tells whether the sources that one message names are several changes, and not a chain of picks of one.
    /// A merge counts as several, since it stands for all the commits that it brought.
    fn are_different_changes(&self, sources: &[&str]) -> Result<bool> {
        let sources: Vec<Id> = sources.iter().filter_map(|digits| self.repo.commit_named(digits)).collect();
        if let [only] = sources[..] {
            let is_merge = self.repo.parents(only)?.len() > 1;
            return Ok(is_merge);
        }
        for pair in sources.windows(2) {
            let earlier = pair[0].to_string();
            if !named_sources(&*self.repo.commit(pair[1])?).iter().any(|source| is_same_hash(source, &earlier)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_reverts_of(&mut self, member: Id, effect: ChangeEffect) -> Result<()> {
        for revert in self.in_scope(self.copies.index.reverts_of(member))? {
            if !self.family.contains(revert) && undoes_most_of(self.repo, revert, member)? {
                self.family.add(revert, effect.opposite(), CopyMatch::Trailer);
            }
        }
        Ok(())
    }

    fn add_matches(
        &mut self,
        member: &Commit,
        effect: ChangeEffect,
        rule: CopyRule,
        matched_by: CopyMatch,
    ) -> Result<()> {
        for candidate in self.in_scope(&self.copies.candidates(self.repo, member, rule))? {
            if self.may_join(candidate)? && rule.holds(self.repo, member, &*self.repo.commit(candidate)?)? {
                self.family.add(candidate, effect, matched_by);
            }
        }
        Ok(())
    }

    /// Adds the commits with the title and half the lines of the first member. That is the weakest match, so a commit
    /// doesn't count if it merely continues the change on the same branch, or if the code there still lacks the change.
    fn add_namesakes(&mut self, first: &Commit) -> Result<()> {
        let rule = CopyRule::TitleAndLines;
        let mut namesakes = self.copies.candidates(self.repo, first, rule);
        if namesakes.iter().filter(|&&id| self.scope.is_on_other_branch(id)).count() > MAX_NAMESAKES {
            return Ok(());
        }
        namesakes.retain(|&id| !self.family.members()[0].is_reached_by(id));
        for candidate in self.in_scope(&namesakes)? {
            if self.may_join(candidate)?
                && rule.holds(self.repo, first, &*self.repo.commit(candidate)?)?
                && !self.fingerprint.compare(candidate)?.mostly_lacks_change()
            {
                self.family.add(candidate, ChangeEffect::Applies, CopyMatch::Subject);
            }
        }
        Ok(())
    }

    /// Tells whether a commit is neither a member yet nor older than the change.
    fn may_join(&self, id: Id) -> Result<bool> {
        if self.family.contains(id) {
            return Ok(false);
        }
        let graph = &self.scope.graph;
        if graph.is_whole() || graph.position(id).is_some() {
            return Ok(!self.scope.earlier.contains(id));
        }
        // A source that is not in the graph lies either below it or on a branch that is not searched.
        Ok(!self.repo.dag().reaches(self.fingerprint.base.as_slice(), id)?)
    }

    /// Adds the picks and the reverts of a merge that brought the change, since they apply or undo the change too.
    fn follow_merge(&mut self, merge: Id, change: Id) -> Result<()> {
        let copies = self.copies;
        for pick in self.in_scope(&copies.picks_of(merge))? {
            self.add_pick_of_merge(pick, merge, change, CopyMatch::Trailer)?;
        }
        for pick in self.in_scope(copies.index.with_same_title_and_time(&*self.repo.commit(merge)?))? {
            self.add_pick_of_merge(pick, merge, change, CopyMatch::Authorship)?;
        }
        for revert in self.in_scope(copies.index.reverts_of(merge))? {
            if undoes_most_of(self.repo, revert, change)? {
                self.family.add(revert, ChangeEffect::Reverts, CopyMatch::Trailer);
            }
        }
        Ok(())
    }

    fn add_pick_of_merge(&mut self, pick: Id, merge: Id, change: Id, matched_by: CopyMatch) -> Result<()> {
        if pick != merge && self.repo.parents(pick)?.len() == 1 && repeats_half_of(self.repo, pick, change)? {
            self.family.add(pick, ChangeEffect::Applies, matched_by);
        }
        Ok(())
    }
}
