//! Reads the settings that choose and tune the method.

use super::{committed_file, values};
use crate::base::error::Result;
use crate::data::Algorithm;
use crate::repo::Config;

/// How culprits are looked for, unless a caller chooses otherwise. Each field is the setting of its name.
pub struct MethodSettings {
    pub algorithm: Algorithm,
    pub escalate: bool,
    pub declared: bool,
    pub ignore_revs: bool,
    /// This is `None` for no limit.
    pub horizon: Option<u32>,
    pub graph_depth: usize,
}

impl MethodSettings {
    pub fn read(config: &Config) -> Result<Self> {
        Ok(Self {
            algorithm: read_algorithm(config)?,
            escalate: values::switch(config, "szz.escalate")?,
            declared: values::switch(config, "szz.declared")?,
            ignore_revs: values::switch(config, "szz.ignoreRevs")?,
            horizon: read_horizon(config)?,
            graph_depth: values::number_at_least(config, "szz.graphDepth", 0)?.unwrap_or_default(),
        })
    }
}

fn read_algorithm(config: &Config) -> Result<Algorithm> {
    let algorithm: Algorithm = values::choice(config, "szz.algorithm")?.unwrap_or_default();
    // A repository's authors may not decide that its code goes to the user's endpoint.
    if let Some(value) = config.get("szz.algorithm")
        && committed_file::is_origin_of(value)
        && algorithm.asks_a_model()
    {
        return Err(value.invalid("only git config or an option can choose a method that asks a model"));
    }
    Ok(algorithm)
}

/// Returns `None` for 0, and for a number so large that it limits nothing.
fn read_horizon(config: &Config) -> Result<Option<u32>> {
    let commits = values::number_at_least(config, "szz.horizon", 0)?.unwrap_or_default();
    Ok(u32::try_from(commits).ok().filter(|&commits| commits > 0))
}
