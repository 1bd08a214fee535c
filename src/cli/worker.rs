//! Running jobs: each becomes an analysis, or nothing when a scanned commit is no fix.

use std::collections::HashMap;
use std::sync::Arc;

use super::args::Invocation;
use super::console::Console;
use super::jobs::Job;
use super::workspace::{self, Workspace};
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{Analysis, Fix, Id, Status, Subject, UNTRACED};
use crate::engine::select::{Issues, Selector, Tracker};
use crate::input::{Advisory, Listed};

/// Clones kept open, with their caches, for a list that goes back and forth between them.
const OPEN_CLONES: usize = 2;

pub struct Worker<'a> {
    pub invocation: &'a Invocation,
    pub clones: Clones,
    pub reported: Option<i64>,
    pub issues: Issues,
    pub advisory: Option<Advisory>,
    /// Each lists the fixes of one advisory.
    pub joint_fixes: Vec<Vec<Id>>,
    /// For how many candidates releases are worked out.
    pub releases: Option<usize>,
    pub arrivals: bool,
}

/// The current repository or, under `--repos`, the ones that the list names.
pub enum Clones {
    Here(Arc<Workspace>),
    Below(std::path::PathBuf, Vec<(String, Result<Arc<Workspace>>)>),
}

pub struct Outcome<'a> {
    pub job: &'a Job,
    pub workspace: Option<&'a Workspace>,
    pub analysis: Option<Analysis>,
}

