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

pub use choices::{Choices, IgnoreRevsChoices};
pub use loaded::Settings;
pub use weights::{stays_below_its_start, weights_key};
