//! Chooses the culprit. This is the only code that ranks, and it reads nothing but its arguments, so `eval` can rank
//! the same findings again under other weights.
//!
//! [`decide`] takes what `gather` found, and works in three steps:
//!
//! 1. It puts the candidates in order. `blamed` serves the methods that only blame lines. For the others, `fitted`
//!    scores each candidate's signals with the `network`, and `without_fix` adjusts the odds for `-L` and `--trace`;
//!    or `semantic` applies a fixed rule instead. `declared` then puts first any culprit that the fix's message names.
//! 2. `skipped` lists the commits that were stepped past on the way to the answer.
//! 3. `caveats` adds the doubts that come from missing history, `indirect` evidence, ignore lists and imports.
//!
//! `fit` makes the network's weights from fixes whose culprits are known. `dissent` compares two finished analyses.

mod blamed;
mod candidates;
mod caveats;
mod declared;
mod dissent;
mod distinct;
mod fit;
mod fitted;
mod indirect;
mod network;
mod semantic;
mod skipped;
mod without_fix;

pub use dissent::warn_if_default_disagrees;
pub use fit::{RankingExample, TrainingOptions, WeightedExample, fit_weights, start_for_vulnerabilities};

use crate::data::{Analysis, Candidate, Method, Status, Weights};
use crate::engine::gather::{GatheredFacts, PossibleCulprits, RankingInput};
use candidates::{RankedCandidates, passed_filters};
use distinct::distinct_by;

/// Ranks what was gathered, and returns the answer with its rivals, its evidence and any warnings.
pub fn decide(facts: &GatheredFacts, weights: &Weights) -> Analysis {
    let mut ranked = rank(facts, weights);
    let skipped = skipped::commits_in_the_way(facts, &ranked);
    caveats::add(facts, &mut ranked);

    let RankedCandidates { candidates, answer_count, warnings, hints } = ranked;
    let candidates: Vec<Candidate> = candidates.into_iter().map(|candidate| finish(facts, candidate)).collect();
    let status = match facts.possible_culprits {
        PossibleCulprits::Nothing(reason) => Status::Nothing(reason.into()),
        _ => Status::Found,
    };
    // Two cherry-picks of one commit have become the same candidate by now.
    Analysis {
        verdict: distinct_by(candidates.iter().take(answer_count).map(|answer| answer.commit.id), |id| *id),
        candidates: distinct_by(candidates, |candidate| candidate.commit.id),
        skipped,
        trails: facts.trails.clone(),
        horizon: facts.possible_culprits.horizon(),
        work: facts.work,
        warnings: distinct_by(facts.warnings.iter().cloned().chain(warnings), String::clone),
        hints: facts.hints.iter().cloned().chain(hints).collect(),
        ..Analysis::new(facts.subject.clone(), facts.method.algorithm(), status)
    }
}

fn rank(facts: &GatheredFacts, weights: &Weights) -> RankedCandidates {
    match &facts.possible_culprits {
        PossibleCulprits::Nothing(_) => RankedCandidates::all_answers(Vec::new()),
        PossibleCulprits::Given(given) => RankedCandidates::all_answers(given.clone()),
        PossibleCulprits::Blamed(blamed) => blamed::rank(facts, blamed),
        PossibleCulprits::ToRank(input) => {
            let inferred = rank_by_signals(facts, input, weights);
            if input.declared.is_empty() {
                RankedCandidates::first_is_answer(inferred)
            } else {
                declared::put_first(facts, input, inferred)
            }
        }
    }
}

/// Returns the shortlist with the likeliest first, followed by the owners of changed lines for whom it had no room.
fn rank_by_signals(facts: &GatheredFacts, input: &RankingInput, weights: &Weights) -> Vec<Candidate> {
    let mut candidates = match facts.method {
        Method::Semantic => semantic::rank(facts, &input.shortlist),
        _ => without_fix::adjust_odds(facts, input, fitted::rank(facts, input, weights)),
    };
    let filters = passed_filters(facts);
    candidates.extend(input.overflow.iter().map(|owner| Candidate { filters, ..owner.clone() }));
    candidates
}

/// Makes a candidate ready to report. A cherry-pick is named by the commit that it was picked from.
fn finish(facts: &GatheredFacts, mut candidate: Candidate) -> Candidate {
    let local_id = candidate.commit.id;
    let details = &facts.commit_facts[&local_id];
    candidate.lines.sort();
    candidate.lines.dedup();
    candidate.classic_szz_hit = details.is_named_by_plain_blame;
    if let Some(original) = &details.original {
        candidate.commit = original.clone();
        candidate.picked_as = Some(local_id);
    }
    candidate
}
