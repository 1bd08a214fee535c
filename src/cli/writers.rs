//! Which writer the options ask for.

use super::args::Format;
use super::switches::Invocation;
use super::{display, settings};
use crate::error::{Error, Result};
use crate::input::Advisory;
use crate::repo::Config;
use crate::report::{Csv, Detail, Html, Json, Osv, Pyszz, Report, Suggestions, Summary, Tally, Text, Trailer};

/// The options that shape the output, with settings applied.
#[derive(Debug)]
pub struct Shape {
    pub format: Format,
    top: usize,
    explain: bool,
    list: bool,
    /// For how many candidates, besides the verdict, releases are worked out.
    pub releases: Option<usize>,
}

impl Shape {
    pub fn new(invocation: &Invocation, config: &Config) -> Result<Self> {
        let (args, output) = (&invocation.args, &invocation.args.output);
        let replaces_report = output.trailer || output.summary || output.suggest_ignore_revs;
        let configured = settings::choice(config, "szz.format")?
            .filter(|_| !(replaces_report || output.oneline || output.show_patch));
        let format = output.format.or(configured).unwrap_or(Format::Text);
        if replaces_report && format != Format::Text && !(output.summary && format == Format::Html) {
            return Err(Error::usage(
                "--trailer, --summary and --suggest-ignore-revs write text, and no other --format",
            ));
        }
        if output.list && matches!(format, Format::Osv | Format::Html) {
            return Err(Error::usage("--list needs --format=text, json, csv or pyszz"));
        }
        if args.batch.resume && !matches!(format, Format::Json | Format::Csv | Format::Pyszz) {
            return Err(Error::usage("--resume needs --format=json, csv or pyszz"));
        }
        let top = output
            .top
            .map(|top| top as usize)
            .or(settings::number(config, "szz.top", 1)?)
            .unwrap_or(if format == Format::Json { 10 } else { 3 });
        let narrowed = !args.reach.branches.is_empty() || (!args.reach.tags.is_empty() && format != Format::Html);
        let releases = match format {
            Format::Osv => Some(0),
            _ if replaces_report || !(narrowed || invocation.switch("releases", config, "szz.releases")?) => None,
            Format::Csv => Some(0),
            _ => Some(top),
        };
        Ok(Self {
            format,
            top,
            explain: invocation.switch("explain", config, "szz.explain")?,
            list: output.list,
            releases,
        })
    }

    pub fn report(
        &self,
        invocation: &Invocation,
        config: &Config,
        terminal: bool,
        advisory: Option<&Advisory>,
    ) -> Result<Box<dyn Report>> {
        let (output, top) = (&invocation.args.output, self.top);
        let look = display::look(&output.display, config, terminal)?;
        let tally = Tally::new(settings::refs(config, &invocation.args.reach)?);
        Ok(match self.format {
            Format::Json => Box::new(Json { top, explain: self.explain }),
            Format::Csv => Box::new(Csv { top }),
            Format::Pyszz => Box::new(Pyszz::default()),
            Format::Osv => Box::new(Osv::new(advisory.cloned(), config.string("szz.osv.repo")?.map(str::to_owned))),
            Format::Html => Box::new(Html { tally, top }),
            Format::Text if output.summary => Box::new(Summary { look, tally }),
            Format::Text if output.suggest_ignore_revs => Box::new(Suggestions::default()),
            Format::Text if output.trailer => {
                let names_a_commit = |text: &str| {
                    (text.contains("%h") || text.contains("%H"))
                        .then(|| text.to_owned())
                        .ok_or("expected %h or %H in it")
                };
                Box::new(Trailer {
                    template: config.parse("szz.trailer", names_a_commit)?.unwrap_or_default(),
                    abbrev: look.abbrev,
                })
            }
            Format::Text => {
                let oneline = invocation.switch("oneline", config, "szz.oneline")?;
                let patch = invocation.switch("show_patch", config, "szz.showPatch")?;
                Box::new(Text::new(look, Detail { oneline, patch, explain: self.explain, list: self.list, top }))
            }
        })
    }
}
