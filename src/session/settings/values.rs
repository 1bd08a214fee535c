//! The kinds of value that settings have.

use clap::ValueEnum;
use regex::RegexSet;

use crate::base::error::{Context, Result};
use crate::repo::Config;

pub fn switch(config: &Config, key: &str) -> Result<bool> {
    Ok(config.boolean(key)?.unwrap_or(false))
}

/// A setting that names one of an option's values.
pub fn choice<T: ValueEnum>(config: &Config, key: &str) -> Result<Option<T>> {
    config.parse(key, |text| {
        T::from_str(text, true).map_err(|_| {
            let names: Vec<String> = T::value_variants()
                .iter()
                .filter_map(|variant| Some(variant.to_possible_value()?.get_name().to_owned()))
                .collect();
            format!("expected one of {}", names.join(", "))
        })
    })
}

pub fn number(config: &Config, key: &str, least: usize) -> Result<Option<usize>> {
    config.parse(key, |text| {
        text.trim()
            .parse()
            .ok()
            .filter(|number| *number >= least)
            .ok_or(format!("expected a whole number from {least} up"))
    })
}

pub fn patterns(config: &Config, key: &str) -> Result<RegexSet> {
    let values = config.list(key);
    let sources = values.iter().map(|value| value.string()).collect::<Result<Vec<_>>>()?;
    RegexSet::new(sources).or_else(|error| {
        let last_line = |error: regex::Error| {
            error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
        };
        values.iter().try_for_each(|value| value.parse(|text| regex::Regex::new(text).map(drop).map_err(last_line)))?;
        Err(error).context(|| format!("bad config value for '{key}'"))
    })
}
