//! The settings as they stand for one run.

use super::layers;
use super::method::MethodSettings;
use super::output::OutputSettings;
use crate::base::error::Result;
use crate::repo::{Config, Repo};

/// All the settings that apply in one repository, before any flag overrides them.
///
/// The groups that every run needs are parsed at once. The others are parsed by methods in this folder's other files, so
/// that a costly or bad value troubles only the runs that use it.
pub struct Settings {
    /// This holds every value, including those of git's own keys.
    pub config: Config,
    pub output: OutputSettings,
    pub(super) method: MethodSettings,
    /// These tell the user of settings that were passed over.
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn of(repo: &Repo) -> Result<Self> {
        let mut warnings = Vec::new();
        let config = layers::load(repo, &mut warnings)?;
        Self::parse(config, warnings)
    }

    /// Returns the settings for a run over other clones, which need not start in a repository.
    pub fn without_repository() -> Result<Self> {
        Self::parse(layers::without_repository()?, Vec::new())
    }

    fn parse(config: Config, warnings: Vec<String>) -> Result<Self> {
        Ok(Self { output: OutputSettings::read(&config)?, method: MethodSettings::read(&config)?, config, warnings })
    }
}
