//! Lists the files that the settings come from or lead to, so that a run's output cannot overwrite one.

use std::path::PathBuf;

use super::choices::Choices;
use super::loaded::Settings;
use super::weights::{CLASSIFIER_WEIGHTS_KEY, weights_key};
use super::{committed_file, ignore_revs};
use crate::data::Goal;
use crate::repo::Repo;

impl Settings {
    /// Returns each such file, after a phrase that tells the user what it is to the run. The files need not exist.
    pub fn files(&self, repo: Option<&Repo>, choices: &Choices) -> Vec<(String, PathBuf)> {
        let mut files = Vec::new();
        let mut add = |role: &str, name: &str| {
            let path = repo.map_or_else(|| name.into(), |repo| repo.path_from_top(name));
            files.push((role.to_owned(), path));
        };
        add("settings", committed_file::NAME);
        add("commits to ignore", ignore_revs::CONVENTIONAL_FILE);
        add("the mailmap", ".mailmap");
        let keys_that_name_files = [
            ignore_revs::GIT_KEY,
            "mailmap.file",
            weights_key(Goal::Regression),
            weights_key(Goal::Vulnerability),
            CLASSIFIER_WEIGHTS_KEY,
        ];
        for key in keys_that_name_files {
            for name in self.config.values_of(key).filter_map(|value| value.text.as_deref()) {
                add(key, name.trim_start_matches(ignore_revs::OPTIONAL_PREFIX));
            }
        }
        for name in &choices.ignores.files {
            add("--ignore-revs-file", &name.to_string_lossy());
        }
        for name in self.config.files() {
            add("git's configuration", name);
        }
        files
    }
}
