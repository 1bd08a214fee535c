//! Runs `--check`: has the trailers of each commit reviewed, and prints what is wrong with them.

use super::checker::TrailerChecker;
use super::habit::TrailerHabit;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::batch::{Batch, Job};
use crate::commands::command::{Command, Input};
use crate::commands::console::Console;
use crate::commands::outcome::ActionOutcome;
use crate::data::{Fix, TrailerFlaw, UNSHALLOW_HINT};
use crate::render::counted;
use crate::report::{Format, TrailerReviewWriter, TrailerWriter};

/// Ends in `SomeFailed` when a trailer is wrong.
pub fn run(command: &Command, console: &mut Console) -> Result<ActionOutcome> {
    let mut batch = Batch::prepare(command, console)?;
    batch.open_output(console)?;
    let session = batch.session()?;
    let repo = session.repo();
    let look = batch.context.look()?;
    let template = session.settings.output.trailer.clone()?;
    let writer =
        TrailerReviewWriter { trailer: TrailerWriter { template: template.clone(), abbrev: look.abbrev }, look };
    let commits = commits_to_check(&batch)?;
    if commits.is_empty() {
        refuse_range_without_start(&command.input)?;
        console.warn("there are no commits to check");
    }
    let habit = TrailerHabit::new(session.settings.output.ask_for_trailer, &commits);
    let reviewer =
        TrailerChecker { blind: session, selector: command.filter.selector(session)?, template: &template, habit };

    let mut flaws = Vec::new();
    console.start_progress("Checking commits", commits.len(), batch.context.wants_progress());
    let review = |commit: &Fix| reviewer.review(commit.clone());
    in_order(&commits, session.thread_count(command.threads), review, |_, review| {
        let review = review?;
        flaws.extend(review.remarks.iter().map(|remark| remark.flaw));
        console.advance();
        console.write(&match batch.context.plan.format {
            Format::Json => writer.json(repo, &review)?,
            _ => writer.text(repo, &review)?,
        })
    })?;
    console.end_progress();

    let is_range_cut_short = command.input.is_range()
        && commits.iter().filter_map(|commit| commit.id).any(|id| repo.is_shallow_boundary(id));
    if is_range_cut_short || flaws.contains(&TrailerFlaw::Unverifiable) {
        return Err(Error::new("this shallow clone lacks history that the check needs").hint(UNSHALLOW_HINT));
    }
    Ok(sum_up(commits.len(), &flaws, console))
}

/// Fails for an empty range such as `..HEAD`. A script gives one when its variable for the start is not set, and it
/// would otherwise pass every time.
fn refuse_range_without_start(input: &Input) -> Result<()> {
    let Input::Range(range) = input else { return Ok(()) };
    match range.revisions.iter().find(|revision| revision.starts_with("..")) {
        Some(revision) => Err(Error::new(format!("the range '{revision}' has no start, and holds no commit to check"))
            .hint("if a variable should give the start, it is not set in this job")),
        None => Ok(()),
    }
}

/// Returns the commits in the order in which they are reported. That of a range starts with the oldest.
fn commits_to_check(batch: &Batch<'_>) -> Result<Vec<Fix>> {
    if let [Job::WithoutCommit { subject, .. }] = batch.jobs.as_slice() {
        return Ok(Vec::from_iter(subject.fix().cloned()));
    }
    let repo = batch.session()?.repo();
    let mut commits = batch.commits()?.into_iter().map(|id| repo.fix(id)).collect::<Result<Vec<_>>>()?;
    if batch.context.command.input.is_range() {
        commits.reverse();
    }
    Ok(commits)
}

fn sum_up(checked: usize, flaws: &[TrailerFlaw], console: &mut Console) -> ActionOutcome {
    let errors = flaws.iter().filter(|flaw| flaw.is_error()).count();
    console.remark(&format!(
        "{} checked: {}, {}",
        counted(checked, "commit", "commits"),
        counted(errors, "error", "errors"),
        counted(flaws.len() - errors, "warning", "warnings"),
    ));
    ActionOutcome::from_failures(errors)
}
