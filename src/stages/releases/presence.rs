//! The answer to "does this commit have that change?".

use crate::data::{Id, UnsureReason};

/// Whether a commit has a fix, or a culprit's faulty code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// It has had the change since this commit.
    Has(Id),
    Lacks,
    /// Its code and its history disagree.
    Unsure {
        why: UnsureReason,
        /// Whether history alone says that the change is there.
        by_history: bool,
    },
}

impl Presence {
    /// Returns the commit that brought the change, or `None` unless the change is surely there.
    pub fn since(self) -> Option<Id> {
        match self {
            Self::Has(commit) => Some(commit),
            Self::Lacks | Self::Unsure { .. } => None,
        }
    }
}
