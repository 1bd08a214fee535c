//! Stacks the places that values come from, weakest first: the defaults, the committed `.git-szz.toml`, and git config.

use super::{committed_file, keys, values};
use crate::base::error::Result;
use crate::repo::{Config, ConfigValue, Repo};

/// Returns every value that applies in a repository, unparsed. Settings that are unknown or not allowed give warnings.
pub fn load(repo: &Repo, warnings: &mut Vec<String>) -> Result<Config> {
    let mut stacked = defaults();
    stacked.extend(committed_file::read(repo, warnings)?);
    for value in repo.config.values() {
        if value.key.strip_prefix("szz.").is_some_and(|name| keys::named(name).is_none()) {
            warnings.push(values::unknown_setting_warning(&value.key, &value.origin));
        }
        stacked.push(value.clone());
    }
    Ok(Config::new(stacked))
}

/// Returns the defaults and git config alone, for a run that need not start in a repository.
pub fn without_repository() -> Result<Config> {
    let mut stacked = defaults();
    stacked.extend_from_slice(Config::ambient()?.values());
    Ok(Config::new(stacked))
}

fn defaults() -> Vec<ConfigValue> {
    let mut defaults = Vec::new();
    for key in keys::all() {
        defaults.extend(key.defaults.iter().map(|text| values::value_of(key, text, "the defaults")));
    }
    defaults
}
