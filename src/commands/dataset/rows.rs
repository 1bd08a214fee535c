//! Chooses the commits of a dataset, and writes their rows.

use std::sync::Arc;

use super::labelling::{LabelledHistory, label_commits};
use super::origin;
use crate::base::error::Result;
use crate::commands::command::Command;
use crate::commands::console::Console;
use crate::commands::context::RunContext;
use crate::commands::outcome::ActionOutcome;
use crate::commands::range::RevisionRange;
use crate::data::{DAY, Id, UNSHALLOW_HINT};
use crate::engine::dataset::{BugLabel, BugLabels, measure};
use crate::render::counted;
use crate::repo::Repo;
use crate::report::dataset::{self, DatasetOrigin, DatasetRow};
use crate::session::Session;

/// Tells which commits are too recent to judge, because their bugs have had too little time to be fixed.
struct WaitingPeriod {
    days: usize,
    /// The date of the newest commit of the range, which stands for the present.
    end: Option<i64>,
}

/// How many rows of each kind were written.
#[derive(Default)]
struct RowCounts {
    buggy: usize,
    too_recent: usize,
    /// The rows whose counts of lines are empty, since a file could not be read.
    unmeasured: usize,
}

pub fn run(command: &Command, range: &RevisionRange, console: &mut Console) -> Result<ActionOutcome> {
    let session = Arc::new(Session::open_here(&command.session_choices())?);
    let context = RunContext::new(command, Some(session.clone()), console)?;
    let repo = session.repo();
    let days = session.settings.waiting_days()?;
    let commits = range.commits_of_any_author(repo)?;
    let waiting = WaitingPeriod { days, end: newest_date(repo, &commits)? };

    // -n and --author choose the rows. Every later fix still labels them, whoever wrote it.
    let rows = choose_rows(&session, range, &commits, command.filter.max_count)?;
    let oldest_row = commits.iter().rposition(|id| Some(id) == rows.last());
    let from_oldest_row = &commits[..oldest_row.map_or(0, |position| position + 1)];
    if let Some(file) = context.open_output_file(Vec::new())? {
        console.write_to(file);
    }

    let LabelledHistory { labels, failures, digests } = label_commits(&context, &session, from_oldest_row, console)?;
    let origin = origin::describe(command, &session, &commits, digests)?;
    if failures > 0 {
        let fixes = counted(failures, "fix", "fixes");
        console.warn(&format!("{fixes} failed, so some buggy commits may be labelled clean"));
    }
    let counts = write_rows(&context, &session, &rows, &labels, &waiting, &origin, console)?;
    warn_of_gaps(repo, &counts, console);
    console.remark(&format!(
        "{}, {} buggy, {} too recent to judge; {} traced",
        counted(rows.len(), "commit", "commits"),
        counts.buggy,
        counts.too_recent,
        counted(labels.fixes.len(), "fix", "fixes"),
    ));
    if counts.too_recent == rows.len() && !rows.is_empty() {
        console.hint("bugs take time to be found; let the range go on further, or lower szz.dataset.wait");
    }
    Ok(ActionOutcome::from_failures(failures))
}

fn newest_date(repo: &Repo, commits: &[Id]) -> Result<Option<i64>> {
    let mut newest = None;
    for &id in commits {
        newest = newest.max(repo.commit(id)?.committer.seconds());
    }
    Ok(newest)
}

impl WaitingPeriod {
    fn covers(&self, date: Option<i64>) -> bool {
        self.end.zip(date).is_some_and(|(end, date)| (((end - date) / DAY) as usize) < self.days)
    }
}

/// Returns the first `max_count` commits that are by the chosen authors and change one of the chosen paths.
fn choose_rows(session: &Session, range: &RevisionRange, commits: &[Id], max_count: Option<usize>) -> Result<Vec<Id>> {
    let repo = session.repo();
    let pathspec = &session.options.pathspec;
    let mut rows = Vec::new();
    for id in range.keep_chosen_authors(repo, commits.to_vec())? {
        if Some(rows.len()) == max_count {
            break;
        }
        if pathspec.is_empty() || repo.changes(id)?.iter().any(|change| pathspec.matches(change.path())) {
            rows.push(id);
        }
    }
    Ok(rows)
}

/// Measures the commits, and writes a row for each.
fn write_rows(
    context: &RunContext<'_>,
    session: &Session,
    rows: &[Id],
    labels: &BugLabels,
    waiting: &WaitingPeriod,
    origin: &DatasetOrigin,
    console: &mut Console,
) -> Result<RowCounts> {
    let repo = session.repo();
    console.start_progress("Measuring commits", rows.len(), context.wants_progress());
    let metrics = measure(repo, rows, session.thread_count(context.command.threads), || console.advance())?;
    console.end_progress();

    let unmeasured = metrics.values().filter(|metrics| metrics.lines.is_none()).count();
    let mut counts = RowCounts { unmeasured, ..RowCounts::default() };
    let clean = BugLabel::default();
    let mut text = String::new();
    dataset::begin(context.plan.format, &mut text);
    for id in rows {
        let commit = repo.commit(*id)?;
        let row = DatasetRow {
            commit: &commit,
            author: repo.mailmapped(&commit.author),
            is_merge: repo.parents(*id)?.len() > 1,
            is_fix: labels.fixes.contains(id),
            is_too_recent: waiting.covers(commit.committer.seconds()),
            label: labels.by_commit.get(id).unwrap_or(&clean),
            metrics: metrics.get(id),
            origin,
        };
        counts.buggy += usize::from(row.label.is_buggy());
        counts.too_recent += usize::from(row.is_too_recent);
        dataset::write(context.plan.format, &row, &mut text);
        console.write(&std::mem::take(&mut text))?;
    }
    console.write(&text)?;
    Ok(counts)
}

/// Warns of the columns that are empty or too low because the clone lacks something.
fn warn_of_gaps(repo: &Repo, counts: &RowCounts, console: &mut Console) {
    if counts.unmeasured > 0 {
        let commits = counted(counts.unmeasured, "commit", "commits");
        console.warn(&format!("entropy, la, ld and lt are empty for {commits} with a missing or corrupt file"));
    }
    if repo.is_shallow() {
        console.warn("this clone is shallow, so ndev, age, nuc, exp, rexp and sexp miss the older history");
        console.hint(UNSHALLOW_HINT);
    }
}
