//! Estimates the odds that each ancestor of the buggy commit is the culprit, apart from what any run shows.
//!
//! A commit's odds have two parts. The *ranked* part is what the ranking gave it, if it is a candidate. The *background*
//! part is its share of the chance that the ranking missed. That goes by age at first, and by what the commit changes
//! once the commit has been read.

use rustc_hash::FxHashMap;

use super::bisection::Bisection;
use super::positions::CommitPositions;
use super::relevance::RelevanceScorer;
use crate::base::error::Result;
use crate::data::{Analysis, Candidate, FileRoles, Id, Support};
use crate::repo::{BitSet, Repo, Topology};

/// However sure the ranking is, this share of the odds stays in the background.
const MIN_BACKGROUND_SHARE: f64 = 0.03;
/// Without a fix the ranking gets at most this share, since the user's lines may be the wrong ones.
const RANKED_SHARE_WITHOUT_FIX: f64 = 0.7;
/// A candidate that was given as the culprit has this weight, so that it far outweighs all probabilities together.
const WEIGHT_OF_GIVEN_CULPRIT: f64 = 10.0;
/// The first answer of a method without probabilities is taken to be right about half the time.
const WEIGHT_OF_FIRST_ANSWER: f64 = 0.5;
/// In the background, a commit this far back is half as likely as the latest.
const HALVING_DISTANCE: f64 = 50.0;
/// A merge seldom brings a bug of its own, so it weighs this much beside another commit.
const WEIGHT_OF_MERGE: f64 = 0.1;
/// Once the background holds this share of the suspects' odds, some more commits are read before each run.
const BACKGROUND_SHARE_WORTH_READING: f64 = 0.3;
/// At most this many commits are read before one run, so that reading does not hold the tests up.
const COMMITS_READ_AT_ONCE: usize = 1500;

/// Gives a bisection its first odds, and refines them when the ranking's candidates turn out to be innocent.
pub struct OddsEstimator<'a> {
    positions: &'a CommitPositions,
    /// This holds the ranked part of each candidate's odds, by its position.
    ranked_odds: FxHashMap<usize, f64>,
    relevance: RelevanceScorer<'a>,
    /// The background odds of these commits already reflect what they change.
    read_commits: BitSet,
}

impl<'a> OddsEstimator<'a> {
    pub fn new(
        repo: &'a Repo,
        roles: &'a FileRoles,
        analysis: &Analysis,
        positions: &'a CommitPositions,
    ) -> Result<Self> {
        Ok(Self {
            positions,
            ranked_odds: ranked_odds(analysis, positions),
            relevance: RelevanceScorer::new(repo, roles, &analysis.subject)?,
            read_commits: BitSet::default(),
        })
    }

    /// Returns the odds of each commit before any has been read. Those that `good` does not clear share all of the
    /// background between them.
    pub fn first_odds(&self, topology: &Topology, good: &[Id], ancestors_of_good: &BitSet) -> Vec<f64> {
        let background_weight = |commit: usize| {
            // Between two ends that the user knows, an old commit is as likely as a new one.
            let age = if good.is_empty() { commit as f64 / HALVING_DISTANCE } else { 0.0 };
            let weight = if is_merge(topology, commit) { WEIGHT_OF_MERGE } else { 1.0 };
            weight / (1.0 + age)
        };
        let commits = 0..topology.commit_count();
        let uncleared = commits.clone().filter(|&commit| !ancestors_of_good.contains(commit));
        let total_weight: f64 = uncleared.map(background_weight).sum();
        let odds_per_weight = (1.0 - self.ranked_odds.values().sum::<f64>()) / total_weight;
        commits.map(|commit| odds_per_weight * background_weight(commit) + self.ranked_part(commit)).collect()
    }

    /// Reads some more suspects and weighs them by what they change, if the background has come to matter. Reading every
    /// commit would take longer than most tests, and is seldom needed. Merges are never read.
    pub fn refine(&mut self, bisection: &mut Bisection) {
        let ranked_total: f64 = bisection.suspects().iter().map(|&commit| self.ranked_part(commit)).sum();
        let total = bisection.total_odds(bisection.suspects());
        if total - ranked_total < BACKGROUND_SHARE_WORTH_READING * total {
            return;
        }
        let is_unread =
            |&commit: &usize| !self.read_commits.contains(commit) && !is_merge(bisection.topology(), commit);
        let batch: Vec<usize> =
            bisection.suspects().iter().copied().filter(is_unread).take(COMMITS_READ_AT_ONCE).collect();
        let mut background_total = 0.0;
        let mut weights = Vec::with_capacity(batch.len());
        for &commit in &batch {
            let background = bisection.odds(commit) - self.ranked_part(commit);
            background_total += background;
            // A commit that cannot be read is neither more nor less likely for that.
            weights.push(background * self.relevance.of(self.positions.id(commit)).unwrap_or(1.0));
        }
        // Together they keep their share against the commits that are still unread.
        let odds_per_weight = background_total / weights.iter().sum::<f64>();
        for (commit, weight) in batch.into_iter().zip(weights) {
            bisection.set_odds(commit, self.ranked_part(commit) + odds_per_weight * weight);
            self.read_commits.insert(commit);
        }
    }

    fn ranked_part(&self, commit: usize) -> f64 {
        self.ranked_odds.get(&commit).copied().unwrap_or(0.0)
    }
}

fn is_merge(topology: &Topology, commit: usize) -> bool {
    topology.parents(commit).len() > 1
}

/// Returns the ranked part of each candidate's odds, by its position.
fn ranked_odds(analysis: &Analysis, positions: &CommitPositions) -> FxHashMap<usize, f64> {
    let ranked_share =
        if analysis.subject.symptom().is_some() { RANKED_SHARE_WITHOUT_FIX } else { 1.0 - MIN_BACKGROUND_SHARE };
    let candidates = &analysis.candidates;
    let weights: Vec<f64> =
        candidates.iter().enumerate().map(|(rank, candidate)| candidate_weight(candidate, rank)).collect();
    let odds_per_weight = ranked_share / weights.iter().sum::<f64>().max(1.0);
    let mut odds = FxHashMap::default();
    for (candidate, weight) in candidates.iter().zip(weights) {
        if let Some(position) = positions.position(candidate.local_id()) {
            odds.insert(position, odds_per_weight * weight);
        }
    }
    odds
}

/// Returns the candidate's probability, or a stand-in for one. `rank` counts from 0.
fn candidate_weight(candidate: &Candidate, rank: usize) -> f64 {
    if candidate.basis.is_given() {
        return WEIGHT_OF_GIVEN_CULPRIT;
    }
    match candidate.basis.support() {
        Support::Probability(probability) => probability,
        Support::Unrivalled | Support::Weak => WEIGHT_OF_FIRST_ANSWER / ((1 + rank) as f64).powi(2),
    }
}
