//! Whether a commit has a fix, or a bug: what history says, checked against its code.

use super::Scene;
use super::imprint::{Imprint, Reading};
use super::lineage::Lineage;
use crate::data::{Fix, Id, Match, Uncertainty};
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Since this commit.
    Has(Id),
    Lacks,
    /// `by_history` is whether history alone says that it is there.
    Unsure {
        why: Uncertainty,
        by_history: bool,
    },
}

/// One change, wherever it has got to.
pub struct Spread<'a> {
    scene: Scene<'a>,
    pub lineage: Lineage<'a>,
    pub imprint: Imprint<'a>,
}

impl<'a> Spread<'a> {
    pub fn of_fix(scene: Scene<'a>, fix: &Fix) -> Result<Self> {
        let imprint = Imprint::new(scene, fix.parents.first().copied(), &scene.repo.patch_of(fix)?.changes)?;
        imprint.prefetch(&scene.catalog.tips())?;
        Ok(Self { scene, lineage: Lineage::trace(scene, fix.id.as_slice(), &imprint)?, imprint })
    }

    /// `ids` are those under which the culprit is known, the one in the fix's own history last. Only what is left of it
    /// when the fix comes can be the faulty code.
    pub fn of_culprit(scene: Scene<'a>, ids: &[Id], fix: &Spread<'_>) -> Result<Self> {
        let mut imprint = Imprint::of_culprit(scene, ids[ids.len() - 1], &fix.imprint)?;
        imprint.prefetch(&scene.catalog.tips())?;
        let lineage = Lineage::trace(scene, ids, &imprint)?;
        fix.imprint.base.map(|base| imprint.keep_survivors(base)).transpose()?;
        Ok(Self { scene, lineage, imprint })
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
        if 3 * reading.old < reading.total() || reading.old == 0 {
            return Ok(Presence::Has(copy));
        }
        let at_copy = self.imprint.read(copy)?;
        if at_copy.old > 0 && 3 * at_copy.old >= at_copy.total() {
            return unsure(Uncertainty::IncompleteCopy(copy));
        }
        if reading.old < reading.new + reading.neither + reading.missing {
            return Ok(Presence::Has(copy));
        }
        let dropper = self.first_with(tip, |commit| {
            Ok(self.lineage.live_copy(commit).is_some() && self.imprint.read(commit)?.old >= reading.old)
        })?;
        if !self.imprint.read(dropper)?.is_wholly_old() {
            return unsure(Uncertainty::PartlyUndone(dropper));
        }
        self.lineage.add(dropper, true, Match::Content);
        Ok(Presence::Lacks)
    }

    /// Whether the commit has this culprit's faulty code.
    pub fn bug_in(&mut self, tip: Id, fix: &Spread<'_>) -> Result<Presence> {
        if let Some(copy) = self.lineage.live_copy(tip) {
            if !self.imprint.read(tip)?.is_wholly_old() || self.shows_fault(tip, fix)? {
                return Ok(Presence::Has(copy));
            }
            let dropper = self.first_with(tip, |commit| {
                Ok(self.lineage.live_copy(commit).is_some() && self.imprint.read(commit)?.is_wholly_old())
            })?;
            if self.lineage.ids(false).any(|copy| copy == dropper) {
                return Ok(Presence::Unsure { why: Uncertainty::CulpritWithoutCode(copy), by_history: true });
            }
            self.lineage.add(dropper, true, Match::Content);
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
        let bringer =
            self.first_with(tip, |commit| Ok(self.is_unaccounted(commit) && self.shows_fault(commit, fix)?))?;
        for parent in self.scene.repo.parents(bringer)? {
            if self.lineage.earlier.contains(parent) && self.shows_fault(parent, fix)? {
                return Ok(Presence::Unsure { why: Uncertainty::CodeWithoutCulprit, by_history: false });
            }
        }
        self.lineage.add(bringer, false, Match::Content);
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
    pub fn doubt_about(&self, tip: Id) -> Result<Option<Uncertainty>> {
        let here = self.imprint.read(tip)?;
        if here.is_applied() {
            return Ok(Some(Uncertainty::AsIfFixed));
        }
        // Code that looked otherwise before the line forked is an older form of the fault, and history vouches for it.
        let fork = self.scene.catalog.graph.fork(self.scene.repo, tip, &self.lineage.earlier)?;
        let there = fork.map_or(Ok(Reading { old: here.total(), ..Reading::default() }), |id| self.imprint.read(id))?;
        Ok(if here.new > there.new && 4 * (here.new - there.new) >= here.total() {
            Some(Uncertainty::PartOfFix)
        } else if here.is_missing() && !there.is_missing() {
            Some(Uncertainty::Removed)
        } else if 2 * here.old < there.old {
            Some(Uncertainty::Rewritten)
        } else {
            None
        })
    }

    /// The commit that gave the tip the change's lines, unless they were there before the change was made.
    fn arrival(&mut self, tip: Id) -> Result<Option<Id>> {
        if self.lineage.earlier.contains(tip) {
            return Ok(None);
        }
        let bringer =
            self.first_with(tip, |commit| Ok(self.is_unaccounted(commit) && self.imprint.read(commit)?.is_applied()))?;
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
        self.lineage.add(bringer, false, Match::Content);
        Ok(Some(bringer))
    }

    fn is_unaccounted(&self, commit: Id) -> bool {
        !self.lineage.earlier.contains(commit) && self.lineage.live_copy(commit).is_none()
    }

    /// Walks back from a tip of which something holds to a commit of whose parents it does not.
    fn first_with(&self, tip: Id, holds: impl Fn(Id) -> Result<bool>) -> Result<Id> {
        let (graph, mut commit) = (&self.scene.catalog.graph, tip);
        'walk: loop {
            for parent in self.scene.repo.parents(commit)? {
                if graph.position(parent) < graph.position(commit) && holds(parent)? {
                    commit = parent;
                    continue 'walk;
                }
            }
            return Ok(commit);
        }
    }
}