impl Worker<'_> {
    /// Without `trace`, fixes are only resolved and selected.
    pub fn work(
        &mut self,
        jobs: &[Job],
        trace: bool,
        console: &mut Console,
        mut deliver: impl FnMut(Outcome<'_>, &mut Console) -> Result<()>,
    ) -> Result<()> {
        let several = matches!(self.clones, Clones::Below(..));
        for jobs in jobs.chunk_by(|a, b| !several || a.repo_name() == b.repo_name()) {
            match self.workspace(jobs[0].repo_name(), console) {
                Ok(workspace) => {
                    let threads = workspace.threads(self.invocation.args.batch.jobs);
                    let bench =
                        Bench { spare_thread: 2 * jobs.len() <= threads, ..Bench::new(self, &workspace, jobs, trace)? };
                    in_order(
                        jobs,
                        threads,
                        |job| bench.run(job),
                        |job, analysis| deliver(Outcome { job, workspace: Some(&workspace), analysis }, console),
                    )?;
                }
                Err(error) => {
                    let algorithm = self.invocation.args.method.algorithm.unwrap_or_default();
                    for (job, listed) in jobs.iter().filter_map(|job| Some((job, job.listed()?))) {
                        let error = listed.fault.clone().unwrap_or_else(|| placed(listed, error.clone()));
                        deliver(
                            Outcome {
                                job,
                                workspace: None,
                                analysis: Some(Analysis::failure(Fix::default().into(), algorithm, error)),
                            },
                            console,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// How many of the jobs it takes to come to `most` fixes.
    pub fn jobs_for(&mut self, most: usize, jobs: &[Job], console: &mut Console) -> Result<usize> {
        if !matches!(jobs.first(), Some(Job::Scanned(_))) {
            return Ok(most);
        }
        let (mut taken, mut fixes) = (0, 0);
        while fixes < most && taken < jobs.len() {
            let batch = &jobs[taken..jobs.len().min(taken.saturating_add(most.max(taken).max(64)))];
            self.work(batch, false, console, |outcome, _| {
                taken += usize::from(fixes < most);
                fixes += usize::from(outcome.analysis.is_some());
                Ok(())
            })?;
        }
        Ok(taken)
    }

    fn workspace(&mut self, name: Option<&str>, console: &mut Console) -> Result<Arc<Workspace>> {
        let (repos, open) = match &mut self.clones {
            Clones::Here(here) => return Ok(here.clone()),
            Clones::Below(repos, open) => (repos, open),
        };
        let name = name.ok_or_else(|| Error::new("no repo_name"))?;
        if let Some((_, workspace)) = open.iter().find(|(known, _)| known == name) {
            return workspace.clone();
        }
        open.truncate(OPEN_CLONES - 1);
        let opened = workspace::clone_folder(repos, name)
            .and_then(|folder| Workspace::open(Some(&folder), &self.invocation.choices()));
        opened.iter().for_each(|workspace| console.warnings(&workspace.warnings));
        open.insert(0, (name.to_owned(), opened.map(Arc::new)));
        open[0].1.clone()
    }
}

/// What the threads need for jobs in one repository.
struct Bench<'a> {
    workspace: &'a Workspace,
    ids: HashMap<&'a str, Result<Id>>,
    selector: Option<Selector>,
    tracker: Option<Tracker<'a>>,
    reported: Option<i64>,
    advisory: Option<&'a Advisory>,
    joint_fixes: &'a [Vec<Id>],
    releases: Option<usize>,
    arrivals: bool,
    /// Hints that differ from fix to fix would flood a batch.
    is_alone: bool,
    filters_by_date: bool,
    trace: bool,
    /// Whether the batch has so few fixes that each may use two threads.
    spare_thread: bool,
}

impl<'a> Bench<'a> {
    fn new(worker: &'a Worker<'_>, workspace: &'a Workspace, jobs: &'a [Job], trace: bool) -> Result<Self> {
        let names: Vec<&str> = jobs
            .iter()
            .filter_map(Job::listed)
            .filter(|listed| listed.fault.is_none())
            .map(|listed| listed.name.as_str())
            .collect();
        let scans = jobs.iter().any(|job| matches!(job, Job::Scanned(_)));
        Ok(Self {
            workspace,
            ids: names.iter().copied().zip(workspace.repo().resolve_all(&names)?).collect(),
            selector: scans.then(|| workspace.selector(worker.invocation)).transpose()?,
            tracker: (!worker.issues.is_empty())
                .then(|| workspace.settings.tracker(workspace.repo(), jobs[0].repo_name(), &worker.issues))
                .transpose()?,
            reported: worker.reported,
            advisory: worker.advisory.as_ref(),
            joint_fixes: &worker.joint_fixes,
            releases: worker.releases,
            arrivals: worker.arrivals,
            is_alone: matches!(jobs, [Job::Named(_) | Job::Uncommitted(..)]),
            filters_by_date: !worker.invocation.args.method.no_date_filter,
            trace,
            spare_thread: false,
        })
    }

    fn run(&self, job: &Job) -> Option<Analysis> {
        let pipeline = &self.workspace.pipeline;
        let fix = match self.fix(job) {
            Ok(fix) => fix?,
            Err(error) => {
                let id = if let Job::Scanned(id) = job { Some(*id) } else { None };
                return Some(pipeline.failure(Fix { id, ..Fix::default() }.into(), error));
            }
        };
        if !self.trace {
            let algorithm = pipeline.options.method.algorithm();
            return Some(Analysis::new(fix, algorithm, Status::Nothing(UNTRACED.into())));
        }
        let mut analysis = pipeline.analyze(&fix, self.spare_thread);
        if let (Some(tracker), None) = (self.tracker.as_ref().filter(|_| self.filters_by_date), fix.reported()) {
            analysis.warnings.extend(tracker.doubt(fix.message()));
        }
        let analysis = if self.arrivals { pipeline.with_arrivals(analysis, self.is_alone) } else { analysis };
        Some(match self.releases {
            Some(top) if !matches!(analysis.status, Status::Failed(_)) => {
                let joint = self.joint_fixes.iter().find(|group| fix.fix_id().is_some_and(|id| group.contains(&id)));
                pipeline
                    .with_joint_releases(analysis, top, joint.map_or(&[], Vec::as_slice))
                    .unwrap_or_else(|error| pipeline.failure(fix, error))
            }
            _ => analysis,
        })
    }

    fn fix(&self, job: &Job) -> Result<Option<Subject>> {
        let repo = self.workspace.repo();
        let mut fix = match job {
            Job::Named(listed) => {
                let id = listed.fault.clone().map_or_else(
                    || self.ids[listed.name.as_str()].clone().map_err(|error| placed(listed, error)),
                    Err,
                )?;
                Fix { reported: listed.reported, ..repo.fix(id)? }.into()
            }
            Job::Scanned(id) => repo.fix(*id)?.into(),
            Job::Uncommitted(_, fix) => Subject::clone(fix),
        };
        if let (Job::Scanned(_), Some(selector), Subject::Fix(fix)) = (job, &self.selector, &mut fix) {
            let is_bug = self.tracker.as_ref().and_then(|tracker| tracker.is_bug(&fix.message));
            let Some(selection) = selector.select(repo, self.workspace.options(), fix, is_bug)? else {
                return Ok(None);
            };
            (fix.selected_by, fix.grounds) = (selection.by, Some(selection.grounds));
        }
        let tracked = self.tracker.as_ref().and_then(|tracker| tracker.reported(fix.message()));
        let reported =
            self.reported.or(fix.reported()).or(tracked).or(self.advisory.and_then(|advisory| advisory.reported));
        fix.set_report(
            reported.filter(|_| self.filters_by_date),
            self.advisory.map(Advisory::words).unwrap_or_default(),
        );
        Ok(Some(fix))
    }
}

fn placed(listed: &Listed, error: Error) -> Error {
    if listed.place.is_empty() { error } else { Error { message: format!("{}: {error}", listed.place), ..error } }
}
