//! Signals that set a candidate's age against the age of the bugs that its project has fixed lately.
//!
//! One project fixes last week's mistakes, and another finds faults that have lain for ten years. The earlier commits
//! that name their culprits tell which kind this one is.

use super::candidate::UnrankedCandidate;
use super::commits::age_signal;
use crate::data::{Id, Signal};
use crate::engine::gather::fix::SearchResults;
use crate::repo::Repo;

/// Only this many of the nearest commits that name a culprit are looked at.
const MAX_EARLIER_FIXES: usize = 40;
/// Over all projects, the `Age` signal of a culprit averages about this much, which is eight weeks.
const AGE_IN_ALL_PROJECTS: f32 = 4.0;
/// That average counts as this many earlier fixes, so that a project which names few culprits stays close to it.
const WEIGHT_OF_ALL_PROJECTS: f32 = 3.0;

/// Sets these signals for each candidate, whose `Age` must be set already.
pub(super) fn add_signals(repo: &Repo, results: &SearchResults, candidates: &mut [UnrankedCandidate]) {
    let usual_age = usual_age(repo, results);
    for candidate in candidates {
        let signals = &mut candidate.signals;
        signals[Signal::AgeWhereBugsAreOld] =
            (signals[Signal::Age] - AGE_IN_ALL_PROJECTS) * (usual_age - AGE_IN_ALL_PROJECTS);
        signals[Signal::UnusualAge] = (signals[Signal::Age] - usual_age).abs();
    }
}

/// Returns the mean `Age` that the culprits of earlier fixes had when they were fixed.
fn usual_age(repo: &Repo, results: &SearchResults) -> f32 {
    let mut ages: Vec<f32> = Vec::new();
    for message in &results.messages {
        let culprit = message.parsed.citations.iter().find(|cited| cited.is_blamed);
        ages.extend(culprit.and_then(|culprit| age_when_fixed(repo, culprit.commit, message.commit)));
        if ages.len() == MAX_EARLIER_FIXES {
            break;
        }
    }
    (ages.iter().sum::<f32>() + WEIGHT_OF_ALL_PROJECTS * AGE_IN_ALL_PROJECTS)
        / (ages.len() as f32 + WEIGHT_OF_ALL_PROJECTS)
}

fn age_when_fixed(repo: &Repo, culprit: Id, fix: Id) -> Option<f32> {
    let date_of = |commit: Id| repo.commit(commit).ok()?.committer.seconds();
    Some(age_signal(date_of(fix)? - date_of(culprit)?))
}
