//! Whether a commit has a fix, or a bug: what history says, checked against its code.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Scene;
use super::imprint::{Imprint, Reading};
use super::lineage::Lineage;
use super::patches::{Removal, removal};
use crate::base::error::Result;
use crate::data::{CopyMatch, Fix, Id, UnsureReason};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Since this commit.
    Has(Id),
    Lacks,
    /// `by_history` is whether history alone says that it is there.
    Unsure {
        why: UnsureReason,
        by_history: bool,
    },
}

/// One change, wherever it has got to.
pub struct Spread<'a> {
    scene: Scene<'a>,
    pub lineage: Lineage<'a>,
    pub imprint: Imprint<'a>,
    /// Where the walk from each tip ended, with as many commits in the lineage. The next tag's walk soon meets it.
    walks: RefCell<FxHashMap<(Id, Question, usize), Id>>,
}

/// What a walk asks of each commit's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    OldLines(usize),
    OnlyOldLines,
    NewLines,
    Fault,
}

impl<'a> Spread<'a> {
    pub fn of_fix(scene: Scene<'a>, fix: &Fix) -> Result<Self> {
        let imprint = Imprint::new(scene, fix.parents.first().copied(), &scene.repo.patch_of(fix)?.changes)?;
        imprint.prefetch(&scene.catalog.tips())?;
        Ok(Self {
            scene,
            lineage: Lineage::trace(scene, fix.id.as_slice(), &imprint)?,
            imprint,
            walks: RefCell::default(),
        })
    }

    /// `ids` are those under which the culprit is known, the one in the fix's own history last. Only what is left of it
    /// when the fix comes can be the faulty code.
    pub fn of_culprit(scene: Scene<'a>, ids: &[Id], fix: &Spread<'_>) -> Result<Self> {
        let mut imprint = Imprint::of_culprit(scene, ids[ids.len() - 1], &fix.imprint)?;
        imprint.prefetch(&scene.catalog.tips())?;
        let lineage = Lineage::trace(scene, ids, &imprint)?;
        fix.imprint.base.map(|base| imprint.keep_survivors(base)).transpose()?;
        Ok(Self { scene, lineage, imprint, walks: RefCell::default() })
    }

    /// Whether the commit has this fix. A commit that the code shows to have brought or dropped it joins the lineage.
    pub fn fix_in(&mut self, tip: Id) -> Result<Presence> {
        let reading = self.imprint.read(tip)?;
        let Some(copy) = self.lineage.live_copy(tip) else {
            return Ok(if reading.is_applied() {
                self.arrival(tip)?.map_or(Presence::Lacks, Presence::Has)
            } else {
                Presence::Lacks
            });
        };
        let unsure = |why| Ok(Presence::Unsure { why, by_history: true });
        let is_telling =
            |reading: Reading| reading.removed > 0 || (reading.old > 0 && 3 * reading.old >= reading.total());
        if !is_telling(reading) {
            return Ok(Presence::Has(copy));
        }
        let at_copy = self.imprint.read(copy)?;
        if is_telling(at_copy) {
            return unsure(UnsureReason::IncompleteCopy(copy));
        }
        let dropper = self.first_with(tip, Question::OldLines(reading.old), |commit| {
            Ok(self.lineage.live_copy(commit).is_some() && self.imprint.read(commit)?.old >= reading.old)
        })?;
        let (left, is_merge) = (self.imprint.read(dropper)?, self.scene.repo.parents(dropper)?.len() > 1);
        // Some lines of any fix change in time, and a few change back.
        if !is_merge && (2 * left.old < left.total() || (left.removed == 0 && !left.is_wholly_old())) {
            return Ok(Presence::Has(copy));
        }
        match (removal(self.scene.repo, dropper, copy)?, left.is_wholly_old(), left.removed > 0) {
            (Removal::Revert, true, _) | (Removal::Rework, true, true) => {
                self.lineage.add(dropper, true, CopyMatch::Content);
                Ok(Presence::Lacks)
            }
            (Removal::Move, _, false) => Ok(Presence::Has(copy)),
            _ => unsure(UnsureReason::Undone(dropper)),
        }
    }

