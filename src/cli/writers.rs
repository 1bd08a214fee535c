//! Which writer the options ask for.

use super::args::Invocation;
use super::display;
use super::mode::Mode;
use crate::error::{Error, Result};
use crate::input::Advisory;
use crate::report::{Csv, Detail, Format, Html, Json, Osv, Pyszz, Report, Suggestions, Summary, Tally, Text, Trailer};
use crate::settings::Settings;

/// The options that shape the output, with settings applied.
#[derive(Debug)]
pub struct Shape {
    pub mode: Mode,
    pub format: Format,
    pub oneline: bool,
    pub top: usize,
    pub explain: bool,
    /// For how many candidates, besides the verdict, releases are worked out.
    pub releases: Option<usize>,
    /// Whether the output says where each answer came from.
    pub arrivals: bool,
}

impl Shape {
    pub fn new(invocation: &Invocation, settings: &Settings) -> Result<Self> {
        let (args, output, defaults) = (&invocation.args, &invocation.args.output, &settings.output);
        let mode = Mode::of(args);
        let implies_text = mode.replaces_records() || output.oneline || output.show_patch;
        let format = output.format.or(if implies_text { None } else { defaults.format }).unwrap_or(Format::Text);
        if mode.replaces_records() && format != Format::Text && (mode, format) != (Mode::Summary, Format::Html) {
            return Err(Error::usage(
                "--trailer, --summary and --suggest-ignore-revs write text, and no other --format",
            ));
        }
        let has_two_formats = matches!(mode, Mode::Backport | Mode::Check);
        if has_two_formats && output.format.is_some_and(|format| !matches!(format, Format::Text | Format::Json)) {
            return Err(Error::usage("--backport and --check need --format=text or json"));
        }
        let format = if has_two_formats && format != Format::Json { Format::Text } else { format };
        if mode == Mode::List && matches!(format, Format::Osv | Format::Html) {
            return Err(Error::usage("--list needs --format=text, json, csv or pyszz"));
        }
        if args.batch.resume && !matches!(format, Format::Json | Format::Csv | Format::Pyszz) {
            return Err(Error::usage("--resume needs --format=json, csv or pyszz"));
        }
        if args.batch.resume && args.batch.output.is_none() {
            return Err(Error::usage("--resume needs a file, and -o - is standard output"));
        }
        let oneline = format == Format::Text && invocation.flag("oneline").unwrap_or(defaults.oneline);
        let top = output.top.map(|top| top as usize).or(defaults.top).unwrap_or(if format == Format::Json {
            Json::USUAL_TOP
        } else {
            3
        });
        let narrowed = !args.reach.branches.is_empty() || (!args.reach.tags.is_empty() && format != Format::Html);
        let releases = match format {
            Format::Osv => Some(0),
            Format::Pyszz => None,
            _ if mode.replaces_records() || !(narrowed || invocation.flag("releases").unwrap_or(defaults.releases)) => {
                None
            }
            Format::Csv => Some(0),
            _ => Some(top),
        };
        let arrivals = mode == Mode::Report && (format == Format::Json || (format == Format::Text && !oneline));
        Ok(Self {
            arrivals,
            mode,
            format,
            oneline,
            top,
            explain: invocation.flag("explain").unwrap_or(defaults.explain),
            releases,
        })
    }

    pub fn report(
        &self,
        invocation: &Invocation,
        settings: &Settings,
        terminal: bool,
        advisory: Option<&Advisory>,
    ) -> Result<Box<dyn Report>> {
        let (defaults, top, explain) = (&settings.output, self.top, self.explain);
        let look = display::look(&invocation.args.output.display, &settings.config, terminal)?;
        let tally = Tally::new(settings.refs(&invocation.choices())?);
        Ok(match (self.format, self.mode) {
            (Format::Json, _) => Box::new(Json { top, explain }),
            (Format::Csv, _) => Box::new(Csv { top }),
            (Format::Pyszz, _) => Box::new(Pyszz::default()),
            (Format::Osv, _) => Box::new(Osv::new(advisory.cloned(), defaults.osv_repo.clone())),
            (Format::Html, _) => Box::new(Html { tally, top }),
            (Format::Text, Mode::Summary) => Box::new(Summary { look, tally }),
            (Format::Text, Mode::SuggestIgnoreRevs) => Box::new(Suggestions::default()),
            (Format::Text, Mode::Trailer) => {
                Box::new(Trailer { template: defaults.trailer.clone()?, abbrev: look.abbrev })
            }
            (Format::Text, Mode::Report | Mode::List | Mode::Backport | Mode::FixesOf | Mode::Check) => {
                let oneline = self.oneline;
                let patch = invocation.flag("show_patch").unwrap_or(defaults.show_patch);
                Box::new(Text::new(look, Detail { oneline, patch, explain, list: self.mode == Mode::List, top }))
            }
        })
    }
}
