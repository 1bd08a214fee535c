//! What the runs so far have shown: which commits are still suspects, and in the end, what was proved.
//!
//! A commit is taken to fail when it has the culprit among its ancestors, itself included. Nothing here reads or runs
//! anything. A commit is known only by its *position* in a list that has children before their parents.

use crate::data::{ProofOutcome, TestResult};
use crate::repo::{BitSet, Topology};

/// The list starts with the buggy commit, at which the test is known to fail.
const BUGGY_COMMIT: usize = 0;

/// The state of a search for the culprit among the ancestors of the buggy commit.
pub struct Bisection {
    topology: Topology,
    /// These are the odds that each commit is the culprit. Only their ratios matter, so they need not add up to 1.
    odds: Vec<f64>,
    /// This holds the result at each commit, or `None` where the test has not been run.
    results: Vec<Option<TestResult>>,
    /// These commits count as passing, being ancestors of a `--good` commit, which may lie on another branch.
    ancestors_of_good: BitSet,
    /// This is the oldest commit at which the test has failed.
    first_failure: usize,
    /// These are the first failure and those of its ancestors that no pass clears, in ascending order.
    suspects: Vec<usize>,
    /// Tells whether a pass has cleared any ancestor of the first failure.
    has_a_pass: bool,
}

/// What a finished search has shown.
pub struct BisectionResult {
    pub outcome: ProofOutcome,
    /// These are the commits that the runs do not rule out, in ascending order. The first is the first failure.
    pub suspects: Vec<usize>,
}

impl Bisection {
    pub fn new(topology: Topology, odds: Vec<f64>, ancestors_of_good: BitSet) -> Self {
        let mut bisection = Self {
            results: vec![None; topology.commit_count()],
            topology,
            odds,
            ancestors_of_good,
            first_failure: BUGGY_COMMIT,
            suspects: Vec::new(),
            has_a_pass: false,
        };
        bisection.record(BUGGY_COMMIT, TestResult::Fail);
        bisection
    }

    /// Notes the result at a commit, and works out again which commits are suspects.
    pub fn record(&mut self, commit: usize, result: TestResult) {
        self.results[commit] = Some(result);
        if result == TestResult::Fail {
            self.first_failure = commit;
        }
        let commits = 0..self.topology.commit_count();
        // A pass after the first failure clears nothing: the bug went away there, and came back.
        let after_failure = self.topology.descendants([self.first_failure]);
        let passes = commits.clone().filter(|&commit| !after_failure.contains(commit) && self.passes(commit));
        let cleared = self.topology.ancestors(passes);
        let before_failure = self.topology.ancestors([self.first_failure]);

        self.has_a_pass = false;
        self.suspects.clear();
        for commit in commits.filter(|&commit| before_failure.contains(commit)) {
            if cleared.contains(commit) {
                self.has_a_pass = true;
            } else {
                self.suspects.push(commit);
            }
        }
    }

    /// Forgets every result, and keeps the odds.
    pub fn start_over(&mut self) {
        self.results.fill(None);
        self.record(BUGGY_COMMIT, TestResult::Fail);
    }

    /// Returns what the runs have shown. Call it only when no further run would tell more.
    pub fn result(&self) -> BisectionResult {
        let parents = self.parents_of_first_failure();
        // A parent that cannot be tested stands in the way of a proof, even if a later pass has cleared it.
        let mut suspects = self.suspects.clone();
        suspects.extend(parents.iter().filter(|&&parent| self.is_untestable(parent)));
        suspects.sort_unstable();
        suspects.dedup();
        let outcome = if parents.is_empty() || !self.has_a_pass {
            ProofOutcome::FailsThroughout
        } else if suspects.len() == 1 {
            ProofOutcome::Proved
        } else {
            ProofOutcome::OneOf
        };
        BisectionResult { outcome, suspects }
    }

    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    pub fn suspects(&self) -> &[usize] {
        &self.suspects
    }

    pub fn first_failure(&self) -> usize {
        self.first_failure
    }

    pub fn parents_of_first_failure(&self) -> &[usize] {
        self.topology.parents(self.first_failure)
    }

    pub fn has_a_pass(&self) -> bool {
        self.has_a_pass
    }

    pub fn is_tried(&self, commit: usize) -> bool {
        self.results[commit].is_some()
    }

    pub fn is_untestable(&self, commit: usize) -> bool {
        self.results[commit] == Some(TestResult::Untestable)
    }

    pub fn was_seen_to_pass(&self, commit: usize) -> bool {
        self.results[commit] == Some(TestResult::Pass)
    }

    fn passes(&self, commit: usize) -> bool {
        self.ancestors_of_good.contains(commit) || self.was_seen_to_pass(commit)
    }

    pub fn odds(&self, commit: usize) -> f64 {
        self.odds[commit]
    }

    pub fn set_odds(&mut self, commit: usize, odds: f64) {
        self.odds[commit] = odds;
    }

    pub fn total_odds(&self, commits: &[usize]) -> f64 {
        commits.iter().map(|&commit| self.odds[commit]).sum()
    }

    /// Returns the suspect with the highest odds, or the oldest of several that tie.
    pub fn likeliest_suspect(&self) -> usize {
        let likeliest = self.suspects.iter().copied().max_by(|&a, &b| self.odds[a].total_cmp(&self.odds[b]));
        likeliest.expect("the first failure is a suspect")
    }
}
