//! The `szz.*` settings, read into types. No other module spells a key.

mod ignore_revs;
pub mod keys;
mod layers;
mod method;
mod models;
mod output;
mod scope;
mod selection;
mod values;

pub use ignore_revs::Ignores;
pub use method::{Choices, is_plain, weights_key};
pub use output::Output;

use crate::data::{Options, RefFilter};
use crate::error::Result;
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
            graph_depth,
            assumed,
            joint_fixes,
            roles: _,
            pathspec: _,
            refs: _,
        } = options;
        let families = ["paths.", "select.", "strict", "issues.", "tags", "branches", "llm.model", "llm.max"];
        let keys = keys::all().filter(|key| families.iter().any(|family| key.name.starts_with(family)));
        let values = keys.map(|key| {
            let texts =
                self.config.all(&format!("szz.{}", key.name)).map(|value| value.text.clone()).collect::<Vec<_>>();
            (key.name, texts)
        });
        let (values, weights) = (values.collect::<Vec<_>>(), weights.fingerprint());
        format!(
            "{method:?} {weights} {declared} {blind} {ignore_revs:?} {graph_depth} {assumed:?} {joint_fixes:?} {values:?}"
        )
    }
}
