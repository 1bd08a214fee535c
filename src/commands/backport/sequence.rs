//! Picks the needed fixes in turn, and leaves out each that cannot go, together with all that must go with it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependencies::{BlockedPick, DependencyChain};
use super::picks::{TrialBranch, TrialGround};
use crate::base::error::Result;
use crate::data::{
    BackportNeed, CommandFailure, Dependency, DependencyKind, FileRole, Id, NeedReason, PickOutcome, PlannedFix,
};

/// A fix that the plan picks.
#[derive(Clone, Copy)]
pub struct AcceptedPick {
    pub id: Id,
    /// The branch's tree after the pick.
    pub tree: Id,
}

/// A needed fix that the plan does not pick.
struct OmittedPick<'a> {
    id: Id,
    /// The branch with the picks that come before it.
    onto: TrialBranch<'a>,
    /// The earlier commits that it cannot go without, and that are not picked either.
    awaited: Vec<Dependency>,
}

/// The order in which a plan's needed fixes are picked, and those that it leaves out.
pub struct PickSequence<'a> {
    ground: &'a TrialGround<'a>,
    needed: Vec<&'a PlannedFix>,
    /// Gives for each fix those that must be picked if it is.
    partners: FxHashMap<Id, Vec<Id>>,
    /// Gives for each fix that is held back the partners that cannot be picked.
    held_back: FxHashMap<Id, Vec<Id>>,
    breaking: FxHashMap<Id, CommandFailure>,
    pub accepted: Vec<AcceptedPick>,
    omitted: Vec<OmittedPick<'a>>,
}

impl<'a> PickSequence<'a> {
    pub fn new(ground: &'a TrialGround<'a>, fixes: &'a [PlannedFix]) -> Result<Self> {
        let needed: Vec<&PlannedFix> = fixes.iter().filter(|fix| fix.reason.need() == BackportNeed::Needed).collect();
        let mut sequence = Self {
            ground,
            partners: partners_among(ground, &needed)?,
            needed,
            held_back: FxHashMap::default(),
            breaking: FxHashMap::default(),
            accepted: Vec::new(),
            omitted: Vec::new(),
        };
        sequence.settle()?;
        Ok(sequence)
    }

    /// Tells whether the fix `later` mends the fix `earlier`, or must be picked if that is.
    pub fn completes(&self, later: Id, earlier: Id) -> bool {
        self.partners[&earlier].contains(&later)
            || self.needed.iter().any(|fix| fix.id == later && fix.follows.contains(&earlier))
    }

    /// Leaves out a pick that makes the user's command fail, and whatever cannot go without it.
    pub fn leave_out(&mut self, id: Id, failure: CommandFailure) -> Result<()> {
        self.breaking.insert(id, failure);
        self.settle()
    }

    /// Picks the fixes again and again, until none is picked without its partners. Each round only holds more back.
    fn settle(&mut self) -> Result<()> {
        loop {
            self.pick_in_turn()?;
            let is_omitted = |id: &&Id| {
                self.omitted.iter().any(|pick| pick.id == **id) || self.needed.iter().all(|fix| fix.id != **id)
            };
            let held_before = self.held_back.len();
            for pick in &self.accepted {
                let lacking: Vec<Id> = self.partners[&pick.id].iter().filter(is_omitted).copied().collect();
                if !lacking.is_empty() {
                    self.held_back.insert(pick.id, lacking);
                }
            }
            if self.held_back.len() == held_before {
                return Ok(());
            }
        }
    }

    fn pick_in_turn(&mut self) -> Result<()> {
        self.accepted.clear();
        self.omitted.clear();
        let mut trial = self.ground.start()?;
        for fix in self.needed.clone() {
            let id = fix.id;
            let awaited = self.awaited_by(fix, &trial);
            if awaited.is_empty() && !self.held_back.contains_key(&id) && !self.breaking.contains_key(&id) {
                let merged = trial.try_pick(id)?;
                let changes_nothing = merged.tree == trial.tree;
                if merged.conflicts.is_empty() && (changes_nothing || trial.missing_names(id)?.is_empty()) {
                    trial.accept(id, &merged);
                    if !changes_nothing {
                        self.accepted.push(AcceptedPick { id, tree: merged.tree });
                    }
                    continue;
                }
            }
            self.omitted.push(OmittedPick { id, onto: trial.clone(), awaited });
        }
        Ok(())
    }

