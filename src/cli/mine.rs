//! The main command: find the culprit of each fix, and write the results as they come.

use std::path::PathBuf;
use std::sync::Arc;

use super::advised;
use super::args::Invocation;
use super::console::Console;
use super::jobs::{self, Job, Origin};
use super::maintain::Task;
use super::mode::Mode;
use super::output_file::{OutputFile, refuse_overwriting};
use super::resume::Resumed;
use super::worker::{Clones, Outcome, Worker};
use super::workspace::Workspace;
use super::writers::Shape;
use super::{digest, idle};
use crate::base::error::{Error, Result};
use crate::data::{Analysis, Goal, Method, SelectedBy, Status};
use crate::engine::select::Issues;
use crate::input::{Advisory, Source, read_issues};
use crate::render::counted;
use crate::report::{Format, Record, Report};
use crate::session::settings::Settings;
use crate::text::dates;

/// Whether every fix ran.
pub fn run(invocation: &Invocation, console: &mut Console) -> Result<bool> {
    let args = &invocation.args;
    super::proving::check(args)?;
    let here = match &args.choice.repos {
        Some(repos) if !repos.is_dir() => {
            return Err(Error::new(format!("--repos: '{}' is not a folder", repos.display())));
        }
        Some(_) => None,
        None => Some(Workspace::open(None, &invocation.choices())?),
    };
    let settings = match &here {
        Some(here) => here.settings.clone(),
        None => Arc::new(Settings::without_repository()?),
    };
    let config = &settings.config;
    console.configure(config)?;
    here.iter().for_each(|here| console.warnings(&here.warnings));
    let shape = Shape::new(invocation, &settings)?;
    let advisory = args.method.advisory.as_deref().map(|path| Advisory::read(&Source::read(path)?)).transpose()?;
    advisory.iter().for_each(|advisory| console.warnings(&advisory.warnings));
    let (origin, mut jobs) = match super::symptom::job(args, here.as_ref())? {
        Some(job) => (Origin::Arguments, vec![job]),
        None => jobs::gather(args, here.as_ref().map(Workspace::repo), advisory.as_ref(), console)?,
    };
    let here = here.map(Arc::new);
    let chosen = args.method.algorithm.map(|algorithm| Method::new(algorithm, Goal::Regression, false));
    let method = here.as_ref().map(|here| here.options().method).or(chosen);
    console.warnings(&idle::warnings(invocation, &idle::Run { shape: &shape, method, origin }));
    let clones = here
        .clone()
        .map_or_else(|| Clones::Below(args.choice.repos.clone().unwrap_or_default(), Vec::new()), Clones::Here);
    let runs_a_test = args.proving.run.is_some();
    if runs_a_test && jobs.len() > 1 {
        return Err(Error::usage("--run takes one fix, and the advisory names several").hint("name the one to test"));
    }
    let (releases, arrivals) = if runs_a_test { (None, false) } else { (shape.releases, shape.arrivals) };
    let mut worker = Worker { advisory, releases, arrivals, ..worker(invocation, clones, console)? };
    if origin == Origin::List && jobs.is_empty() {
        console.say("warning", "the input lists no fixes");
    }
    super::oracle::warn_of_messages(invocation, method, &jobs, console);
    if let Some(most) = args.choice.max_count {
        jobs.truncate(worker.jobs_for(most, &jobs, console)?);
    }
    if jobs.len() > 1 && shape.releases.is_some() && (worker.advisory.is_some() || shape.format == Format::Osv) {
        worker.joint_fixes = advised::groups(&mut worker, &jobs, console)?;
    }
    let digest = digest::of_run(&worker, &shape, &jobs);
    if let Some((share, shares)) = args.batch.shard {
        jobs = jobs.into_iter().skip(share - 1).step_by(shares).collect();
    }
    let terminal = args.batch.output.is_none() && console.is_terminal(config)?;
    let repo = here.as_deref().map(Workspace::repo);
    let mut report = shape.report(invocation, &settings, repo, terminal, worker.advisory.as_ref())?;

    let (mut totals, mut fresh) = (Totals::default(), true);
    if let Some(path) = &args.batch.output {
        let inputs = inputs(invocation, here.as_deref(), &settings, &jobs);
        refuse_overwriting(path, inputs)?;
        let (mut file, mut digests) = (OutputFile::open(path)?, Vec::new());
        if args.batch.resume {
            let resumed = Resumed::read(path, &mut *report, &digest)?;
            totals = check_written(&mut worker, &jobs, &resumed, &mut *report, console)?;
            console.warnings(resumed.warning().as_slice());
            (file.kept, fresh) = (resumed.kept, resumed.kept == 0);
            digests.extend(resumed.digests.into_iter().filter(|found| *found != digest && totals.selected > 0));
        }
        digests.push(digest.clone());
        if !report.has_room_for_options() {
            file.note_digests(&digests)?;
        }
        console.write_to(file);
    } else if shape.format == Format::Text && shape.mode != Mode::Trailer && args.reach.todo.is_none() && !runs_a_test {
        console.page(config)?;
    }

    if let (Some(here), Mode::Backport | Mode::FixesOf | Mode::Check) = (&here, shape.mode) {
        let reports = &crate::session::BugReports { issues: std::mem::take(&mut worker.issues), ..Default::default() };
        let task = Task { invocation, here, shape: &shape, origin, jobs: &jobs, reports, digest: &digest, terminal };
        match (shape.mode, args.reach.backport.as_ref().or(args.reach.fixes_of.as_ref())) {
            (Mode::Backport, Some(branch)) => return task.backport(branch, console),
            (Mode::FixesOf, Some(commit)) => return task.fixes_of(commit, &mut *report, console),
            (Mode::Check, _) => return task.check(console),
            _ => {}
        }
    }
    let mut out = String::new();
    if fresh {
        report.begin(&mut out);
    }
    let (single, remaining) = (origin == Origin::Arguments && jobs.len() == 1, &jobs[totals.scanned..]);
    let title = if origin == Origin::Range { "Scanning commits" } else { "Tracing fixes" };
    console.start_progress(title, remaining.len(), invocation.flag("progress").or(settings.output.progress));
    let mut only_failure = None;
    worker.work(remaining, shape.mode != Mode::List, console, |Outcome { job, workspace, analysis }, console| {
        totals.scanned += 1;
        let settle = |analysis| super::proving::settle(invocation, workspace, analysis, &shape, console);
        if let Some(analysis) = &analysis.map(settle).transpose()? {
            totals.count(analysis, analysis.status == Status::Found, matches!(analysis.status, Status::Failed(_)));
            if let (true, Status::Failed(reason)) = (single, &analysis.status) {
                let failure = Error { hints: analysis.hints.clone(), ..Error::new(reason) };
                if console.would_replace_a_file() {
                    return Err(failure);
                }
                only_failure = Some(failure);
            }
            let (repo, fields) =
                (workspace.map(Workspace::repo), job.listed().and_then(|listed| listed.fields.as_ref()));
            if only_failure.is_none() || shape.format != Format::Text {
                report.record(
                    &Record {
                        analysis,
                        repo,
                        repo_name: job.repo_name(),
                        given: job.given(),
                        fields,
                        options_digest: &digest,
                    },
                    &mut out,
                )?;
                console.write(&std::mem::take(&mut out))?;
            }
            if only_failure.is_none() {
                console.warnings(report.remark(analysis).as_slice());
                comment(analysis, single, !matches!(shape.format, Format::Json | Format::Csv), console);
            }
        }
        console.advance();
        Ok(())
    })?;
    report.end(&mut out)?;
    console.end_progress();
    console.write(&out)?;
    console.warnings(report.warnings());
    if origin == Origin::Range {
        if here.is_some_and(|here| {
            here.repo().is_shallow()
                && jobs.iter().any(|job| matches!(job, Job::Scanned(id) if here.repo().is_shallow_boundary(*id)))
        }) {
            console.say("warning", "the range reaches the end of this shallow clone, so older fixes are missing");
        }
        console.remark(&totals.sentence(shape.mode != Mode::List));
    }
    only_failure.map_or(Ok(totals.failed == 0), Err)
}

