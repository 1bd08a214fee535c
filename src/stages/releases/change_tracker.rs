//! Tells whether a commit has a fix, or a culprit's faulty code.
//!
//! History gives a first answer: does the commit reach a copy of the change that was not reverted? That is then
//! compared with the commit's code. If the code says otherwise, we walk back to the commit that made it so, such as a
//! squash or a silent revert, and count that as one more copy or revert. If that explains nothing, the answer is unsure.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::catalog::TrackingContext;
use super::presence::Presence;
use super::removal::RemovalKind;
use crate::base::error::Result;
use crate::data::{Candidate, CopyMatch, Fix, Id, UnsureReason};
use crate::repo::{ChangeEffect, ChangeFingerprint, CodeComparison, CopyFamily};

/// Tells whether a commit contains one change, from its known copies and reverts, checked against the code.
pub struct ChangeTracker<'a> {
    context: TrackingContext<'a>,
    pub family: CopyFamily,
    pub fingerprint: ChangeFingerprint<'a>,
    /// Where each walk back ended. The walk from the next tag soon meets the start of one, and can stop there.
    walk_ends: RefCell<FxHashMap<WalkKey, Id>>,
}

/// All that the end of a walk back depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct WalkKey {
    start: Id,
    condition: WalkCondition,
    /// A new member of the family can change where a walk ends.
    family_size: usize,
}

/// Names the code that each commit must have for a walk back to go on, so that equal walks can share their results.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum WalkCondition {
    OldCodeOfWeight(usize),
    OnlyOldCode,
    NewCode,
    FaultyCode,
}

impl<'a> ChangeTracker<'a> {
    pub fn of_fix(context: TrackingContext<'a>, fix: &Fix) -> Result<Self> {
        let changes = context.repo.patch_of(fix)?.changes;
        let fingerprint = ChangeFingerprint::new(context.repo, context.roles, fix.parents.first().copied(), &changes)?;
        Self::new(context, fix.id.as_slice(), fingerprint)
    }

    /// Returns a tracker for the fix that a bug is still waiting for, which no commit has. All that is known of that
    /// fix is that it will come after `buggy_commit`.
    pub fn of_future_fix(context: TrackingContext<'a>, buggy_commit: Option<Id>) -> Result<Self> {
        Self::new(context, &[], ChangeFingerprint::empty(context.repo, buggy_commit))
    }

    /// Returns a tracker for the part of a culprit that can be the faulty code: what is left of it when the fix comes.
    pub fn of_culprit(context: TrackingContext<'a>, culprit: &Candidate, fix: &ChangeTracker<'_>) -> Result<Self> {
        let own_ids: Vec<Id> = std::iter::once(culprit.commit.id).chain(culprit.picked_as).collect();
        let fingerprint =
            ChangeFingerprint::of_culprit(context.repo, context.roles, culprit.local_id(), &fix.fingerprint)?;
        let mut tracker = Self::new(context, &own_ids, fingerprint)?;
        if let Some(buggy_commit) = fix.fingerprint.base {
            tracker.fingerprint.keep_hunks_present_in(buggy_commit)?;
        }
        Ok(tracker)
    }

    fn new(context: TrackingContext<'a>, own_ids: &[Id], fingerprint: ChangeFingerprint<'a>) -> Result<Self> {
        let catalog = context.catalog;
        fingerprint.prefetch(&catalog.tips)?;
        let family = catalog.history.family(context.repo, own_ids, &fingerprint, &catalog.tips)?;
        Ok(Self { context, family, fingerprint, walk_ends: RefCell::default() })
    }

    /// Tells whether the tip has this change, which must be a fix. A commit that the code shows to have brought or
    /// dropped it joins the family.
    pub fn fix_in(&mut self, tip: Id) -> Result<Presence> {
        let code = self.fingerprint.compare(tip)?;
        match self.family.live_copy(tip) {
            Some(copy) if looks_unfixed(code) => self.explain_unfixed_code(tip, code, copy),
            Some(copy) => Ok(Presence::Has(copy)),
            None if code.is_applied() => Ok(self.find_unknown_copy(tip)?.map_or(Presence::Lacks, Presence::Has)),
            None => Ok(Presence::Lacks),
        }
    }

