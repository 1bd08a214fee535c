//! `auto`: the network's scores, and a softmax over the pool and "none of these".

use crate::data::{Basis, Candidate, Evidence, EvidenceKind, Signal, SignalContribution, Signals, Support, Weights};
use crate::engine::gather::{Inquiry, Ranking};

/// Beside the fitted score. Labels come from long histories, and cannot teach what a short one means.
const RULES: [(Signal, f32); 1] = [(Signal::FewOthers, -1.0)];

/// For a commit that the message mentions, or that cites the same issue. Neither can be fitted, because blind
/// evaluation hides both; each multiplies the odds by about four.
const MENTIONED: SignalContribution = SignalContribution {
    signal: "mentioned",
    meaning: "the fix's message points to it or its issue",
    value: 1.0,
    effect: 1.5,
};

pub fn rank(inquiry: &Inquiry, ranking: &Ranking, weights: &Weights) -> Vec<Candidate> {
    let suspects = &ranking.pool.suspects;
    let mut average = Signals::default();
    for suspect in suspects {
        average.0.iter_mut().zip(suspect.signals.0).for_each(|(sum, value)| *sum += value / suspects.len() as f32);
    }
    let (mut scores, mut candidates) = (Vec::new(), Vec::new());
    for suspect in suspects {
        let mention = (0.65, Evidence::new(EvidenceKind::Mention, "the fix's message mentions it"));
        let mention = ranking.mentioned.contains(&suspect.id).then_some(mention);
        let shares_issue = suspect.evidence.iter().any(|(_, evidence)| evidence.kind == EvidenceKind::Issue);
        let bonus = (mention.is_some() || shares_issue).then_some(MENTIONED);
        scores.push(score(weights, &suspect.signals) + bonus.as_ref().map_or(0.0, |bonus| bonus.effect));
        let contributions = bonus.into_iter().chain(explain(weights, &suspect.signals, &average)).collect();
        candidates.push(Candidate { contributions, ..super::candidate(inquiry, suspect, mention) });
    }
    scores.push(score(weights, &ranking.pool.outside));
    let mut ranked: Vec<(Candidate, f64)> = candidates.into_iter().zip(weights.probabilities(&scores)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let with_odds = |(candidate, probability): (Candidate, f64)| Candidate {
        basis: Basis::Inferred(Support::Probability(probability)),
        ..candidate
    };
    ranked.into_iter().map(with_odds).collect()
}

fn score(weights: &Weights, signals: &Signals) -> f32 {
    weights.score(signals) + RULES.iter().map(|&(signal, amount)| amount * signals[signal]).sum::<f32>()
}

/// What each signal adds to the score beyond that of `reference`, largest first.
fn explain(weights: &Weights, signals: &Signals, reference: &Signals) -> Vec<SignalContribution> {
    let rules = RULES
        .iter()
        .map(|&(signal, amount)| SignalContribution::new(signal, signals[signal], amount * signals[signal]));
    SignalContribution::largest_first(weights.explain(signals, reference).into_iter().chain(rules))
}
