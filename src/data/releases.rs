//! Which releases and branches have a bug.

use super::Id;

/// What is known of where the bug began.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// In the candidate, and not before.
    Commit,
    /// In a first commit: releases from before this repository may have it too.
    FirstCommit,
    /// At or before the end of a shallow clone.
    ShallowBoundary,
    #[default]
    Unknown,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Commit => "commit",
            Self::FirstCommit => "first-commit",
            Self::ShallowBoundary => "shallow-boundary",
            Self::Unknown => "unknown",
        }
    }
}

/// How a commit was recognised as a copy or a revert of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Trailer,
    PatchId,
    /// The same author, author time and subject.
    Authorship,
}

impl Match {
    pub fn name(self) -> &'static str {
        match self {
            Self::Trailer => "trailer",
            Self::PatchId => "patch-id",
            Self::Authorship => "author-time-subject",
        }
    }
}

/// A commit that does again, or undoes, what the culprit or the fix did.
#[derive(Debug, Clone)]
pub struct Echo {
    pub id: Id,
    pub of_fix: bool,
    pub reverts: bool,
    pub matched_by: Match,
    /// The first branch, else tag, that has it.
    pub found_on: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Releases {
    pub origin: Origin,
    /// The tags with the bug and without the fix, in version order, in runs that no other tag breaks.
    pub affected: Vec<Vec<String>>,
    /// The first tag with the fix in each line of releases.
    pub fixed: Vec<String>,
    pub unfixed_branches: Vec<String>,
    pub echoes: Vec<Echo>,
}
