//! How things look in a terminal: git's colours, abbreviations, dates and names. None of it changes an answer.

use gix::bstr::BStr;
use gix::config::color::{Attribute, Name};
use owo_colors::{AnsiColors, DynColors, Style, XtermColors};

use super::date::DateFormat;
use super::safe::{printable, quoted_path};
use crate::base::error::Result;
use crate::data::{Commit, Confidence, Id, Path, Signature};
use crate::repo::{Config, Repo};

/// All plain by default, which is how colour is turned off.
#[derive(Clone, Default)]
pub struct Palette {
    pub commit: Style,
    pub meta: Style,
    pub fragment: Style,
    pub old: Style,
    pub new: Style,
    pub note: Style,
    high: Style,
    medium: Style,
    low: Style,
}

impl Palette {
    pub fn from_config(config: &Config) -> Result<Self> {
        let slot = |key: &str, default: Style| {
            Ok::<_, crate::base::error::Error>(config.parse(key, parse_style)?.unwrap_or(default))
        };
        let plain = Style::new();
        Ok(Self {
            commit: slot("color.diff.commit", plain.yellow())?,
            meta: slot("color.diff.meta", plain.bold())?,
            fragment: slot("color.diff.frag", plain.cyan())?,
            old: slot("color.diff.old", plain.red())?,
            new: slot("color.diff.new", plain.green())?,
            note: slot("color.szz.note", plain.dimmed())?,
            high: slot("color.szz.high", plain.green().bold())?,
            medium: slot("color.szz.medium", plain.cyan())?,
            low: slot("color.szz.low", plain.red())?,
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

fn parse_style(text: &str) -> Result<Style, &'static str> {
    let color = gix::config::Color::try_from(BStr::new(text)).map_err(|_| "invalid color value")?;
    let mut style = Style::new();
    style = color.foreground.and_then(shade).map_or(style, |shade| style.color(shade));
    style = color.background.and_then(shade).map_or(style, |shade| style.on_color(shade));
    type Effect = fn(Style) -> Style;
    let effects: [(Attribute, Effect); 7] = [
        (Attribute::BOLD, Style::bold),
        (Attribute::DIM, Style::dimmed),
        (Attribute::ITALIC, Style::italic),
        (Attribute::UL, Style::underline),
        (Attribute::BLINK, Style::blink),
        (Attribute::REVERSE, Style::reversed),
        (Attribute::STRIKE, Style::strikethrough),
    ];
    Ok(effects
        .iter()
        .filter(|(attribute, _)| color.attributes.contains(*attribute))
        .fold(style, |style, (_, apply)| apply(style)))
}

fn shade(name: Name) -> Option<DynColors> {
    Some(match name {
        Name::Normal => return None,
        Name::Ansi(index) => DynColors::Xterm(XtermColors::from(index)),
        Name::Rgb(red, green, blue) => DynColors::Rgb(red, green, blue),
        Name::Default => DynColors::Ansi(AnsiColors::Default),
        named => DynColors::Ansi(AnsiColors::from(named.to_string().replace("bright", "bright ").as_str())),
    })
}

#[derive(Clone)]
pub struct Look {
    pub palette: Palette,
    /// `None` lets the repository's size decide.
    pub abbrev: Option<usize>,
    pub date: DateFormat,
    pub mailmap: bool,
    pub quote_path: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { palette: Palette::default(), abbrev: None, date: DateFormat::short(), mailmap: true, quote_path: true }
    }
}

impl Look {
    pub fn id(&self, repo: &Repo, id: Id) -> String {
        self.palette.commit.style(repo.abbreviate(id, self.abbrev)).to_string()
    }

    pub fn path(&self, path: &Path) -> String {
        quoted_path("", path, self.quote_path)
    }

    /// `a17d3e0 Add UserService`
    pub fn title(&self, repo: &Repo, commit: &Commit) -> String {
        format!("{} {}", self.id(repo, commit.id), printable(&commit.subject()))
    }

    /// `(2021-03-04, A U Thor)`, less whatever the commit lacks.
    pub fn byline(&self, repo: &Repo, author: &Signature) -> String {
        let name = if self.mailmap { repo.mailmapped(author).name } else { author.name.clone() };
        let date = author.time.map_or("no date".into(), |time| self.date.show(time));
        printable(&if name.is_empty() { format!("({date})") } else { format!("({date}, {name})") }).into_owned()
    }
}
