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

use crate::data::{Analysis, Fix, Id};
use crate::error::Result;
use crate::pipeline::Pipeline;
use crate::releases::{Commits, Mend, Presence, Scene};
use crate::repo::Repo;
use crate::select::{Selector, Tracker};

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
        Self { pipeline, selector: Selector { product_only: false, ..selector }, tracker: None, threads }
    }

    /// `None` for a commit that is no fix, unless it is taken `anyway`.
    fn examine(&self, id: Id, anyway: bool) -> Option<Analysis> {
        match self.fix(id, anyway) {
            Ok(fix) => fix.map(|fix| self.pipeline.analyze(&fix, false)),
            Err(error) => Some(self.pipeline.failure(Fix { id: Some(id), ..Fix::default() }, error)),
        }
    }

    fn fix(&self, id: Id, anyway: bool) -> Result<Option<Fix>> {
        let (repo, tracker) = (self.pipeline.repo(), self.tracker.as_ref());
        let mut fix = repo.fix(id)?;
        let is_bug = tracker.and_then(|tracker| tracker.is_bug(&fix.message));
        match self.selector.select(repo, &self.pipeline.options, &fix, is_bug)? {
            Some(selection) => (fix.selected_by, fix.grounds) = (selection.by, Some(selection.grounds)),
            None if anyway => {}
            None => return Ok(None),
        }
        fix.reported = tracker.and_then(|tracker| tracker.reported(&fix.message));
        Ok(Some(fix))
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
