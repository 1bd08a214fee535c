//! Reads `.git-szz.toml`, the settings that a project commits for all who clone it.
//!
//! Whoever wrote the repository wrote this file, so it is trusted less than git config.

use super::keys::{self, SettingKey, SettingKind};
use super::values;
use crate::base::error::{Error, Result};
use crate::input::InputFile;
use crate::repo::{ConfigValue, Repo};

pub const NAME: &str = ".git-szz.toml";
/// This is the version of the file's format. A file with no `version` is version 1.
const VERSION: i64 = 1;

/// Returns the file's values in the form of git config, or none when the project has no such file.
pub fn read(repo: &Repo, warnings: &mut Vec<String>) -> Result<Vec<ConfigValue>> {
    let Some(bytes) = repo.project_file(NAME)? else { return Ok(Vec::new()) };
    let mut table = parse_toml(&InputFile::decode(NAME.into(), &bytes)?)?;
    if let Some(version) = table.remove("version") {
        check_version(&version)?;
    }
    let mut settings = Vec::new();
    for (name, value) in table {
        read_entry(&name, value, &mut settings, warnings)?;
    }
    Ok(settings)
}

/// Tells whether a value came from this file.
pub fn is_origin_of(value: &ConfigValue) -> bool {
    value.origin == origin()
}

fn origin() -> String {
    format!("file '{NAME}'")
}

fn parse_toml(file: &InputFile) -> Result<toml::Table> {
    file.text.parse().map_err(|error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        let lines_above = file.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        file.error_at(lines_above + 1, error.message())
    })
}

fn check_version(version: &toml::Value) -> Result<()> {
    let number = version.as_integer().or_else(|| version.as_str()?.parse().ok());
    if number == Some(VERSION) {
        return Ok(());
    }
    let message = format!("{NAME} has version {version}, and this git szz reads version {VERSION}");
    Err(Error::new(message).hint("upgrade git szz"))
}

/// Adds the values of one entry, or of each entry of a table, to `settings`. `name` is the entry's whole dotted name.
fn read_entry(
    name: &str,
    value: toml::Value,
    settings: &mut Vec<ConfigValue>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    if let toml::Value::Table(table) = value {
        for (inner_name, inner_value) in table {
            read_entry(&format!("{name}.{inner_name}"), inner_value, settings, warnings)?;
        }
        return Ok(());
    }
    // `graph-depth`, `graph_depth` and `szz.graphDepth` all name the same setting.
    let Some(key) = keys::named(&name.strip_prefix("szz.").unwrap_or(name).replace(['-', '_'], "")) else {
        warnings.push(values::unknown_setting_warning(name, &origin()));
        return Ok(());
    };
    match (key.kind, value) {
        (SettingKind::Personal, _) => {
            warnings.push(format!("ignoring '{name}' in {}: only git config can set szz.{}", origin(), key.name));
        }
        (SettingKind::List, toml::Value::Array(items)) => {
            for item in &items {
                settings.push(single_value(key, item)?);
            }
        }
        (SettingKind::List | SettingKind::Single, value) => settings.push(single_value(key, &value)?),
    }
    Ok(())
}

fn single_value(key: &SettingKey, value: &toml::Value) -> Result<ConfigValue> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let setting = values::value_of(key, &text, &origin());
    if value.is_array() || value.is_table() {
        return Err(setting.invalid("expected a single value"));
    }
    Ok(setting)
}
