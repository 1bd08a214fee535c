//! Finds the files of weights that settings name.

use std::path::{Component, Path};
use std::sync::Arc;

use super::committed_file;
use crate::base::error::Result;
use crate::data::{Goal, Weights};
use crate::input::InputFile;
use crate::repo::{Config, Repo};

/// This setting names the weights of the classifier that selects fixes.
pub const CLASSIFIER_WEIGHTS_KEY: &str = "szz.select.weights";

/// Returns the setting that names the ranking's weights for a goal.
pub fn weights_key(goal: Goal) -> &'static str {
    match goal {
        Goal::Regression => "szz.weights",
        Goal::Vulnerability => "szz.vulnerabilityWeights",
    }
}

/// Returns the ranking's weights: from the file that the caller chose, else from the setting's, else the built-in ones.
pub fn load(repo: &Repo, config: &Config, chosen_file: Option<&Path>, goal: Goal) -> Result<Arc<Weights>> {
    let file = match chosen_file {
        Some(path) => Some(InputFile::read(path)?),
        None => file_named_by(repo, config, weights_key(goal))?,
    };
    match file {
        Some(file) => Weights::parse(&file.name, &file.text).map(Arc::new),
        None => Ok(Weights::built_in(goal)),
    }
}

/// Returns the file that a setting names, or `None` when the setting is absent or empty. A committed setting can name
/// only a file of the project.
pub fn file_named_by(repo: &Repo, config: &Config, key: &str) -> Result<Option<InputFile>> {
    let Some(value) = config.get(key) else { return Ok(None) };
    let name = value.string()?;
    if name.is_empty() {
        return Ok(None);
    }
    if stays_below_its_start(name)
        && let Some(bytes) = repo.project_file(name)?
    {
        return InputFile::decode(name.to_owned(), &bytes).map(Some);
    }
    if committed_file::is_origin_of(value) {
        return Err(value.invalid("the project has no such file"));
    }
    InputFile::read(&repo.path_from_top(name)).map(Some).map_err(|cause| value.invalid(cause))
}

/// Tells whether a path is relative and cannot lead out of the folder that it starts from.
pub fn stays_below_its_start(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
