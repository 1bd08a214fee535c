//! Runs `--results`: makes a table, a page or totals from the JSON Lines of earlier runs, with no tracing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clones::clone_path;
use super::command::{Action, Command, OutputContent, SavedResults};
use super::console::Console;
use super::context::RunContext;
use super::no_effect;
use super::outcome::ActionOutcome;
use super::output::new_report;
use super::range::RevisionRange;
use super::saved_results::{self, analyzed_fixes, has_failed, refuse_foreign_fixes};
use crate::base::error::{Error, Result};
use crate::data::{AnalysisRecord, Id, SelectedBy};
use crate::render::counted;
use crate::repo::Repo;
use crate::report::{Format, ReportWriter};
use crate::session::Session;

pub fn run(command: &Command, saved: &SavedResults, console: &mut Console) -> Result<ActionOutcome> {
    let context = RunContext::new(command, open_session(command, saved)?, console)?;
    refuse_other_outputs(&context)?;
    console.warnings(&no_effect::warnings_for_results(command, &context.plan));
    let mut records = saved_results::read(command, saved, console)?;
    if makes_totals(&context) {
        saved_results::refuse_untraced(&records)?;
    }

    let repo = choose_and_order(&context, saved, &mut records)?;
    if let Some(session) = context.session.as_deref().filter(|_| repo.is_some() && makes_totals(&context)) {
        warn_if_incomplete(command, session, saved, &records, console)?;
    }
    if repo.is_none() && command.clones_folder.is_none() && makes_totals(&context) {
        console.warn("the results' commits are not here, so nothing is said of releases");
        console.hint("run this in their repository, or name the clones with --repos");
    }

    let mut report = new_report(command, &context.plan, &context.settings, context.look()?, repo, None)?;
    match context.open_output_file(Vec::new())? {
        Some(file) => console.write_to(file),
        None if context.plan.format == Format::Text => console.page(&context.settings.config)?,
        None => {}
    }
    write_records(&context, &records, repo, &mut *report, console)?;

    let failures = records.iter().filter(|record| has_failed(record)).count();
    if failures > 0 {
        console.warn(&format!("{} in the run that wrote the results", counted(failures, "fix failed", "fixes failed")));
    }
    Ok(ActionOutcome::from_failures(failures))
}

/// Opens the current repository if there is one. A run can do without it, unless a range or paths are to be found in it.
fn open_session(command: &Command, saved: &SavedResults) -> Result<Option<Arc<Session>>> {
    let needs_repository = saved.range.is_some();
    if command.clones_folder.is_some() {
        return if needs_repository { Err(Error::usage("--repos takes no range")) } else { Ok(None) };
    }
    if !needs_repository && Repo::discover().is_err() {
        return Ok(None);
    }
    Ok(Some(Arc::new(Session::open_here(&command.session_choices())?)))
}

fn refuse_other_outputs(context: &RunContext<'_>) -> Result<()> {
    let can_be_made = match context.command.output.content {
        OutputContent::Records => matches!(context.plan.format, Format::Csv | Format::Html),
        OutputContent::Summary => true,
        OutputContent::Trailer | OutputContent::IgnoreRevs => false,
    };
    if can_be_made && matches!(context.command.action, Action::Trace) {
        return Ok(());
    }
    Err(Error::usage("--results needs --summary, --dataset, --format=csv or --format=html")
        .hint("to show a saved backport plan, add --backport <branch>"))
}

/// Tells whether the output sums the records up. Only then does it need their culprits and their repository.
fn makes_totals(context: &RunContext<'_>) -> bool {
    context.plan.format != Format::Csv
}

/// Narrows the records to the range and puts them in the order of history, so that the shards of a range come out as one
/// run would have written them. Returns the current repository, or `None` when it does not have their commits.
fn choose_and_order<'a>(
    context: &'a RunContext<'_>,
    saved: &SavedResults,
    records: &mut Vec<AnalysisRecord>,
) -> Result<Option<&'a Repo>> {
    let Some(session) = &context.session else { return Ok(None) };
    let repo = session.repo();
    if let Some(range) = &saved.range {
        keep_range(session, range, records)?;
        records.truncate(context.command.filter.max_count.unwrap_or(usize::MAX));
        return Ok(Some(repo));
    }
    if refuse_foreign_fixes(repo, records).is_err() {
        return Ok(None);
    }
    // Fixes that the user named keep their order.
    if !records.iter().any(is_named) {
        let tips: Vec<Id> = repo.head()?.into_iter().chain(analyzed_fixes(records)).collect();
        let positions = positions_of(repo.dag().range(&tips, &[])?);
        records.sort_by_key(|record| position_of(record, &positions).unwrap_or(usize::MAX));
    }
    Ok(Some(repo))
}