    /// Judges a tip that reaches a copy of the fix, but whose code looks unfixed.
    fn explain_unfixed_code(&mut self, tip: Id, code: CodeComparison, copy: Id) -> Result<Presence> {
        let repo = self.context.repo;
        if looks_unfixed(self.fingerprint.compare(copy)?) {
            return Ok(Presence::Unsure { why: UnsureReason::IncompleteCopy(copy), by_history: true });
        }
        let remover = self.walk_back(tip, WalkCondition::OldCodeOfWeight(code.old), |commit| {
            Ok(self.family.live_copy(commit).is_some() && self.fingerprint.compare(commit)?.old >= code.old)
        })?;
        let left = self.fingerprint.compare(remover)?;
        let is_merge = repo.parents(remover)?.len() > 1;
        // Some lines of any fix change in time, and a few change back.
        let is_minor = 2 * left.old < left.total() || (!left.has_removed_lines() && !left.is_wholly_old());
        if is_minor && !is_merge {
            return Ok(Presence::Has(copy));
        }
        let is_undone = match RemovalKind::of(repo, remover, copy)? {
            RemovalKind::Move if !left.has_removed_lines() => return Ok(Presence::Has(copy)),
            RemovalKind::Move => false,
            RemovalKind::Revert => left.is_wholly_old(),
            RemovalKind::Rework => left.is_wholly_old() && left.has_removed_lines(),
        };
        if !is_undone {
            return Ok(Presence::Unsure { why: UnsureReason::Undone(remover), by_history: true });
        }
        self.family.add(remover, ChangeEffect::Reverts, CopyMatch::Content);
        Ok(Presence::Lacks)
    }

    /// Tells whether the tip has the faulty code of this change, which must be the culprit of `fix`. A commit that the
    /// code shows to have brought or dropped it joins the family.
    pub fn bug_in(&mut self, tip: Id, fix: &ChangeTracker<'_>) -> Result<Presence> {
        if let Some(copy) = self.family.live_copy(tip) {
            if self.fingerprint.compare(tip)?.is_wholly_old() && !self.has_faulty_code(tip, fix)? {
                return self.explain_missing_bug(tip, copy);
            }
            return Ok(Presence::Has(copy));
        }
        if self.family.earlier_commits.contains(tip) {
            return Ok(Presence::Lacks);
        }
        if self.fingerprint.compare(tip)?.is_applied()
            && let Some(copy) = self.find_unknown_copy(tip)?
        {
            return Ok(Presence::Has(copy));
        }
        if self.has_faulty_code(tip, fix)? { self.explain_faulty_code(tip, fix) } else { Ok(Presence::Lacks) }
    }

    /// Judges a tip that reaches a copy of the culprit, but whose code reads as it did before the culprit.
    fn explain_missing_bug(&mut self, tip: Id, copy: Id) -> Result<Presence> {
        let remover = self.walk_back(tip, WalkCondition::OnlyOldCode, |commit| {
            Ok(self.family.live_copy(commit).is_some() && self.fingerprint.compare(commit)?.is_wholly_old())
        })?;
        if self.family.has_copy(remover) {
            return Ok(Presence::Unsure { why: UnsureReason::CulpritWithoutCode(copy), by_history: true });
        }
        if RemovalKind::of(self.context.repo, remover, copy)? != RemovalKind::Revert {
            return Ok(Presence::Has(copy));
        }
        self.family.add(remover, ChangeEffect::Reverts, CopyMatch::Content);
        Ok(Presence::Lacks)
    }

    /// Judges a tip that reaches no copy of the culprit, but has the very lines that the fix mends.
    fn explain_faulty_code(&mut self, tip: Id, fix: &ChangeTracker<'_>) -> Result<Presence> {
        let first_faulty = self.walk_back(tip, WalkCondition::FaultyCode, |commit| {
            Ok(self.is_unexplained(commit) && self.has_faulty_code(commit, fix)?)
        })?;
        for parent in self.context.repo.parents(first_faulty)? {
            if self.family.earlier_commits.contains(parent) && self.has_faulty_code(parent, fix)? {
                return Ok(Presence::Unsure { why: UnsureReason::CodeWithoutCulprit, by_history: false });
            }
        }
        self.family.add(first_faulty, ChangeEffect::Applies, CopyMatch::Content);
        Ok(Presence::Has(first_faulty))
    }

    /// Tells whether the commit has the very lines that the fix mends, and those came with this culprit. Lines that
    /// were there before the culprit were sound then, and prove nothing.
    fn has_faulty_code(&self, commit: Id, fix: &ChangeTracker<'_>) -> Result<bool> {
        if !fix.fingerprint.compare(commit)?.is_wholly_old() {
            return Ok(false);
        }
        let faulty_before_culprit = match self.fingerprint.base {
            Some(base) => fix.fingerprint.compare(base)?.old,
            None => 0,
        };
        // The culprit's own ids come first, and the last of them is the one in the fix's history.
        let own_ids = self.family.members().iter().take_while(|member| member.matched_by.is_none());
        let Some(culprit) = own_ids.last() else { return Ok(false) };
        Ok(fix.fingerprint.compare(culprit.id)?.old > faulty_before_culprit)
    }

