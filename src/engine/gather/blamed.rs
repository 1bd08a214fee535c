//! From trails to candidates, for the methods that answer with blamed commits.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::data::{AnchorKind, Candidate, Evidence, EvidenceKind, FoundBy, Id, Trail, TrailStep};
use crate::repo::Repo;

/// A commit and the trails that end with it.
pub struct Blamed<'a> {
    pub id: Id,
    pub distance: u32,
    pub trails: Vec<&'a Trail>,
}

/// Groups the trails by the commit that `answer` picks from each: nearest to the fix first.
pub fn group<'a>(trails: &'a [Trail], answer: impl Fn(&'a Trail) -> Option<&'a TrailStep>) -> Vec<Blamed<'a>> {
    let mut by_commit: BTreeMap<Id, Blamed<'a>> = BTreeMap::new();
    for (trail, step) in trails.iter().filter_map(|trail| Some((trail, answer(trail)?))) {
        let blamed = by_commit.entry(step.commit()).or_insert(Blamed {
            id: step.commit(),
            distance: step.distance,
            trails: Vec::new(),
        });
        blamed.distance = blamed.distance.min(step.distance);
        blamed.trails.push(trail);
    }
    let mut groups: Vec<Blamed<'a>> = by_commit.into_values().collect();
    groups.sort_by_key(|blamed| (blamed.distance, Reverse(blamed.trails.len())));
    groups
}

impl Blamed<'_> {
    pub fn candidate(&self, repo: &Repo, all_trails: usize) -> Result<Candidate> {
        let removed = self.trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
        let is_latest = |trail: &&Trail| trail.steps[0].commit() == self.id;
        let direct = self.trails.iter().any(is_latest);
        let share = match (self.trails.len(), all_trails) {
            (1, 1) => "the line".to_owned(),
            (own, all) if own == all => format!("all {all} traced lines"),
            (own, all) => format!("{own} of the {all} traced lines"),
        };
        let (source, evidence) = match (removed, direct) {
            (true, true) if !self.trails.iter().all(is_latest) => (
                FoundBy::Blame,
                Evidence::new(
                    EvidenceKind::Blame,
                    format!("wrote {share} that the fix changes, some in an earlier form"),
                ),
            ),
            (true, true) => (
                FoundBy::Blame,
                Evidence::new(EvidenceKind::Blame, format!("last changed {share} that the fix changes")),
            ),
            (true, false) => (
                FoundBy::Reroute,
                Evidence::new(EvidenceKind::Blame, format!("wrote an earlier form of {share} that the fix changes")),
            ),
            (false, _) => (
                FoundBy::Context,
                Evidence::new(EvidenceKind::Context, format!("wrote {share} around the code that the fix adds")),
            ),
        };
        let lines =
            self.trails.iter().map(|trail| (trail.anchor.spot.version.path.clone(), trail.anchor.spot.line)).collect();
        Ok(Candidate { lines, evidence: vec![evidence], ..Candidate::new(repo.commit(self.id)?, source) })
    }
}
