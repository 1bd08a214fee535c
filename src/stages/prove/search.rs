//! Narrows the suspects down, and starts over whenever a check of the conclusion shows it to be wrong.

use super::bisection::{Bisection, BisectionResult};
use super::confirmation::{CarefulTester, CommitResult, Unreliability};
use super::later_repairs::possible_repairs;
use super::next_commit::next_commit;
use super::odds::OddsEstimator;
use super::positions::CommitPositions;
use super::progress::ProofProgress;
use crate::base::error::Result;
use crate::data::{Analysis, FileRoles, Id, ProofOutcome, TestResult};
use crate::repo::{BitSet, Repo};

/// A search that has had to start over this often gives up.
const MAX_ROUNDS: usize = 6;

/// How a search ended.
pub enum SearchEnd {
    Settled(BisectionResult),
    Unreliable(Unreliability),
}

/// The commit that a search looks for.
enum SearchGoal<'a> {
    /// The test begins to fail there. The ranking gives the odds, and may have a favourite.
    Culprit { estimator: OddsEstimator<'a>, favourite: Option<usize> },
    /// The test begins to pass there. The bisection is told each pass as a failure, and each failure as a pass.
    Fix,
}

/// A search for the commit at which the test's result changes.
pub struct CommitSearch<'a> {
    repo: &'a Repo,
    positions: &'a CommitPositions,
    goal: SearchGoal<'a>,
    pub bisection: Bisection,
}

impl<'a> CommitSearch<'a> {
    pub fn for_culprit(
        repo: &'a Repo,
        roles: &'a FileRoles,
        analysis: &Analysis,
        positions: &'a CommitPositions,
        good: &[Id],
    ) -> Result<Self> {
        let topology = positions.topology(repo)?;
        let ancestors_of_good = positions.reached_from(repo, good)?;
        let estimator = OddsEstimator::new(repo, roles, analysis, positions)?;
        let odds = estimator.first_odds(&topology, good, &ancestors_of_good);
        let favourite = analysis.candidates.first().and_then(|best| positions.position(best.local_id()));
        let bisection = Bisection::new(topology, odds, ancestors_of_good);
        Ok(Self { repo, positions, goal: SearchGoal::Culprit { estimator, favourite }, bisection })
    }

    /// `positions` must lead from a commit at which the test fails to a newer one at which it passes.
    pub fn for_fix(repo: &'a Repo, positions: &'a CommitPositions) -> Result<Self> {
        let topology = positions.topology(repo)?;
        let odds = vec![1.0; topology.commit_count()];
        Ok(Self {
            repo,
            positions,
            goal: SearchGoal::Fix,
            bisection: Bisection::new(topology, odds, BitSet::default()),
        })
    }

    /// Tests one commit after another until no run would tell more, and then confirms a conclusion that the ranking did
    /// not expect. When two runs at one commit disagree, the tester turns *careful*, which means that it uses clean trees
    /// and repeats runs, and the search starts over.
    pub fn run(&mut self, tester: &mut CarefulTester<'_, '_>) -> Result<SearchEnd> {
        for _ in 0..MAX_ROUNDS {
            if tester.must_turn_careful()
                && let Some(reason) = tester.turn_careful()?
            {
                return Ok(SearchEnd::Unreliable(reason));
            }
            self.start_from(tester.results());
            self.narrow_down(tester)?;
            let result = self.bisection.result();
            // The two in the middle run the test, which may itself bring a disagreement to light.
            if tester.must_turn_careful()
                || self.finds_pass_with_other_part(tester, &result)?
                || self.finds_later_pass(tester, &result)?
                || tester.must_turn_careful()
            {
                continue;
            }
            if !self.needs_confirming(tester, &result)? {
                return Ok(SearchEnd::Settled(result));
            }
            let deciding = self.deciding_results(&result);
            if tester.confirm(&deciding)? {
                // A commit that passes now but once failed in a clean tree may have the bug after all.
                if tester.saw_a_pass_fail(&deciding) {
                    break;
                }
                return Ok(SearchEnd::Settled(result));
            }
        }
        Ok(SearchEnd::Unreliable(Unreliability::KeepsChanging))
    }

    /// Translates a result of the test into one for the bisection, or back.
    fn oriented(&self, result: TestResult) -> TestResult {
        match (&self.goal, result) {
            (SearchGoal::Fix, TestResult::Pass) => TestResult::Fail,
            (SearchGoal::Fix, TestResult::Fail) => TestResult::Pass,
            _ => result,
        }
    }

