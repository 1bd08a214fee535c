//! Which commit to test next. A commit is taken to fail when it has the culprit; nothing here reads or runs anything.

use crate::data::{ProofOutcome, TestResult};

/// How much it counts that a run could be part of the proof, beside the bit that it tells at most.
const PROOF_BONUS: f64 = 1.0;
/// This many untestable suspects are no accident, and their neighbours are likely untestable too.
const A_STRETCH: usize = 3;
/// A stretch is never given up on fewer tries.
const LEAST_TRIES: usize = 6;
/// Between a failure and a pass, a stretch of up to this many commits is tried in full.
const SHORT_STRETCH: usize = 32;
/// A longer one is sampled until each commit is, within this factor, as far back as one that was tried.
const SAMPLED_BEFORE_A_PASS: f64 = 1.5;
const SAMPLED_WITHOUT_A_PASS: f64 = 3.5;
/// A commit with this share of the odds is tried wherever it lies.
const WORTH_A_TRY: f64 = 0.25;

/// Commits are numbered with children before parents, from 0, where the test is known to fail.
pub struct Search {
    parents: Vec<Vec<usize>>,
    pub odds: Vec<f64>,
    results: Vec<Option<TestResult>>,
    /// Ancestors of a commit that passes on another branch.
    vouched: Vec<bool>,
    first_failure: usize,
    /// The first failure, and its ancestors that no pass clears.
    suspects: Vec<usize>,
    has_a_pass: bool,
}

impl Search {
    pub fn new(parents: Vec<Vec<usize>>, odds: Vec<f64>, vouched: Vec<bool>) -> Self {
        let results = vec![None; parents.len()];
        let mut search =
            Self { parents, odds, results, vouched, first_failure: 0, suspects: Vec::new(), has_a_pass: false };
        search.record(0, TestResult::Fail);
        search
    }

    pub fn suspects(&self) -> &[usize] {
        &self.suspects
    }

    pub fn is_tried(&self, commit: usize) -> bool {
        self.results[commit].is_some()
    }

    pub fn record(&mut self, commit: usize, result: TestResult) {
        self.results[commit] = Some(result);
        if result == TestResult::Fail {
            self.first_failure = commit;
        }
        // A pass after the first failure clears nothing: the bug went away there, and came back.
        let later = self.and_descendants(|commit| commit == self.first_failure);
        let passes =
            |commit: usize| !later[commit] && (self.vouched[commit] || self.results[commit] == Some(TestResult::Pass));
        let (cleared, earlier) =
            (self.and_ancestors(passes), self.and_ancestors(|commit| commit == self.first_failure));
        self.has_a_pass = (0..earlier.len()).any(|commit| earlier[commit] && cleared[commit]);
        self.suspects = (0..earlier.len()).filter(|&commit| earlier[commit] && !cleared[commit]).collect();
    }

    /// `None` when no run would tell more.
    pub fn next(&self) -> Option<usize> {
        let untestable = self.suspects.iter().filter(|&&commit| self.is_untestable(commit)).count();
        let narrowing =
            if untestable < A_STRETCH { self.halve(&self.suspects) } else { self.around_a_stretch(untestable) };
        // That a parent passes is shown by a run, never inferred.
        narrowing.or_else(|| self.parents[self.first_failure].iter().copied().find(|&parent| !self.is_tried(parent)))
    }

    /// Once `next` is `None`: what was shown, and the commits that it leaves.
    pub fn finding(&self) -> (ProofOutcome, Vec<usize>) {
        let parents = &self.parents[self.first_failure];
        let mut left = self.suspects.clone();
        left.extend(parents.iter().filter(|&&parent| self.is_untestable(parent)));
        left.sort_unstable();
        left.dedup();
        let finding = match left.len() {
            _ if parents.is_empty() || !self.has_a_pass => ProofOutcome::FailsThroughout,
            1 => ProofOutcome::Proved,
            _ => ProofOutcome::OneOf,
        };
        (finding, left)
    }

    fn is_untestable(&self, commit: usize) -> bool {
        self.results[commit] == Some(TestResult::Untestable)
    }

    fn and_ancestors(&self, start: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        for commit in 0..marks.len() {
            if marks[commit] || start(commit) {
                marks[commit] = true;
                self.parents[commit].iter().for_each(|&parent| marks[parent] = true);
            }
        }
        marks
    }

    fn and_descendants(&self, start: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        for commit in (0..marks.len()).rev() {
            marks[commit] = start(commit) || self.parents[commit].iter().any(|&parent| marks[parent]);
        }
        marks
    }

    fn total(&self, commits: &[usize]) -> f64 {
        commits.iter().map(|&commit| self.odds[commit]).sum()
    }