pub fn worker<'a>(invocation: &'a Invocation, clones: Clones, console: &mut Console) -> Result<Worker<'a>> {
    let method = &invocation.args.method;
    let reported = method
        .reported
        .as_deref()
        .map(|text| dates::parse_typed(text).map_err(|cause| Error::new(format!("--reported: '{text}': {cause}"))));
    let mut issues = Issues::default();
    for path in &method.issues {
        let source = Source::read(path)?;
        let exported = read_issues(&source)?;
        if exported.is_empty() {
            console.say("warning", &format!("'{}' lists no issues, so it gives no report dates", source.name));
        }
        issues.add(exported);
    }
    Ok(Worker {
        invocation,
        clones,
        reported: reported.transpose()?.map(|moment| moment.end()),
        issues,
        advisory: None,
        joint_fixes: Vec::new(),
        releases: None,
        arrivals: false,
    })
}

/// Every file that the run reads, with what it is to the run.
pub fn inputs(
    invocation: &Invocation,
    here: Option<&Workspace>,
    settings: &Settings,
    jobs: &[Job],
) -> Vec<(String, PathBuf)> {
    let mut inputs = invocation.files_besides(&["output"]);
    inputs.extend(settings.files(here.map(Workspace::repo), &invocation.choices()));
    if let (Some(here), [Job::Uncommitted(_, fix)]) = (here, jobs) {
        let changed = fix.uncommitted_changes().iter();
        inputs.extend(
            changed.map(|change| ("part of the fix".into(), here.repo().path_from_top(&change.path().to_string()))),
        );
    }
    inputs
}

