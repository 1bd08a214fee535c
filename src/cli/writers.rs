//! Which writer the options ask for.

use super::args::{Args, Invocation};
use super::mode::Mode;
use super::{display, range};
use crate::base::error::{Error, Result};
use crate::data::Confidence;
use crate::input::Advisory;
use crate::repo::Repo;
use crate::report::{
    Csv, Detail, Format, Html, Json, Osv, Provenance, Pyszz, Report, Suggestions, Summary, Tally, Text, Trailer,
};
use crate::session::settings::Settings;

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
    /// What an answer needs to count in labels and totals.
    pub least_confidence: Confidence,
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
        let format = match (mode, output.format) {
            (Mode::Dataset, None | Some(Format::Csv)) => Format::Csv,
            (Mode::Dataset, Some(Format::Json)) => Format::Json,
            (Mode::Dataset, _) => return Err(Error::usage("--dataset needs --format=csv or json")),
            _ => format,
        };
        let makes_totals = mode == Mode::Summary || format == Format::Html;
        let least_confidence =
            output.min_confidence.unwrap_or(if makes_totals { Confidence::Medium } else { Confidence::Low });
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
            least_confidence,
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
        repo: Option<&Repo>,
        terminal: bool,
        advisory: Option<&Advisory>,
    ) -> Result<Box<dyn Report>> {
        let (defaults, top, explain) = (&settings.output, self.top, self.explain);
        let look = display::look(&invocation.args.output.display, &settings.config, terminal)?;
        let (args, least) = (&invocation.args, self.least_confidence);
        let tally = || {
            let starts =
                repo.map(|repo| range::starts(repo, &args.revisions, args.choice.since.as_deref())).transpose()?;
            Ok::<_, Error>(Tally::new(settings.refs(&invocation.choices())?, least, starts.unwrap_or_default()))
        };
        Ok(match (self.format, self.mode) {
            (Format::Json, _) => Box::new(Json { top, explain }),
            (Format::Csv, _) => Box::new(Csv::new(top, least)),
            (Format::Pyszz, _) => Box::new(Pyszz::new(least)),
            (Format::Osv, _) => Box::new(Osv::new(advisory.cloned(), defaults.osv_repo.clone())),
            (Format::Html, _) => Box::new(Html::new(tally()?, top, provenance(args, repo))),
            (Format::Text, Mode::Summary) => Box::new(Summary { look, tally: tally()? }),
            (Format::Text, Mode::SuggestIgnoreRevs) => Box::new(Suggestions::default()),
            (Format::Text, Mode::Trailer) => {
                Box::new(Trailer { template: defaults.trailer.clone()?, abbrev: look.abbrev })
            }
            (
                Format::Text,
                Mode::Report | Mode::Dataset | Mode::List | Mode::Backport | Mode::FixesOf | Mode::Check,
            ) => {
                let oneline = self.oneline;
                let patch = invocation.flag("show_patch").unwrap_or(defaults.show_patch);
                Box::new(Text::new(look, Detail { oneline, patch, explain, list: self.mode == Mode::List, top }))
            }
        })
    }
}

/// The range is told as it was typed, with the commit that HEAD then was. No folder of the user's is named.
fn provenance(args: &Args, repo: Option<&Repo>) -> Provenance {
    let choice = &args.choice;
    let name = |path: &std::path::Path| Some(path.file_name()?.to_string_lossy().into_owned());
    let repository = repo.and_then(|repo| {
        let remote = repo.projects().iter().map(|project| project.path.clone()).find(|path| !path.is_empty());
        remote.or_else(|| name(&repo.path_from_top("").canonicalize().ok()?))
    });
    let mut words = args.revisions.clone();
    words.extend(choice.since.iter().map(|since| format!("since {since}")));
    words.extend(choice.until.iter().map(|until| format!("until {until}")));
    words.extend(choice.author.iter().map(|author| format!("by {author}")));
    words.extend(choice.max_count.map(|count| format!("(the newest {count})")));
    words.extend(args.paths.iter().map(|path| format!("in {}", path.display())));
    let files: Vec<String> = choice.results.iter().chain(&choice.input).filter_map(|path| name(path)).collect();
    if !files.is_empty() || choice.stdin {
        words.push(format!("as in {}", if choice.stdin { "standard input".into() } else { files.join(", ") }));
    } else if let Some(head) = repo.and_then(|repo| Some(repo.abbreviate(repo.head().ok()??, None))) {
        words.push(if words.is_empty() { format!("HEAD, {head}") } else { format!("(HEAD was {head})") });
    }
    Provenance { repository, range: words.join(" "), method: args.method.algorithm.map(|algorithm| algorithm.name()) }
}
