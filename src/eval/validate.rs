//! Fitting weights to labelled pools, and judging them on fixes that they were not fitted to.

use super::Outcome;
use crate::analyze::in_order;
use crate::error::Result;
use crate::evidence::Pool;
use crate::model::Id;
use crate::rank::{self, Example, Training, Weights};

/// One repository's fixes are split this many ways.
const FOLDS: usize = 5;

/// A labelled fix, reduced to what fitting needs.
pub struct Sample {
    pub repo: String,
    /// False for a fix that was gathered only to fit on.
    pub scored: bool,
    truth: Vec<Id>,
    ids: Vec<Id>,
    example: Example,
}

impl Sample {
    pub fn new(repo: &str, scored: bool, pool: Pool, truth: &[Id]) -> Self {
        let ids: Vec<Id> = pool.suspects.iter().map(|suspect| suspect.id).collect();
        let outside = (pool.outside, !ids.iter().any(|id| truth.contains(id)));
        let rows = pool.suspects.into_iter().map(|suspect| (suspect.signals, truth.contains(&suspect.id)));
        Self {
            repo: repo.to_owned(),
            scored,
            truth: truth.to_vec(),
            ids,
            example: [outside].into_iter().chain(rows).collect(),
        }
    }

    pub fn outcome(&self, weights: &Weights) -> Outcome {
        let probabilities = weights
            .probabilities(&self.example.iter().map(|(signals, _)| rank::score(weights, signals)).collect::<Vec<_>>());
        let mut ranked: Vec<(Id, f64)> = self.ids.iter().copied().zip(probabilities[1..].iter().copied()).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let probability = ranked.first().map(|best| best.1);
        let ranked: Vec<Id> = ranked.into_iter().map(|(id, _)| id).collect();
        let verdict = ranked.iter().copied().take(1).collect();
        Outcome {
            truth: self.truth.clone(),
            verdict,
            ranked,
            confidence: probability.map(rank::confidence),
            probability,
            failed: false,
        }
    }
}

pub fn fit<'a>(samples: impl Iterator<Item = &'a Sample>, training: &Training<'_>) -> Weights {
    rank::fit(&samples.map(|sample| &sample.example).filter(|example| example.len() > 1).collect::<Vec<_>>(), training)
}

pub struct Fold {
    pub name: String,
    /// Fitted to every sample outside the fold.
    pub weights: Weights,
    /// For the fold's scored samples, by their index.
    pub outcomes: Vec<(usize, Outcome)>,
}

/// Each repository is a fold; past `most_folds`, they are dealt into that many. A single repository is split by culprit,
/// so that no culprit is on both sides.
pub fn cross_validate(
    samples: &[Sample],
    training: &Training<'_>,
    most_folds: usize,
    threads: usize,
) -> Result<Vec<Fold>> {
    let mut repos: Vec<&str> = samples.iter().map(|sample| sample.repo.as_str()).collect();
    repos.dedup();
    let fold_of = |sample: &Sample| match repos.len() {
        1 => format!("fold-{}", usize::from(sample.truth[0].as_bytes()[0]) % FOLDS + 1),
        count if count <= most_folds => sample.repo.clone(),
        _ => format!("fold-{}", repos.iter().take_while(|repo| **repo != sample.repo).count() % most_folds + 1),
    };
    let names: std::collections::BTreeSet<String> =
        samples.iter().filter(|sample| sample.scored).map(fold_of).collect();
    let run = |name: &String| {
        let weights = fit(samples.iter().filter(|sample| fold_of(sample) != *name), training);
        let held_out = samples.iter().enumerate().filter(|(_, sample)| sample.scored && fold_of(sample) == *name);
        Fold {
            name: name.clone(),
            outcomes: held_out.map(|(index, sample)| (index, sample.outcome(&weights))).collect(),
            weights,
        }
    };
    let mut folds = Vec::new();
    in_order(&names.into_iter().collect::<Vec<_>>(), threads, run, |_, fold| {
        folds.push(fold);
        Ok(())
    })?;
    Ok(folds)
}
