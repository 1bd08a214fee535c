//! Gathers a change's copies and reverts, the copies and reverts of those, and so on.

use super::family::{ChangeEffect, CopyFamily};
use super::fingerprint::ChangeFingerprint;
use super::rules::{CopyRule, named_sources, repeats_half_of, undoes_most_of};
use super::same_patch::find_same_patches;
use super::search::Copies;
use crate::base::error::Result;
use crate::data::{Commit, CopyMatch, Id};
use crate::repo::Repo;
use crate::repo::dag::Subgraph;

/// The part of a repository in which a family is looked for.
#[derive(Clone, Copy)]
pub struct SearchedHistory<'a, 't> {
    pub repo: &'a Repo,
    /// It answers every question about ancestry, so it must hold all the commits that matter.
    pub graph: &'a Subgraph,
    /// A commit that has only its patch in common with the change is found if one of these reaches it.
    pub tips: &'t [Id],
}

impl Copies {
    /// Returns every commit that applies or undoes a change.
    ///
    /// `own_ids` are the ids under which the change is known already, of which the last must be the one that the
    /// fingerprint was taken from. An uncommitted change has none, and so has an empty family.
    pub fn family<'a>(
        &self,
        history: SearchedHistory<'a, '_>,
        own_ids: &[Id],
        fingerprint: &ChangeFingerprint<'_>,
    ) -> Result<CopyFamily<'a>> {
        let SearchedHistory { repo, graph, tips } = history;
        let family = CopyFamily::new(graph, own_ids, graph.ancestors(repo, fingerprint.base.as_slice())?);
        let Some(&change) = own_ids.last() else { return Ok(family) };
        let mut search = FamilySearch { repo, copies: self, fingerprint, family };
        // A member keeps the first match that finds it, so the matches that prove most come first.
        search.follow_messages(MessageParts::Trailers)?;
        for same in find_same_patches(repo, change, fingerprint, tips, &search.family.earlier_commits)? {
            search.family.add(same.id, same.effect, CopyMatch::PatchId);
        }
        for merge in graph.merges_bringing(change) {
            search.follow_merge(merge, change)?;
        }
        search.follow_messages(MessageParts::All)?;
        Ok(search.family)
    }
}

/// Which parts of the members' messages lead to further members.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MessageParts {
    /// The lines that name a picked or a reverted commit.
    Trailers,
    /// Those, and also Change-Ids and titles.
    All,
}

/// A family while it is being gathered.
struct FamilySearch<'s, 'a> {
    repo: &'s Repo,
    copies: &'s Copies,
    fingerprint: &'s ChangeFingerprint<'s>,
    family: CopyFamily<'a>,
}

impl FamilySearch<'_, '_> {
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
            let mut linked = self.copies.picks_of(commit.id);
            if !is_squash {
                linked.extend(self.copies.sources_and_their_picks(self.repo, &sources));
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
    fn are_different_changes(&self, sources: &[&str]) -> Result<bool> {
        let sources: Vec<Id> = sources.iter().filter_map(|digits| self.repo.commit_named(digits)).collect();
        if let [only] = sources[..] {
            let is_merge = self.repo.parents(only)?.len() > 1;
            return Ok(is_merge);
        }
        Ok(sources.windows(2).any(|pair| !self.copies.picks_of(pair[0]).contains(&pair[1])))
    }

    fn add_reverts_of(&mut self, member: Id, effect: ChangeEffect) -> Result<()> {
        for &revert in self.copies.index.reverts_of(member) {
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
        for candidate in self.copies.candidates(self.repo, member, rule) {
            if self.may_join(candidate) && rule.holds(self.repo, member, &*self.repo.commit(candidate)?)? {
                self.family.add(candidate, effect, matched_by);
            }
        }
        Ok(())
    }

    /// Adds the commits with the title and half the lines of the first member. That is the weakest match, so a commit
    /// doesn't count if it merely continues the change on the same branch, or if its code reads as before the change.
    fn add_namesakes(&mut self, first: &Commit) -> Result<()> {
        let rule = CopyRule::TitleAndLines;
        for candidate in self.copies.candidates(self.repo, first, rule) {
            if self.may_join(candidate)
                && !self.family.members()[0].is_reached_by(candidate)
                && rule.holds(self.repo, first, &*self.repo.commit(candidate)?)?
                && !self.fingerprint.compare(candidate)?.is_mostly_old()
            {
                self.family.add(candidate, ChangeEffect::Applies, CopyMatch::Subject);
            }
        }
        Ok(())
    }

    /// Tells whether a commit is neither a member yet nor older than the change.
    fn may_join(&self, id: Id) -> bool {
        !self.family.contains(id) && !self.family.earlier_commits.contains(id)
    }

    /// Adds the picks and the reverts of a merge that brought the change, since they apply or undo the change too.
    fn follow_merge(&mut self, merge: Id, change: Id) -> Result<()> {
        let copies = self.copies;
        for pick in copies.picks_of(merge) {
            self.add_pick_of_merge(pick, merge, change, CopyMatch::Trailer)?;
        }
        for &pick in copies.index.with_same_title_and_time(&*self.repo.commit(merge)?) {
            self.add_pick_of_merge(pick, merge, change, CopyMatch::Authorship)?;
        }
        for &revert in copies.index.reverts_of(merge) {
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
