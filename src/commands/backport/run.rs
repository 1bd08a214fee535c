//! Runs `--backport` and `--fixes-of`: reads their input, and prints what they find.

use std::cell::RefCell;

use super::fix_finder::FixFinder;
use super::later::later_fixes;
use super::output::write_plan;
use super::plan::{PlanScope, plan};
use super::testing::PlanTest;
use crate::base::error::Result;
use crate::commands::batch::Batch;
use crate::commands::command::{Command, Input};
use crate::commands::console::Console;
use crate::commands::outcome::ActionOutcome;
use crate::commands::output::{RemarkStyle, print_remarks};
use crate::data::{Analysis, BackportPlan, Status, UNSHALLOW_HINT};
use crate::render::counted;
use crate::repo::Repo;
use crate::report::{PlanWriter, RecordBuilder, ReportItem, ReportWriter, TodoFormat};

/// Prints which of the input's fixes the branch needs.
pub fn run_backport(
    command: &Command,
    branch: &str,
    todo: Option<TodoFormat>,
    console: &mut Console,
) -> Result<ActionOutcome> {
    let mut batch = Batch::prepare(command, console)?;
    batch.open_output(console)?;
    let scope = match command.input {
        Input::LeftToAction => PlanScope::SinceFork,
        Input::Range(_) => PlanScope::Range(batch.commits()?),
        _ => PlanScope::Fixes(batch.commits()?),
    };
    let session = batch.session()?;
    let plan = {
        // The trace and the runs never show their progress at the same time.
        let console = RefCell::new(&mut *console);
        let mut report = |line: &str| {
            console.borrow_mut().end_progress();
            console.borrow_mut().remark(line);
        };
        let test = command.test.as_ref().map(|options| PlanTest { session, options, report: &mut report });
        let mut progress = |done, total| show_progress(&batch, &mut console.borrow_mut())(done, total);
        plan(&new_finder(&batch)?, branch, scope, test, &mut progress)?
    };
    console.end_progress();

    let repo = session.repo();
    let output = &batch.context.plan;
    let records = RecordBuilder { top: output.top, explain: output.explain }.build_plan(repo, &plan, &batch.digest);
    let writer = PlanWriter::new(repo, &records, batch.context.look()?);
    write_plan(&batch.context, &writer, todo, &records, console)?;
    let failures: Vec<&Analysis> = plan.fixes.iter().map(|fix| &fix.analysis).filter(|fix| has_failed(fix)).collect();
    for analysis in &failures {
        print_remarks(analysis, RemarkStyle::ERRORS_AND_HINTS, console);
    }
    console.warnings(&plan.warnings);
    console.remark(&format!("{} scanned, {}", counted(plan.scanned, "commit", "commits"), writer.totals()));
    if command.test.is_some() {
        console.remark(&test_remark(repo, &plan));
    }
    console.hints(range_hint(repo, &command.input, &plan).as_slice());
    Ok(ActionOutcome::from_failures(failures.len() + plan.breaking_count()))
}

/// Says what came of `--run`.
fn test_remark(repo: &Repo, plan: &BackportPlan) -> String {
    let Some(test) = &plan.test else { return "the plan has no picks, so the command was not run".into() };
    let picks = counted(plan.pick_count(), "pick", "picks");
    let runs = counted(test.runs, "run", "runs");
    let breaking = plan.fixes.iter().filter(|fix| fix.pick.as_ref().is_some_and(|pick| pick.failure.is_some()));
    let names: Vec<String> = breaking.map(|fix| repo.abbreviate(fix.id, None)).collect();
    if names.is_empty() {
        format!("the command passes with the plan's {picks} ({runs})")
    } else {
        format!("the command is broken by {}; it passes with the {picks} left in the plan ({runs})", names.join(", "))
    }
}

