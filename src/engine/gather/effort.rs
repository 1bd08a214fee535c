//! How much work each of the ranking methods spends on one fix.

use super::search::SearchLimits;
use super::trace::{FollowEdits, MoveDetection};
use crate::data::{Goal, Method};

/// How far one method traces and searches, and how many commits it shortlists.
pub struct MethodEffort {
    pub follow: FollowEdits,
    /// How many revisions of its file a line is followed through, unless the fix changes it.
    pub revisions_traced: Option<u32>,
    pub moves: MoveDetection,
    pub search: SearchLimits,
    /// Whether tracing and search stop at a horizon, if the user has set one.
    pub has_horizon: bool,
    /// How many commits are shortlisted for the wording of their messages alone.
    pub commits_by_wording: usize,
    /// How many of the fix's latest ancestors have their diffs searched, whatever files they touch.
    pub latest_commits: usize,
    pub shortlist_size: usize,
}

/// `semantic` looks only at the fixed code and the code related to it.
const SEMANTIC: MethodEffort = MethodEffort {
    follow: FollowEdits::UpTo(4),
    revisions_traced: Some(200),
    moves: MoveDetection::Removed,
    search: SearchLimits { revisions: 150, recent_commits: 0, horizon: u32::MAX },
    has_horizon: false,
    commits_by_wording: 0,
    latest_commits: 0,
    shortlist_size: 30,
};

/// A regression is usually recent, so `auto` also reads the recent commits.
const REGRESSION: MethodEffort = MethodEffort {
    search: SearchLimits { recent_commits: 1500, ..SEMANTIC.search },
    has_horizon: true,
    commits_by_wording: 6,
    latest_commits: 20,
    shortlist_size: 40,
    ..SEMANTIC
};

/// A vulnerability is usually far older than the last edit of its line, so nothing has a fixed depth.
const VULNERABILITY: MethodEffort = MethodEffort {
    follow: FollowEdits::ALL,
    revisions_traced: None,
    moves: MoveDetection::Namesakes,
    search: SearchLimits { revisions: usize::MAX, recent_commits: 60_000, horizon: u32::MAX },
    has_horizon: false,
    commits_by_wording: 6,
    latest_commits: 0,
    shortlist_size: 50,
};

impl MethodEffort {
    pub fn of(method: Method) -> &'static Self {
        match method.goal() {
            Goal::Vulnerability => &VULNERABILITY,
            Goal::Regression if method == Method::Semantic => &SEMANTIC,
            Goal::Regression => &REGRESSION,
        }
    }
}
