//! Fitting weights to labelled pools, and judging them on fixes that they were not fitted to.

use super::Outcome;
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{Id, Weights};
use crate::engine::decide::{self, Example, Training, decide};
use crate::engine::gather::{Inquiry, Leads};

/// One repository's fixes are split this many ways.
const FOLDS: usize = 5;

/// A labelled fix, with all that is needed to decide it under any weights.
pub struct Sample {
    pub repo: String,
    truth: Vec<Id>,
    /// `None` for a fix that was gathered only to fit on.
    inquiry: Option<Inquiry>,
    example: Example,
}

impl Sample {
    pub fn new(repo: &str, scored: bool, inquiry: Inquiry, truth: &[Id]) -> Self {
        let mut example = Example::new();
        if let Leads::ToRank(ranking) = &inquiry.leads {
            let suspects = &ranking.pool.suspects;
            example.push((ranking.pool.outside.clone(), !suspects.iter().any(|suspect| truth.contains(&suspect.id))));
            example.extend(suspects.iter().map(|suspect| (suspect.signals.clone(), truth.contains(&suspect.id))));
        }
        Self { repo: repo.to_owned(), truth: truth.to_vec(), inquiry: scored.then_some(inquiry), example }
    }

    pub fn is_scored(&self) -> bool {
        self.inquiry.is_some()
    }

    /// What the command would answer with these weights.
    pub fn outcome(&self, weights: &Weights) -> Option<Outcome> {
        Some(Outcome::new(&decide(self.inquiry.as_ref()?, weights), &self.truth))
    }
}

pub fn fit<'a>(samples: impl Iterator<Item = &'a Sample>, training: &Training<'_>) -> Weights {
    decide::fit(
        &samples.map(|sample| &sample.example).filter(|example| example.len() > 1).collect::<Vec<_>>(),
        training,
    )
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
        samples.iter().filter(|sample| sample.is_scored()).map(fold_of).collect();
    let run = |name: &String| {
        let weights = fit(samples.iter().filter(|sample| fold_of(sample) != *name), training);
        let held_out = samples.iter().enumerate().filter(|(_, sample)| fold_of(sample) == *name);
        Fold {
            name: name.clone(),
            outcomes: held_out.filter_map(|(index, sample)| Some((index, sample.outcome(&weights)?))).collect(),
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
