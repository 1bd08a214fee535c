//! Makes and parses the values of settings. An error names the setting and the place where it was set.

use clap::ValueEnum;
use regex::{Regex, RegexSet};

use super::keys::SettingKey;
use crate::base::error::{Context, Result};
use crate::repo::{Config, ConfigValue};

/// Returns a value of one of our settings, in the form that git config gives.
pub fn value_of(key: &SettingKey, text: &str, origin: &str) -> ConfigValue {
    ConfigValue { key: format!("szz.{}", key.name), text: Some(text.to_owned()), origin: origin.to_owned() }
}

pub fn unknown_setting_warning(name: &str, origin: &str) -> String {
    format!("unknown setting '{name}' in {origin}; 'git szz --list-settings' shows them all")
}

/// Returns a boolean setting, which is false when it is not set.
pub fn switch(config: &Config, key: &str) -> Result<bool> {
    Ok(config.boolean(key)?.unwrap_or(false))
}

/// Returns a setting that names one of an option's values, in any case.
pub fn choice<T: ValueEnum>(config: &Config, key: &str) -> Result<Option<T>> {
    let ignore_case = true;
    config.parse(key, |text| T::from_str(text, ignore_case).map_err(|_| format!("expected one of {}", names_of::<T>())))
}

fn names_of<T: ValueEnum>() -> String {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    values.map(|value| value.get_name().to_owned()).collect::<Vec<_>>().join(", ")
}

pub fn number_at_least(config: &Config, key: &str, least: usize) -> Result<Option<usize>> {
    config.parse(key, |text| match text.trim().parse() {
        Ok(number) if number >= least => Ok(number),
        _ => Err(format!("expected a whole number from {least} up")),
    })
}

/// Returns a list of regular expressions as one set.
pub fn patterns(config: &Config, key: &str) -> Result<RegexSet> {
    let values = config.list(key);
    let texts = values.iter().map(|value| value.string()).collect::<Result<Vec<_>>>()?;
    let set = RegexSet::new(texts);
    if set.is_err() {
        // The set's error does not say which value is at fault, so each is compiled alone to find out.
        for value in values {
            value.parse(|text| Regex::new(text).map_err(|error| brief_cause(&error)))?;
        }
    }
    set.context(|| format!("bad config value for '{key}'"))
}

/// Returns the last line of the error. The lines above it only draw the pattern.
fn brief_cause(error: &regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
