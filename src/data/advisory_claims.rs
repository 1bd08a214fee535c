//! What a security advisory says about where a flaw began and ended, in its own spelling.

use std::ops::Bound;

use serde::Serialize;

/// The statements of an advisory that an answer can agree or disagree with. They never choose the answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct AdvisoryClaims {
    /// These are the hashes of the commits that are said to have introduced the flaw.
    pub culprits: Vec<String>,
    /// These are the hashes of the commits that are said to fix it.
    pub fixes: Vec<String>,
    /// There is one of these for each package whose versions are given.
    pub packages: Vec<StatedVersions>,
    pub commit_ranges: Vec<StatedCommits>,
}

/// The versions of one package that an advisory lists as affected.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct StatedVersions {
    /// The first range that holds a version decides.
    pub ranges: Vec<VersionRange>,
    /// This decides for a version that no range holds.
    pub others_are_affected: bool,
}

/// A stretch of version numbers. A `*` in a bound stands for every number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct VersionRange {
    pub start: Bound<String>,
    pub end: Bound<String>,
    pub is_affected: bool,
}

impl VersionRange {
    pub fn affected(start: Bound<String>, end: Bound<String>) -> Self {
        Self { start, end, is_affected: true }
    }

    /// Returns the range in which this one version is affected.
    pub fn only(version: String) -> Self {
        Self::affected(Bound::Included(version.clone()), Bound::Included(version))
    }
}

/// A stretch of history that an advisory lists as affected, by the hashes of its ends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct StatedCommits {
    /// Without any, the stretch starts before every commit.
    pub introduced: Vec<String>,
    /// These commits and their descendants are outside the stretch.
    pub fixed: Vec<String>,
    /// These commits are inside the stretch, and their descendants are not.
    pub last_affected: Vec<String>,
}
