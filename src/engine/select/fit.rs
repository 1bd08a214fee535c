//! Fits the classifier to commits that are known to be fixes, or not to be.
//!
//! This is a ridge logistic regression by Newton steps on one weight at a time, which needs no seed and no learning
//! rate. It shares nothing with the fitter of `decide`, which trains a network to choose within a list.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::classifier::{Classifier, logistic};
use super::clue::{Clue, ClueKind};

/// A clue seen in fewer projects is one project's jargon.
const MIN_PROJECTS: usize = 4;
/// Where there are few projects, it is enough for a clue to be seen in one of every this many.
const ONE_PROJECT_IN: usize = 4;
/// A clue seen in fewer commits is too rare to weigh.
const MIN_COMMITS: usize = 8;
/// The penalty on the square of each weight.
const RIDGE: f64 = 6.0;
/// Each weight is improved this many times.
const PASSES: usize = 60;
/// A Newton step can overshoot when it starts far from the best weight, so none is larger than this.
const LARGEST_STEP: f64 = 1.0;
/// A smaller weight is dropped, which keeps the file short.
const MIN_WEIGHT: f32 = 0.03;

/// A commit to learn from.
pub struct ClassifierExample<'a> {
    pub project: &'a str,
    pub clues: &'a [Clue],
    pub is_fix: bool,
}

/// An example that one weight applies to, and what the weight is multiplied by there.
struct WeightUse {
    /// The index of the example.
    example: usize,
    value: f64,
}

/// Everywhere that one clue was seen.
#[derive(Default)]
struct ClueSightings<'a> {
    projects: BTreeSet<&'a str>,
    uses: Vec<WeightUse>,
}

/// Returns a classifier fitted to the examples.
pub fn fit_classifier(examples: &[ClassifierExample<'_>]) -> Classifier {
    // Each project has a bias of its own, so that its words don't learn how often it says "fix".
    let projects = examples_by_project(examples);
    let clues = common_clues(examples, projects.len());
    let mut biases = vec![0.0; projects.len()];
    let mut weights = vec![0.0; clues.len()];
    let mut log_odds = vec![0.0; examples.len()];
    for _ in 0..PASSES {
        for (bias, uses) in biases.iter_mut().zip(projects.values()) {
            improve(bias, uses, examples, &mut log_odds);
        }
        for (weight, sightings) in weights.iter_mut().zip(clues.values()) {
            improve(weight, &sightings.uses, examples, &mut log_odds);
        }
    }

    let mean_bias = biases.iter().sum::<f64>() / biases.len().max(1) as f64;
    let mut classifier = Classifier { bias: to_hundredths(mean_bias), ..Classifier::default() };
    for (&(kind, key), weight) in clues.keys().zip(weights.into_iter().map(to_hundredths)) {
        if weight.abs() >= MIN_WEIGHT {
            classifier.weights.entry(kind).or_default().insert(key.to_owned(), weight);
        }
    }
    classifier
}

/// Returns the examples that each project's bias applies to.
fn examples_by_project<'a>(examples: &[ClassifierExample<'a>]) -> BTreeMap<&'a str, Vec<WeightUse>> {
    let mut projects: BTreeMap<&str, Vec<WeightUse>> = BTreeMap::new();
    for (index, example) in examples.iter().enumerate() {
        projects.entry(example.project).or_default().push(WeightUse { example: index, value: 1.0 });
    }
    projects
}

/// Returns the clues that enough commits and projects have, by their kind and key.
fn common_clues<'a>(
    examples: &[ClassifierExample<'a>],
    project_count: usize,
) -> BTreeMap<(ClueKind, &'a str), ClueSightings<'a>> {
    let mut clues: FxHashMap<(ClueKind, &str), ClueSightings<'_>> = FxHashMap::default();
    for (index, example) in examples.iter().enumerate() {
        for clue in example.clues {
            let sightings = clues.entry((clue.kind, &clue.key)).or_default();
            sightings.projects.insert(example.project);
            sightings.uses.push(WeightUse { example: index, value: clue.value.into() });
        }
    }
    let least_projects = MIN_PROJECTS.min(project_count.div_ceil(ONE_PROJECT_IN));
    clues.retain(|_, sightings| sightings.projects.len() >= least_projects && sightings.uses.len() >= MIN_COMMITS);
    clues.into_iter().collect()
}

/// Takes one Newton step on one weight, and brings the log odds of the examples that it applies to up to date.
fn improve(weight: &mut f64, uses: &[WeightUse], examples: &[ClassifierExample<'_>], log_odds: &mut [f64]) {
    let mut slope = RIDGE * *weight;
    let mut curvature = RIDGE;
    for &WeightUse { example, value } in uses {
        let probability = logistic(log_odds[example]);
        slope += value * (probability - f64::from(examples[example].is_fix));
        curvature += value * value * probability * (1.0 - probability);
    }
    let step = (slope / curvature).clamp(-LARGEST_STEP, LARGEST_STEP);
    *weight -= step;
    for &WeightUse { example, value } in uses {
        log_odds[example] -= step * value;
    }
}

fn to_hundredths(weight: f64) -> f32 {
    ((weight * 100.0).round() / 100.0) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_a_shared_clue_and_not_one_projects_jargon() {
        let projects: Vec<String> = (0..8).map(|number| number.to_string()).collect();
        let verb = |key: &str| Clue::new(ClueKind::Verb, key);
        let jargon = [verb("mend"), verb("frob")];
        let mend = [verb("mend")];
        let add = [verb("add")];
        let examples: Vec<ClassifierExample<'_>> = (0..800)
            .map(|row| {
                let project = &projects[row / 100];
                let is_fix = row % 2 == 0;
                let clues: &[Clue] = if !is_fix {
                    &add
                } else if row < 100 {
                    &jargon
                } else {
                    &mend
                };
                ClassifierExample { project, clues, is_fix }
            })
            .collect();
        let fitted = fit_classifier(&examples);
        assert!(fitted.probability(&mend) > 0.9 && fitted.probability(&add) < 0.1);
        assert_eq!(fitted.probability(&jargon), fitted.probability(&mend));
    }
}
