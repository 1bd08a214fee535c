//! Labels commits as buggy or as fixes, by tracing the fixes or from saved results.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::origin::LabelDigests;
use crate::base::error::Result;
use crate::commands::batch::{
    Job, JobDepth, JobResult, JobRunner, digest_of_plain_records, listed_jobs, read_bug_reports,
};
use crate::commands::clones::Repositories;
use crate::commands::command::{Input, ReportSources, SavedResults};
use crate::commands::console::Console;
use crate::commands::context::RunContext;
use crate::commands::no_effect;
use crate::commands::output::{RemarkStyle, print_remarks};
use crate::commands::saved_results::{self, count_missing_fixes, has_failed};
use crate::data::{AnalysisRecord, Confidence, Id};
use crate::engine::dataset::BugLabels;
use crate::render::counted;
use crate::report::{RecordBuilder, ReportItem};
use crate::session::{Session, StagePlan};

/// The labels that the fixes of a history give its commits.
#[derive(Default)]
pub struct LabelledHistory {
    pub labels: BugLabels,
    /// How many fixes could not be analysed, and so labelled nothing.
    pub failures: usize,
    pub digests: LabelDigests,
}

impl LabelledHistory {
    fn add(&mut self, record: &AnalysisRecord, least_confidence: Confidence) {
        self.failures += usize::from(has_failed(record));
        self.labels.add(record, least_confidence);
    }
}

/// Takes the fixes from saved results or from a list if the command gives one, and else finds them among `commits`.
pub fn label_commits(
    context: &RunContext<'_>,
    session: &Arc<Session>,
    commits: &[Id],
    console: &mut Console,
) -> Result<LabelledHistory> {
    let jobs = match &context.command.input {
        Input::Results(saved) => return label_from_results(context, session, saved, commits, console),
        Input::List(source) => listed_jobs(context.command, source, console)?,
        _ => commits.iter().copied().map(Job::Scanned).collect(),
    };
    label_by_tracing(context, session, &jobs, console)
}

fn label_by_tracing(
    context: &RunContext<'_>,
    session: &Arc<Session>,
    jobs: &[Job],
    console: &mut Console,
) -> Result<LabelledHistory> {
    let command = context.command;
    console.warnings(&no_effect::warnings(command, &context.plan, Some(session.options.method)));
    let loaded = read_bug_reports(&command.reports, None, console)?;
    let mut runner =
        JobRunner { command, repositories: Repositories::Current(session.clone()), reports: loaded.reports };
    let mut history = LabelledHistory::default();
    history.digests.own = digest_of_plain_records(&runner, jobs, loaded.issues_hash);
    let mut seen_fixes = FxHashSet::default();
    console.start_progress("Tracing fixes", jobs.len(), context.wants_progress());
    runner.run(
        jobs,
        JobDepth::Analyze(StagePlan::default()),
        console,
        |JobResult { job, analysis, .. }, console| {
            // A list may name a fix twice, and it must count once.
            if let Some(analysis) = analysis
                && analysis.subject.fix_id().is_none_or(|id| seen_fixes.insert(id))
            {
                print_remarks(&analysis, RemarkStyle::ERRORS_AND_HINTS, console);
                let record = ReportItem { name_as_given: job.given(), ..ReportItem::alone(session.repo(), &analysis) };
                history.add(&RecordBuilder::default().build(&record), context.plan.least_confidence);
            }
            console.advance();
            Ok(())
        },
    )?;
    console.end_progress();
    Ok(history)
}

/// Uses the saved fixes that are among the commits.
fn label_from_results(
    context: &RunContext<'_>,
    session: &Arc<Session>,
    saved: &SavedResults,
    commits: &[Id],
    console: &mut Console,
) -> Result<LabelledHistory> {
    let command = context.command;
    console.warnings(&no_effect::warnings_for_results(command, &context.plan));
    let mut records = saved_results::read(command, saved, console)?;
    saved_results::refuse_untraced(&records)?;
    saved_results::refuse_foreign_fixes(session.repo(), &records)?;
    let in_range: FxHashSet<Id> = commits.iter().copied().collect();
    records.retain(|record| record.fix.commit_id().is_none_or(|id| in_range.contains(&id)));

    let missing = count_missing_fixes(command, session, &records, commits)?;
    if missing > 0 {
        let fixes = counted(missing, "fix", "fixes");
        console.warn(&format!("the results lack {fixes} of this range, so some buggy commits may be labelled clean"));
        console.hint("give every shard, and the range of the run that wrote them");
    }
    // The results were traced already, so no report is read for them.
    let loaded = read_bug_reports(&ReportSources::NONE, None, console)?;
    let runner = JobRunner { command, repositories: Repositories::Current(session.clone()), reports: loaded.reports };
    let mut history = LabelledHistory::default();
    history.digests.own = digest_of_plain_records(&runner, &[], loaded.issues_hash);
    for record in &records {
        history.digests.saved.insert(record.options.clone());
        history.add(record, context.plan.least_confidence);
    }
    Ok(history)
}
