//! The `szz.*` settings, read into types. No other module spells a key.

mod ignore_revs;
pub mod keys;
pub mod layers;
mod method;
mod models;
mod output;
mod scope;
mod selection;
mod values;

pub use ignore_revs::Ignores;
pub use method::{Choices, is_plain, weights_key};
pub use output::Output;

use std::path::PathBuf;

use crate::base::error::Result;
use crate::data::{Goal, Options, RefFilter};
use crate::repo::{Config, Repo};

pub struct Settings {
    /// Every value, for the keys that are git's own.
    pub config: Config,
    pub output: Output,
    method: method::Defaults,
    /// About settings that were passed over.
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn of(repo: &Repo) -> Result<Self> {
        let mut warnings = Vec::new();
        Self::read(layers::load(repo, &mut warnings)?, warnings)
    }

    /// For a run over other clones, which need not start in a repository.
    pub fn without_repository() -> Result<Self> {
        Self::read(layers::without_repository()?, Vec::new())
    }

    fn read(config: Config, warnings: Vec<String>) -> Result<Self> {
        Ok(Self { output: Output::read(&config)?, method: method::Defaults::read(&config)?, config, warnings })
    }

    /// The files that the settings come from or lead to, each with what it is to the run.
    pub fn files(&self, repo: Option<&Repo>, choices: &Choices) -> Vec<(String, PathBuf)> {
        let from_top = |name: &str| repo.map_or_else(|| name.into(), |repo| repo.path_from_top(name));
        let conventional = [
            ("settings", layers::COMMITTED_FILE),
            ("commits to ignore", ignore_revs::CONVENTIONAL_FILE),
            ("the mailmap", ".mailmap"),
        ];
        let mut files: Vec<_> = conventional.map(|(role, name)| (role.to_owned(), from_top(name))).into();
        let keys = ["blame.ignoreRevsFile", "mailmap.file"].into_iter();
        for key in keys.chain([Goal::Regression, Goal::Vulnerability].map(weights_key)).chain(["szz.select.weights"]) {
            let names = self.config.all(key).filter_map(|value| value.text.as_deref());
            files.extend(names.map(|name| (key.to_owned(), from_top(name.trim_start_matches(":(optional)")))));
        }
        let ignored = choices.ignores.files.iter();
        files.extend(ignored.map(|name| ("--ignore-revs-file".to_owned(), from_top(&name.to_string_lossy()))));
        files.extend(self.config.files().map(|name| ("git's configuration".to_owned(), from_top(name))));
        files
    }

    pub fn refs(&self, choices: &Choices) -> Result<RefFilter> {
        scope::refs(&self.config, choices)
    }

    /// Text that differs whenever these settings and options could give another record.
    pub fn describe(&self, options: &Options) -> String {
        // Spelt out, so that a new option cannot be forgotten. Those left out are described by their settings or flags.
        let Options {
            method,
            weights,
            declared,
            blind,
            ignore_revs,
            horizon,
            graph_depth,
            assumed,
            weighs_lines: _,
            roles: _,
            pathspec: _,
            refs: _,
        } = options;
        let families =
            ["paths.", "select.", "strict", "issues.", "tags", "branches", "llm.model", "llm.max", "llm.trusted"];
        let keys = keys::all().filter(|key| families.iter().any(|family| key.name.starts_with(family)));
        let values = keys.map(|key| {
            let texts =
                self.config.all(&format!("szz.{}", key.name)).map(|value| value.text.clone()).collect::<Vec<_>>();
            (key.name, texts)
        });
        let (values, weights) = (values.collect::<Vec<_>>(), weights.fingerprint());
        format!(
            "{method:?} {weights} {declared} {blind} {ignore_revs:?} {horizon:?} {graph_depth} {assumed:?} {values:?}"
        )
    }
}
