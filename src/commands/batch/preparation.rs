//! Takes a command through the steps that tracing, listing, backports and checks all begin with.

use std::path::PathBuf;
use std::sync::Arc;

use super::digest::{self, DigestSources};
use super::job::Job;
use super::jobs::collect_jobs;
use super::reports::{LoadedReports, read_bug_reports};
use super::resume::EarlierOutput;
use super::runner::JobRunner;
use super::totals::RunTotals;
use super::{advisory, oracle};
use crate::base::error::{Error, Result};
use crate::commands::clones::{CloneFolder, Repositories};
use crate::commands::command::{Action, Command, Destination, Input, OutputContent};
use crate::commands::console::Console;
use crate::commands::context::RunContext;
use crate::commands::no_effect;
use crate::commands::output::new_report;
use crate::data::{Goal, Id, Method};
use crate::input::{Advisory, InputFile};
use crate::report::{Format, ReportWriter};
use crate::session::TestCommand;
use crate::session::{ReleaseStage, Session};

/// The jobs of a command, and all that is needed to run them.
pub struct Batch<'a> {
    pub context: RunContext<'a>,
    /// The jobs of this run's shard.
    pub jobs: Vec<Job>,
    pub runner: JobRunner<'a>,
    /// The groups of fixes that repair one flaw together.
    pub joint_fixes: Vec<Vec<Id>>,
    /// The digest of the run's options, which each record carries.
    pub digest: String,
}

/// The output of a batch, once it is open.
pub struct BatchOutput {
    pub report: Box<dyn ReportWriter>,
    /// What an interrupted run had done. Nothing is counted unless this run resumes one.
    pub totals: RunTotals,
    /// Whether the format's opening, such as a header row, is yet to be written.
    pub needs_opening: bool,
}

impl<'a> Batch<'a> {
    /// Opens the repository, reads the input, and warns of whatever in the command will not do what the user expects.
    pub fn prepare(command: &'a Command, console: &mut Console) -> Result<Self> {
        let repositories = open_repositories(command)?;
        let context = RunContext::new(command, repositories.current(), console)?;
        let advisory = read_advisory(command, console)?;
        let mut jobs = collect_jobs(command, context.session.as_deref(), advisory.as_ref(), console)?;
        let method = known_method(&context);
        console.warnings(&no_effect::warnings(command, &context.plan, method));
        let runs_a_command = command.test.as_ref().is_some_and(|test| matches!(test.command, TestCommand::Given(_)));
        if runs_a_command && jobs.len() > 1 && !matches!(command.action, Action::Backport { .. }) {
            return Err(
                Error::usage("--run takes one fix, and the advisory names several").hint("name the one to test")
            );
        }
        let LoadedReports { reports, issues_hash } = read_bug_reports(&command.reports, advisory, console)?;
        if matches!(command.input, Input::List(_)) && jobs.is_empty() {
            console.warn("the input lists no fixes");
        }
        oracle::warn_of_messages(command, method, &jobs, console);

        let mut runner = JobRunner { command, repositories, reports };
        if let Some(max_count) = command.filter.max_count {
            jobs.truncate(runner.jobs_needed_for(max_count, &jobs, console)?);
        }
        let joint_fixes = find_joint_fixes(&context, &mut runner, &jobs, console)?;
        // The digest is taken over the jobs of all shards, so that the shards agree on it.
        let sources =
            DigestSources { plan: &context.plan, runner: &runner, jobs: &jobs, joint_fixes: &joint_fixes, issues_hash };
        let digest = digest::of_run(&sources);
        if let Some(shard) = command.filter.shard {
            jobs = shard.take(jobs);
        }
        Ok(Self { context, jobs, runner, joint_fixes, digest })
    }

    /// Returns the current repository's session, for an action that cannot work across clones.
    pub fn session(&self) -> Result<&Session> {
        self.context.session.as_deref().ok_or_else(|| Error::usage("this action cannot be used with --repos"))
    }

    /// Returns the commit of each job, for an action that can work on nothing else.
    pub fn commits(&self) -> Result<Vec<Id>> {
        let repo = self.session()?.repo();
        self.jobs.iter().map(|job| job.commit(repo)).collect()
    }

