//! Settings, weakest first: defaults, the committed `.git-szz.toml`, git config. Flags overrule them where they are read.

use clap::ValueEnum;
use globset::{Glob, GlobBuilder, GlobSetBuilder};
use regex::RegexSet;

use super::args::Reach;
use super::keys::{KEYS, Kind};
use crate::error::{Context, Error, Result};
use crate::input::Source;
use crate::model::{RefFilter, Role, Roles};
use crate::repo::{Config, ConfigValue, Repo};

pub const COMMITTED_FILE: &str = ".git-szz.toml";
/// The format of the committed file. A file with no `version` is version 1.
const VERSION: i64 = 1;

fn defaults() -> Config {
    let values = KEYS.iter().flat_map(|key| key.defaults.iter().map(|text| value(key.name, text, "the defaults")));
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
            .is_some_and(|name| !KEYS.iter().any(|key| key.name.eq_ignore_ascii_case(name)))
        {
            warnings.push(format!("unknown setting '{}' in {}", value.key, value.origin));
        }
        config.0.push(value.clone());
    }
    Ok(config)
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
        let items = match (given, KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&plain))) {
            (toml::Value::Table(inner), _) => {
                pending.extend(inner.into_iter().rev().map(|(key, value)| (format!("{name}.{key}"), value)));
                continue;
            }
            (_, None) => {
                warnings.push(format!("unknown setting '{name}' in {}", committed_origin()));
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

/// Each option replaces its setting.
pub fn refs(config: &Config, reach: &Reach) -> Result<RefFilter> {
    let globs = |given: &[String], name: &str| {
        let (mut set, configured) = (GlobSetBuilder::new(), config.list(&format!("szz.{name}")));
        for glob in given {
            set.add(Glob::new(glob).context(|| format!("--{name}"))?);
        }
        for value in configured.iter().filter(|_| given.is_empty()) {
            set.add(value.parse(Glob::new)?);
        }
        set.build().context(|| format!("--{name}"))
    };
    Ok(RefFilter { tags: globs(&reach.tags, "tags")?, branches: globs(&reach.branches, "branches")? })
}

pub fn roles(config: &Config) -> Result<Roles> {
    let lists = [
        (Role::Source, "source"),
        (Role::Vendored, "vendored"),
        (Role::Generated, "generated"),
        (Role::Test, "tests"),
        (Role::Documentation, "docs"),
    ];
    let globs = |(role, name): (Role, &str)| {
        let mut set = GlobSetBuilder::new();
        for value in config.list(&format!("szz.paths.{name}")) {
            set.add(value.parse(|text| {
                // As in .gitignore: a name alone matches at any depth, and a folder covers its contents.
                let depth = if text.trim_end_matches('/').contains('/') { "" } else { "**/" };
                let contents = if text.ends_with('/') { "**" } else { "" };
                let glob = format!("{depth}{}{contents}", text.trim_start_matches('/'));
                GlobBuilder::new(&glob)
                    .literal_separator(true)
                    .empty_alternates(true)
                    .build()
                    .map_err(|error| error.kind().to_string())
            })?);
        }
        Ok((role, set.build().context(|| format!("bad config value for 'szz.paths.{name}'"))?))
    };
    Ok(Roles(lists.into_iter().map(globs).collect::<Result<_>>()?))
}
