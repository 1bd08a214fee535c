//! Describes the stable branch for which a plan is made.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::rejections::Rejections;
use crate::base::error::Result;
use crate::data::{Id, RefFilter};
use crate::repo::{CommitSet, Repo, Subgraph};
use crate::stages::releases::{ChangeTracker, FixTracker, Presence, TrackingContext};

/// Returns the tip of the branch that the user named. A fresh clone has it only under its remote's name, which is then
/// given as a hint.
pub(super) fn resolve_branch(repo: &Repo, name: &str) -> Result<Id> {
    repo.resolve(name).map_err(|error| {
        let branches = repo.branches(&RefFilter::default()).unwrap_or_default();
        match branches.iter().find(|branch| branch.name.split_once('/').is_some_and(|(_, rest)| rest == name)) {
            Some(branch) => error.hint(format!("did you mean '{}'?", branch.name)),
            None => error,
        }
    })
}

/// The stable branch for which a plan is made, and what is known so far of the commits that it has.
pub(super) struct Branch<'a> {
    pub scene: TrackingContext<'a>,
    pub tip: Id,
    /// It has the commits that the plan is asked about, and all those of the upstream lines that the branch lacks.
    pub graph: Arc<Subgraph>,
    /// The tip and all its ancestors. It can be asked only about commits that the branch or an upstream line reaches.
    pub history: CommitSet,
    /// The tips of the lines of development that the fixes come from.
    pub upstream: Vec<Id>,
    pub rejections: Rejections,
    /// The answers that `copy_of` has given.
    pub copies: Mutex<FxHashMap<Id, Option<Id>>>,
}

impl Branch<'_> {
    /// Tells whether any commit at all is the tip or one of its ancestors.
    fn reaches(&self, id: Id) -> Result<bool> {
        if self.graph.position(id).is_some() {
            return Ok(self.history.contains(id));
        }
        Ok(self.scene.graph_including(&[id])?.descendants(id).contains(self.tip))
    }

    /// Returns the branch's copy of a commit, which may be the commit itself, or `None` when the branch lacks it.
    pub fn copy_of(&self, id: Id) -> Result<Option<Id>> {
        if self.reaches(id)? {
            return Ok(Some(id));
        }
        if let Some(&known) = self.copies.lock().expect("no holder panics").get(&id) {
            return Ok(known);
        }
        let mut change = FixTracker::new(self.scene, &self.scene.repo.fix(id)?)?;
        let copy = match change.presence(self.tip)? {
            Presence::Has(copy) => Some(copy),
            Presence::Unsure { .. } => change.whole.family.live_copy(self.tip),
            Presence::Lacks => None,
        };
        self.copies.lock().expect("no holder panics").insert(id, copy);
        Ok(copy)
    }

    /// Returns the commit by which an upstream line reverted this one for good, or `None` when none did.
    pub fn revert_upstream(&self, id: Id) -> Result<Option<Id>> {
        let family = ChangeTracker::of_fix(self.scene, &self.scene.repo.fix(id)?)?.family;
        let has_lost_it = |tip: &&Id| family.any_copy_in(**tip).is_some() && family.live_copy(**tip).is_none();
        Ok(self.upstream.iter().filter(has_lost_it).find_map(|&tip| family.last_revert_in(tip)))
    }

    /// Returns the commits of the upstream lines that the branch does not reach, oldest first.
    pub fn unreached_commits(&self) -> impl DoubleEndedIterator<Item = Id> {
        self.graph.ids().iter().copied().filter(|&id| !self.history.contains(id))
    }
}
