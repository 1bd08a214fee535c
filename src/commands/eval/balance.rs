//! Evens out how much each project, each language and old culprits count in a fit.
//!
//! Most fixes that declare their culprit come from a few large projects in C, whose habits would otherwise be learnt as
//! the truth about all code.

use std::collections::BTreeMap;

use crate::engine::decide::{RankingExample, WeightedExample};

/// A project with fewer examples than this counts for less in proportion, so that no single fix decides much.
const EXAMPLES_OF_A_FULL_PROJECT: usize = 350;
/// The importance of a project is divided by the number of projects in its language, raised to this power. Higher
/// powers rest the fit on too few fixes, and did worse even outside C.
const LANGUAGE_EVENNESS: f64 = 0.25;
/// A fix counts twice when its culprit lies more than this many commits back. Such fixes are rare among the labels, and
/// the fit would otherwise be too sure of recent commits.
const OLD_CULPRIT_DISTANCE: u32 = 5000;
const OLD_CULPRIT_FACTOR: f64 = 2.0;

/// A labelled example, with where it comes from.
pub struct ProjectExample<'a> {
    pub project: &'a str,
    /// The language of the fixed code, if that is known.
    pub language: Option<&'static str>,
    pub example: &'a RankingExample,
}

/// Returns the examples in the same order, each with its importance.
pub fn weigh<'a>(examples: &[ProjectExample<'a>]) -> Vec<WeightedExample<'a>> {
    let mut languages_by_project: BTreeMap<&str, Vec<Option<&str>>> = BTreeMap::new();
    for example in examples {
        languages_by_project.entry(example.project).or_default().push(example.language);
    }
    let by_project = importances_by_project(&languages_by_project);
    let unscaled = |one: &ProjectExample<'_>| {
        let is_old = one.example.culprit_distance.is_some_and(|distance| distance > OLD_CULPRIT_DISTANCE);
        by_project[one.project] * if is_old { OLD_CULPRIT_FACTOR } else { 1.0 }
    };
    let mean = examples.iter().map(unscaled).sum::<f64>() / examples.len() as f64;
    let weigh =
        |one: &ProjectExample<'a>| WeightedExample { example: one.example, importance: (unscaled(one) / mean) as f32 };
    examples.iter().map(weigh).collect()
}

/// Returns how much one example of each project counts against those of others, given the languages of all of them.
fn importances_by_project<'a>(projects: &BTreeMap<&'a str, Vec<Option<&str>>>) -> BTreeMap<&'a str, f64> {
    let main_languages: Vec<Option<&str>> = projects.values().map(|languages| commonest(languages)).collect();
    let mut importances = BTreeMap::new();
    for ((&project, examples), language) in projects.iter().zip(&main_languages) {
        let projects_in_language = main_languages.iter().filter(|other| *other == language).count() as f64;
        let size = examples.len().max(EXAMPLES_OF_A_FULL_PROJECT) as f64;
        importances.insert(project, 1.0 / projects_in_language.powf(LANGUAGE_EVENNESS) / size);
    }
    importances
}

fn commonest<'a>(languages: &[Option<&'a str>]) -> Option<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for language in languages.iter().flatten() {
        *counts.entry(language).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(language, _)| language)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_large_project_nor_a_common_language_rules_a_fit() {
        let mut projects = BTreeMap::from([("large", vec![Some("C"); 1400]), ("tiny", vec![Some("Rust"); 35])]);
        projects.extend(["a", "b", "c"].map(|name| (name, vec![Some("C"); 350])));
        projects.insert("go", [vec![Some("Go"); 300], vec![Some("C"); 40], vec![None; 10]].concat());
        let importances = importances_by_project(&projects);
        let percent = |name: &str| (100.0 * importances[name] * projects[name].len() as f64).round();
        assert_eq!(["go", "large", "a", "tiny"].map(percent), [100.0, 71.0, 71.0, 10.0]);
    }
}
