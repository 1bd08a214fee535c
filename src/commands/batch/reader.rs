//! Turns the jobs of one repository into prepared subjects.

use std::collections::HashMap;

use super::job::{Job, at_entry};
use crate::base::error::{Error, Result};
use crate::commands::command::FixFilter;
use crate::data::{Analysis, Fix, Id, Subject};
use crate::engine::select::FixSelector;
use crate::input::ListedFix;
use crate::session::{BugReports, PreparedSubject, Session, SubjectPreparer};

/// Reads the subject of each job in one repository. The threads of a batch share one.
pub struct JobReader<'a> {
    session: &'a Session,
    preparer: SubjectPreparer<'a>,
    /// The commit of each name in the jobs. They are resolved together, which is much faster than one by one.
    resolved_names: HashMap<&'a str, Result<Id>>,
    /// This is made only when there are commits to scan, since it compiles many patterns.
    selector: Option<FixSelector>,
}

impl<'a> JobReader<'a> {
    pub fn new(session: &'a Session, jobs: &'a [Job], filter: &FixFilter, reports: &'a BugReports) -> Result<Self> {
        let usable_entries = jobs.iter().filter_map(Job::listed).filter(|entry| entry.fault.is_none());
        let names: Vec<&str> = usable_entries.map(|entry| entry.name.as_str()).collect();
        let resolved_names = names.iter().copied().zip(session.repo().resolve_all(&names)?).collect();
        let scans_commits = jobs.iter().any(|job| job.scanned_id().is_some());
        let selector = if scans_commits { Some(filter.selector(session)?) } else { None };
        let preparer = SubjectPreparer::new(session, reports, jobs.first().and_then(Job::repo_name))?;
        Ok(Self { session, preparer, resolved_names, selector })
    }

    /// Returns the job's subject, or `None` for a scanned commit that is no fix.
    pub fn read(&self, job: &Job) -> Result<Option<PreparedSubject>> {
        let subject = match job {
            Job::Named(entry) => Subject::Fix(self.listed_fix(entry)?),
            Job::Scanned(id) => {
                let selector = self.selector.as_ref().expect("scanned commits come with a selector");
                let fix = self.preparer.read_and_select(*id, selector)?;
                if fix.grounds.is_none() {
                    return Ok(None);
                }
                Subject::Fix(fix)
            }
            Job::WithoutCommit { subject, .. } => Subject::clone(subject),
        };
        Ok(Some(self.preparer.prepare(subject)))
    }

    /// Returns the record of a job whose subject could not be read.
    pub fn failure(&self, job: &Job, error: Error) -> Analysis {
        self.session.failure(Fix { id: job.scanned_id(), ..Fix::default() }.into(), error)
    }

    fn listed_fix(&self, entry: &ListedFix) -> Result<Fix> {
        if let Some(fault) = &entry.fault {
            return Err(fault.clone());
        }
        let id = self.resolved_names[entry.name.as_str()].clone().map_err(|error| at_entry(entry, error))?;
        Ok(Fix { reported: entry.reported, ..self.session.repo().fix(id)? })
    }
}
