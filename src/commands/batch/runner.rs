//! Runs jobs on every core, and delivers their results in order.

use super::job::{Job, at_entry};
use super::reader::JobReader;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::commands::clones::Repositories;
use crate::commands::command::Command;
use crate::commands::console::Console;
use crate::data::{Analysis, Fix};
use crate::report;
use crate::session::{BugReports, PreparedSubject, PullRequestStage, Session, StagePlan, TestOptions};

/// A search for the first few fixes of a range selects among at least this many commits at a time, to keep the
/// threads busy.
const MIN_SCANNED_AT_ONCE: usize = 64;

/// Runs the jobs of a command, each in its own repository.
pub struct JobRunner<'a> {
    pub command: &'a Command,
    pub repositories: Repositories,
    pub reports: BugReports,
}

/// How far each job is taken.
#[derive(Clone, Copy)]
pub enum JobDepth<'a> {
    /// Its fix is only resolved and selected.
    Select,
    /// Its subject goes through the stages of this plan.
    Analyze(StagePlan<'a>),
    /// Its answer is also settled by the user's test.
    Prove(StagePlan<'a>, &'a TestOptions),
}

/// What became of one job.
pub struct JobResult<'a> {
    pub job: &'a Job,
    /// This is `None` when the job's clone could not be opened.
    pub session: Option<&'a Session>,
    /// This is `None` for a scanned commit that is no fix.
    pub analysis: Option<Analysis>,
}

impl JobRunner<'_> {
    /// Calls `deliver` on this thread with the result of each job, in the order of the jobs.
    pub fn run(
        &mut self,
        jobs: &[Job],
        depth: JobDepth<'_>,
        console: &mut Console,
        mut deliver: impl FnMut(JobResult<'_>, &mut Console) -> Result<()>,
    ) -> Result<()> {
        let has_one_repository = matches!(self.repositories, Repositories::Current(_));
        for jobs in jobs.chunk_by(|a, b| has_one_repository || a.repo_name() == b.repo_name()) {
            match self.repositories.session(jobs[0].repo_name(), console) {
                Ok(session) => self.run_in_session(&session, jobs, depth, console, &mut deliver)?,
                Err(error) => self.fail_each(jobs, &error, console, &mut deliver)?,
            }
        }
        Ok(())
    }

    /// Returns how many of the jobs it takes to come to `wanted` fixes.
    pub fn jobs_needed_for(&mut self, wanted: usize, jobs: &[Job], console: &mut Console) -> Result<usize> {
        if !matches!(jobs.first(), Some(Job::Scanned(_))) {
            return Ok(wanted);
        }
        let mut needed = 0;
        let mut fixes = 0;
        while fixes < wanted && needed < jobs.len() {
            // Each round is as long as all before it, so a range with few fixes takes few rounds.
            let round = wanted.max(needed).max(MIN_SCANNED_AT_ONCE);
            let end = jobs.len().min(needed.saturating_add(round));
            self.run(&jobs[needed..end], JobDepth::Select, console, |result, _| {
                if fixes < wanted {
                    needed += 1;
                    fixes += usize::from(result.analysis.is_some());
                }
                Ok(())
            })?;
        }
        Ok(needed)
    }

    fn run_in_session(
        &self,
        session: &Session,
        jobs: &[Job],
        depth: JobDepth<'_>,
        console: &mut Console,
        deliver: &mut impl FnMut(JobResult<'_>, &mut Console) -> Result<()>,
    ) -> Result<()> {
        let threads = session.thread_count(self.command.threads);
        let reader = JobReader::new(session, jobs, &self.command.filter, &self.reports)?;
        let advisory = self.reports.advisory.as_ref().map(|advisory| &advisory.claims);
        if let JobDepth::Prove(plan, test) = depth {
            // Tests run one at a time, and on this thread, which can show their progress.
            let plan = StagePlan { advisory, ..tuned_for(plan, jobs, threads) };
            return in_order(
                jobs,
                threads,
                |job| reader.read(job),
                |job, subject| {
                    let analysis = match subject {
                        Ok(Some(subject)) => Some(self.prove(session, &subject, &plan, test, console)?),
                        Ok(None) => None,
                        Err(error) => Some(reader.failure(job, error)),
                    };
                    deliver(JobResult { job, session: Some(session), analysis }, console)
                },
            );
        }
        let work = |job: &Job| match (reader.read(job), depth) {
            (Ok(Some(subject)), JobDepth::Analyze(plan)) => {
                Some(session.examine(subject, &StagePlan { advisory, ..tuned_for(plan, jobs, threads) }))
            }
            (Ok(Some(prepared)), _) => Some(session.untraced(prepared.subject)),
            (Ok(None), _) => None,
            (Err(error), _) => Some(reader.failure(job, error)),
        };
        in_order(jobs, threads, work, |job, analysis| {
            deliver(JobResult { job, session: Some(session), analysis }, console)
        })
    }

    fn prove(
        &self,
        session: &Session,
        subject: &PreparedSubject,
        plan: &StagePlan<'_>,
        test: &TestOptions,
        console: &mut Console,
    ) -> Result<Analysis> {
        // A search takes long enough to deserve progress in a log too.
        let shows_steps = self.command.output.progress.or(session.settings.output.progress).unwrap_or(true);
        session.examine_and_prove(subject, plan, test, &mut |event| {
            console.end_progress();
            if shows_steps {
                console.remark(&report::test_progress_line(session.repo(), &event));
            }
        })
    }

    /// Gives each job of a clone that could not be opened a record that says so.
    fn fail_each(
        &self,
        jobs: &[Job],
        error: &Error,
        console: &mut Console,
        deliver: &mut impl FnMut(JobResult<'_>, &mut Console) -> Result<()>,
    ) -> Result<()> {
        let algorithm = self.command.method.algorithm.unwrap_or_default();
        for job in jobs {
            let Some(entry) = job.listed() else { continue };
            let error = entry.fault.clone().unwrap_or_else(|| at_entry(entry, error.clone()));
            let analysis = Some(Analysis::failure(Fix::default().into(), algorithm, error));
            deliver(JobResult { job, session: None, analysis }, console)?;
        }
        Ok(())
    }
}

/// Adapts a plan to the size of a batch. With few jobs each may use two threads, and only a lone fix gets advice.
fn tuned_for<'a>(plan: StagePlan<'a>, jobs: &[Job], threads: usize) -> StagePlan<'a> {
    let plan = StagePlan { spare_thread: 2 * jobs.len() <= threads, ..plan };
    if matches!(jobs, [Job::Named(_) | Job::WithoutCommit { .. }]) { plan } else { without_advice(plan) }
}

fn without_advice(plan: StagePlan<'_>) -> StagePlan<'_> {
    match plan.pull_request {
        PullRequestStage::FindAndAdvise => StagePlan { pull_request: PullRequestStage::Find, ..plan },
        PullRequestStage::Skip | PullRequestStage::Find => plan,
    }
}
