//! Defines one item of a batch.

use crate::base::error::{Error, Result};
use crate::data::{Analysis, Id, Subject};
use crate::input::ListedFix;
use crate::repo::Repo;
use crate::report::ReportItem;

/// One thing to work on. Each job gives one analysis, except a scanned commit that turns out to be no fix.
pub enum Job {
    /// A commit that the user takes to be a fix, on the command line or in a list.
    Named(Box<ListedFix>),
    /// A commit of a range, which may or may not be a fix.
    Scanned(Id),
    /// An uncommitted fix or a symptom. It has no id, so its record goes by a label such as `(staged)`.
    Uncommitted { label: &'static str, subject: Box<Subject> },
}

impl Job {
    pub fn listed(&self) -> Option<&ListedFix> {
        match self {
            Self::Named(listed) => Some(listed),
            Self::Scanned(_) | Self::Uncommitted { .. } => None,
        }
    }

    pub fn scanned_id(&self) -> Option<Id> {
        match self {
            Self::Scanned(id) => Some(*id),
            Self::Named(_) | Self::Uncommitted { .. } => None,
        }
    }

    pub fn repo_name(&self) -> Option<&str> {
        self.listed()?.repo.as_deref()
    }

    /// Returns what the user wrote for this job, which is nothing for a commit of a range.
    pub fn given(&self) -> &str {
        match self {
            Self::Named(listed) => &listed.name,
            Self::Scanned(_) => "",
            Self::Uncommitted { label, .. } => label,
        }
    }

    /// Returns the job's commit, for an action that can work on nothing else.
    pub fn commit(&self, repo: &Repo) -> Result<Id> {
        match self {
            Self::Scanned(id) => Ok(*id),
            Self::Named(listed) => match &listed.fault {
                Some(fault) => Err(fault.clone()),
                None => repo.resolve(&listed.name),
            },
            Self::Uncommitted { .. } => Err(Error::usage("only commits can be picked or fixed later")),
        }
    }

    /// Returns this job's analysis as a writer takes it, with what the input said of the job.
    pub fn record<'a>(&'a self, analysis: &'a Analysis, repo: Option<&'a Repo>, digest: &'a str) -> ReportItem<'a> {
        ReportItem {
            analysis,
            repo,
            repo_name: self.repo_name(),
            given: self.given(),
            fields: self.listed().and_then(|listed| listed.fields.as_ref()),
            options_digest: digest,
        }
    }
}

/// Returns the error with the file and line of the entry before its message, if the entry comes from a file.
pub fn at_entry(listed: &ListedFix, error: Error) -> Error {
    if listed.place.is_empty() { error } else { Error { message: format!("{}: {error}", listed.place), ..error } }
}
