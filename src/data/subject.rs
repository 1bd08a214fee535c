//! What an analysis starts from: a fix, or some sign of a bug that has no fix yet.

use super::{Change, Fix, Id, SelectedBy, Signature, Symptom, subject_line_of};

/// The thing whose culprit is wanted.
#[derive(Debug, Clone)]
pub enum Subject {
    /// A commit or an uncommitted change that repairs the bug.
    Fix(Fix),
    /// Lines that the user suspects, from `-L`.
    Lines(Symptom),
    /// The frames of a crash or of a compiler's error, from `--trace`.
    Trace { file_name: String, symptom: Symptom },
    /// Nothing but a command that fails, from `--run` with `--good`.
    Test(Symptom),
}

impl Subject {
    /// Returns the fix, or `None` for a bug that has none yet.
    pub fn fix(&self) -> Option<&Fix> {
        match self {
            Self::Fix(fix) => Some(fix),
            Self::Lines(_) | Self::Trace { .. } | Self::Test(_) => None,
        }
    }

    /// Returns what is known of a bug that has no fix yet, or `None` for a fix.
    pub fn symptom(&self) -> Option<&Symptom> {
        match self {
            Self::Fix(_) => None,
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => Some(symptom),
        }
    }

    /// Returns the id of the fix, or `None` unless the subject is a fix that has been committed.
    pub fn fix_id(&self) -> Option<Id> {
        self.fix()?.id
    }

    /// Returns the commit in which the bug is studied: the fix's first parent, or the commit that shows the symptom.
    /// A fix that is a first commit, or that could not be read, has none.
    pub fn buggy_commit(&self) -> Option<Id> {
        match self {
            Self::Fix(fix) => fix.parents.first().copied(),
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => Some(symptom.commit),
        }
    }

    pub fn is_merge(&self) -> bool {
        self.fix().is_some_and(|fix| fix.parents.len() > 1)
    }

    /// Returns the fix's message, or the user's words about the symptom.
    pub fn message(&self) -> &str {
        match self {
            Self::Fix(fix) => &fix.message,
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => &symptom.message,
        }
    }

    #[must_use]
    pub fn with_message(mut self, message: String) -> Self {
        match &mut self {
            Self::Fix(fix) => fix.message = message,
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => symptom.message = message,
        }
        self
    }

    /// Returns the first paragraph of the message, on one line.
    pub fn subject_line(&self) -> String {
        subject_line_of(self.message())
    }

    /// Returns who wrote the fix.
    pub fn author(&self) -> Option<&Signature> {
        self.fix().map(|fix| &fix.author)
    }

    /// Returns why the commit was taken as a fix. A symptom is always the user's own choice.
    pub fn selected_by(&self) -> SelectedBy {
        self.fix().map_or(SelectedBy::Argument, |fix| fix.selected_by)
    }

    /// Returns the files that an uncommitted fix changes, and nothing for any other subject.
    pub fn uncommitted_changes(&self) -> &[Change] {
        self.fix().and_then(|fix| fix.uncommitted.as_deref()).unwrap_or_default()
    }

    /// Returns the issues that the fix cites.
    pub fn issues(&self) -> &[String] {
        self.fix().map_or(&[], |fix| &fix.issues)
    }

    /// Returns when the bug was reported, in seconds since the epoch.
    pub fn reported(&self) -> Option<i64> {
        match self {
            Self::Fix(fix) => fix.reported,
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => symptom.reported,
        }
    }

    /// Returns an advisory's words about the bug, which are empty when there is no advisory.
    pub fn description(&self) -> &str {
        match self {
            Self::Fix(fix) => &fix.description,
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => &symptom.description,
        }
    }

    /// Records what is known from outside the repository: when the bug was reported, and how it was described.
    pub fn set_report(&mut self, reported: Option<i64>, description: String) {
        match self {
            Self::Fix(fix) => {
                fix.reported = reported;
                fix.description = description;
            }
            Self::Lines(symptom) | Self::Trace { symptom, .. } | Self::Test(symptom) => {
                symptom.reported = reported;
                symptom.description = description;
            }
        }
    }
}

impl From<Fix> for Subject {
    fn from(fix: Fix) -> Self {
        Self::Fix(fix)
    }
}
