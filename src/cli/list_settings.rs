//! `--list-settings`: what the man page says of each setting, with its value here.

use super::console::Console;
use crate::base::error::Result;
use crate::render::{printable, put};
use crate::repo::Repo;
use crate::session::settings::keys::{self, Kind};
use crate::session::settings::layers;

const WIDTH: usize = 76;

pub fn run(console: &mut Console) -> Result<()> {
    let mut warnings = Vec::new();
    // Values are shown unparsed, so that a bad one can be found here.
    let config = match Repo::discover() {
        Ok(repo) => layers::load(&repo, &mut warnings)?,
        Err(_) => layers::without_repository()?,
    };
    console.warnings(&warnings);
    let mut out = String::new();
    for key in keys::all() {
        let name = format!("szz.{}", key.name);
        let (kind, values) = match key.kind {
            Kind::Single => ("", Vec::from_iter(config.get(&name))),
            Kind::Personal => (" (git config only)", Vec::from_iter(config.get(&name))),
            Kind::List => (" (a list)", config.list(&name)),
        };
        put!(out, "{}{name}{kind}", if out.is_empty() { "" } else { "\n" });
        wrapped(key.help).iter().for_each(|line| put!(out, "    {line}"));
        for value in values {
            // People paste keys where they do not belong, and this listing into bug reports.
            let is_private = key.kind == Kind::Personal && key.defaults.is_empty();
            let shown =
                if is_private { "is set".into() } else { format!("= {}", value.text.as_deref().unwrap_or("true")) };
            put!(out, "    {}", printable(&format!("{shown}  (from {})", value.origin)));
        }
    }
    console.page(&config)?;
    console.write(&out)
}

fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