    /// Whether the commit has this culprit's faulty code.
    pub fn bug_in(&mut self, tip: Id, fix: &Spread<'_>) -> Result<Presence> {
        if let Some(copy) = self.lineage.live_copy(tip) {
            if !self.imprint.read(tip)?.is_wholly_old() || self.shows_fault(tip, fix)? {
                return Ok(Presence::Has(copy));
            }
            let dropper = self.first_with(tip, Question::OnlyOldLines, |commit| {
                Ok(self.lineage.live_copy(commit).is_some() && self.imprint.read(commit)?.is_wholly_old())
            })?;
            if self.lineage.ids(false).any(|copy| copy == dropper) {
                return Ok(Presence::Unsure { why: UnsureReason::CulpritWithoutCode(copy), by_history: true });
            }
            if removal(self.scene.repo, dropper, copy)? != Removal::Revert {
                return Ok(Presence::Has(copy));
            }
            self.lineage.add(dropper, true, CopyMatch::Content);
            return Ok(Presence::Lacks);
        }
        if self.lineage.earlier.contains(tip) {
            return Ok(Presence::Lacks);
        }
        if self.imprint.read(tip)?.is_applied()
            && let Some(copy) = self.arrival(tip)?
        {
            return Ok(Presence::Has(copy));
        }
        if !self.shows_fault(tip, fix)? {
            return Ok(Presence::Lacks);
        }
        let bringer = self.first_with(tip, Question::Fault, |commit| {
            Ok(self.is_unaccounted(commit) && self.shows_fault(commit, fix)?)
        })?;
        for parent in self.scene.repo.parents(bringer)? {
            if self.lineage.earlier.contains(parent) && self.shows_fault(parent, fix)? {
                return Ok(Presence::Unsure { why: UnsureReason::CodeWithoutCulprit, by_history: false });
            }
        }
        self.lineage.add(bringer, false, CopyMatch::Content);
        Ok(Presence::Has(bringer))
    }

    /// Whether the commit has the very lines that the fix mends, and those came with the culprit. Lines that were there
    /// before it were sound then, and prove nothing.
    fn shows_fault(&self, commit: Id, fix: &Spread<'_>) -> Result<bool> {
        if !fix.imprint.read(commit)?.is_wholly_old() {
            return Ok(false);
        }
        let before = self.imprint.base.map(|base| fix.imprint.read(base)).transpose()?.unwrap_or_default();
        let local = self.lineage.ids(false).take_while(|&id| self.lineage.matched_by(id).is_none()).last();
        Ok(local.map(|id| fix.imprint.read(id)).transpose()?.is_some_and(|after| after.old > before.old))
    }

    /// For a commit that has the bug and, by all we know, lacks this fix: why that may still be wrong.
    pub fn doubt_about(&self, tip: Id) -> Result<Option<UnsureReason>> {
        let here = self.imprint.read(tip)?;
        if here.is_applied() {
            return Ok(Some(UnsureReason::AsIfFixed));
        }
        // Code that looked otherwise before the line forked is an older form of the fault, and history vouches for it.
        let fork = self.scene.catalog.graph.fork(self.scene.repo, tip, &self.lineage.earlier)?;
        let there = fork.map_or(Ok(Reading { old: here.total(), ..Reading::default() }), |id| self.imprint.read(id))?;
        Ok(if here.new > there.new && 4 * (here.new - there.new) >= here.total() {
            Some(UnsureReason::PartOfFix)
        } else if here.is_missing() && !there.is_missing() {
            Some(UnsureReason::Removed)
        } else if 2 * here.old < there.old {
            Some(UnsureReason::Rewritten)
        } else {
            None
        })
    }

    /// The commit that gave the tip the change's lines, unless they were there before the change was made.
    fn arrival(&mut self, tip: Id) -> Result<Option<Id>> {
        if self.lineage.earlier.contains(tip) {
            return Ok(None);
        }
        let bringer = self.first_with(tip, Question::NewLines, |commit| {
            Ok(self.is_unaccounted(commit) && self.imprint.read(commit)?.is_applied())
        })?;
        let now = self.imprint.read(bringer)?;
        let parents = self.scene.repo.parents(bringer)?;
        let mut brought = parents.is_empty();
        for parent in parents {
            let before = self.imprint.read(parent)?;
            brought |= before.old > 0 || 2 * before.new <= now.new;
        }
        // A revert that left the lines in place undid something else.
        if !brought || self.lineage.ids(true).any(|revert| revert == bringer) {
            return Ok(None);
        }
        self.lineage.add(bringer, false, CopyMatch::Content);
        Ok(Some(bringer))
    }

    fn is_unaccounted(&self, commit: Id) -> bool {
        !self.lineage.earlier.contains(commit) && self.lineage.live_copy(commit).is_none()
    }

    /// Walks back from a tip of which something holds to a commit of whose parents it does not.
    fn first_with(&self, tip: Id, question: Question, holds: impl Fn(Id) -> Result<bool>) -> Result<Id> {
        let (graph, mut commit) = (&self.scene.catalog.graph, tip);
        let key = |from: Id| (from, question, self.lineage.len());
        'walk: while !self.walks.borrow().contains_key(&key(commit)) {
            for parent in self.scene.repo.parents(commit)? {
                if graph.position(parent) < graph.position(commit) && holds(parent)? {
                    commit = parent;
                    continue 'walk;
                }
            }
            break;
        }
        let first = self.walks.borrow().get(&key(commit)).copied().unwrap_or(commit);
        self.walks.borrow_mut().insert(key(tip), first);
        Ok(first)
    }
}
