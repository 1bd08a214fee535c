//! The `szz.*` settings, read into types. No other module spells a key.
//!
//! `keys` lists the settings, and `layers` stacks their values: the defaults, the project's `.git-szz.toml`, and then git
//! config. [`Settings`] holds the result. A caller's [`Choices`], such as flags, override it, and `options` reconciles the
//! two. Each of the other files reads one group of settings.

mod choices;
mod committed_file;
mod files;
mod ignore_revs;
pub mod keys;
pub mod layers;
mod loaded;
mod method;
mod models;
mod options;
mod output;
mod scope;
mod selection;
mod values;
mod weights;

pub use choices::{Choices, Ignores};
pub use loaded::Settings;
pub use weights::{is_plain, weights_key};

use crate::data::Options;

impl Settings {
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
