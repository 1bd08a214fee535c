//! Ranks for `auto`: the network scores each candidate and "none of these", and a softmax turns the scores into
//! probabilities.

use super::candidates::to_candidate;
use super::indirect;
use crate::data::{Basis, Candidate, Evidence, EvidenceKind, Signal, SignalContribution, Signals, Support, Weights};
use crate::engine::gather::{GatheredFacts, RankingInput, UnrankedCandidate};

/// These signals are added to the fitted score, each with a weight that is set by hand, since the labels cannot teach
/// them: they come from long histories, and few of those have stable branches. Each signal about releases divides the
/// odds by ten.
const FIXED_WEIGHTS: [(Signal, f32); 3] =
    [(Signal::FewOthers, -1.0), (Signal::Unreleased, -2.3), (Signal::InUnfixedLine, -2.3)];

/// A commit gets this bonus when the fix's message mentions it, or when it cites the same issue. Neither can be fitted,
/// because blind evaluation hides both. The bonus multiplies the odds by about four.
const MENTION_BONUS: SignalContribution = SignalContribution {
    signal: "mentioned",
    meaning: "the fix's message points to it or its issue",
    value: 1.0,
    effect: 1.5,
};
/// The sentence about a mention is about as strong as one about a line that the fix changes.
const MENTION_STRENGTH: f32 = 0.65;

/// Returns the shortlist as candidates with their probabilities, likeliest first.
pub fn rank(facts: &GatheredFacts, input: &RankingInput, weights: &Weights) -> Vec<Candidate> {
    let shortlist = &input.shortlist;
    let average = average_signals(&shortlist.candidates);
    let is_mentioned = |unranked: &UnrankedCandidate| input.mentioned.contains(&unranked.id);
    let bonus_of = |unranked: &UnrankedCandidate| {
        (is_mentioned(unranked) || unranked.has_evidence_of(EvidenceKind::Issue)).then_some(MENTION_BONUS)
    };
    let score_of = |unranked: &UnrankedCandidate| {
        score(weights, &unranked.signals) + bonus_of(unranked).map_or(0.0, |bonus| bonus.effect)
    };
    let owners = shortlist.candidates.iter().filter(|unranked| unranked.signals[Signal::Owns] > 0.0);
    let best_owner_score = owners.map(score_of).reduce(f32::max);

    let mut scores = Vec::new();
    let mut candidates = Vec::new();
    for unranked in &shortlist.candidates {
        let own_score = score_of(unranked);
        let penalty = match best_owner_score {
            Some(owner_score) if !is_mentioned(unranked) => {
                indirect::refactoring_penalty(unranked, own_score - owner_score)
            }
            _ => None,
        };
        scores.push(own_score + penalty.as_ref().map_or(0.0, |penalty| penalty.effect));

        let mention = is_mentioned(unranked)
            .then(|| (MENTION_STRENGTH, Evidence::new(EvidenceKind::Mention, "the fix's message mentions it")));
        let fitted = explain(weights, &unranked.signals, &average);
        let contributions = bonus_of(unranked).into_iter().chain(penalty).chain(fitted).collect();
        candidates.push(Candidate { contributions, ..to_candidate(facts, unranked, mention) });
    }
    // "None of these" takes its share of the probability, but is no candidate.
    scores.push(score(weights, &shortlist.none_of_these));

    let mut ranked: Vec<(Candidate, f64)> = candidates.into_iter().zip(weights.probabilities(&scores)).collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    for (candidate, probability) in &mut ranked {
        candidate.basis = Basis::Inferred(Support::Probability(*probability));
    }
    ranked.into_iter().map(|(candidate, _)| candidate).collect()
}

/// Returns the signals of an average candidate, against which each candidate's score is explained.
fn average_signals(candidates: &[UnrankedCandidate]) -> Signals {
    let mut average = Signals::default();
    for candidate in candidates {
        for &signal in Signal::ALL {
            average[signal] += candidate.signals[signal] / candidates.len() as f32;
        }
    }
    average
}

fn score(weights: &Weights, signals: &Signals) -> f32 {
    weights.score(signals) + FIXED_WEIGHTS.iter().map(|&(signal, weight)| weight * signals[signal]).sum::<f32>()
}

/// Returns what each signal adds to the score beyond that of `reference`, largest first.
fn explain(weights: &Weights, signals: &Signals, reference: &Signals) -> Vec<SignalContribution> {
    let fixed = FIXED_WEIGHTS
        .iter()
        .map(|&(signal, weight)| SignalContribution::new(signal, signals[signal], weight * signals[signal]));
    SignalContribution::largest_first(weights.explain(signals, reference).into_iter().chain(fixed))
}