    /// Returns why a tip that has the bug and, by all we know, lacks this fix may still be sound.
    pub fn doubt_about(&self, tip: Id) -> Result<Option<UnsureReason>> {
        let at_tip = self.fingerprint.compare(tip)?;
        if at_tip.is_applied() {
            return Ok(Some(UnsureReason::AsIfFixed));
        }
        // Code that looked otherwise before the branch forked is an older form of the fault, and history vouches for it.
        let fork = self.family.graph.fork_point(self.context.repo, tip, &self.family.earlier_commits)?;
        let at_fork = match fork {
            Some(fork) => self.fingerprint.compare(fork)?,
            None => CodeComparison { old: at_tip.total(), ..CodeComparison::default() },
        };
        let has_gained_a_quarter = at_tip.new > at_fork.new && 4 * (at_tip.new - at_fork.new) >= at_tip.total();
        let has_lost_most_old_code = 2 * at_tip.old < at_fork.old;
        Ok(if has_gained_a_quarter {
            Some(UnsureReason::PartOfFix)
        } else if at_tip.is_missing() && !at_fork.is_missing() {
            Some(UnsureReason::Removed)
        } else if has_lost_most_old_code {
            Some(UnsureReason::Rewritten)
        } else {
            None
        })
    }

    /// Finds the commit that gave the tip the change's lines, and adds it to the family. Returns `None` when the lines
    /// were there before the change was made.
    fn find_unknown_copy(&mut self, tip: Id) -> Result<Option<Id>> {
        if self.family.earlier_commits.contains(tip) {
            return Ok(None);
        }
        let copy = self.walk_back(tip, WalkCondition::NewCode, |commit| {
            Ok(self.is_unexplained(commit) && self.fingerprint.compare(commit)?.is_applied())
        })?;
        // A revert that left the lines in place undid something else.
        if !self.brings_new_lines(copy)? || self.family.reverts().any(|revert| revert == copy) {
            return Ok(None);
        }
        self.family.add(copy, ChangeEffect::Applies, CopyMatch::Content);
        Ok(Some(copy))
    }

    /// Tells whether the commit is a first one, or has a parent with old code or with at most half as much new code.
    fn brings_new_lines(&self, commit: Id) -> Result<bool> {
        let after = self.fingerprint.compare(commit)?;
        let parents = self.context.repo.parents(commit)?;
        let mut brings_them = parents.is_empty();
        for parent in parents {
            let before = self.fingerprint.compare(parent)?;
            brings_them |= before.old > 0 || 2 * before.new <= after.new;
        }
        Ok(brings_them)
    }

    /// Tells whether the commit is neither older than the change nor known to have a copy of it.
    fn is_unexplained(&self, commit: Id) -> bool {
        !self.family.earlier_commits.contains(commit) && self.family.live_copy(commit).is_none()
    }

    /// Walks back from a tip of which something holds, and returns a commit of whose parents it does not.
    fn walk_back(&self, tip: Id, condition: WalkCondition, holds: impl Fn(Id) -> Result<bool>) -> Result<Id> {
        let key = |start: Id| WalkKey { start, condition, family_size: self.family.members().len() };
        let mut commit = tip;
        let end = loop {
            if let Some(&known_end) = self.walk_ends.borrow().get(&key(commit)) {
                break known_end;
            }
            match self.first_parent_that(commit, &holds)? {
                Some(parent) => commit = parent,
                None => break commit,
            }
        };
        self.walk_ends.borrow_mut().insert(key(tip), end);
        Ok(end)
    }

    fn first_parent_that(&self, commit: Id, holds: impl Fn(Id) -> Result<bool>) -> Result<Option<Id>> {
        let graph = &self.family.graph;
        for parent in self.context.repo.parents(commit)? {
            // Comparing positions keeps a walk from going round a cycle, which grafts can make.
            if graph.position(parent) < graph.position(commit) && holds(parent)? {
                return Ok(Some(parent));
            }
        }
        Ok(None)
    }
}

/// Tells whether code has lines that the fix takes away, or a third of it reads as before the fix.
fn looks_unfixed(code: CodeComparison) -> bool {
    code.has_removed_lines() || (code.old > 0 && 3 * code.old >= code.total())
}
