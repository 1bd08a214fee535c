//! Turns the input of a command into its jobs.

use super::job::Job;
use super::{advisory, guesses, oracle};
use crate::base::error::{Error, Result};
use crate::commands::command::{Action, Command, Input, ListSource, SymptomOptions};
use crate::commands::console::Console;
use crate::engine::gather::BugDescription;
use crate::input::{Advisory, InputFile, ListedFix, read_fixes};
use crate::repo::Repo;
use crate::session::{DateFilter, Session, UncommittedChange};

/// Returns the jobs in the order of their records. `session` is `None` under `--repos`, which only a list can go with.
pub fn collect_jobs(
    command: &Command,
    session: Option<&Session>,
    advisory: Option<&Advisory>,
    console: &mut Console,
) -> Result<Vec<Job>> {
    match (&command.input, session) {
        (Input::Invalid(error), _) => Err(error.clone()),
        (Input::List(source), _) => listed_jobs(command, source, console),
        (_, None) => Err(Error::usage("--repos needs --input or --stdin")),
        (Input::DefaultFix, Some(session)) => {
            let revisions = match advisory {
                Some(advisory) => advisory::default_fixes(session.repo(), advisory, console)?,
                None => vec!["HEAD".to_owned()],
            };
            named_jobs(session.repo(), &revisions)
        }
        (Input::Commits(revisions), Some(session)) => named_jobs(session.repo(), revisions),
        (Input::Range(range), Some(session)) => {
            Ok(range.commits(session.repo())?.into_iter().map(Job::Scanned).collect())
        }
        (Input::Uncommitted { change, message }, Some(session)) => {
            Ok(vec![uncommitted_job(session, change, message.as_deref())?])
        }
        (Input::Symptom(symptom), Some(session)) => Ok(vec![symptom_job(session, symptom)?]),
        (Input::Results(_) | Input::LeftToAction, Some(_)) => Ok(Vec::new()),
    }
}

/// Returns a job for each entry of a list. A bad entry becomes a job too, whose record reports the fault.
pub fn listed_jobs(command: &Command, source: &ListSource, console: &mut Console) -> Result<Vec<Job>> {
    let entries = read_fixes(&InputFile::read(source.path())?)?;
    let applies_listed_dates = command.reports.date_filter == DateFilter::On
        && command.reports.reported.is_none()
        && !matches!(command.action, Action::List);
    if applies_listed_dates {
        oracle::warn_of_dates(&entries, console);
    }
    Ok(entries.into_iter().map(|entry| Job::Named(Box::new(entry))).collect())
}

/// Returns a job for each revision of the command line. Here a bad one stops the run.
fn named_jobs(repo: &Repo, revisions: &[String]) -> Result<Vec<Job>> {
    let revisions: Vec<&str> = revisions.iter().map(String::as_str).collect();
    let mut jobs = Vec::new();
    for (revision, resolved) in revisions.iter().zip(repo.resolve_all(&revisions)?) {
        match resolved {
            Ok(id) => jobs.push(Job::Named(Box::new(ListedFix { name: id.to_string(), ..ListedFix::default() }))),
            Err(error) => return Err(guesses::with_advice(repo, revision, error)),
        }
    }
    Ok(jobs)
}

fn uncommitted_job(session: &Session, change: &UncommittedChange, message: Option<&str>) -> Result<Job> {
    let label = match change {
        UncommittedChange::Staged => "(staged)",
        UncommittedChange::WorkTree => "(work tree)",
        UncommittedChange::Patch { .. } => "(patch)",
    };
    Ok(Job::WithoutCommit { label, subject: Box::new(session.uncommitted_fix(change, message)?.into()) })
}

fn symptom_job(session: &Session, symptom: &SymptomOptions) -> Result<Job> {
    let label = match &symptom.trace_file {
        Some(_) => "(trace)",
        None if symptom.lines.is_empty() => "(test)",
        None => "(lines)",
    };
    let subject = session.locate_symptom(&BugDescription {
        lines: symptom.lines.clone(),
        trace: symptom.trace_file.as_deref().map(InputFile::read).transpose()?,
        commit: symptom.commit.clone(),
        good: symptom.good.clone(),
        message: symptom.message.clone().unwrap_or_default(),
    })?;
    Ok(Job::WithoutCommit { label, subject: Box::new(subject) })
}
