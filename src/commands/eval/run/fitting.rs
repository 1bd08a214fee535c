//! Fits ranking weights to the samples of an evaluation, saves them, and scores them by cross-validation.

use std::path::Path;

use super::trials::MethodTrials;
use crate::base::error::{Context, Error, Result};
use crate::commands::console::Console;
use crate::commands::eval::table::MethodResults;
use crate::commands::eval::{self, TrainingSample};
use crate::data::{Goal, SignalGroup, Weights};
use crate::engine::decide::{TrainingOptions, start_for_vulnerabilities};
use crate::render::counted;
use crate::session::settings::weights_key;

/// Fewer fixes than this would teach noise.
const MIN_TO_FIT: usize = 20;
/// With fewer fixes than this, adjusted weights have done worse than the built-in ones.
const ENOUGH_TO_FIT: usize = 80;
/// An ablation fits once for each fold and each group of signals, so it takes only this many folds.
const ABLATION_FOLDS: usize = 3;

/// One cross-validation, which gives one row of the table.
struct ValidationRun {
    name: String,
    /// The group of signals that the weights must do without.
    without: Option<SignalGroup>,
    most_folds: usize,
}

/// Writes the weights if `--fit` asks for them, and returns the rows that `--cross-validate` adds to the table.
pub fn fit_weights(trials: &MethodTrials<'_>, console: &mut Console) -> Result<Vec<MethodResults>> {
    let options = &trials.options.fit;
    let count = trials.samples.len();
    if count < MIN_TO_FIT {
        let fixes = counted(count, "fix", "fixes");
        return Err(Error::new(format!("only {fixes} with a known culprit; fitting needs {MIN_TO_FIT}")));
    }
    if count < ENOUGH_TO_FIT {
        console
            .warn(&format!("weights fitted to fewer than {ENOUGH_TO_FIT} fixes often do worse than the built-in ones"));
    }
    let fresh_start = fresh_start(trials);
    let start = if options.from_scratch { fresh_start.as_ref() } else { trials.starting_weights.as_deref() };
    if let Some(path) = &options.output {
        fit_to_all(trials, start, path, console)?;
    }
    if options.cross_validate { cross_validate(trials, start, console) } else { Ok(Vec::new()) }
}

/// Returns where `--fresh` starts. That is from nothing, except that a fit to vulnerabilities builds on ordinary weights:
/// those of `--weights`, or else the built-in ones.
fn fresh_start(trials: &MethodTrials<'_>) -> Option<Weights> {
    let given = trials.options.weights.as_ref().and(trials.starting_weights.clone());
    let ordinary = given.unwrap_or_else(|| Weights::built_in(Goal::Regression));
    (trials.goal() == Goal::Vulnerability).then(|| start_for_vulnerabilities(&ordinary))
}

/// Writes weights to a file, or to standard output for `-`.
pub fn save_weights(path: &Path, json: &str, console: &mut Console) -> Result<()> {
    if path == "-" {
        return console.write(json);
    }
    std::fs::write(path, json).context(|| format!("could not write '{}'", path.display()))
}

fn fit_to_all(trials: &MethodTrials<'_>, start: Option<&Weights>, path: &Path, console: &mut Console) -> Result<()> {
    let weights = eval::fit(trials.samples.iter(), &TrainingOptions { start, goal: trials.goal(), without: None });
    save_weights(path, &weights.to_json(), console)?;
    let fixes = counted(trials.samples.len(), "fix", "fixes");
    console.remark(&format!("wrote weights fitted to {fixes} to {}", path.display()));
    let how = if trials.is_of_lines() {
        "give that file to --weights".to_owned()
    } else {
        format!("set {} to that file", weights_key(trials.goal()))
    };
    console.hint(&format!("to use them, {how}; --cross-validate shows whether they do better"));
    Ok(())
}

/// Returns a row for the refitted weights, rows for the ablation if it is wanted, and one for the starting weights.
fn cross_validate(
    trials: &MethodTrials<'_>,
    start: Option<&Weights>,
    console: &mut Console,
) -> Result<Vec<MethodResults>> {
    let options = &trials.options.fit;
    let refitted = ValidationRun { name: "refitted".into(), without: None, most_folds: usize::MAX };
    let mut rows = vec![validate(trials, start, refitted, options.folds_folder.as_deref(), console)?];
    if options.ablate {
        for run in ablation_runs() {
            rows.push(validate(trials, start, run, None, console)?);
        }
    }
    if let Some(start) = start {
        let outcomes = trials.samples.iter().filter_map(|sample| sample.outcome(start)).enumerate().collect();
        rows.push(MethodResults { method: "not refitted".into(), outcomes });
    }
    Ok(rows)
}

fn ablation_runs() -> Vec<ValidationRun> {
    let mut runs = vec![ValidationRun { name: "with everything".into(), without: None, most_folds: ABLATION_FOLDS }];
    for &group in SignalGroup::ALL.iter().filter(|group| !matches!(group, SignalGroup::Fix | SignalGroup::Rules)) {
        let name = format!("without {}", group.name());
        runs.push(ValidationRun { name, without: Some(group), most_folds: ABLATION_FOLDS });
    }
    runs
}

/// Returns the row of one cross-validation. With `folds_folder`, it also saves the weights of each fold there.
fn validate(
    trials: &MethodTrials<'_>,
    start: Option<&Weights>,
    run: ValidationRun,
    folds_folder: Option<&Path>,
    console: &mut Console,
) -> Result<MethodResults> {
    let training = TrainingOptions { start, goal: trials.goal(), without: run.without };
    let fix_numbers = scored_fix_numbers(&trials.samples);
    let mut row = MethodResults { method: run.name, outcomes: Vec::new() };
    for fold in eval::cross_validate(&trials.samples, &training, run.most_folds, trials.threads)? {
        if let Some(folder) = folds_folder {
            std::fs::create_dir_all(folder).context(|| format!("could not create '{}'", folder.display()))?;
            let file_name = format!("{}.json", fold.name.replace('/', "+"));
            save_weights(&folder.join(file_name), &fold.weights.to_json(), console)?;
        }
        row.outcomes.extend(fold.outcomes.into_iter().map(|(sample, outcome)| (fix_numbers[sample], outcome)));
    }
    Ok(row)
}

/// Returns for each sample how many scored ones come before it. For a scored sample, that is its place in the table.
fn scored_fix_numbers(samples: &[TrainingSample]) -> Vec<usize> {
    let mut numbers = Vec::new();
    let mut scored = 0;
    for sample in samples {
        numbers.push(scored);
        scored += usize::from(sample.is_scored());
    }
    numbers
}
