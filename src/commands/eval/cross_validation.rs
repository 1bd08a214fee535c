//! Fits the ranking's weights to labelled fixes, and judges weights on fixes that they were not fitted to.

use std::collections::BTreeSet;

use super::balance::{self, ProjectExample};
use super::metrics::ScoredAnswer;
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{Id, Weights};
use crate::engine::decide::{RankingExample, TrainingOptions, decide, fit_weights};
use crate::engine::gather::{GatheredFacts, PossibleCulprits};
use crate::text::syntax::Language;

/// The fixes of a single repository are split into this many folds.
const FOLDS_OF_ONE_REPOSITORY: usize = 5;

/// A labelled fix whose evidence has been gathered, so that it can be fitted to, and decided under any weights.
pub struct TrainingSample {
    repo: String,
    /// The family of languages of the first line that was traced, if any was.
    language: Option<&'static str>,
    culprits: Vec<Id>,
    /// This is `None` for a fix that was gathered only to fit on, and is not scored.
    inquiry: Option<GatheredFacts>,
    /// This is `None` for a fix with no candidates to rank, which teaches nothing.
    example: Option<RankingExample>,
}

impl TrainingSample {
    /// Returns a sample of a fix in the repository of this name. Unless `is_scored`, only what fitting needs is kept.
    pub fn new(repo: &str, is_scored: bool, inquiry: GatheredFacts, culprits: &[Id]) -> Self {
        let example = match &inquiry.possible_culprits {
            PossibleCulprits::ToRank(ranking) => RankingExample::new(&ranking.shortlist, culprits),
            _ => None,
        };
        let language = inquiry.trails.first().map(|trail| Language::of(&trail.anchor.place.version.path).family());
        let inquiry = is_scored.then_some(inquiry);
        Self { repo: repo.to_owned(), language, culprits: culprits.to_vec(), inquiry, example }
    }

    fn to_example(&self) -> Option<ProjectExample<'_>> {
        Some(ProjectExample { project: &self.repo, language: self.language, example: self.example.as_ref()? })
    }

    pub fn is_scored(&self) -> bool {
        self.inquiry.is_some()
    }

    /// Returns what the command would answer with these weights, or `None` when the sample is not scored.
    pub fn outcome(&self, weights: &Weights) -> Option<ScoredAnswer> {
        Some(ScoredAnswer::new(&decide(self.inquiry.as_ref()?, weights), &self.culprits))
    }
}

/// Returns weights that are fitted to these samples.
pub fn fit<'a>(samples: impl Iterator<Item = &'a TrainingSample>, training: &TrainingOptions<'_>) -> Weights {
    let examples: Vec<ProjectExample<'_>> = samples.filter_map(TrainingSample::to_example).collect();
    fit_weights(&balance::weigh(&examples), training)
}

/// The result of holding out one group of samples, a *fold*, and fitting to all the others.
pub struct FoldResult {
    pub name: String,
    /// These weights are fitted to every sample outside the fold.
    pub weights: Weights,
    /// These are the answers under those weights for the fold's scored samples, each after the sample's index.
    pub outcomes: Vec<(usize, ScoredAnswer)>,
}

/// Holds out each fold that has a scored sample in turn, and returns the results in the order of the folds' names.
/// The samples of one repository must stand together.
pub fn cross_validate(
    samples: &[TrainingSample],
    training: &TrainingOptions<'_>,
    most_folds: usize,
    threads: usize,
) -> Result<Vec<FoldResult>> {
    let mut repos: Vec<&str> = samples.iter().map(|sample| sample.repo.as_str()).collect();
    repos.dedup();
    let fold_of = |sample: &TrainingSample| fold_name(sample, &repos, most_folds);
    let names: BTreeSet<String> = samples.iter().filter(|sample| sample.is_scored()).map(fold_of).collect();
    let names: Vec<String> = names.into_iter().collect();
    let mut results = Vec::new();
    in_order(
        &names,
        threads,
        |name| hold_out(name, samples, fold_of, training),
        |_, result| {
            results.push(result);
            Ok(())
        },
    )?;
    Ok(results)
}

/// Returns the name of a sample's fold. Each repository is a fold, but more than `most_folds` are dealt into that many.
/// A single repository is split by the hash of the culprit, so that no culprit is on both sides.
fn fold_name(sample: &TrainingSample, repos: &[&str], most_folds: usize) -> String {
    if repos.len() == 1 {
        let hash_byte = usize::from(sample.culprits[0].as_bytes()[0]);
        format!("fold-{}", hash_byte % FOLDS_OF_ONE_REPOSITORY + 1)
    } else if repos.len() <= most_folds {
        sample.repo.clone()
    } else {
        let repo_index = repos.iter().take_while(|repo| **repo != sample.repo).count();
        format!("fold-{}", repo_index % most_folds + 1)
    }
}

fn hold_out(
    name: &str,
    samples: &[TrainingSample],
    fold_of: impl Fn(&TrainingSample) -> String,
    training: &TrainingOptions<'_>,
) -> FoldResult {
    let weights = fit(samples.iter().filter(|sample| fold_of(sample) != name), training);
    let mut outcomes = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        if fold_of(sample) == name
            && let Some(answer) = sample.outcome(&weights)
        {
            outcomes.push((index, answer));
        }
    }
    FoldResult { name: name.to_owned(), weights, outcomes }
}
