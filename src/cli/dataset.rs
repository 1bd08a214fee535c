//! `--dataset`: a row for every commit of a range, from a trace or from saved results.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::args::Invocation;
use super::console::Console;
use super::jobs::{self, Job, Origin};
use super::worker::{Clones, Outcome};
use super::workspace::Workspace;
use super::writers::Shape;
use super::{idle, mine, range, results};
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::{self, DAY, Id, Saved, UNSHALLOW_HINT};
use crate::engine::dataset::{Label, Labels, measure};
use crate::render::counted;
use crate::report::dataset::{self, Row};
use crate::report::{Json, Record};

/// Whether every fix ran.
pub fn run(invocation: &Invocation, console: &mut Console) -> Result<bool> {
    let (args, choice) = (&invocation.args, &invocation.args.choice);
    let here = Arc::new(Workspace::open(None, &invocation.choices())?);
    let (repo, settings) = (here.repo(), &here.settings);
    console.configure(&settings.config)?;
    console.warnings(&here.warnings);
    let (shape, waiting_days) = (Shape::new(invocation, settings)?, settings.waiting_days()?);
    let mut commits = range::commits(repo, &args.revisions, choice.since.as_deref(), choice.until.as_deref())?;
    let mut now = None;
    for &id in &commits {
        now = now.max(repo.commit(id)?.committer.seconds());
    }
    // -n and --author choose rows. Every later fix still labels them, whoever wrote it.
    let rows = rows(invocation, &here, &commits)?;
    commits.truncate(commits.iter().rposition(|id| Some(id) == rows.last()).map_or(0, |last| last + 1));
    results::open_output(invocation, Some(&here), settings, console)?;

    let (mut labels, mut failed) = (Labels::default(), 0);
    let mut take = |saved: &Saved| {
        failed += usize::from(saved.status == data::Outcome::Error);
        labels.add(saved, shape.least_confidence);
    };
    if choice.results.is_empty() {
        trace(invocation, &here, &shape, &commits, &mut take, console)?;
    } else {
        console.warnings(&idle::warnings_of_saved(invocation, &shape));
        read_saved(invocation, &here, &commits, console)?.iter().for_each(take);
    }
    if failed > 0 {
        let failures = counted(failed, "fix", "fixes");
        console.say("warning", &format!("{failures} failed, so some buggy commits may be labelled clean"));
    }

    console.start_progress("Measuring commits", rows.len(), invocation.flag("progress").or(settings.output.progress));
    let metrics = measure(repo, &rows, here.threads(args.batch.jobs), || console.advance())?;
    console.end_progress();
    let (mut out, clean, mut buggy, mut too_recent) = (String::new(), Label::default(), 0, 0);
    dataset::begin(shape.format, &mut out);
    for id in &rows {
        let commit = repo.commit(*id)?;
        let age = now.zip(commit.committer.seconds()).map(|(now, then)| now - then);
        let row = Row {
            commit: &commit,
            author: repo.mailmapped(&commit.author),
            is_merge: repo.parents(*id)?.len() > 1,
            is_fix: labels.fixes.contains(id),
            is_too_recent: age.is_some_and(|age| ((age / DAY) as usize) < waiting_days),
            label: labels.of.get(id).unwrap_or(&clean),
            metrics: metrics.get(id),
        };
        buggy += usize::from(row.label.is_buggy());
        too_recent += usize::from(row.is_too_recent);
        dataset::write(shape.format, &row, &mut out);
        console.write(&std::mem::take(&mut out))?;
    }
    console.write(&out)?;
    let unread = metrics.values().filter(|metrics| metrics.lines.is_none()).count();
    if unread > 0 {
        let commits = counted(unread, "commit", "commits");
        console
            .say("warning", &format!("entropy, la, ld and lt are empty for {commits} with a missing or corrupt file"));
    }
    if repo.is_shallow() {
        console.say("warning", "this clone is shallow, so ndev, age, nuc, exp, rexp and sexp miss the older history");
        console.hints(&[UNSHALLOW_HINT.into()]);
    }
    let (commits, fixes) = (counted(rows.len(), "commit", "commits"), counted(labels.fixes.len(), "fix", "fixes"));
    console.remark(&format!("{commits}, {buggy} buggy by {fixes}, {too_recent} too recent to judge"));
    Ok(failed == 0)
}

