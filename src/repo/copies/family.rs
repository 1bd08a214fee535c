//! The commits that apply or undo one change, and what follows from them for any other commit.

use std::sync::Arc;

use crate::data::{CopyMatch, Id};
use crate::repo::dag::{CommitSet, Subgraph};

/// What a commit does to the change of its family.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeEffect {
    Applies,
    Reverts,
}

impl ChangeEffect {
    pub fn opposite(self) -> Self {
        match self {
            Self::Applies => Self::Reverts,
            Self::Reverts => Self::Applies,
        }
    }
}

/// A commit that applies or undoes the change.
pub struct FamilyMember {
    pub id: Id,
    pub effect: ChangeEffect,
    /// How it was recognised, or `None` for the change itself.
    pub matched_by: Option<CopyMatch>,
    descendants: CommitSet,
}

impl FamilyMember {
    /// Tells whether the commit is this member or descends from it.
    pub fn is_reached_by(&self, commit: Id) -> bool {
        self.descendants.contains(commit)
    }
}

/// One change with all its known copies and reverts. It tells by ancestry alone which commits are left with the change.
/// In the methods below, the change itself counts as one of its copies.
pub struct CopyFamily {
    /// It has every commit that the tips reach, except perhaps some that come before all the members.
    pub graph: Arc<Subgraph>,
    members: Vec<FamilyMember>,
    /// The commit that the change was made to, and its ancestors.
    pub earlier_commits: CommitSet,
}

impl CopyFamily {
    /// Starts a family with the ids under which the change itself is known.
    pub(super) fn new(graph: Arc<Subgraph>, own_ids: &[Id], earlier_commits: CommitSet) -> Self {
        let mut family = Self { graph, members: Vec::new(), earlier_commits };
        for &id in own_ids {
            family.insert(id, ChangeEffect::Applies, None);
        }
        family
    }

    /// Adds a commit, unless it is a member already.
    pub fn add(&mut self, id: Id, effect: ChangeEffect, matched_by: CopyMatch) {
        self.insert(id, effect, Some(matched_by));
    }

    fn insert(&mut self, id: Id, effect: ChangeEffect, matched_by: Option<CopyMatch>) {
        if !self.contains(id) {
            self.members.push(FamilyMember { id, effect, matched_by, descendants: self.graph.descendants(id) });
        }
    }

    /// Returns the members in the order in which they were found, which starts with the change itself.
    pub fn members(&self) -> &[FamilyMember] {
        &self.members
    }

    pub fn contains(&self, id: Id) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    pub fn copies(&self) -> impl Iterator<Item = Id> {
        self.members_that(ChangeEffect::Applies).map(|member| member.id)
    }

    pub fn reverts(&self) -> impl Iterator<Item = Id> {
        self.members_that(ChangeEffect::Reverts).map(|member| member.id)
    }

    pub fn has_copy(&self, id: Id) -> bool {
        self.copies().any(|copy| copy == id)
    }

    /// Returns how a commit was recognised, or `None` when it is the change itself or no member.
    pub fn matched_by(&self, id: Id) -> Option<CopyMatch> {
        self.members.iter().find(|member| member.id == id)?.matched_by
    }

    /// Returns a copy that the commit reaches, and that none of the reverts which it reaches comes after.
    pub fn live_copy(&self, commit: Id) -> Option<Id> {
        let is_reverted = |copy: &FamilyMember| {
            self.reached_by(commit, ChangeEffect::Reverts).any(|revert| copy.is_reached_by(revert.id))
        };
        self.reached_by(commit, ChangeEffect::Applies).find(|copy| !is_reverted(copy)).map(|copy| copy.id)
    }

    /// Returns a copy that the commit reaches, whether or not it was reverted later.
    pub fn any_copy_in(&self, commit: Id) -> Option<Id> {
        self.reached_by(commit, ChangeEffect::Applies).next().map(|copy| copy.id)
    }

    /// Returns the last revert that the commit reaches.
    pub fn last_revert_in(&self, commit: Id) -> Option<Id> {
        self.reached_by(commit, ChangeEffect::Reverts).map(|revert| revert.id).max_by_key(|&id| self.graph.position(id))
    }

    fn members_that(&self, effect: ChangeEffect) -> impl Iterator<Item = &FamilyMember> {
        self.members.iter().filter(move |member| member.effect == effect)
    }

    fn reached_by(&self, commit: Id, effect: ChangeEffect) -> impl Iterator<Item = &FamilyMember> {
        self.members_that(effect).filter(move |member| member.is_reached_by(commit))
    }
}
