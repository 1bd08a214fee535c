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
    WithoutCommit { label: &'static str, subject: Box<Subject> },
}

impl Job {
    pub fn listed(&self) -> Option<&ListedFix> {
        match self {
            Self::Named(listed) => Some(listed),
            Self::Scanned(_) | Self::WithoutCommit { .. } => None,
        }
    }

    pub fn scanned_id(&self) -> Option<Id> {
        match self {
            Self::Scanned(id) => Some(*id),
            Self::Named(_) | Self::WithoutCommit { .. } => None,
        }
    }

    pub fn repo_name(&self) -> Option<&str> {
        self.listed()?.repo.as_deref()
    }

    /// Returns the job's name in a record: what the user wrote, or else its label. A commit of a range has none.
    pub fn given(&self) -> &str {
        match self {
            Self::Named(listed) => &listed.name,
            Self::Scanned(_) => "",
            Self::WithoutCommit { label, .. } => label,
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
            Self::WithoutCommit { .. } => Err(Error::usage("--backport and --fixes-of need fixes that are committed")),
        }
    }

    /// Returns this job's analysis as a writer takes it, with what the input said of the job.
    pub fn report_item<'a>(
        &'a self,
        analysis: &'a Analysis,
        repo: Option<&'a Repo>,
        digest: &'a str,
    ) -> ReportItem<'a> {
        ReportItem {
            analysis,
            repo,
            repo_name: self.repo_name(),
            name_as_given: self.given(),
            input_fields: self.listed().and_then(|listed| listed.fields.as_ref()),
            options_digest: digest,
        }
    }
}

/// Returns the error with the file and line of the entry before its message, if the entry comes from a file.
pub fn at_entry(listed: &ListedFix, error: Error) -> Error {
    if listed.place.is_empty() { error } else { Error { message: format!("{}: {error}", listed.place), ..error } }
}