fn rows(invocation: &Invocation, here: &Workspace, commits: &[Id]) -> Result<Vec<Id>> {
    let (repo, choice, pathspec) = (here.repo(), &invocation.args.choice, &here.options().pathspec);
    let mut rows = Vec::new();
    for id in range::by_authors(repo, commits.to_vec(), &choice.author)? {
        if Some(rows.len()) == choice.max_count {
            break;
        }
        if pathspec.is_empty() || repo.changes(id)?.iter().any(|change| pathspec.matches(change.path())) {
            rows.push(id);
        }
    }
    Ok(rows)
}

/// The fixes are those of `--input`, or else those among the commits.
fn trace(
    invocation: &Invocation,
    here: &Arc<Workspace>,
    shape: &Shape,
    commits: &[Id],
    mut take: impl FnMut(&Saved),
    console: &mut Console,
) -> Result<()> {
    let choice = &invocation.args.choice;
    let (origin, jobs) = match choice.input.is_some() || choice.stdin {
        true => jobs::gather(&invocation.args, Some(here.repo()), None, console)?,
        false => (Origin::Range, commits.iter().copied().map(Job::Scanned).collect()),
    };
    console.warnings(&idle::warnings(invocation, &idle::Run { shape, method: Some(here.options().method), origin }));
    let (mut worker, mut seen) = (mine::worker(invocation, Clones::Here(here.clone()), console)?, FxHashSet::default());
    console.start_progress("Tracing fixes", jobs.len(), invocation.flag("progress").or(here.settings.output.progress));
    worker.work(&jobs, true, console, |Outcome { job, analysis, .. }, console| {
        if let Some(analysis) = analysis.filter(|analysis| analysis.subject.fix_id().is_none_or(|id| seen.insert(id))) {
            mine::comment(&analysis, false, false, console);
            take(&Record { given: job.given(), ..Record::alone(here.repo(), &analysis) }.saved(Json::USUAL_TOP)?);
        }
        console.advance();
        Ok(())
    })?;
    console.end_progress();
    Ok(())
}

/// The saved fixes that are among the commits. A fix that the results lack would leave its culprit clean, so that warns.
fn read_saved(invocation: &Invocation, here: &Workspace, commits: &[Id], console: &mut Console) -> Result<Vec<Saved>> {
    let (repo, mut records) = (here.repo(), results::read(invocation, console)?);
    results::refuse_untraced(&records)?;
    results::refuse_strangers(repo, &records)?;
    let in_range: FxHashSet<Id> = commits.iter().copied().collect();
    records.retain(|saved| saved.fix.id.is_none_or(|id| in_range.contains(&id.0)));
    let known: FxHashSet<Id> = records.iter().filter_map(|saved| Some(saved.fix.id?.0)).collect();
    let selector = here.settings.selector(repo, Some(!records.iter().any(results::is_weak)))?;
    let is_missing =
        |id: &Id| Ok(!known.contains(id) && selector.select(repo, here.options(), &repo.fix(*id)?, None)?.is_some());
    let mut missing = 0;
    in_order(commits, here.threads(invocation.args.batch.jobs), is_missing, |_, is_missing: Result<bool>| {
        is_missing.map(|is_missing| missing += usize::from(is_missing))
    })?;
    if missing > 0 {
        let fixes = counted(missing, "fix", "fixes");
        console.say(
            "warning",
            &format!("the results lack {fixes} of this range, so some buggy commits may be labelled clean"),
        );
        console.hints(&["give every shard, and the range of the run that wrote them".to_owned()]);
    }
    Ok(records)
}
