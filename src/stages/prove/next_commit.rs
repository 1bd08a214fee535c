//! Chooses the commit to test next: the one whose result would tell most. Nothing here reads or runs anything.
//!
//! Usually that is the commit that splits the suspects' odds in half. But commits that cannot be tested tend to lie
//! together in a *stretch*, as when the build was broken for a month. Once there is one, the search finds its ends and
//! samples it, and does not walk through it.

use super::bisection::Bisection;
use super::failure_odds::odds_of_failing;

/// This is how much it counts that a run could be part of the proof, beside the one bit that a run tells at most.
const PROOF_BONUS: f64 = 1.0;
/// This many untestable suspects are no accident, and their neighbours are likely untestable too.
const UNTESTABLE_FOR_A_STRETCH: usize = 3;
/// A stretch with a pass behind it is never given up on fewer tries than this.
const MIN_TRIES_IN_A_STRETCH: usize = 6;
/// Between a failure and a pass, a stretch of up to this many commits is tried in full.
const SHORT_STRETCH: usize = 32;
/// A longer stretch is sampled until each commit is, within this factor, as far back as one that was tried.
const WIDEST_GAP_WITH_A_PASS: f64 = 1.5;
/// This factor takes its place while nothing has passed, since the test may well be too new for all older commits.
const WIDEST_GAP_WITHOUT_A_PASS: f64 = 8.0;
/// The ranking agrees that the test's oldest failure is the culprit when that has this share of the odds.
const SHARE_OF_AGREEMENT: f64 = 0.5;
/// A commit with this share of the odds is tried wherever it lies.
const SHARE_WORTH_A_TRY: f64 = 0.25;

/// A commit, by its position, with a measure of how much a run there is worth.
struct ScoredCommit {
    commit: usize,
    score: f64,
}

/// Returns the commit with the highest score, or the last of several that tie.
fn best_scored(commits: impl Iterator<Item = ScoredCommit>) -> Option<ScoredCommit> {
    commits.max_by(|a, b| a.score.total_cmp(&b.score))
}

/// Returns the position of the commit to test next, or `None` when no run would tell more.
pub fn next_commit(bisection: &Bisection) -> Option<usize> {
    let untestable = suspects_where(bisection, |commit| bisection.is_untestable(commit));
    let narrowing = if untestable.len() < UNTESTABLE_FOR_A_STRETCH {
        best_split(bisection, bisection.suspects())
    } else {
        next_around_stretch(bisection, &untestable)
    };
    // That a parent passes is shown by a run, never inferred.
    let parents = bisection.parents_of_first_failure();
    narrowing.or_else(|| parents.iter().copied().find(|&parent| !bisection.is_tried(parent)))
}

fn suspects_where(bisection: &Bisection, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    bisection.suspects().iter().copied().filter(|&commit| is_wanted(commit)).collect()
}

/// Returns the untried commit whose result is least foreseeable, if the culprit is among these suspects. A commit that
/// the proof is likely to need anyway is preferred.
fn best_split(bisection: &Bisection, suspects: &[usize]) -> Option<usize> {
    let total = bisection.total_odds(suspects);
    let failing = odds_of_failing(bisection, suspects);
    let needed = odds_of_being_in_the_proof(bisection, suspects);
    let untried = suspects.iter().copied().filter(|&commit| !bisection.is_tried(commit));
    let scored = untried.map(|commit| {
        let score = entropy(failing[commit] / total) + PROOF_BONUS * needed[commit] / total;
        ScoredCommit { commit, score }
    });
    Some(best_scored(scored)?.commit)
}

/// Returns the odds that each commit is the culprit or one of its parents, all of which a proof must run.
fn odds_of_being_in_the_proof(bisection: &Bisection, suspects: &[usize]) -> Vec<f64> {
    let topology = bisection.topology();
    let mut needed = vec![0.0; topology.commit_count()];
    for &commit in suspects {
        for &parent in topology.parents(commit) {
            needed[parent] += bisection.odds(commit);
        }
        needed[commit] += bisection.odds(commit);
    }
    needed
}

/// Returns how many bits are learnt from the outcome of an event with this probability.
fn entropy(probability: f64) -> f64 {
    let bits_of = |share: f64| if share > 0.0 { -share * share.log2() } else { 0.0 };
    bits_of(probability.min(1.0)) + bits_of(1.0 - probability)
}