/// Returns a hint for a user who probably meant a range and did not give one.
fn range_hint(repo: &Repo, input: &Input, plan: &BackportPlan) -> Option<String> {
    let branch = &plan.branch;
    match input {
        Input::Commits(revisions) => {
            let name = revisions.iter().find(|name| repo.resolve(&format!("refs/heads/{name}")).is_ok())?;
            Some(format!("'{name}' was taken as one fix; for all of its fixes, give the range {branch}..{name}"))
        }
        Input::LeftToAction if plan.scanned == 0 => {
            Some(format!("HEAD has nothing that '{branch}' lacks; give a range, such as {branch}..main"))
        }
        _ => None,
    }
}

/// Prints a record for each later fix of the commit that `revision` names.
pub fn run_fixes_of(command: &Command, revision: &str, console: &mut Console) -> Result<ActionOutcome> {
    let mut batch = Batch::prepare(command, console)?;
    let mut report = batch.open_output(console)?.report;
    let repo = batch.session()?.repo();
    let target = repo.resolve(revision)?;
    if repo.is_shallow() {
        console.warn("this clone is shallow, so some fixes may be missed, and some may be blamed on the wrong commit");
        console.hint(UNSHALLOW_HINT);
    }
    let commits = match command.input {
        Input::LeftToAction => None,
        Input::Range(_) => Some(batch.commits()?),
        // Here a named commit is the tip of the history to search.
        _ => Some(repo.dag().range(&batch.commits()?, &[target])?),
    };
    let later = later_fixes(&new_finder(&batch)?, target, commits, &mut show_progress(&batch, console))?;
    console.end_progress();

    let failures = later.fixes.iter().filter(|analysis| has_failed(analysis)).count();
    let fixes = match later.fixes.len() - failures {
        0 => "no fix".to_owned(),
        count => counted(count, "fix", "fixes"),
    };
    write_records(&batch, later.fixes, &mut *report, console)?;
    let scanned = counted(later.scanned, "later commit", "later commits");
    console.remark(&format!("{fixes} of {} found in {scanned}", repo.abbreviate(target, None)));
    Ok(ActionOutcome::from_failures(failures))
}

fn write_records(
    batch: &Batch<'_>,
    fixes: Vec<Analysis>,
    report: &mut dyn ReportWriter,
    console: &mut Console,
) -> Result<()> {
    let session = batch.session()?;
    let output = &batch.context.plan;
    let style = RemarkStyle { names_fix: true, shows_warnings: !output.records_hold_warnings() };
    let mut text = String::new();
    report.begin(&mut text);
    for analysis in fixes {
        let analysis = session.add_context(analysis, &output.stages())?;
        let record = ReportItem { options_digest: &batch.digest, ..ReportItem::alone(session.repo(), &analysis) };
        report.write_item(&record, &mut text)?;
        print_remarks(&analysis, style, console);
    }
    report.end(&mut text)?;
    console.write(&text)?;
    console.warnings(report.warnings());
    Ok(())
}

fn new_finder<'a>(batch: &'a Batch<'_>) -> Result<FixFinder<'a>> {
    let session = batch.session()?;
    let command = batch.context.command;
    let selector = command.filter.selector(session)?;
    let mut finder = FixFinder::new(session, selector, &batch.runner.reports, session.thread_count(command.threads))?;
    for job in &batch.jobs {
        if let Some(reported) = job.listed().and_then(|listed| listed.reported) {
            finder.listed_dates.insert(job.commit(session.repo())?, reported);
        }
    }
    Ok(finder)
}

/// Returns a callback that shows progress. It starts with the first fix, since only then is their number known.
fn show_progress(batch: &Batch<'_>, console: &mut Console) -> impl FnMut(usize, usize) {
    let wanted = batch.context.wants_progress();
    move |done, total| {
        if done == 1 {
            console.start_progress("Tracing fixes", total, wanted);
        }
        console.advance();
    }
}

fn has_failed(analysis: &Analysis) -> bool {
    matches!(analysis.status, Status::Failed(_))
}
