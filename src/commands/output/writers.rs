//! Chooses and sets up the writer that a command's output needs.

use std::path::Path;

use super::plan::OutputPlan;
use crate::base::error::Result;
use crate::commands::command::{Action, Command, Input, ListSource, OutputContent};
use crate::input::Advisory;
use crate::render::DisplayStyle;
use crate::repo::Repo;
use crate::report::{
    BugTotals, CsvWriter, Format, HtmlWriter, IgnoreRevsWriter, JsonWriter, MarkdownWriter, OsvWriter, PageHeading,
    PyszzWriter, ReportWriter, SummaryWriter, TextOptions, TextWriter, TrailerWriter,
};
use crate::session::settings::Settings;

/// Returns the writer for the plan's format and the command's content. `repo` is the repository that holds every fix of
/// the run, if there is one.
pub fn new_report(
    command: &Command,
    plan: &OutputPlan,
    settings: &Settings,
    look: DisplayStyle,
    repo: Option<&Repo>,
    advisory: Option<&Advisory>,
) -> Result<Box<dyn ReportWriter>> {
    let defaults = &settings.output;
    Ok(match plan.format {
        Format::Json => Box::new(JsonWriter { top: plan.top, explain: plan.explain }),
        Format::Csv => Box::new(CsvWriter::new(plan.top, plan.least_confidence)),
        Format::Pyszz => Box::new(PyszzWriter::new(plan.least_confidence)),
        Format::Osv => Box::new(OsvWriter::new(advisory.cloned(), defaults.osv_repo.clone())),
        Format::Html => {
            Box::new(HtmlWriter::new(new_tally(command, plan, settings, repo)?, plan.top, provenance(command, repo)))
        }
        Format::Markdown => Box::new(MarkdownWriter::new(look, text_detail(command, plan, settings))),
        Format::Text => match command.output.content {
            OutputContent::Records => {
                Box::new(TextWriter::new(look, text_detail(command, plan, settings), settings.file_roles()?))
            }
            OutputContent::Trailer => {
                Box::new(TrailerWriter { template: defaults.trailer.clone()?, abbrev: look.abbrev })
            }
            OutputContent::Summary => {
                Box::new(SummaryWriter { look, totals: new_tally(command, plan, settings, repo)? })
            }
            OutputContent::IgnoreRevs => Box::new(IgnoreRevsWriter::default()),
        },
    })
}

fn text_detail(command: &Command, plan: &OutputPlan, settings: &Settings) -> TextOptions {
    TextOptions {
        oneline: plan.oneline,
        patch: command.output.show_patch.unwrap_or(settings.output.show_patch),
        explain: plan.explain,
        list: matches!(command.action, Action::List),
        top: plan.top,
        top_is_chosen: command.output.top.or(settings.output.top).is_some(),
    }
}

fn new_tally(command: &Command, plan: &OutputPlan, settings: &Settings, repo: Option<&Repo>) -> Result<BugTotals> {
    let range_starts = match repo {
        Some(repo) => command.typed.revisions.starts(repo)?,
        None => Vec::new(),
    };
    let totals =
        BugTotals::new(settings.refs(&command.method)?, settings.file_roles()?, plan.least_confidence, range_starts);
    Ok(if command.output.min_confidence.is_none() { totals.dating_every_answer() } else { totals })
}

/// Returns what the head of an HTML page says of the run. Pages get passed on, so no folder of the user's is named.
fn provenance(command: &Command, repo: Option<&Repo>) -> PageHeading {
    PageHeading {
        repository: repo.and_then(repository_name),
        range: describe_range(command, repo),
        method: command.method.algorithm.map(|algorithm| algorithm.name()),
    }
}

/// Returns the project's path on a remote, or else the name of the work tree's folder.
fn repository_name(repo: &Repo) -> Option<String> {
    let on_remote = repo.projects().iter().map(|project| project.path.clone()).find(|path| !path.is_empty());
    on_remote.or_else(|| file_name(&repo.path_from_top("").canonicalize().ok()?))
}

/// Tells the range as it was typed, with the files that listed the fixes or the commit that HEAD then was.
fn describe_range(command: &Command, repo: Option<&Repo>) -> String {
    let range = &command.typed.revisions;
    let mut words = range.revisions.clone();
    words.extend(range.since.iter().map(|since| format!("since {since}")));
    words.extend(range.until.iter().map(|until| format!("until {until}")));
    words.extend(range.authors.iter().map(|author| format!("by {author}")));
    words.extend(command.filter.max_count.map(|count| format!("(the newest {count})")));
    words.extend(command.method.paths.iter().map(|path| format!("in {}", path.display())));
    let sources = source_names(&command.input);
    if !sources.is_empty() {
        words.push(format!("as in {}", sources.join(", ")));
    } else if let Some(repo) = repo
        && let Ok(Some(head)) = repo.head()
    {
        let head = repo.abbreviate(head, None);
        words.push(if words.is_empty() { format!("HEAD, {head}") } else { format!("(HEAD was {head})") });
    }
    words.join(" ")
}

/// Returns the names of the lists or saved results that the fixes come from.
fn source_names(input: &Input) -> Vec<String> {
    match input {
        Input::List(ListSource::Stdin) => vec!["standard input".to_owned()],
        Input::List(ListSource::File(path)) => Vec::from_iter(file_name(path)),
        Input::Results(saved) => saved.files.iter().filter_map(|path| file_name(path)).collect(),
        _ => Vec::new(),
    }
}

fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into_owned())
}
