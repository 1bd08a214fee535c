//! Fitting the classifier to commits whose kind is known.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::classifier::{Classifier, logistic};
use super::clue::{Clue, Place};

/// A clue seen in fewer projects is one project's jargon.
const LEAST_PROJECTS: usize = 4;
const LEAST_COMMITS: usize = 8;
/// The penalty on the square of each weight.
const RIDGE: f64 = 6.0;
const SWEEPS: usize = 60;
/// A smaller weight is dropped.
const LEAST_WEIGHT: f32 = 0.03;

#[deprecated(note = "rename: ClassifierExample")]
pub struct Example<'a> {
    pub project: &'a str,
    pub clues: &'a [Clue],
    pub is_fix: bool,
}

#[derive(Default)]
struct Column<'a> {
    projects: BTreeSet<&'a str>,
    /// Each example that has the clue, with its value there.
    cells: Vec<(usize, f64)>,
}

/// Ridge logistic regression by Newton steps on one weight at a time, which needs no seed and no learning rate.
#[deprecated(note = "rename: fit_classifier")]
pub fn fit(examples: &[Example<'_>]) -> Classifier {
    let mut columns: FxHashMap<(Place, &str), Column<'_>> = FxHashMap::default();
    for (row, example) in examples.iter().enumerate() {
        for clue in example.clues {
            let column = columns.entry((clue.place, &clue.key)).or_default();
            column.projects.insert(example.project);
            column.cells.push((row, clue.value.into()));
        }
    }
    let mut projects: BTreeMap<&str, Vec<(usize, f64)>> = BTreeMap::new();
    examples
        .iter()
        .enumerate()
        .for_each(|(row, example)| projects.entry(example.project).or_default().push((row, 1.0)));
    let is_common = |column: &Column<'_>| {
        column.projects.len() >= LEAST_PROJECTS.min(projects.len().div_ceil(4)) && column.cells.len() >= LEAST_COMMITS
    };
    let columns: BTreeMap<_, _> = columns.into_iter().filter(|(_, column)| is_common(column)).collect();

    // Each project has a bias of its own, so that its words don't learn how often it says "fix".
    let (mut biases, mut weights) = (vec![0.0; projects.len()], vec![0.0; columns.len()]);
    let mut log_odds = vec![0.0; examples.len()];
    let mut improve = |weight: &mut f64, cells: &[(usize, f64)]| {
        let (mut slope, mut curvature) = (RIDGE * *weight, RIDGE);
        for &(row, value) in cells {
            let probability = logistic(log_odds[row]);
            slope += value * (probability - f64::from(examples[row].is_fix));
            curvature += value * value * probability * (1.0 - probability);
        }
        let step = (slope / curvature).clamp(-1.0, 1.0);
        *weight -= step;
        cells.iter().for_each(|&(row, value)| log_odds[row] -= step * value);
    };
    for _ in 0..SWEEPS {
        biases.iter_mut().zip(projects.values()).for_each(|(bias, rows)| improve(bias, rows));
        weights.iter_mut().zip(columns.values()).for_each(|(weight, column)| improve(weight, &column.cells));
    }

    let short = |weight: f64| ((weight * 100.0).round() / 100.0) as f32;
    let bias = biases.iter().sum::<f64>() / biases.len().max(1) as f64;
    let mut classifier = Classifier { bias: short(bias), ..Classifier::default() };
    for (&(place, key), weight) in columns.keys().zip(weights.into_iter().map(short)) {
        if weight.abs() >= LEAST_WEIGHT {
            classifier.weights.entry(place).or_default().insert(key.to_owned(), weight);
        }
    }
    classifier
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_a_shared_clue_and_not_one_projects_jargon() {
        let projects: Vec<String> = (0..8).map(|number| number.to_string()).collect();
        let verb = |key: &str| Clue::new(Place::Verb, key);
        let (jargon, mend, add) = ([verb("mend"), verb("frob")], [verb("mend")], [verb("add")]);
        let examples: Vec<Example<'_>> = (0..800)
            .map(|row| {
                let (project, is_fix) = (&projects[row / 100], row % 2 == 0);
                let clues: &[Clue] = if !is_fix {
                    &add
                } else if row < 100 {
                    &jargon
                } else {
                    &mend
                };
                Example { project, clues, is_fix }
            })
            .collect();
        let fitted = fit(&examples);
        assert!(fitted.probability(&mend) > 0.9 && fitted.probability(&add) < 0.1);
        assert_eq!(fitted.probability(&jargon), fitted.probability(&mend));
    }
}
