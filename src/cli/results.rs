//! `--results`: reports from the JSON Lines of earlier runs, with no tracing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::args::Invocation;
use super::console::Console;
use super::mode::Mode;
use super::output_file::{OutputFile, refuse_overwriting};
use super::workspace::{self, Workspace};
use super::writers::Shape;
use super::{idle, mine, range};
use crate::base::error::{Error, Result};
use crate::data::{Id, Outcome, Saved, SelectedBy, UNTRACED};
use crate::input::Source;
use crate::render::counted;
use crate::repo::Repo;
use crate::report::{Format, Results};
use crate::session::settings::Settings;

/// Whether every fix had run.
pub fn run(invocation: &Invocation, console: &mut Console) -> Result<bool> {
    let (args, choices) = (&invocation.args, invocation.choices());
    // A table or totals can do without the repository, unless a range or paths are to be found in it.
    let is_ranged = args.choice.walks()
        || !args.revisions.is_empty()
        || !choices.paths.is_empty()
        || !choices.extensions.is_empty();
    let here = match &args.choice.repos {
        Some(_) if is_ranged => return Err(Error::usage("--repos takes no range")),
        Some(_) => None,
        None if is_ranged || Repo::discover().is_ok() => Some(Workspace::open(None, &choices)?),
        None => None,
    };
    let settings = match &here {
        Some(here) => here.settings.clone(),
        None => Arc::new(Settings::without_repository()?),
    };
    console.configure(&settings.config)?;
    here.iter().for_each(|here| console.warnings(&here.warnings));
    let shape = Shape::new(invocation, &settings)?;
    if !matches!((shape.mode, shape.format), (Mode::Report, Format::Csv | Format::Html) | (Mode::Summary, _)) {
        return Err(Error::usage("--results needs --summary, --dataset, --format=csv or --format=html"));
    }
    console.warnings(&idle::warnings_of_saved(invocation, &shape));
    let mut records = read(invocation, console)?;
    if shape.format != Format::Csv {
        refuse_untraced(&records)?;
    }
    let repo = here.as_ref().map(Workspace::repo).filter(|repo| is_ranged || has_all(repo, &records));
    if let Some(repo) = repo {
        if let Some(here) = here.as_ref().filter(|_| is_ranged) {
            refuse_strangers(repo, &records)?;
            let pathspec = &here.options().pathspec;
            let touches = |id: Id| {
                repo.changes(id).is_ok_and(|changes| changes.iter().any(|change| pathspec.matches(change.path())))
            };
            records.retain(|saved| pathspec.is_empty() || saved.fix.id.is_some_and(|id| touches(id.0)));
        }
        records = in_order_of_history(invocation, repo, records, is_ranged)?;
    } else if args.choice.repos.is_none() && shape.format != Format::Csv {
        console.say("warning", "the results' commits are not here, so nothing is said of releases");
        console.hints(&["run this in their repository, or name the clones with --repos".to_owned()]);
    }

    let terminal = args.batch.output.is_none() && console.is_terminal(&settings.config)?;
    let (mut report, mut out) = (shape.report(invocation, &settings, repo, terminal, None)?, String::new());
    open_output(invocation, here.as_ref(), &settings, console)?;
    if args.batch.output.is_none() && shape.format == Format::Text {
        console.page(&settings.config)?;
    }
    report.begin(&mut out);
    for part in records.chunk_by(|a, b| a.repo == b.repo) {
        let clone = match (&args.choice.repos, &part[0].repo) {
            (Some(repos), Some(name)) if shape.format != Format::Csv && part.iter().any(has_run) => {
                let clone = Repo::open(&workspace::clone_folder(repos, name)?)?;
                refuse_strangers(&clone, part)?;
                Some(clone)
            }
            _ => None,
        };
        for saved in part {
            report.saved(saved, clone.as_ref().or(repo), &mut out)?;
            console.write(&std::mem::take(&mut out))?;
        }
    }
    report.end(&mut out)?;
    console.write(&out)?;
    let failed = records.iter().filter(|saved| !has_run(saved)).count();
    if failed > 0 {
        console.say(
            "warning",
            &format!("{} in the run that wrote the results", counted(failed, "fix failed", "fixes failed")),
        );
    }
    Ok(failed == 0)
}

pub fn read(invocation: &Invocation, console: &mut Console) -> Result<Vec<Saved>> {
    let mut results = Results::default();
    for path in &invocation.args.choice.results {
        results.add(&Source::read(path)?)?;
    }
    console.warnings(&results.warnings());
    let mut records = results.records;
    if invocation.flag("strict") == Some(true) {
        records.retain(|saved| !is_weak(saved));
    }
    Ok(records)
}

pub fn is_weak(saved: &Saved) -> bool {
    saved.fix.is_selected_by(&SelectedBy::WEAK)
}

pub fn open_output(
    invocation: &Invocation,
    here: Option<&Workspace>,
    settings: &Settings,
    console: &mut Console,
) -> Result<()> {
    if let Some(path) = &invocation.args.batch.output {
        refuse_overwriting(path, mine::inputs(invocation, here, settings, &[]))?;
        console.write_to(OutputFile::open(path)?);
    }
    Ok(())
}

pub fn refuse_untraced(records: &[Saved]) -> Result<()> {
    if records.iter().any(|saved| saved.reason.as_deref() == Some(UNTRACED)) {
        return Err(Error::new("the results come from --list, which names no culprits")
            .hint("trace those fixes with --input in place of --results"));
    }
    Ok(())
}

pub fn refuse_strangers(repo: &Repo, records: &[Saved]) -> Result<()> {
    match fixes(records).find(|&id| repo.commit(id).is_err()) {
        Some(id) => Err(Error::new(format!("the results name the fix {id}, which is not in this repository"))),
        None => Ok(()),
    }
}

fn has_run(saved: &Saved) -> bool {
    saved.status != Outcome::Error
}

fn fixes(records: &[Saved]) -> impl Iterator<Item = Id> {
    records.iter().filter(|saved| has_run(saved)).filter_map(|saved| Some(saved.fix.id?.0))
}

fn has_all(repo: &Repo, records: &[Saved]) -> bool {
    refuse_strangers(repo, records).is_ok()
}

/// Shards of a range come out as one run would have written them. Fixes that the user named keep their order.
fn in_order_of_history(
    invocation: &Invocation,
    repo: &Repo,
    mut records: Vec<Saved>,
    is_ranged: bool,
) -> Result<Vec<Saved>> {
    let choice = &invocation.args.choice;
    let order = if is_ranged {
        let commits =
            range::commits(repo, &invocation.args.revisions, choice.since.as_deref(), choice.until.as_deref())?;
        range::by_authors(repo, commits, &choice.author)?
    } else if records.iter().any(|saved| saved.fix.is_selected_by(&[SelectedBy::Argument]) && has_run(saved)) {
        return Ok(records);
    } else {
        let tips: Vec<Id> = repo.head()?.into_iter().chain(fixes(&records)).collect();
        repo.range(&tips, &[])?
    };
    let turns: FxHashMap<Id, usize> = order.into_iter().zip(0..).collect();
    let turn = |saved: &Saved| turns.get(&saved.fix.id?.0).copied();
    records.retain(|saved| !is_ranged || turn(saved).is_some());
    records.sort_by_key(|saved| turn(saved).unwrap_or(usize::MAX));
    records.truncate(choice.max_count.unwrap_or(usize::MAX));
    Ok(records)
}
