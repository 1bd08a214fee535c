//! Chooses and starts the pager, as git does.

use std::process::{Child, Command, Stdio};

use crate::base::error::{Context, Result};
use crate::repo::Config;

/// Git sets these variables unless the user has, so that a pager passes colours on and quits after a short output.
const PAGER_DEFAULTS: [(&str, &str); 2] = [("LESS", "FRX"), ("LV", "-c")];

/// Tells whether git itself has already put a pager behind standard output.
pub fn git_is_paging() -> bool {
    std::env::var_os("GIT_PAGER_IN_USE").is_some()
}

/// Returns the pager's shell command, or `None` when the user wants no pager or has none.
pub fn configured_command(config: &Config) -> Result<Option<String>> {
    let general_command = config.string("core.pager")?.map(str::to_owned);
    // `pager.szz` either turns paging on or off, or is itself a command.
    let own_command = match config.get("pager.szz") {
        Some(value) => match value.boolean() {
            Ok(false) => return Ok(None),
            Ok(true) => None,
            Err(_) => value.text.clone(),
        },
        None => None,
    };
    let command = std::env::var("GIT_PAGER")
        .ok()
        .or(own_command)
        .or(general_command)
        .or_else(|| std::env::var("PAGER").ok())
        .or_else(|| which::which("less").ok().map(|_| "less".to_owned()));
    Ok(command.filter(|command| !command.is_empty() && command != "cat"))
}

/// Starts the pager with a pipe to its input.
pub fn start(command: &str) -> Result<Child> {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).stdin(Stdio::piped());
    for (name, value) in PAGER_DEFAULTS {
        if std::env::var_os(name).is_none() {
            shell.env(name, value);
        }
    }
    shell.spawn().context(|| format!("unable to execute pager '{command}'"))
}
