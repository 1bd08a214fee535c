//! What a stable branch needs: which fixes, whether they apply, and what must go with them. Nothing is written.

mod dependencies;
mod later;
mod need;
mod picks;
mod plan;

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

pub use later::later_fixes;
pub use plan::{Scope, plan};

use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{Analysis, Fix, Id, SelectedBy};
use crate::engine::select::{Selector, Tracker};
use crate::repo::Repo;
use crate::session::pipeline::Pipeline;
use crate::stages::releases::{Commits, Mend, Presence, Scene};

/// A missed fix costs a stable branch more than a line too many costs its reader, so the odds asked of the classifier
/// are this share of the usual.
const LENIENCE: f64 = 2.0 / 3.0;
/// A range of as few fixes says little of its project's habits.
const FEW_FIXES: usize = 10;

fn scale_odds(probability: f64, factor: f64) -> f64 {
    probability * factor / (probability * factor + 1.0 - probability)
}

/// Told how many commits are done, and of how many.
pub type Progress<'a> = &'a mut dyn FnMut(usize, usize);

/// What tells a fix from other commits, and finds its culprit.
pub struct Examiner<'a> {
    pub pipeline: &'a Pipeline,
    pub selector: Selector,
    pub tracker: Option<Tracker<'a>>,
    pub threads: usize,
}

impl<'a> Examiner<'a> {
    pub fn new(pipeline: &'a Pipeline, selector: Selector, threads: usize) -> Self {
        // Stable branches take the fixes of their tests and builds too.
        let threshold = scale_odds(selector.threshold, LENIENCE);
        Self { pipeline, selector: Selector { product_only: false, threshold, ..selector }, tracker: None, threads }
    }

    /// The fixes among some commits. The more of them say what they are, the less likely one is that says nothing.
    fn fixes_among(&self, commits: &[Id]) -> Result<Vec<Id>> {
        let mut selected = Vec::new();
        in_order(
            commits,
            self.threads,
            |&id| self.fix(id),
            |&id, fix| {
                // A commit that cannot be read stays in, so that its own record reports the cause.
                selected.extend(
                    fix.map_or(Some(Fix::default()), |fix| fix.grounds.is_some().then_some(fix)).map(|fix| (id, fix)),
                );
                Ok(())
            },
        )?;
        let is_marked =
            |fix: &Fix| matches!(fix.selected_by, SelectedBy::Declared | SelectedBy::Prefix | SelectedBy::Stable);
        let marked =
            selected.iter().filter(|(_, fix)| is_marked(fix)).count() as f64 / (selected.len() + FEW_FIXES) as f64;
        let least = if self.selector.all { 0.0 } else { scale_odds(self.selector.threshold, 1.0 / (1.0 - marked)) };
        let is_likely = |fix: &Fix| {
            fix.selected_by != SelectedBy::Classifier
                || fix.grounds.as_ref().is_none_or(|grounds| grounds.probability >= least)
        };
        Ok(selected.iter().filter(|(_, fix)| is_likely(fix)).map(|(id, _)| *id).collect())
    }

    /// `None` for a commit that is no fix, unless it is taken `anyway`.
    fn examine(&self, id: Id, anyway: bool) -> Option<Analysis> {
        match self.fix(id) {
            Ok(fix) => (anyway || fix.grounds.is_some()).then(|| self.pipeline.analyze(&fix.into(), false)),
            Err(error) => Some(self.failure(id, error)),
        }
    }

    fn failure(&self, id: Id, error: Error) -> Analysis {
        self.pipeline
            .failure(self.pipeline.repo().fix(id).unwrap_or(Fix { id: Some(id), ..Fix::default() }).into(), error)
    }

    /// It has grounds if it is selected as a fix.
    fn fix(&self, id: Id) -> Result<Fix> {
        let (repo, tracker) = (self.pipeline.repo(), self.tracker.as_ref());
        let mut fix = repo.fix(id)?;
        let is_bug = tracker.and_then(|tracker| tracker.is_bug(&fix.message));
        if let Some(selection) = self.selector.select(repo, &self.pipeline.options, &fix, is_bug)? {
            (fix.selected_by, fix.grounds) = (selection.by, Some(selection.grounds));
        }
        fix.reported = tracker.and_then(|tracker| tracker.reported(&fix.message));
        Ok(fix)
    }
}

/// The branch that is planned for.
struct Branch<'a> {
    scene: Scene<'a>,
    tip: Id,
    history: Commits<'a>,
    /// The ends of the lines that the fixes come from.
    upstream: Vec<Id>,
    copies: Mutex<FxHashMap<Id, Option<Id>>>,
}

impl Branch<'_> {
    /// The commit itself, if the branch has that.
    fn copy_of(&self, id: Id) -> Result<Option<Id>> {
        if self.history.contains(id) {
            return Ok(Some(id));
        }
        if let Some(&known) = self.copies.lock().expect("no holder panics").get(&id) {
            return Ok(known);
        }
        let mut mend = Mend::new(self.scene, &self.scene.repo.fix(id)?)?;
        let copy = match mend.presence(self.tip)? {
            Presence::Has(copy) => Some(copy),
            Presence::Unsure { .. } => mend.whole.lineage.live_copy(self.tip),
            Presence::Lacks => None,
        };
        self.copies.lock().expect("no holder panics").insert(id, copy);
        Ok(copy)
    }
}

/// Those of the commits that are parents of none of the others.
fn tips_of(repo: &Repo, commits: &[Id]) -> Result<Vec<Id>> {
    let mut parents = FxHashSet::default();
    for &id in commits {
        parents.extend(repo.parents(id)?);
    }
    Ok(commits.iter().copied().filter(|id| !parents.contains(id)).collect())
}