    /// Starts the bisection over with these results. The passes go first, so that a failure which was repaired before
    /// one of them is left out.
    fn start_from(&mut self, results: &[CommitResult]) {
        self.bisection.start_over();
        for wanted in [TestResult::Pass, TestResult::Fail, TestResult::Untestable] {
            for known in results {
                let Some(commit) = self.positions.position(known.commit) else { continue };
                let is_relevant = wanted == TestResult::Pass || self.bisection.suspects().contains(&commit);
                if self.oriented(known.result) == wanted && is_relevant && !self.bisection.is_tried(commit) {
                    self.bisection.record(commit, wanted);
                }
            }
        }
    }

    fn narrow_down(&mut self, tester: &mut CarefulTester<'_, '_>) -> Result<()> {
        while !tester.must_turn_careful() {
            if let SearchGoal::Culprit { estimator, .. } = &mut self.goal {
                estimator.refine(&mut self.bisection);
            }
            let Some(commit) = next_commit(&self.bisection) else { break };
            if tester.foreseen_result(self.positions.id(commit)).is_none() {
                tester.runner.report(self.odds_so_far());
            }
            let result = tester.result_at(self.positions.id(commit))?;
            self.bisection.record(commit, self.oriented(result));
        }
        Ok(())
    }

    fn odds_so_far(&self) -> ProofProgress<'static> {
        let likeliest = self.bisection.likeliest_suspect();
        ProofProgress::Odds {
            suspects: self.bisection.suspects().len(),
            likeliest: self.positions.id(likeliest),
            odds: self.bisection.odds(likeliest) / self.bisection.total_odds(self.bisection.suspects()),
        }
    }

    /// A conclusion that the ranking did not expect is confirmed. One without a pass proves nothing, so it is spared that
    /// if a runner that we know has vouched for each failure: those runners leave no stale products behind.
    fn needs_confirming(&self, tester: &CarefulTester<'_, '_>, result: &BisectionResult) -> Result<bool> {
        let is_spared = result.outcome == ProofOutcome::FailsThroughout && tester.runner.ends()?.is_from_known_runner();
        Ok(tester.is_careful() || !self.agrees_with_ranking(result) && !is_spared)
    }

    /// Tells whether another part of the test passes just before the first failure, where this part cannot be tested.
    fn finds_pass_with_other_part(&self, tester: &mut CarefulTester<'_, '_>, result: &BisectionResult) -> Result<bool> {
        match *self.bisection.parents_of_first_failure() {
            [parent] if result.outcome != ProofOutcome::Proved && matches!(self.goal, SearchGoal::Culprit { .. }) => {
                let first_failure = self.positions.id(self.bisection.first_failure());
                tester.finds_part_that_passes_before(first_failure, self.positions.id(parent))
            }
            _ => Ok(false),
        }
    }

    fn agrees_with_ranking(&self, result: &BisectionResult) -> bool {
        matches!(self.goal, SearchGoal::Culprit { favourite: Some(favourite), .. } if result.suspects.contains(&favourite))
    }

    /// Tells whether the test passes somewhere after its first failure, which was then an earlier breakage and not this
    /// bug. It tries the commits that may have repaired that failure, and the parent of the ranking's favourite.
    fn finds_later_pass(&self, tester: &mut CarefulTester<'_, '_>, result: &BisectionResult) -> Result<bool> {
        let SearchGoal::Culprit { favourite, .. } = self.goal else { return Ok(false) };
        let first_failure = self.bisection.first_failure();
        let topology = self.bisection.topology();
        let descendants = topology.descendants([first_failure]);
        let mut commits = Vec::new();
        if result.outcome != ProofOutcome::FailsThroughout {
            // Positions count from the newest commit, so the later commits have the smaller ones.
            let later = (0..first_failure).rev().filter(|&commit| descendants.contains(commit));
            let later = later.map(|commit| self.positions.id(commit));
            commits = possible_repairs(self.repo, self.positions.id(first_failure), later);
        }
        let before_favourite = favourite.and_then(|favourite| topology.parents(favourite).first().copied());
        commits.extend(before_favourite.filter(|&commit| descendants.contains(commit)).map(|at| self.positions.id(at)));
        for commit in commits {
            if tester.known_result(commit).is_none() && tester.result_at(commit)? == TestResult::Pass {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the results that a conclusion rests on: the first failure, and the passes that border on the suspects.
    fn deciding_results(&self, result: &BisectionResult) -> Vec<CommitResult> {
        let parents = result.suspects.iter().flat_map(|&suspect| self.bisection.topology().parents(suspect));
        let mut passes: Vec<usize> =
            parents.copied().filter(|&parent| self.bisection.was_seen_to_pass(parent)).collect();
        passes.sort_unstable();
        passes.dedup();
        let at = |commit, result| CommitResult { commit: self.positions.id(commit), result: self.oriented(result) };
        let failure = at(self.bisection.first_failure(), TestResult::Fail);
        [failure].into_iter().chain(passes.into_iter().map(|commit| at(commit, TestResult::Pass))).collect()
    }
}