    /// Makes the writer, and points the console at the file of `-o` or at a pager. Under `--resume` it checks the
    /// records that the file already holds.
    pub fn open_output(&mut self, console: &mut Console) -> Result<BatchOutput> {
        let context = &self.context;
        let command = context.command;
        let advisory = self.runner.reports.advisory.as_ref();
        let report = new_report(command, &context.plan, &context.settings, context.look()?, context.repo(), advisory)?;
        let mut output = BatchOutput { report, totals: RunTotals::default(), needs_opening: true };
        let Some(mut file) = context.open_output_file(self.files_of_uncommitted_fix())? else {
            if is_for_reading(context) {
                console.page(&context.settings.config)?;
            }
            return Ok(output);
        };
        let mut digests = Vec::new();
        if let Destination::ResumeFile(path) = &command.output.destination {
            let earlier = EarlierOutput::read(path, &mut *output.report, &self.digest)?;
            output.totals = earlier.check_against(&self.jobs, &mut self.runner, &mut *output.report, console)?;
            console.warnings(earlier.warning().as_slice());
            file.keep(earlier.kept_bytes);
            output.needs_opening = earlier.kept_bytes == 0;
            if output.totals.selected > 0 {
                digests.extend(earlier.digests.into_iter().filter(|digest| *digest != self.digest));
            }
        }
        digests.push(self.digest.clone());
        if !output.report.has_room_for_options() {
            file.note_digests(&digests)?;
        }
        console.write_to(file);
        Ok(output)
    }

    /// Returns the files that an uncommitted fix changes, which the output must not replace.
    fn files_of_uncommitted_fix(&self) -> Vec<(String, PathBuf)> {
        let Some(repo) = self.context.repo() else { return Vec::new() };
        let [Job::WithoutCommit { subject, .. }] = self.jobs.as_slice() else { return Vec::new() };
        let paths = subject.uncommitted_changes().iter().map(|change| repo.path_from_top(&change.path().to_string()));
        paths.map(|path| ("part of the fix".to_owned(), path)).collect()
    }
}

fn open_repositories(command: &Command) -> Result<Repositories> {
    let choices = command.session_choices();
    match &command.clones_folder {
        None => Ok(Repositories::Current(Arc::new(Session::open_here(&choices)?))),
        Some(folder) if folder.is_dir() => Ok(Repositories::Clones(Box::new(CloneFolder::new(folder, choices)))),
        Some(folder) => Err(Error::new(format!("--repos: '{}' is not a folder", folder.display()))),
    }
}

fn read_advisory(command: &Command, console: &mut Console) -> Result<Option<Advisory>> {
    let Some(path) = &command.reports.advisory else { return Ok(None) };
    let advisory = Advisory::read(&InputFile::read(path)?)?;
    console.warnings(&advisory.warnings);
    Ok(Some(advisory))
}

/// Returns the method of the whole run, or `None` when each clone's settings choose their own.
fn known_method(context: &RunContext<'_>) -> Option<Method> {
    if let Some(session) = &context.session {
        return Some(session.options.method);
    }
    let escalate = false;
    context.command.method.algorithm.map(|algorithm| Method::new(algorithm, Goal::Regression, escalate))
}

/// Returns the groups of fixes that repair one flaw together, if the output tells the releases of a vulnerability.
fn find_joint_fixes(
    context: &RunContext<'_>,
    runner: &mut JobRunner<'_>,
    jobs: &[Job],
    console: &mut Console,
) -> Result<Vec<Vec<Id>>> {
    let is_about_advisories = runner.reports.advisory.is_some() || context.plan.format == Format::Osv;
    if jobs.len() > 1 && context.plan.releases != ReleaseStage::Skip && is_about_advisories {
        return advisory::joint_fixes(runner, jobs, console);
    }
    Ok(Vec::new())
}

/// Tells whether the output is text to page through. A trailer and a list of picks are meant for git, and a test's
/// progress must stay in view.
fn is_for_reading(context: &RunContext<'_>) -> bool {
    let command = context.command;
    context.plan.format == Format::Text
        && command.output.content != OutputContent::Trailer
        && !matches!(command.action, Action::Backport { todo: Some(_), .. })
        && command.test.is_none()
}