/// Checks that the file's records are exactly the first ones that these jobs give, and counts them.
fn check_written(
    worker: &mut Worker<'_>,
    jobs: &[Job],
    file: &Resumed<'_>,
    report: &mut dyn Report,
    console: &mut Console,
) -> Result<Totals> {
    let mismatch = || file.refusal("it holds other fixes than this command selects");
    let covered = match (file.records.last(), jobs.first()) {
        (Some(last), Some(Job::Scanned(_))) => {
            jobs.iter()
                .position(|job| matches!(job, Job::Scanned(id) if Some(*id) == last.id()))
                .ok_or_else(mismatch)?
                + 1
        }
        _ => file.records.len(),
    };
    let (mut totals, mut records) = (Totals { scanned: covered, ..Totals::default() }, file.records.iter());
    worker.work(jobs.get(..covered).ok_or_else(mismatch)?, false, console, |Outcome { job, analysis, .. }, _| {
        let Some(analysis) = analysis else { return Ok(()) };
        let written = records.next().ok_or_else(mismatch)?;
        let unnamed = analysis.subject.fix_id().is_none() && written.failed;
        if !(unnamed
            || written.fix.contains(job.given()) && !job.given().is_empty()
            || (analysis.subject.fix_id().is_some() && analysis.subject.fix_id() == written.id()))
        {
            return Err(mismatch());
        }
        if !written.failed {
            let (repo_name, fields) = (job.repo_name(), job.listed().and_then(|listed| listed.fields.as_ref()));
            let now =
                Record { analysis: &analysis, repo: None, repo_name, given: job.given(), fields, options_digest: "" };
            file.check_question(written, &now, report)?;
        }
        totals.count(&analysis, written.answered, written.failed);
        Ok(())
    })?;
    if records.next().is_some() { Err(mismatch()) } else { Ok(totals) }
}

/// What standard error has to say about one result.
pub fn comment(analysis: &Analysis, single: bool, with_warnings: bool, console: &mut Console) {
    let fix = analysis
        .subject
        .fix_id()
        .filter(|_| !single)
        .map(|id| format!("{}: ", id.to_hex_with_len(12)))
        .unwrap_or_default();
    if let Status::Failed(reason) = &analysis.status {
        console.say("error", &format!("{fix}{reason}"));
    }
    for warning in analysis.warnings.iter().filter(|warning| with_warnings && *warning != crate::data::MERGE_NOTE) {
        console.say("warning", &format!("{fix}{warning}"));
    }
    console.hints(&analysis.hints);
}

#[derive(Default)]
struct Totals {
    scanned: usize,
    selected: usize,
    by_keyword: usize,
    by_classifier: usize,
    answered: usize,
    failed: usize,
}

impl Totals {
    fn count(&mut self, analysis: &Analysis, answered: bool, failed: bool) {
        self.selected += 1;
        self.by_keyword += usize::from(analysis.subject.selected_by() == SelectedBy::Keyword);
        self.by_classifier += usize::from(analysis.subject.selected_by() == SelectedBy::Classifier);
        self.answered += usize::from(answered);
        self.failed += usize::from(failed);
    }

    fn sentence(&self, traced: bool) -> String {
        let part = |shown: bool, text: String| if shown { text } else { String::new() };
        let weak = [(self.by_keyword, "by keyword only"), (self.by_classifier, "by the classifier")];
        let weak: Vec<String> =
            weak.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!("{count} {how}")).collect();
        format!(
            "{} scanned, {} selected{}{}{}",
            counted(self.scanned, "commit", "commits"),
            counted(self.selected, "fix", "fixes"),
            part(!weak.is_empty(), format!(" ({})", weak.join(", "))),
            part(traced, format!(", {} answered", self.answered)),
            part(self.failed > 0, format!(", {} failed", self.failed)),
        )
    }
}
