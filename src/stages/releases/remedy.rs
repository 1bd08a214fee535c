//! All that it takes to be rid of one bug: a commit, a merge or its commits, or the fixes of an advisory.

use super::Scene;
use super::spread::{Presence, Spread};
use crate::base::error::Result;
use crate::data::{Fix, Id, UnsureReason};

/// A merge of more commits is known only as a whole.
const MOST_PARTS: usize = 50;

/// One fix, and the commits that it brings if it is a merge.
pub struct Mend<'a> {
    scene: Scene<'a>,
    id: Option<Id>,
    pub whole: Spread<'a>,
    parts: Vec<Spread<'a>>,
}

impl<'a> Mend<'a> {
    pub fn new(scene: Scene<'a>, fix: &Fix) -> Result<Self> {
        let (repo, mut parts) = (scene.repo, Vec::new());
        if let [first, others @ ..] = &fix.parents[..]
            && !others.is_empty()
        {
            let brought = repo.range(others, &[*first])?;
            for &id in brought.iter().filter(|_| brought.len() <= MOST_PARTS) {
                if repo.parents(id)?.len() == 1 {
                    parts.push(Spread::of_fix(scene, &repo.fix(id)?)?);
                }
            }
        }
        Ok(Self { scene, id: fix.id, whole: Spread::of_fix(scene, fix)?, parts })
    }

    pub fn presence(&mut self, tip: Id) -> Result<Presence> {
        if self.whole.lineage.live_copy(tip).is_some() || self.whole.lineage.revert_in(tip).is_some() {
            return self.whole.fix_in(tip);
        }
        let (mut copies, mut lacking) = (Vec::new(), false);
        for part in &mut self.parts {
            match part.fix_in(tip)? {
                Presence::Has(copy) => copies.push(copy),
                Presence::Lacks => lacking |= part.imprint.read(tip)?.is_mostly_old(),
                Presence::Unsure { .. } => copies.extend(part.lineage.live_copy(tip)),
            }
        }
        let (has, of) = (copies.len(), self.parts.len());
        if !lacking && 2 * has > of {
            return Ok(Presence::Has(
                self.scene.catalog.graph.join(self.scene.repo, &copies, Some(tip))?.unwrap_or(tip),
            ));
        }
        Ok(match self.whole.fix_in(tip)? {
            Presence::Lacks if has > 0 && 2 * has >= of => {
                Presence::Unsure { why: UnsureReason::PartOfMerge { has, of }, by_history: false }
            }
            whole => whole,
        })
    }

    /// Every commit known to do what it, or one of its parts, does.
    pub fn copies(&self) -> Vec<Id> {
        self.spreads().flat_map(|spread| spread.lineage.ids(false)).collect()
    }

    fn spreads(&self) -> impl Iterator<Item = &Spread<'a>> {
        [&self.whole].into_iter().chain(&self.parts)
    }
}

pub struct Remedy<'a> {
    scene: Scene<'a>,
    mends: Vec<Mend<'a>>,
    /// Each lists mends that cure the bug together.
    alternatives: Vec<Vec<usize>>,
    /// The mend whose culprits are asked about.
    own: usize,
}

impl<'a> Remedy<'a> {
    /// `joint` are all the fixes of the same advisory, if there is one.
    pub fn new(scene: Scene<'a>, fix: &Fix, joint: &[Id]) -> Result<Self> {
        let own = joint.iter().position(|&id| Some(id) == fix.id);
        let mends = match own {
            Some(_) => joint.iter().map(|&id| Mend::new(scene, &scene.repo.fix(id)?)).collect::<Result<_>>()?,
            None => vec![Mend::new(scene, fix)?],
        };
        let mut remedy = Self { scene, mends, alternatives: Vec::new(), own: own.unwrap_or(0) };
        for one in 0..remedy.mends.len() {
            let mut together = Vec::new();
            for other in 0..remedy.mends.len() {
                if one == other || remedy.go_together(&remedy.mends[one], &remedy.mends[other])? {
                    together.push(other);
                }
            }
            if !remedy.alternatives.contains(&together) {
                remedy.alternatives.push(together);
            }
        }
        Ok(remedy)
    }

    /// One follows the other, or a merge keeps both. Fixes that never meet are each a branch's own cure.
    fn go_together(&self, one: &Mend<'_>, other: &Mend<'_>) -> Result<bool> {
        let (Scene { repo, catalog, .. }, Some(a), Some(b)) = (self.scene, one.id, other.id) else { return Ok(true) };
        if catalog.graph.reaches(repo, a, b)? || catalog.graph.reaches(repo, b, a)? {
            return Ok(true);
        }
        let Some(merge) = catalog.graph.join(repo, &[a, b], None)? else { return Ok(false) };
        Ok(one.whole.imprint.read(merge)?.is_applied() && other.whole.imprint.read(merge)?.is_applied())
    }

    pub fn own(&self) -> &Spread<'a> {
        &self.mends[self.own].whole
    }

    pub fn spreads(&self) -> impl Iterator<Item = &Spread<'a>> {
        self.mends.iter().flat_map(Mend::spreads)
    }

    /// `Has` names the commit that completed the cure.
    pub fn presence(&mut self, tip: Id) -> Result<Presence> {
        let each = self.mends.iter_mut().map(|mend| mend.presence(tip)).collect::<Result<Vec<_>>>()?;
        let mut best = Presence::Lacks;
        for together in &self.alternatives {
            let states = || together.iter().map(|&mend| each[mend]);
            let copies: Vec<Id> =
                states().filter_map(|state| if let Presence::Has(copy) = state { Some(copy) } else { None }).collect();
            if copies.len() == together.len() {
                let last = self.scene.catalog.graph.join(self.scene.repo, &copies, Some(tip))?;
                return Ok(Presence::Has(last.unwrap_or(tip)));
            }
            if states().all(|state| state != Presence::Lacks) {
                best = states().find(|state| matches!(state, Presence::Unsure { .. })).unwrap_or(best);
            }
        }
        Ok(best)
    }

    /// Looks for fixed files that the tip has under other names.
    pub fn follow_moves(&self, tip: Id) -> Result<()> {
        self.mends.iter().try_for_each(|mend| mend.whole.imprint.follow_moves(tip))
    }

    /// Why a commit with the bug and without the cure may yet be sound: each fix that it lacks is in doubt.
    pub fn doubt_about(&self, tip: Id) -> Result<Option<UnsureReason>> {
        for together in &self.alternatives {
            let spreads = together.iter().map(|&mend| &self.mends[mend].whole);
            let lacked = spreads.filter(|spread| spread.lineage.live_copy(tip).is_none());
            let doubts = lacked.map(|spread| spread.doubt_about(tip)).collect::<Result<Vec<_>>>()?;
            if !doubts.is_empty() && doubts.iter().all(Option::is_some) {
                return Ok(doubts[0]);
            }
        }
        Ok(None)
    }

    /// The commits known to complete a cure, whether or not a ref that counts has them.
    pub fn completions(&self) -> Result<Vec<Id>> {
        let (Scene { repo, catalog, .. }, mut found) = (self.scene, Vec::new());
        for together in &self.alternatives {
            if let [only] = together[..] {
                found.extend(self.mends[only].whole.lineage.ids(false));
                continue;
            }
            let ids: Vec<Id> = together.iter().filter_map(|&mend| self.mends[mend].id).collect();
            let reached = repo.targets_reached(&ids, &ids)?;
            let last = reached.iter().position(|reached| reached.len() == ids.len()).map(|at| ids[at]);
            found.extend(last.or(catalog.graph.join(repo, &ids, None)?));
        }
        Ok(found)
    }
}