    /// The untried commit whose result is least foreseeable, if the culprit is among these.
    fn halve(&self, among: &[usize]) -> Option<usize> {
        let (total, failing) = (self.total(among), self.odds_of_failing(among));
        let mut in_proof = vec![0.0; self.parents.len()];
        for &commit in among {
            self.parents[commit].iter().chain([&commit]).for_each(|&needed| in_proof[needed] += self.odds[commit]);
        }
        let worth = |commit: usize| entropy(failing[commit] / total) + PROOF_BONUS * in_proof[commit] / total;
        let untried = among.iter().filter(|&&commit| !self.is_tried(commit));
        untried.map(|&commit| (worth(commit), commit)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, commit)| commit)
    }

    /// For each commit, the odds that it has the culprit. Counting shared ancestors once at every merge would take
    /// quadratic time, so the odds are gathered into a few lumps, and a merge adds those that its first parent lacks.
    fn odds_of_failing(&self, among: &[usize]) -> Vec<f64> {
        const WORDS: usize = 4;
        // Each likely commit is a lump, and so is each run of unlikely ones; together they fit the bits.
        let lump_size = self.total(among) / (64 * WORDS - 2) as f64;
        let (count, mut lumps, mut loose) = (self.parents.len(), Vec::new(), 0.0);
        let (mut odds, mut holds) = (vec![0.0; count], vec![[0u64; WORDS]; count]);
        for &commit in among {
            odds[commit] = self.odds[commit];
            let is_likely = odds[commit] >= lump_size;
            loose += if is_likely { 0.0 } else { odds[commit] };
            if (is_likely || loose >= lump_size) && lumps.len() < 64 * WORDS {
                holds[commit][lumps.len() / 64] |= 1 << (lumps.len() % 64);
                lumps.push(if is_likely { odds[commit] } else { std::mem::take(&mut loose) });
            }
        }
        let (newest, oldest) = (among.first().copied().unwrap_or(0), among.last().copied().unwrap_or(0));
        for commit in (newest..=oldest).rev() {
            for (nth, &parent) in self.parents[commit].iter().enumerate() {
                odds[commit] += if nth == 0 { odds[parent] } else { 0.0 };
                for word in 0..WORDS {
                    let mut new = if nth == 0 { 0 } else { holds[parent][word] & !holds[commit][word] };
                    holds[commit][word] |= holds[parent][word];
                    while new != 0 {
                        odds[commit] += lumps[64 * word + new.trailing_zeros() as usize];
                        new &= new - 1;
                    }
                }
            }
        }
        odds
    }

    /// Finds where the stretch ends on each side, and then looks for a testable commit within.
    fn around_a_stretch(&self, untestable: usize) -> Option<usize> {
        let in_stretch = |commit: usize| self.is_untestable(commit) && self.suspects.binary_search(&commit).is_ok();
        let (older, newer) = (self.and_ancestors(in_stretch), self.and_descendants(in_stretch));
        let those = |wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
            self.suspects.iter().copied().filter(|&commit| wanted(commit)).collect()
        };
        let mut sides =
            [those(&|commit| !older[commit]), those(&|commit| self.has_a_pass && older[commit] && !newer[commit])];
        sides.sort_by(|a, b| self.total(b).total_cmp(&self.total(a)));
        let (untried, total) = (those(&|commit| !self.is_tried(commit)), self.total(&self.suspects));
        let likely = untried.iter().copied().find(|&commit| self.odds[commit] >= WORTH_A_TRY * total);
        likely.or_else(|| sides.iter().find_map(|side| self.halve(side))).or_else(|| {
            let (gap, commit) = self.least_sampled()?;
            let enough = if self.has_a_pass { SAMPLED_BEFORE_A_PASS } else { SAMPLED_WITHOUT_A_PASS };
            let is_short = self.has_a_pass && self.suspects.len() <= SHORT_STRETCH;
            let oldest = self.suspects.last().copied().filter(|&oldest| !self.is_tried(oldest));
            (is_short || untestable < LEAST_TRIES || gap > enough).then_some(commit).or(oldest)
        })
    }

    /// The untried suspect whose distance from the first failure differs by the largest factor from any tried one's.
    fn least_sampled(&self) -> Option<(f64, usize)> {
        let ranked = || self.suspects.iter().enumerate().map(|(rank, &commit)| ((rank + 1) as f64, commit));
        let tried: Vec<f64> = ranked().filter(|(_, commit)| self.is_tried(*commit)).map(|(rank, _)| rank).collect();
        let gap = |rank: f64| tried.iter().map(|other| (rank / other).max(other / rank)).fold(f64::MAX, f64::min);
        let untried = ranked().filter(|(_, commit)| !self.is_tried(*commit));
        untried.map(|(rank, commit)| (gap(rank), commit)).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// In bits, of an event with this probability.
fn entropy(probability: f64) -> f64 {
    let part = |share: f64| if share > 0.0 { -share * share.log2() } else { 0.0 };
    part(probability.min(1.0)) + part(1.0 - probability)
}

#[cfg(test)]
mod tests {
    use super::*;
    use TestResult::{Fail, Pass, Untestable};

    fn line(length: usize) -> Vec<Vec<usize>> {
        (1..=length).map(|parent| if parent < length { vec![parent] } else { Vec::new() }).collect()
    }

    /// The finding, the commits that it leaves, and those that were tested.
    fn solve(
        parents: &[Vec<usize>],
        odds: Vec<f64>,
        test: impl Fn(usize) -> TestResult,
    ) -> (ProofOutcome, Vec<usize>, Vec<usize>) {
        let (mut search, mut runs) = (Search::new(parents.to_vec(), odds, vec![false; parents.len()]), Vec::new());
        while let Some(commit) = search.next() {
            assert!(!runs.contains(&commit));
            runs.push(commit);
            search.record(commit, test(commit));
        }
        let (finding, left) = search.finding();
        (finding, left, runs)
    }

    #[test]
    fn a_likely_culprit_takes_two_runs_and_an_unforeseen_one_a_bisection() {
        let mut odds = vec![1e-4; 1024];
        odds[300] = 0.9;
        for (culprit, most_runs) in [(300, 2), (77, 11), (900, 12)] {
            let (finding, left, runs) =
                solve(&line(1024), odds.clone(), |commit| if commit <= culprit { Fail } else { Pass });
            assert_eq!((finding, left), (ProofOutcome::Proved, vec![culprit]));
            assert!(runs.len() <= most_runs, "{runs:?}");
        }
    }

    #[test]
    fn a_stretch_that_cannot_be_tested_is_bounded_exactly_and_not_walked() {
        let test = |stretch: std::ops::Range<usize>| {
            move |commit: usize| {
                if stretch.contains(&commit) {
                    Untestable
                } else if commit < stretch.start {
                    Fail
                } else {
                    Pass
                }
            }
        };
        for (stretch, wanted, most_runs) in [
            (40..45, ProofOutcome::OneOf, 30),
            (40..3000, ProofOutcome::OneOf, 45),
            (40..5000, ProofOutcome::FailsThroughout, 25),
        ] {
            let (finding, left, runs) = solve(&line(5000), vec![1.0; 5000], test(stretch.clone()));
            assert_eq!((finding, left[0], left.len()), (wanted, 39, stretch.len() + 1));
            assert!(runs.len() <= most_runs, "{runs:?}");
        }
    }

    #[test]
    fn on_random_histories_a_proof_is_always_a_failure_with_passing_parents() {
        let mut random = fastrand::Rng::with_seed(11);
        for round in 0..300 {
            let length = random.usize(2..120);
            let mut parents = line(length);
            for commit in 0..length.saturating_sub(3) {
                // A side branch: the next commit forks further back, and this one merges it.
                if random.u8(..4) == 0 && parents[commit] == [commit + 1] {
                    parents[commit].insert(0, commit + 2);
                    parents[commit + 1] = vec![random.usize(commit + 3..length)];
                }
            }
            let (culprit, odds) =
                (random.usize(..length - 1), (0..length).map(|_| random.f64().powi(8) + 1e-9).collect());
            let has_it = Search::new(parents.clone(), vec![1.0; length], vec![false; length])
                .and_descendants(|one| one == culprit);
            let noise: Vec<u8> = (0..length).map(|_| random.u8(..16)).collect();
            // In every other round the bug comes and goes, and any commit may be untestable.
            let is_wild = round % 2 == 1;
            let test = |commit: usize| match noise[commit] {
                ..3 if is_wild || (commit != culprit && !parents[culprit].contains(&commit)) => Untestable,
                3..6 if is_wild => Fail,
                _ if has_it[commit] => Fail,
                _ => Pass,
            };
            let (finding, left, runs) = solve(&parents, odds, test);
            assert!(is_wild || (finding, &left) == (ProofOutcome::Proved, &vec![culprit]), "round {round}");
            if finding == ProofOutcome::Proved {
                assert!(left[0] == 0 || test(left[0]) == Fail);
                assert!(parents[left[0]].iter().all(|parent| runs.contains(parent) && test(*parent) == Pass));
            }
        }
    }
}
