//! Reconciles the output options with each other and with the settings.

use crate::base::error::{Error, Result};
use crate::commands::command::{Action, Command, Destination, OutputContent};
use crate::data::{Algorithm, Confidence};
use crate::report::{Format, RecordBuilder, ReportDetail};
use crate::session::settings::Settings;
use crate::session::{PullRequestStage, ReleaseStage, StagePlan};

/// Every format but JSON shows this many candidates unless the user asks for another number.
const USUAL_TOP_FOR_READERS: usize = 3;

/// What a run writes about each fix, with nothing left open.
pub struct OutputPlan {
    pub format: Format,
    pub oneline: bool,
    /// How many candidates are shown.
    pub top: usize,
    pub explain: bool,
    pub releases: ReleaseStage,
    /// Whether the output says which pull request or merge brought each answer.
    pub shows_pull_requests: bool,
    /// What an answer needs in order to count in labels and totals.
    pub least_confidence: Confidence,
}

impl OutputPlan {
    /// This is the plan of `--format=json` when no other option or setting shapes the output.
    pub const PLAIN_JSON: Self = Self {
        format: Format::Json,
        oneline: false,
        top: RecordBuilder::DEFAULT_TOP,
        explain: false,
        releases: ReleaseStage::Skip,
        shows_pull_requests: true,
        least_confidence: Confidence::Low,
    };

    /// Returns a usage error when the action, the content or the destination cannot have the format that was asked for.
    pub fn new(command: &Command, settings: &Settings) -> Result<Self> {
        let output = &command.output;
        let defaults = &settings.output;
        let format = choose_format(command, defaults.format)?;
        check_destination(&output.destination, format)?;

        let oneline = format == Format::Text && output.oneline.unwrap_or(defaults.oneline);
        let usual_top = if format == Format::Json { RecordBuilder::DEFAULT_TOP } else { USUAL_TOP_FOR_READERS };
        let top = output.top.or(defaults.top).unwrap_or(usual_top);
        let writes_traced_records = matches!(command.action, Action::Trace) && output.content == OutputContent::Records;
        let has_room_for_details =
            matches!(format, Format::Json | Format::Markdown) || (format == Format::Text && !oneline);
        let makes_totals = output.content == OutputContent::Summary || format == Format::Html;
        let usual_confidence = if makes_totals { Confidence::Medium } else { Confidence::Low };
        Ok(Self {
            format,
            oneline,
            top,
            explain: output.explain.unwrap_or(defaults.explain),
            releases: choose_releases(command, settings, format, top),
            shows_pull_requests: writes_traced_records && has_room_for_details,
            least_confidence: output.min_confidence.unwrap_or(usual_confidence),
        })
    }

    /// Returns the optional stages whose results this output shows.
    pub fn stages(&self) -> StagePlan<'static> {
        let pull_request = if self.shows_pull_requests { PullRequestStage::Find } else { PullRequestStage::Skip };
        StagePlan { pull_request, releases: self.releases, ..StagePlan::default() }
    }

    /// Tells whether the output is a brief report, which is not followed by advice on how to learn more.
    pub fn is_brief(&self, algorithm: Algorithm) -> bool {
        self.format != Format::Json && !self.explain && ReportDetail::usual_for(algorithm) == ReportDetail::Brief
    }

    /// Tells whether each record holds its own warnings, so that standard error need not repeat them.
    pub fn records_hold_warnings(&self) -> bool {
        matches!(self.format, Format::Json | Format::Csv)
    }
}

/// Returns the format of the option, else of the setting, else text, as far as the content and the action allow it.
fn choose_format(command: &Command, configured: Option<Format>) -> Result<Format> {
    let output = &command.output;
    let implies_text =
        output.content != OutputContent::Records || output.oneline == Some(true) || output.show_patch == Some(true);
    let default = if implies_text { Format::Text } else { configured.unwrap_or(Format::Text) };
    let format = output.format.unwrap_or(default);
    match (output.content, format) {
        (OutputContent::Records, _) | (_, Format::Text) | (OutputContent::Summary, Format::Html) => {}
        _ => {
            return Err(Error::usage(
                "--trailer, --summary and --suggest-ignore-revs write text, and no other --format",
            ));
        }
    }
    match command.action {
        Action::Backport { .. } | Action::Check => match format {
            Format::Text | Format::Json => Ok(format),
            // The setting was made with other actions in mind, so it is passed over.
            _ if output.format.is_none() => Ok(Format::Text),
            _ => Err(Error::usage("--backport and --check need --format=text or json")),
        },
        Action::Dataset { .. } => match output.format {
            None | Some(Format::Csv) => Ok(Format::Csv),
            Some(Format::Json) => Ok(Format::Json),
            Some(_) => Err(Error::usage("--dataset needs --format=csv or json")),
        },
        Action::List if matches!(format, Format::Osv | Format::Html | Format::Markdown) => {
            Err(Error::usage("--list needs --format=text, json, csv or pyszz"))
        }
        _ => Ok(format),
    }
}

fn check_destination(destination: &Destination, format: Format) -> Result<()> {
    let can_be_read_back = matches!(format, Format::Json | Format::Csv | Format::Pyszz);
    match destination {
        Destination::ResumeFile(_) | Destination::ResumeStdout if !can_be_read_back => {
            Err(Error::usage("--resume needs --format=json, csv or pyszz"))
        }
        Destination::ResumeStdout => Err(Error::usage("--resume needs a file, and -o - is standard output")),
        Destination::Stdout | Destination::File(_) | Destination::ResumeFile(_) => Ok(()),
    }
}

fn choose_releases(command: &Command, settings: &Settings, format: Format, top: usize) -> ReleaseStage {
    // Narrowing the refs implies --releases, except that HTML has its own use for --tags.
    let narrows_refs =
        !command.method.branches.is_empty() || (!command.method.tags.is_empty() && format != Format::Html);
    let is_asked_for = narrows_refs || command.output.releases.unwrap_or(settings.output.releases);
    let is_shown = is_asked_for && command.output.content == OutputContent::Records;
    match format {
        Format::Osv => ReleaseStage::VerdictAndTop { top: 0 },
        Format::Csv if is_shown => ReleaseStage::VerdictAndTop { top: 0 },
        Format::Text | Format::Markdown | Format::Json | Format::Html if is_shown => {
            ReleaseStage::VerdictAndTop { top }
        }
        Format::Text | Format::Markdown | Format::Json | Format::Html | Format::Csv | Format::Pyszz => {
            ReleaseStage::Skip
        }
    }
}
