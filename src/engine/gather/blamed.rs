//! Turning trails into candidates, for the methods that answer with the commits that blame names.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::data::{AnchorKind, Candidate, Evidence, EvidenceKind, FoundBy, Id, Trail, TrailStep};
use crate::repo::Repo;

/// A commit, with the trails of the lines for which it is blamed.
pub struct BlamedCommit<'a> {
    pub id: Id,
    /// The fewest commits that any of the trails walked between the fix and this one.
    distance: u32,
    trails: Vec<&'a Trail>,
}

/// Groups the trails by the commit of the step that `blamed_step` picks from each. The commit nearest to the fix comes
/// first, and of two equally near, the one with more lines.
pub fn group<'a>(
    trails: &'a [Trail],
    blamed_step: impl Fn(&'a Trail) -> Option<&'a TrailStep>,
) -> Vec<BlamedCommit<'a>> {
    let mut by_id: BTreeMap<Id, BlamedCommit<'a>> = BTreeMap::new();
    for trail in trails {
        let Some(step) = blamed_step(trail) else { continue };
        let id = step.commit();
        let commit = by_id.entry(id).or_insert(BlamedCommit { id, distance: step.distance, trails: Vec::new() });
        commit.distance = commit.distance.min(step.distance);
        commit.trails.push(trail);
    }
    let mut commits: Vec<BlamedCommit<'a>> = by_id.into_values().collect();
    commits.sort_by_key(|commit| (commit.distance, Reverse(commit.trails.len())));
    commits
}

impl BlamedCommit<'_> {
    /// Returns the commit as a candidate, with a sentence that says how many of the `lines_traced` it wrote.
    pub fn candidate(&self, repo: &Repo, lines_traced: usize) -> Result<Candidate> {
        let (found_by, evidence) = self.explain(lines_traced);
        let anchors = self.trails.iter().map(|trail| &trail.anchor.place);
        let lines = anchors.map(|anchor| (anchor.version.path.clone(), anchor.line)).collect();
        Ok(Candidate { lines, evidence: vec![evidence], ..Candidate::new(repo.commit(self.id)?, found_by) })
    }

    fn explain(&self, lines_traced: usize) -> (FoundBy, Evidence) {
        let share = match self.trails.len() {
            1 if lines_traced == 1 => "the line".to_owned(),
            own if own == lines_traced => format!("all {lines_traced} traced lines"),
            own => format!("{own} of the {lines_traced} traced lines"),
        };
        if self.trails.iter().all(|trail| trail.anchor.kind != AnchorKind::Removed) {
            let sentence = format!("wrote {share} around the code that the fix adds");
            return (FoundBy::Context, Evidence::new(EvidenceKind::Context, sentence));
        }
        let last_changed = self.trails.iter().filter(|trail| trail.steps[0].commit() == self.id).count();
        let (found_by, sentence) = if last_changed == self.trails.len() {
            (FoundBy::Blame, format!("last changed {share} that the fix changes"))
        } else if last_changed > 0 {
            (FoundBy::Blame, format!("wrote {share} that the fix changes, some in an earlier form"))
        } else {
            (FoundBy::Reroute, format!("wrote an earlier form of {share} that the fix changes"))
        };
        (found_by, Evidence::new(EvidenceKind::Blame, sentence))
    }
}
