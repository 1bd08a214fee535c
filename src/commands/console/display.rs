//! Reads git's display options and settings: colour, the length of ids and the format of dates.

use std::io::IsTerminal;

use super::pager;
use crate::base::error::{Error, Result};
use crate::commands::command::{ColorChoice, DisplayOptions, IdLength};
use crate::render::{DateFormat, DisplayStyle, Palette};
use crate::repo::{Config, ConfigValue};

/// No id has more digits than this, which is the length of a SHA-256 one.
const WHOLE_ID_DIGITS: usize = 64;

/// Tells whether standard output ends up before someone's eyes, directly or through a pager that git started.
pub fn stdout_is_watched(config: &Config) -> Result<bool> {
    let is_paged = pager::git_is_paging() && config.boolean("color.pager")?.unwrap_or(true);
    Ok(is_paged || std::io::stdout().is_terminal())
}

/// Returns how text looks under these options and settings, on a stream that is or is not a terminal.
pub fn look(options: &DisplayOptions, config: &Config, is_terminal: bool) -> Result<DisplayStyle> {
    let date = match &options.date {
        Some(name) => Some(date_format(name, is_terminal).map_err(Error::new)?),
        None => config.parse("log.date", |name| date_format(name, is_terminal))?,
    };
    let is_colored = wants_color(config, "color.szz", options.color, is_terminal)?;
    Ok(DisplayStyle {
        palette: if is_colored { Palette::from_config(config)? } else { Palette::default() },
        abbrev: match options.id_length {
            Some(IdLength::Whole) => Some(WHOLE_ID_DIGITS),
            Some(IdLength::AtLeast(digits)) => Some(digits),
            None => configured_abbrev(config)?,
        },
        date: date.unwrap_or_else(DateFormat::short),
        mailmap: config.boolean("log.mailmap")?.unwrap_or(true),
        quote_path: config.boolean("core.quotePath")?.unwrap_or(true),
        width: if is_terminal { terminal_width() } else { None },
    })
}

/// Returns the columns of the terminal. As in git, `COLUMNS` comes first; git sets it when it starts a pager.
fn terminal_width() -> Option<usize> {
    let stated = variable("COLUMNS").and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    stated.or_else(|| console::Term::stdout().size_checked().map(|(_rows, columns)| usize::from(columns)))
}

/// Tells whether the option, else the setting `key`, else `color.ui`, asks for colour on this stream.
pub fn wants_color(config: &Config, key: &str, option: Option<ColorChoice>, is_terminal: bool) -> Result<bool> {
    let configured = config.get(key).or(config.get("color.ui")).map(color_choice).transpose()?;
    Ok(match option.or(configured).unwrap_or(ColorChoice::Auto) {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            is_terminal && variable("NO_COLOR").is_none() && variable("TERM").is_some_and(|term| term != "dumb")
        }
    })
}

fn color_choice(value: &ConfigValue) -> Result<ColorChoice> {
    Ok(match value.text.as_deref().map(str::to_ascii_lowercase).as_deref() {
        Some("always") => ColorChoice::Always,
        Some("never") => ColorChoice::Never,
        Some("auto") => ColorChoice::Auto,
        _ if value.boolean()? => ColorChoice::Auto,
        _ => ColorChoice::Never,
    })
}

/// Returns an environment variable, or `None` when it is empty or not set.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Parses the name of a date format. As in git, one that starts with `auto:` is for a terminal only.
fn date_format(name: &str, is_terminal: bool) -> Result<DateFormat, <DateFormat as std::str::FromStr>::Err> {
    let Some(for_terminal) = name.strip_prefix("auto:") else { return name.parse() };
    let format = for_terminal.parse()?;
    Ok(if is_terminal { format } else { DateFormat::short() })
}

/// Returns the digits that `core.abbrev` asks for, or `None` when it leaves the length to the size of the repository.
fn configured_abbrev(config: &Config) -> Result<Option<usize>> {
    let parse = |text: &str| match text.to_ascii_lowercase().as_str() {
        "auto" => Ok(None),
        "" | "no" | "off" | "false" => Ok(Some(WHOLE_ID_DIGITS)),
        digits => digits.parse().map(Some).map_err(|_| "expected a number, auto or no"),
    };
    Ok(config.parse("core.abbrev", parse)?.flatten())
}
