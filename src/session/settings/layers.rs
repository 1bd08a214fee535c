//! Where values come from, weakest first: defaults, the committed `.git-szz.toml`, git config.

use super::keys::{self, Kind};
use crate::base::error::{Error, Result};
use crate::input::Source;
use crate::repo::{Config, ConfigValue, Repo};

pub const COMMITTED_FILE: &str = ".git-szz.toml";
/// The format of the committed file. A file with no `version` is version 1.
const VERSION: i64 = 1;

fn defaults() -> Config {
    let values = keys::all().flat_map(|key| key.defaults.iter().map(|text| value(key.name, text, "the defaults")));
    Config(values.collect())
}

/// For a run over other clones, which need not start in a repository.
pub fn without_repository() -> Result<Config> {
    Ok(Config([defaults().0, Config::ambient()?.0].concat()))
}

pub fn load(repo: &Repo, warnings: &mut Vec<String>) -> Result<Config> {
    let mut config = defaults();
    if let Some(bytes) = repo.project_file(COMMITTED_FILE)? {
        config.0.extend(committed(&Source::decode(COMMITTED_FILE.into(), &bytes)?, warnings)?);
    }
    for value in &repo.config.0 {
        if value
            .key
            .strip_prefix("szz.")
            .is_some_and(|name| !keys::all().any(|key| key.name.eq_ignore_ascii_case(name)))
        {
            warnings.push(unknown(&value.key, &value.origin));
        }
        config.0.push(value.clone());
    }
    Ok(config)
}

fn unknown(name: &str, origin: &str) -> String {
    format!("unknown setting '{name}' in {origin}; 'git szz --list-settings' shows them all")
}

pub fn is_committed(value: &ConfigValue) -> bool {
    value.origin == committed_origin()
}

fn committed_origin() -> String {
    format!("file '{COMMITTED_FILE}'")
}

fn value(name: &str, text: &str, origin: &str) -> ConfigValue {
    ConfigValue { key: format!("szz.{name}"), text: Some(text.to_owned()), origin: origin.to_owned() }
}

fn committed(source: &Source, warnings: &mut Vec<String>) -> Result<Vec<ConfigValue>> {
    let mut table: toml::Table = source.text.parse().map_err(|error: toml::de::Error| {
        let line = error
            .span()
            .map_or(0, |span| source.text.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count());
        source.error_at(line + 1, error.message())
    })?;
    if let Some(version) = table
        .remove("version")
        .filter(|version| version.as_integer().or_else(|| version.as_str()?.parse().ok()) != Some(VERSION))
    {
        return Err(Error::new(format!(
            "{COMMITTED_FILE} has version {version}, and this git szz reads version {VERSION}"
        ))
        .hint("upgrade git szz"));
    }
    let mut values = Vec::new();
    let mut pending: Vec<(String, toml::Value)> = table.into_iter().rev().collect();
    while let Some((name, given)) = pending.pop() {
        let plain = name.strip_prefix("szz.").unwrap_or(&name).replace(['-', '_'], "");
        let items = match (given, keys::all().find(|key| key.name.eq_ignore_ascii_case(&plain))) {
            (toml::Value::Table(inner), _) => {
                pending.extend(inner.into_iter().rev().map(|(key, value)| (format!("{name}.{key}"), value)));
                continue;
            }
            (_, None) => {
                warnings.push(unknown(&name, &committed_origin()));
                continue;
            }
            (_, Some(key)) if key.kind == Kind::Personal => {
                warnings.push(format!(
                    "ignoring '{name}' in {}: only git config can set szz.{}",
                    committed_origin(),
                    key.name
                ));
                continue;
            }
            (toml::Value::Array(items), Some(key)) if key.kind == Kind::List => {
                items.into_iter().map(|item| (key, item)).collect()
            }
            (item, Some(key)) => vec![(key, item)],
        };
        for (key, item) in items {
            let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
            let setting = value(key.name, &text, &committed_origin());
            if item.is_array() || item.is_table() {
                return Err(setting.invalid("expected a single value"));
            }
            values.push(setting);
        }
    }
    Ok(values)
}
