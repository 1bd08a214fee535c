//! What is known of a commit after it has been read, and before the classifier is asked about it.
//!
//! Cross-validation keeps these, so that it can ask several classifiers without reading the commits again.

use super::clue::Clue;
use crate::data::SelectedBy;

/// Says how much of a commit is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExaminationDepth {
    /// Collect every clue, as fitting needs.
    Whole,
    /// Stop as soon as it is plain that the commit will not be selected.
    Enough,
}

/// The result of reading one commit.
pub enum Examination {
    /// The commit is a fix, or is not, whatever the classifier says.
    Settled(SettledSelection),
    /// The classifier has a say.
    Open(CommitClues),
}

/// An answer to whether a commit is a fix that needs no classifier.
pub struct SettledSelection {
    /// What shows the commit to be a fix, or `None` when it is not one.
    pub(super) by: Option<SelectedBy>,
    /// The reason, as a phrase about the commit.
    pub(super) reason: &'static str,
}

impl SettledSelection {
    pub(super) fn fix(by: SelectedBy, reason: &'static str) -> Self {
        Self { by: Some(by), reason }
    }

    pub(super) fn not_a_fix(reason: &'static str) -> Self {
        Self { by: None, reason }
    }
}

/// The clues in a commit that nothing settles outright, with the signs that are weighed beside the classifier.
pub struct CommitClues {
    pub clues: Vec<Clue>,
    pub(super) closes_issue: bool,
    /// Features and clean-ups close issues too, so for such a commit the link needs the classifier's consent.
    pub(super) may_be_other_work: bool,
    /// Whether the subject has a word such as "fix" or "crash". For packaging, it must name a fault as well.
    pub(super) has_keyword: bool,
    /// Whether "fix" or the like is the subject's first word, and so no afterthought.
    pub(super) starts_with_repair: bool,
    /// Whether it changes only manifests and version numbers, which the classifier alone may not call a fix.
    pub(super) is_packaging: bool,
    /// A reason why neither a keyword nor the classifier may select the commit.
    pub(super) objection: Option<&'static str>,
}
