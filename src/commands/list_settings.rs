//! Runs `--list-settings`: prints what the man page says of each setting, with its value here.

use super::console::Console;
use super::outcome::ActionOutcome;
use crate::base::error::Result;
use crate::render::{printable, put};
use crate::repo::{Config, Repo};
use crate::session::settings::keys::{self, SettingKey, SettingKind};
use crate::session::settings::layers;

/// A description is wrapped at this many characters, so that with its indent it fits 80 columns.
const WIDTH: usize = 76;

pub fn run(console: &mut Console) -> Result<ActionOutcome> {
    let mut warnings = Vec::new();
    // The values are shown unparsed, so that a bad one can be found here.
    let config = match Repo::discover() {
        Ok(repo) => layers::load(&repo, &mut warnings)?,
        Err(_) => layers::without_repository()?,
    };
    console.warnings(&warnings);
    let paragraphs: Vec<String> = keys::all().map(|key| describe_setting(key, &config)).collect();
    console.page(&config)?;
    console.write(&paragraphs.join("\n"))?;
    Ok(ActionOutcome::Success)
}

fn describe_setting(key: &SettingKey, config: &Config) -> String {
    let name = format!("szz.{}", key.name);
    let (aside, values) = match key.kind {
        SettingKind::Single => ("", Vec::from_iter(config.get(&name))),
        SettingKind::Personal => (" (git config only)", Vec::from_iter(config.get(&name))),
        SettingKind::List => (" (a list)", config.list(&name)),
    };
    let mut text = format!("{name}{aside}\n");
    for line in wrapped(key.help) {
        put!(text, "    {line}");
    }
    // People paste secret keys where they do not belong, and this listing into bug reports.
    let may_be_secret = key.kind == SettingKind::Personal && key.defaults.is_empty();
    for value in values {
        let shown =
            if may_be_secret { "is set".into() } else { format!("= {}", value.text.as_deref().unwrap_or("true")) };
        put!(text, "    {}", printable(&format!("{shown}  (from {})", value.origin)));
    }
    text
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
