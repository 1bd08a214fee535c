//! Git's display settings, turned into a `Look`.

use super::args::{Display, When};
use crate::base::error::{Error, Result};
use crate::render::{DateFormat, Look, Palette};
use crate::repo::Config;

const WHOLE_ID: usize = 64;

/// Whether `key`, else `color.ui`, asks for colour on a stream that is or is not a terminal.
pub fn wants_color(config: &Config, key: &str, flag: Option<When>, terminal: bool) -> Result<bool> {
    let configured = config.get(key).or(config.get("color.ui")).map(|value| {
        match value.text.as_deref().map(str::to_ascii_lowercase).as_deref() {
            Some("always") => Ok(When::Always),
            Some("never") => Ok(When::Never),
            Some("auto") => Ok(When::Auto),
            _ => value.boolean().map(|on| if on { When::Auto } else { When::Never }),
        }
    });
    let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    Ok(match flag.or(configured.transpose()?).unwrap_or(When::Auto) {
        When::Always => true,
        When::Never => false,
        When::Auto => terminal && set("NO_COLOR").is_none() && set("TERM").is_some_and(|term| term != "dumb"),
    })
}

pub fn look(display: &Display, config: &Config, terminal: bool) -> Result<Look> {
    let flag = if display.no_color { Some(When::Never) } else { display.color };
    // As in git, a format that starts with `auto:` is for a terminal only.
    let date_format = |name: &str| match name.strip_prefix("auto:") {
        Some(name) => name.parse().map(|format| if terminal { format } else { DateFormat::short() }),
        None => name.parse(),
    };
    let date = match &display.date {
        Some(name) => Some(date_format(name).map_err(Error::new)?),
        None => config.parse("log.date", date_format)?,
    };
    Ok(Look {
        palette: if wants_color(config, "color.szz", flag, terminal)? {
            Palette::from_config(config)?
        } else {
            Palette::default()
        },
        abbrev: match display.abbrev.flatten() {
            _ if display.no_abbrev => Some(WHOLE_ID),
            Some(digits) => Some(digits),
            None => configured_abbrev(config)?,
        },
        date: date.unwrap_or_else(DateFormat::short),
        mailmap: config.boolean("log.mailmap")?.unwrap_or(true),
        quote_path: config.boolean("core.quotePath")?.unwrap_or(true),
    })
}

fn configured_abbrev(config: &Config) -> Result<Option<usize>> {
    let read = |text: &str| match text.to_ascii_lowercase().as_str() {
        "auto" => Ok(None),
        "" | "no" | "off" | "false" => Ok(Some(WHOLE_ID)),
        digits => digits.parse().map(Some).map_err(|_| "expected a number, auto or no"),
    };
    Ok(config.parse("core.abbrev", read)?.flatten())
}