    /// Returns the commits that must come before a fix, whatever its lines say, and that have not been picked.
    fn awaited_by(&self, fix: &PlannedFix, trial: &TrialBranch<'_>) -> Vec<Dependency> {
        let mut awaited = Vec::new();
        for id in self.omitted.iter().map(|pick| pick.id).filter(|id| !fix.prerequisites.contains(id)) {
            if fix.follows.contains(&id) {
                awaited.push(Dependency::new(id, DependencyKind::Mended));
            } else if fix.series.contains(&id) {
                awaited.push(Dependency::new(id, DependencyKind::Series));
            }
        }
        let unpicked = fix.prerequisites.iter().filter(|id| !trial.picked.contains(id));
        awaited.extend(unpicked.map(|&id| Dependency::new(id, DependencyKind::Prerequisite)));
        awaited
    }

    /// Returns what comes of picking each needed fix. One that would change nothing has no outcome.
    pub fn into_outcomes(self) -> Result<FxHashMap<Id, PickOutcome>> {
        let mut outcomes = FxHashMap::default();
        let accepted: FxHashSet<Id> = self.accepted.iter().map(|pick| pick.id).collect();
        for fix in self.needed.iter().filter(|fix| accepted.contains(&fix.id)) {
            let prerequisites = fix.prerequisites.iter().filter(|id| accepted.contains(*id));
            let dependencies = prerequisites.map(|&id| Dependency::new(id, DependencyKind::Prerequisite)).collect();
            outcomes.insert(fix.id, PickOutcome { is_picked: true, dependencies, ..PickOutcome::default() });
        }
        for pick in &self.omitted {
            outcomes.insert(pick.id, self.explain(pick)?);
        }
        Ok(outcomes)
    }

    fn explain(&self, pick: &OmittedPick<'_>) -> Result<PickOutcome> {
        let branch = self.ground.branch;
        let merged = pick.onto.try_pick(pick.id)?;
        let blocked = BlockedPick { id: pick.id, onto: &pick.onto, awaited: &pick.awaited };
        let DependencyChain { mut dependencies, afterwards } = blocked.find_dependencies()?;
        for dependency in &mut dependencies {
            let id = dependency.id;
            dependency.reverted_by = branch.revert_upstream(id)?;
            dependency.is_rejected = branch.rejections.of(id, &branch.scene.repo.commit(id)?.message).is_some();
        }
        Ok(PickOutcome {
            is_picked: false,
            conflicts_only_in_docs: !merged.conflicts.is_empty() && pick.onto.conflicts_in_code(&merged).is_empty(),
            has_skipped_driver: merged.has_skipped_driver,
            conflicts: merged.conflicts,
            dependencies,
            afterwards,
            waits_for: self.held_back.get(&pick.id).cloned().unwrap_or_default(),
            failure: self.breaking.get(&pick.id).cloned(),
        })
    }
}

/// Returns for each needed fix those that must be picked if it is: the rest of its series, the follow-ups that name it
/// and mend its code, and for a mere prerequisite the fix that asks for it.
fn partners_among(ground: &TrialGround<'_>, needed: &[&PlannedFix]) -> Result<FxHashMap<Id, Vec<Id>>> {
    let scene = ground.branch.scene;
    let mut partners: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for fix in needed {
        let mut own = fix.series.clone();
        if let NeedReason::PrerequisiteOf(dependent) = fix.reason
            && needed.iter().filter(|other| other.prerequisites.contains(&fix.id)).count() == 1
        {
            own.push(dependent);
        }
        partners.insert(fix.id, own);
        let changes = scene.repo.changes(fix.id)?;
        let mut paths = changes.iter().map(|change| change.path());
        if paths.any(|path| scene.roles.of(path) == FileRole::Source && !ground.is_documentation(path)) {
            for mended in fix.follows.iter().filter(|id| fix.follows_by_name.contains(id)) {
                if let Some(of_mended) = partners.get_mut(mended).filter(|known| !known.contains(&fix.id)) {
                    of_mended.push(fix.id);
                }
            }
        }
    }
    Ok(partners)
}