/// Tries any very likely suspect first, then finds where the stretch ends on each side, and then looks for a testable
/// commit within it.
fn next_around_stretch(bisection: &Bisection, untestable: &[usize]) -> Option<usize> {
    very_likely_suspect(bisection)
        .or_else(|| split_beside_stretch(bisection, untestable))
        .or_else(|| sample_of_stretch(bisection, untestable.len()))
}

fn very_likely_suspect(bisection: &Bisection) -> Option<usize> {
    let least_odds = SHARE_WORTH_A_TRY * bisection.total_odds(bisection.suspects());
    let mut suspects = bisection.suspects().iter().copied();
    suspects.find(|&commit| !bisection.is_tried(commit) && bisection.odds(commit) >= least_odds)
}

/// Returns the best split of the suspects on one side of the stretch, taking the likelier side first. The older side
/// counts only when a pass shows that the test can run there.
fn split_beside_stretch(bisection: &Bisection, untestable: &[usize]) -> Option<usize> {
    let ancestors = bisection.topology().ancestors(untestable.iter().copied());
    let descendants = bisection.topology().descendants(untestable.iter().copied());
    let newer_side = suspects_where(bisection, |commit| !ancestors.contains(commit));
    let older_side = if bisection.has_a_pass() {
        suspects_where(bisection, |commit| ancestors.contains(commit) && !descendants.contains(commit))
    } else {
        Vec::new()
    };
    let mut sides = [newer_side, older_side];
    sides.sort_by(|a, b| bisection.total_odds(b).total_cmp(&bisection.total_odds(a)));
    sides.iter().find_map(|side| best_split(bisection, side))
}

/// Returns a commit in the part of the stretch that has been sampled least. Once the samples are dense enough, only the
/// oldest suspect is still tried. A long history is not sampled when the test begins to run at the likeliest commit.
fn sample_of_stretch(bisection: &Bisection, untestable_count: usize) -> Option<usize> {
    let ScoredCommit { commit, score: gap } = least_sampled_suspect(bisection)?;
    let is_short = bisection.suspects().len() <= SHORT_STRETCH;
    if bisection.has_a_pass() {
        if is_short || untestable_count < MIN_TRIES_IN_A_STRETCH || gap > WIDEST_GAP_WITH_A_PASS {
            return Some(commit);
        }
    } else if !is_short && ranking_agrees_with_first_failure(bisection) {
        return None;
    } else if gap > WIDEST_GAP_WITHOUT_A_PASS {
        return Some(commit);
    }
    bisection.suspects().last().copied().filter(|&oldest| !bisection.is_tried(oldest))
}

fn ranking_agrees_with_first_failure(bisection: &Bisection) -> bool {
    bisection.odds(bisection.first_failure()) >= SHARE_OF_AGREEMENT * bisection.total_odds(bisection.suspects())
}

/// Returns the untried suspect whose distance from the first failure differs by the largest factor from that of any
/// tried one. That factor is its score.
fn least_sampled_suspect(bisection: &Bisection) -> Option<ScoredCommit> {
    let with_distances = || bisection.suspects().iter().copied().zip((1u32..).map(f64::from));
    let tried = with_distances().filter(|&(commit, _)| bisection.is_tried(commit));
    let tried_distances: Vec<f64> = tried.map(|(_, distance)| distance).collect();
    let untried = with_distances().filter(|&(commit, _)| !bisection.is_tried(commit));
    best_scored(untried.map(|(commit, distance)| ScoredCommit { commit, score: gap_to(&tried_distances, distance) }))
}

