//! The colours of the output, as git's configuration gives them.

use gix::bstr::BStr;
use gix::config::color::{Attribute, Name};
use owo_colors::{AnsiColors, DynColors, Style, XtermColors};

use crate::base::error::Result;
use crate::data::Confidence;
use crate::repo::Config;

/// Adds an effect such as bold to a style.
type AddEffect = fn(Style) -> Style;

const EFFECTS: [(Attribute, AddEffect); 7] = [
    (Attribute::BOLD, Style::bold),
    (Attribute::DIM, Style::dimmed),
    (Attribute::ITALIC, Style::italic),
    (Attribute::UL, Style::underline),
    (Attribute::BLINK, Style::blink),
    (Attribute::REVERSE, Style::reversed),
    (Attribute::STRIKE, Style::strikethrough),
];

/// A terminal style for each kind of text. Every style of the default palette is plain, which turns colour off.
#[derive(Clone, Default)]
pub struct Palette {
    /// Commit ids have this style.
    pub commit: Style,
    /// Headings, and the names of files in a diff, have this style.
    pub meta: Style,
    /// The `@@` line of a hunk has this style.
    pub fragment: Style,
    /// Removed lines and errors have this style.
    pub old: Style,
    /// Added lines and ticks have this style.
    pub new: Style,
    /// Side remarks have this style.
    pub note: Style,
    high: Style,
    medium: Style,
    low: Style,
}

impl Palette {
    /// Reads the colours of `git diff`, and our own under `color.szz`.
    pub fn from_config(config: &Config) -> Result<Self> {
        let plain = Style::new();
        Ok(Self {
            commit: configured_style(config, "color.diff.commit", plain.yellow())?,
            meta: configured_style(config, "color.diff.meta", plain.bold())?,
            fragment: configured_style(config, "color.diff.frag", plain.cyan())?,
            old: configured_style(config, "color.diff.old", plain.red())?,
            new: configured_style(config, "color.diff.new", plain.green())?,
            note: configured_style(config, "color.szz.note", plain.dimmed())?,
            high: configured_style(config, "color.szz.high", plain.green().bold())?,
            medium: configured_style(config, "color.szz.medium", plain.cyan())?,
            low: configured_style(config, "color.szz.low", plain.red())?,
        })
    }

    pub fn confidence(&self, level: Confidence) -> Style {
        match level {
            Confidence::High => self.high,
            Confidence::Medium => self.medium,
            Confidence::Low => self.low,
        }
    }
}

fn configured_style(config: &Config, key: &str, default: Style) -> Result<Style> {
    Ok(config.parse(key, parse_style)?.unwrap_or(default))
}

/// Parses a colour as git's configuration writes it, such as `bold red blue`.
fn parse_style(text: &str) -> Result<Style, &'static str> {
    let color = gix::config::Color::try_from(BStr::new(text)).map_err(|_| "invalid color value")?;
    let mut style = Style::new();
    if let Some(foreground) = color.foreground.and_then(terminal_color) {
        style = style.color(foreground);
    }
    if let Some(background) = color.background.and_then(terminal_color) {
        style = style.on_color(background);
    }
    for (attribute, add_effect) in EFFECTS {
        if color.attributes.contains(attribute) {
            style = add_effect(style);
        }
    }
    Ok(style)
}

/// Returns the colour for one of git's names, or `None` for `normal`, which leaves the colour as it is.
fn terminal_color(name: Name) -> Option<DynColors> {
    Some(match name {
        Name::Normal => return None,
        Name::Ansi(index) => DynColors::Xterm(XtermColors::from(index)),
        Name::Rgb(red, green, blue) => DynColors::Rgb(red, green, blue),
        Name::Default => DynColors::Ansi(AnsiColors::Default),
        // Git writes "brightred" where owo-colors writes "bright red".
        named => DynColors::Ansi(AnsiColors::from(named.to_string().replace("bright", "bright ").as_str())),
    })
}
