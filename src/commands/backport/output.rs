//! Prints a plan from its records, which are either fresh or read from the JSON of an earlier run.

use super::branch::resolve_branch;
use crate::base::error::{Error, Result};
use crate::commands::command::{Command, SavedResults};
use crate::commands::console::Console;
use crate::commands::context::RunContext;
use crate::commands::outcome::ActionOutcome;
use crate::commands::{no_effect, saved_results};
use crate::data::AnalysisRecord;
use crate::render::{json_line, printable};
use crate::repo::Repo;
use crate::report::{Format, PlanWriter, TodoFormat, TodoWriter};
use crate::session::Session;

/// Writes the plan in the format that was asked for.
pub fn write_plan(
    context: &RunContext<'_>,
    writer: &PlanWriter<'_>,
    todo: Option<TodoFormat>,
    records: &[AnalysisRecord],
    console: &mut Console,
) -> Result<()> {
    console.write(&match todo {
        Some(format) => TodoWriter::new(writer, format, &context.settings.config).list()?,
        None if context.plan.format == Format::Json => records.iter().map(|record| json_line(record) + "\n").collect(),
        None if context.plan.oneline => writer.oneline_text()?,
        None => writer.full_text()?,
    })?;
    if todo.is_some() {
        console.warnings(&writer.follow_up_warnings());
    }
    Ok(())
}

/// Prints the plan that `--backport --format=json` saved, as text or as a list for git, and traces nothing.
pub fn run_saved_plan(
    command: &Command,
    branch: &str,
    todo: Option<TodoFormat>,
    saved: &SavedResults,
    console: &mut Console,
) -> Result<ActionOutcome> {
    let session = std::sync::Arc::new(Session::open_here(&command.session_choices())?);
    let context = RunContext::new(command, Some(session.clone()), console)?;
    let repo = session.repo();
    let narrows = saved.range.is_some() || command.filter.strict == Some(true) || command.filter.max_count.is_some();
    if narrows || (context.plan.format == Format::Json && todo.is_none()) {
        return Err(Error::usage("a saved plan is shown whole, as text or with --todo")
            .hint("each pick was tried after those before it, so for other picks make a new plan"));
    }
    console.warnings(&no_effect::warnings_for_results(command, &context.plan));
    let records = saved_results::read(command, saved, console)?;
    saved_results::refuse_foreign_fixes(repo, &records)?;
    console.warnings(&check_saved_plan(repo, branch, &records)?);
    match context.open_output_file(Vec::new())? {
        Some(file) => console.write_to(file),
        None if todo.is_none() => console.page(&context.settings.config)?,
        None => {}
    }
    let writer = PlanWriter::new(repo, &records, context.look()?);
    write_plan(&context, &writer, todo, &records, console)?;
    console.remark(&writer.totals());
    Ok(ActionOutcome::from_failures(records.iter().filter(|record| saved_results::has_failed(record)).count()))
}

/// Refuses records that are not one plan for this branch, and returns warnings of why its picks may no longer apply.
fn check_saved_plan(repo: &Repo, branch: &str, records: &[AnalysisRecord]) -> Result<Vec<String>> {
    let tip = resolve_branch(repo, branch)?;
    let Some(entries) = records.iter().map(|record| record.backport.as_deref()).collect::<Option<Vec<_>>>() else {
        return Err(Error::new("the results are not a backport plan")
            .hint(format!("save one with 'git szz --backport {branch} --format=json'")));
    };
    let Some(first) = entries.first() else { return Ok(Vec::new()) };
    if entries.iter().any(|entry| entry.branch != first.branch || entry.plan != first.plan) {
        return Err(Error::new("the results mix several plans").hint("give the file of one plan"));
    }
    let saved_tip = first.plan.as_ref().map(|plan| plan.tip.id());
    if first.branch != branch && saved_tip != Some(tip) {
        return Err(Error::new(format!(
            "the results are a plan for '{}', not for '{branch}'",
            printable(&first.branch)
        )));
    }
    let mut warnings = Vec::new();
    if saved_tip.is_some_and(|saved_tip| saved_tip != tip) {
        warnings.push(format!("'{branch}' has moved since the plan was made, so its picks may no longer apply"));
    }
    let picks = entries.iter().filter(|entry| entry.is_picked()).count();
    if first.plan.as_ref().is_some_and(|plan| plan.picks != picks) {
        warnings.push("the results lack some picks of the plan, so the others may not apply".to_owned());
    }
    Ok(warnings)
}
