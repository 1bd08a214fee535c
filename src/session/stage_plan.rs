//! Says which of the optional stages a caller wants. The order in which they run is not the caller's to choose.

use crate::data::{AdvisoryClaims, Id};

/// What to work out about a subject besides its culprit. The default is nothing more, on one thread.
#[derive(Debug, Clone, Copy, Default)]
pub struct StagePlan<'a> {
    pub pull_request: PullRequestStage,
    pub releases: ReleaseStage,
    /// Groups of fixes that repair one flaw together. A release is fixed only once it has its whole group.
    pub joint_fixes: &'a [Vec<Id>],
    /// What the flaw's advisory states, with which the answer is compared.
    pub advisory: Option<&'a AdvisoryClaims>,
    /// Whether the search may use a second thread, which never changes the answer.
    pub spare_thread: bool,
    /// Whether to leave out the advice on how to settle a close call, for which a long history may have to be walked.
    pub skips_bisection_advice: bool,
}

/// Whether to look for the pull request or merge that brought each answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PullRequestStage {
    #[default]
    Skip,
    Find,
    /// Also hints at the ref to fetch when the clone lacks it. Such hints differ for each fix and would flood a batch.
    FindAndAdvise,
}

/// For which candidates to work out the releases and branches that have the bug.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ReleaseStage {
    #[default]
    Skip,
    /// Works them out for the verdict and for the first `top` candidates.
    VerdictAndTop { top: usize },
    /// Works them out for the verdict, and drops the candidates that come after it.
    VerdictAlone,
}
