//! Runs the main action: finds the culprit of each fix, or only lists the fixes, and writes the records as they come.

use super::batch::{Batch, Job, JobDepth, JobResult, RunTotals};
use super::command::{Action, Command};
use super::console::Console;
use super::context::RunContext;
use super::outcome::ActionOutcome;
use super::output::{OutputPlan, RemarkStyle, print_remarks};
use crate::base::error::{Error, Result};
use crate::data::{Analysis, Id, Status};
use crate::repo::Repo;
use crate::report::{Format, ReportItem, ReportWriter};
use crate::session::{PullRequestStage, Session, StagePlan};

pub fn run(command: &Command, console: &mut Console) -> Result<ActionOutcome> {
    let mut batch = Batch::prepare(command, console)?;
    let output = batch.open_output(console)?;
    let Batch { context, jobs, runner, joint_fixes, digest } = &mut batch;
    let mut printer = RecordPrinter {
        report: output.report,
        totals: output.totals,
        plan: &context.plan,
        digest,
        has_single_subject: command.input.is_named_directly() && jobs.len() == 1,
        pending: String::new(),
        single_failure: None,
    };
    if output.needs_opening {
        printer.report.begin(&mut printer.pending);
    }

    let remaining = &jobs[printer.totals.scanned..];
    let title = if command.input.is_range() { "Scanning commits" } else { "Tracing fixes" };
    console.start_progress(title, remaining.len(), context.wants_progress());
    runner.run(remaining, job_depth(context, joint_fixes), console, |result, console| printer.take(result, console))?;
    printer.finish(console)?;

    if command.input.is_range() {
        sum_up_range(context, jobs, &printer.totals, console);
    }
    match printer.single_failure {
        Some(failure) => Err(failure),
        None => Ok(ActionOutcome::from_failures(printer.totals.failed)),
    }
}

fn job_depth<'a>(context: &RunContext<'a>, joint_fixes: &'a [Vec<Id>]) -> JobDepth<'a> {
    if matches!(context.command.action, Action::List) {
        return JobDepth::Select;
    }
    let mut plan = StagePlan { joint_fixes, ..context.plan.stages() };
    let algorithm = context.session.as_ref().map(|session| session.options.method.algorithm());
    if plan.pull_request == PullRequestStage::Find && !context.plan.is_brief(algorithm.unwrap_or_default()) {
        plan.pull_request = PullRequestStage::FindAndAdvise;
    }
    match &context.command.test {
        Some(test) => JobDepth::Prove(plan, test),
        None => JobDepth::Analyze(plan),
    }
}

/// Writes the record of each finished job, says on standard error what needs saying, and keeps count.
struct RecordPrinter<'a> {
    report: Box<dyn ReportWriter>,
    totals: RunTotals,
    plan: &'a OutputPlan,
    digest: &'a str,
    /// Whether the command line names just one subject. Its failure is then that of the whole command.
    has_single_subject: bool,
    /// The text that the report has made and the console has not been given. The opening waits here for a record.
    pending: String,
    single_failure: Option<Error>,
}

impl RecordPrinter<'_> {
    fn take(&mut self, result: JobResult<'_>, console: &mut Console) -> Result<()> {
        self.totals.scanned += 1;
        if let Some(analysis) = &result.analysis {
            self.totals.add_new(analysis);
            let record = result.job.report_item(analysis, result.session.map(Session::repo), self.digest);
            match failure_of(analysis) {
                Some(failure) if self.has_single_subject => self.take_single_failure(failure, &record, console)?,
                _ => {
                    self.write(&record, console)?;
                    self.remark_on(analysis, console);
                }
            }
        }
        console.advance();
        Ok(())
    }

    /// Keeps the failure to end the command with. A format for programs still gets its record, unless that would take
    /// the place of an earlier run's results.
    fn take_single_failure(&mut self, failure: Error, record: &ReportItem<'_>, console: &mut Console) -> Result<()> {
        if console.would_replace_a_file() {
            return Err(failure);
        }
        self.single_failure = Some(failure);
        if self.plan.format != Format::Text {
            self.write(record, console)?;
        }
        Ok(())
    }

    fn write(&mut self, record: &ReportItem<'_>, console: &mut Console) -> Result<()> {
        self.report.write_item(record, &mut self.pending)?;
        console.write(&std::mem::take(&mut self.pending))
    }

    fn remark_on(&self, analysis: &Analysis, console: &mut Console) {
        console.warnings(self.report.remark(analysis).as_slice());
        let style =
            RemarkStyle { names_fix: !self.has_single_subject, shows_warnings: !self.plan.records_hold_warnings() };
        print_remarks(analysis, style, console);
    }

    fn finish(&mut self, console: &mut Console) -> Result<()> {
        self.report.end(&mut self.pending)?;
        console.end_progress();
        console.write(&self.pending)?;
        console.warnings(self.report.warnings());
        Ok(())
    }
}

fn failure_of(analysis: &Analysis) -> Option<Error> {
    let Status::Failed(reason) = &analysis.status else { return None };
    Some(Error { hints: analysis.hints.clone(), ..Error::new(reason) })
}

fn sum_up_range(context: &RunContext<'_>, jobs: &[Job], totals: &RunTotals, console: &mut Console) {
    if context.repo().is_some_and(|repo| reaches_shallow_end(repo, jobs)) {
        console.warn("the range reaches the end of this shallow clone, so older fixes are missing");
    }
    console.remark(&match context.command.action {
        Action::List => totals.describe_listing(),
        _ => totals.describe_tracing(),
    });
}

fn reaches_shallow_end(repo: &Repo, jobs: &[Job]) -> bool {
    repo.is_shallow() && jobs.iter().filter_map(Job::scanned_id).any(|id| repo.is_shallow_boundary(id))
}
