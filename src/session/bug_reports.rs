//! Prepares a subject with what is known from outside the repository: whether it is a bug, and when it was reported.

use super::analyzer::Session;
use crate::base::error::Result;
use crate::data::{Fix, Id, Subject};
use crate::engine::select::{FixSelector, IssueLookup, Issues};
use crate::input::Advisory;

/// What the user supplied about the bugs of a run. The default is nothing.
#[derive(Default)]
pub struct BugReports {
    /// The date of `--reported`, in seconds since the epoch. It holds for every subject.
    pub reported: Option<i64>,
    /// The issues that were exported from a tracker.
    pub issues: Issues,
    pub advisory: Option<Advisory>,
    pub date_filter: DateFilter,
}

/// Whether a commit that was written after the bug's report is ruled out as its culprit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DateFilter {
    #[default]
    On,
    /// No report date is applied, wherever it comes from.
    Off,
}

/// A subject that is ready for the stages.
pub struct PreparedSubject {
    pub subject: Subject,
    /// Says why the subject may lack a report date that the user meant it to have.
    pub warning: Option<String>,
}

/// A subject of which nothing is known from outside the repository needs no preparing.
impl From<Subject> for PreparedSubject {
    fn from(subject: Subject) -> Self {
        Self { subject, warning: None }
    }
}

/// Applies the bug reports of a run to the commits and subjects of one session.
pub struct SubjectPreparer<'a> {
    session: &'a Session,
    reports: &'a BugReports,
    /// The exported issues as this repository's messages cite them, or `None` when there are none.
    tracker: Option<IssueLookup<'a>>,
}

impl<'a> SubjectPreparer<'a> {
    /// `repo_name` is what a list of fixes calls the repository, which helps to tell its issues from those of others.
    pub fn new(session: &'a Session, reports: &'a BugReports, repo_name: Option<&str>) -> Result<Self> {
        let tracker = if reports.issues.is_empty() {
            None
        } else {
            Some(session.settings.tracker(session.repo(), repo_name, &reports.issues)?)
        };
        Ok(Self { session, reports, tracker })
    }

    /// Reads a commit that may or may not be a fix. The result has `grounds` only if the selector takes it for one.
    pub fn read_and_select(&self, id: Id, selector: &FixSelector) -> Result<Fix> {
        let repo = self.session.repo();
        let mut fix = repo.fix(id)?;
        if let Some(selection) = selector.select(repo, &self.session.options, &fix, self.cites_bug(&fix.message))? {
            fix.selected_by = selection.by;
            fix.grounds = Some(selection.grounds);
        }
        Ok(fix)
    }

    /// Tells whether the issues that a message cites are bugs, or returns `None` when the tracker knows none of them.
    pub fn cites_bug(&self, message: &str) -> Option<bool> {
        self.tracker.as_ref().and_then(|tracker| tracker.is_bug(message))
    }

    /// Gives the subject its report date and the advisory's words.
    pub fn prepare(&self, mut subject: Subject) -> PreparedSubject {
        let reported = self.report_date(subject.reported(), subject.message());
        let description = self.reports.advisory.as_ref().map(Advisory::words).unwrap_or_default();
        subject.set_report(reported, description);
        let warning = match &self.tracker {
            Some(tracker) if reported.is_none() && self.reports.date_filter == DateFilter::On => {
                tracker.ambiguous_link_warning(subject.message())
            }
            _ => None,
        };
        PreparedSubject { subject, warning }
    }

    /// Returns the report date that applies to a subject with this message. It is the first that is known of
    /// `--reported`, the date beside the fix in a list, the date of a cited issue, and the advisory's.
    pub fn report_date(&self, listed: Option<i64>, message: &str) -> Option<i64> {
        if self.reports.date_filter == DateFilter::Off {
            return None;
        }
        let of_issue = self.tracker.as_ref().and_then(|tracker| tracker.reported(message));
        let of_advisory = self.reports.advisory.as_ref().and_then(|advisory| advisory.reported);
        self.reports.reported.or(listed).or(of_issue).or(of_advisory)
    }
}