/// Returns the factor by which a distance differs from the nearest of the tried ones.
fn gap_to(tried_distances: &[f64], distance: f64) -> f64 {
    tried_distances.iter().map(|tried| (distance / tried).max(tried / distance)).fold(f64::MAX, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::ProofOutcome;
    use crate::data::TestResult::{self, Fail, Pass, Untestable};
    use crate::repo::{BitSet, Topology};

    /// What a search of a made-up history showed, and the commits that it tested.
    struct SolvedSearch {
        outcome: ProofOutcome,
        suspects: Vec<usize>,
        runs: Vec<usize>,
    }

    /// Returns the parents of each commit of a history without merges.
    fn linear_history(length: usize) -> Vec<Vec<usize>> {
        (1..=length).map(|parent| if parent < length { vec![parent] } else { Vec::new() }).collect()
    }

    fn random_history(random: &mut fastrand::Rng) -> Vec<Vec<usize>> {
        let length = random.usize(2..120);
        let mut parents = linear_history(length);
        for commit in 0..length.saturating_sub(3) {
            // This makes a side branch: the next commit forks further back, and this one merges it.
            if random.u8(..4) == 0 && parents[commit] == [commit + 1] {
                parents[commit].insert(0, commit + 2);
                parents[commit + 1] = vec![random.usize(commit + 3..length)];
            }
        }
        parents
    }

    fn solve(parents: &[Vec<usize>], odds: Vec<f64>, test: impl Fn(usize) -> TestResult) -> SolvedSearch {
        let mut bisection = Bisection::new(Topology::children_first(parents.to_vec()), odds, BitSet::default());
        let mut runs = Vec::new();
        while let Some(commit) = next_commit(&bisection) {
            assert!(!runs.contains(&commit));
            runs.push(commit);
            bisection.record(commit, test(commit));
        }
        let result = bisection.result();
        SolvedSearch { outcome: result.outcome, suspects: result.suspects, runs }
    }

    #[test]
    fn a_likely_culprit_takes_two_runs_and_an_unforeseen_one_a_bisection() {
        let mut odds = vec![1e-4; 1024];
        odds[300] = 0.9;
        for (culprit, most_runs) in [(300, 2), (77, 11), (900, 12)] {
            let test = |commit: usize| if commit <= culprit { Fail } else { Pass };
            let SolvedSearch { outcome, suspects, runs } = solve(&linear_history(1024), odds.clone(), test);
            assert_eq!((outcome, suspects), (ProofOutcome::Proved, vec![culprit]));
            assert!(runs.len() <= most_runs, "{runs:?}");
        }
    }

    #[test]
    fn a_stretch_that_cannot_be_tested_is_bounded_exactly_and_not_walked() {
        for (stretch, expected, most_runs) in [
            (40..45, ProofOutcome::OneOf, 30),
            (40..3000, ProofOutcome::OneOf, 45),
            (40..5000, ProofOutcome::FailsThroughout, 25),
        ] {
            let test = |commit: usize| {
                if commit < stretch.start {
                    Fail
                } else if commit < stretch.end {
                    Untestable
                } else {
                    Pass
                }
            };
            let SolvedSearch { outcome, suspects, runs } = solve(&linear_history(5000), vec![1.0; 5000], test);
            assert_eq!((outcome, suspects[0], suspects.len()), (expected, 39, stretch.len() + 1));
            assert!(runs.len() <= most_runs, "{runs:?}");
        }
    }

    #[test]
    fn the_search_stops_early_where_a_likely_commit_is_the_first_that_can_be_tested() {
        let mut odds = vec![1e-5; 5000];
        odds[300] = 0.9;
        let search = solve(&linear_history(5000), odds, |commit| if commit <= 300 { Fail } else { Untestable });
        assert_eq!((search.outcome, search.suspects[0], search.runs.len()), (ProofOutcome::FailsThroughout, 300, 4));
    }

    #[test]
    fn on_random_histories_a_proof_is_always_a_failure_with_passing_parents() {
        let mut random = fastrand::Rng::with_seed(11);
        for round in 0..300 {
            let parents = random_history(&mut random);
            let length = parents.len();
            let culprit = random.usize(..length - 1);
            let odds = (0..length).map(|_| random.f64().powi(8) + 1e-9).collect();
            let buggy = Topology::children_first(parents.clone()).descendants([culprit]);
            let noise: Vec<u8> = (0..length).map(|_| random.u8(..16)).collect();
            // In every other round the bug comes and goes, and any commit may be untestable.
            let is_wild = round % 2 == 1;
            let test = |commit: usize| match noise[commit] {
                ..3 if is_wild || (commit != culprit && !parents[culprit].contains(&commit)) => Untestable,
                3..6 if is_wild => Fail,
                _ if buggy.contains(commit) => Fail,
                _ => Pass,
            };
            let SolvedSearch { outcome, suspects, runs } = solve(&parents, odds, test);
            assert!(is_wild || (outcome, &suspects) == (ProofOutcome::Proved, &vec![culprit]), "round {round}");
            if outcome == ProofOutcome::Proved {
                assert!(suspects[0] == 0 || test(suspects[0]) == Fail);
                assert!(parents[suspects[0]].iter().all(|parent| runs.contains(parent) && test(*parent) == Pass));
            }
        }
    }
}