fn is_named(record: &AnalysisRecord) -> bool {
    record.fix.is_selected_by(&[SelectedBy::Argument]) && !has_failed(record)
}

/// Warns of fixes that have no record, as after an interrupted run or with a shard left out. Without a range, only those
/// between the recorded ones can be missed.
fn warn_if_incomplete(
    command: &Command,
    session: &Session,
    saved: &SavedResults,
    records: &[AnalysisRecord],
    console: &mut Console,
) -> Result<()> {
    if command.filter.max_count.is_some_and(|wanted| records.len() >= wanted) {
        return Ok(());
    }
    let (commits, place) = match &saved.range {
        Some(range) => (range.commits(session.repo())?, "of this range"),
        None if records.iter().any(is_named) => return Ok(()),
        None => (commits_between(session.repo(), records)?, "between their oldest and their newest"),
    };
    let missing = saved_results::count_missing_fixes(command, session, records, &commits)?;
    if missing > 0 {
        console
            .warn(&format!("the results lack {} {place}, so the totals are too low", counted(missing, "fix", "fixes")));
        console.hint("give every shard and the range of the run that wrote them, or finish that run with --resume");
    }
    Ok(())
}

/// Returns the commits that descend from one recorded fix and lead to another. Any range that has both has these too.
fn commits_between(repo: &Repo, records: &[AnalysisRecord]) -> Result<Vec<Id>> {
    let fixes: Vec<Id> = analyzed_fixes(records).collect();
    let mut from_a_fix: FxHashSet<Id> = fixes.iter().copied().collect();
    let mut between = Vec::new();
    for id in repo.dag().range(&fixes, &[])?.into_iter().rev() {
        if repo.parents(id)?.iter().any(|parent| from_a_fix.contains(parent)) {
            from_a_fix.insert(id);
            between.push(id);
        }
    }
    Ok(between)
}

/// Keeps the records of the fixes that are in the range and change one of the session's paths, in the range's order.
fn keep_range(session: &Session, range: &RevisionRange, records: &mut Vec<AnalysisRecord>) -> Result<()> {
    let repo = session.repo();
    refuse_foreign_fixes(repo, records)?;
    let pathspec = &session.options.pathspec;
    if !pathspec.is_empty() {
        records.retain(|record| {
            let changes = record.fix.commit_id().and_then(|id| repo.changes(id).ok());
            changes.is_some_and(|changes| changes.iter().any(|change| pathspec.matches(change.path())))
        });
    }
    let positions = positions_of(range.commits(repo)?);
    records.retain(|record| position_of(record, &positions).is_some());
    records.sort_by_key(|record| position_of(record, &positions));
    Ok(())
}

fn positions_of(commits: Vec<Id>) -> FxHashMap<Id, usize> {
    commits.into_iter().zip(0..).collect()
}

fn position_of(record: &AnalysisRecord, positions: &FxHashMap<Id, usize>) -> Option<usize> {
    positions.get(&record.fix.commit_id()?).copied()
}

fn write_records(
    context: &RunContext<'_>,
    records: &[AnalysisRecord],
    current_repo: Option<&Repo>,
    report: &mut dyn ReportWriter,
    console: &mut Console,
) -> Result<()> {
    let mut text = String::new();
    report.begin(&mut text);
    for records in records.chunk_by(|a, b| a.repo == b.repo) {
        let clone = open_clone(context, records)?;
        for record in records {
            report.write_record(record, clone.as_ref().or(current_repo), &mut text)?;
            console.write(&std::mem::take(&mut text))?;
        }
    }
    report.end(&mut text)?;
    console.write(&text)
}

/// Opens the clone below `--repos` that these records all name, or returns `None` when there is none or no need of it.
fn open_clone(context: &RunContext<'_>, records: &[AnalysisRecord]) -> Result<Option<Repo>> {
    let Some(folder) = &context.command.clones_folder else { return Ok(None) };
    let Some(name) = &records[0].repo else { return Ok(None) };
    if !makes_totals(context) || records.iter().all(has_failed) {
        return Ok(None);
    }
    let clone = Repo::open(&clone_path(folder, name)?)?;
    refuse_foreign_fixes(&clone, records)?;
    Ok(Some(clone))
}
