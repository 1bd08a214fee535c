//! Reads the JSON Lines of earlier runs, and checks that they suit the run that wants to use them.

use rustc_hash::FxHashSet;

use super::command::{Command, SavedResults};
use super::console::Console;
use crate::base::error::{Error, Result};
use crate::base::threads::in_order;
use crate::data::{AnalysisRecord, Id, RecordedStatus, SelectedBy, UNTRACED};
use crate::input::InputFile;
use crate::repo::Repo;
use crate::report::ResultsReader;
use crate::session::Session;

/// Returns the records of all the files. Under `--strict`, those of weakly selected fixes are left out.
pub fn read(command: &Command, saved: &SavedResults, console: &mut Console) -> Result<Vec<AnalysisRecord>> {
    let mut results = ResultsReader::default();
    for path in &saved.files {
        results.add(&InputFile::read(path)?)?;
    }
    console.warnings(&results.warnings());
    let mut records = results.records;
    if command.filter.strict == Some(true) {
        records.retain(|record| !is_weakly_selected(record));
    }
    Ok(records)
}

/// Tells whether only a keyword or the classifier took the record's commit for a fix.
fn is_weakly_selected(record: &AnalysisRecord) -> bool {
    record.fix.is_selected_by(&SelectedBy::WEAK)
}

pub fn has_failed(record: &AnalysisRecord) -> bool {
    record.status == RecordedStatus::Error
}

/// Returns the ids of the fixes that were analysed without an error.
pub fn analyzed_fixes(records: &[AnalysisRecord]) -> impl Iterator<Item = Id> {
    records.iter().filter(|record| !has_failed(record)).filter_map(|record| record.fix.commit_id())
}

/// Refuses the results of `--list`, for an output that needs culprits.
pub fn refuse_untraced(records: &[AnalysisRecord]) -> Result<()> {
    if records.iter().any(|record| record.reason.as_deref() == Some(UNTRACED)) {
        return Err(Error::new("the results come from --list, which names no culprits")
            .hint("trace those fixes with --input in place of --results"));
    }
    Ok(())
}

/// Refuses results that name a fix which this repository does not have.
pub fn refuse_foreign_fixes(repo: &Repo, records: &[AnalysisRecord]) -> Result<()> {
    match analyzed_fixes(records).find(|&id| repo.commit(id).is_err()) {
        Some(id) => Err(Error::new(format!("the results name the fix {id}, which is not in this repository"))),
        None => Ok(()),
    }
}

/// Returns how many of the commits are fixes that have no record.
pub fn count_missing_fixes(
    command: &Command,
    session: &Session,
    records: &[AnalysisRecord],
    commits: &[Id],
) -> Result<usize> {
    let repo = session.repo();
    let recorded: FxHashSet<Id> = records.iter().filter_map(|record| record.fix.commit_id()).collect();
    // Results with no weakly selected fix are taken to come from a run under --strict.
    let was_strict = !records.iter().any(is_weakly_selected);
    let selector = session.settings.selector(repo, Some(was_strict))?;
    let is_missing = |&id: &Id| -> Result<bool> {
        Ok(!recorded.contains(&id) && selector.select(repo, &session.options, &repo.fix(id)?, None)?.is_some())
    };
    let mut missing = 0;
    in_order(commits, session.thread_count(command.threads), is_missing, |_, is_missing| {
        missing += usize::from(is_missing?);
        Ok(())
    })?;
    Ok(missing)
}
