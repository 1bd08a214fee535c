//! Which releases and branches have a bug.

use super::Id;

/// What is known of where the bug began.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BugOrigin {
    /// In the candidate, and not before.
    Commit,
    /// In a first commit: releases from before this repository may have it too.
    FirstCommit,
    /// At or before the end of a shallow clone.
    ShallowBoundary,
    #[default]
    Unknown,
}

impl BugOrigin {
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
pub enum CopyMatch {
    Trailer,
    PatchId,
    /// The same author, author time and subject.
    Authorship,
    ChangeId,
    /// The same subject, and half of the same lines.
    Subject,
    /// The code has the change's lines from this commit on, or no longer has.
    Content,
}

impl CopyMatch {
    pub fn name(self) -> &'static str {
        match self {
            Self::Trailer => "trailer",
            Self::PatchId => "patch-id",
            Self::Authorship => "author-time-subject",
            Self::ChangeId => "change-id",
            Self::Subject => "subject-and-lines",
            Self::Content => "content",
        }
    }
}

/// A commit that does again, or undoes, what the culprit or the fix did.
#[derive(Debug, Clone)]
pub struct CopyOrRevert {
    pub id: Id,
    pub of_fix: bool,
    pub reverts: bool,
    pub matched_by: CopyMatch,
    /// The first branch, else tag, that has it.
    pub found_on: Option<String>,
}

/// How a ref's code and its history fail to agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnsureReason {
    IncompleteCopy(Id),
    Undone(Id),
    PartOfFix,
    PartOfMerge { has: usize, of: usize },
    AsIfFixed,
    Rewritten,
    Removed,
    CodeWithoutCulprit,
    CulpritWithoutCode(Id),
}

impl UnsureReason {
    /// `show` spells an id.
    pub fn reason(self, show: impl Fn(Id) -> String) -> String {
        match self {
            Self::IncompleteCopy(id) => format!("{} passes for a copy of the fix, but left code unfixed", show(id)),
            Self::Undone(id) => format!("it had the fix, but {} took some or all of its lines out again", show(id)),
            Self::PartOfFix => "its code has only part of the fix".into(),
            Self::PartOfMerge { has, of } => format!("it has {has} of the {of} commits that the fix merges"),
            Self::AsIfFixed => "it has the culprit, but its code already reads as the fix leaves it".into(),
            Self::Rewritten => "it has the culprit, but has changed the faulty code beyond recognition".into(),
            Self::Removed => "it has the culprit, but no longer the files that the fix changes".into(),
            Self::CodeWithoutCulprit => "it has the code that the fix mends, but not the culprit".into(),
            Self::CulpritWithoutCode(id) => {
                format!("{} passes for a copy of the culprit, but lacks its code", show(id))
            }
        }
    }
}

#[derive(Debug, Clone)]
pub struct UndecidedRef {
    pub name: String,
    pub is_tag: bool,
    pub why: UnsureReason,
}

/// The commits that reach one of `introduced` and none of `fixed`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CommitSpan {
    /// `None` is before every commit.
    pub introduced: Vec<Option<Id>>,
    pub fixed: Vec<Id>,
}

/// The answer for a format that knows no "unsure": there, history decides what the code leaves open.
#[derive(Debug, Clone, Default)]
pub struct AffectedCommits {
    pub spans: Vec<CommitSpan>,
    /// Exactly the tags that the spans hold.
    pub versions: Vec<String>,
    /// The latest commit date among both.
    pub latest: i64,
}

#[derive(Debug, Clone, Default)]
pub struct Releases {
    pub origin: BugOrigin,
    /// The tags with the bug and without the fix, in version order, in runs that no other tag breaks.
    pub affected: Vec<Vec<String>>,
    /// The first tag with the fix in each line of releases.
    pub fixed: Vec<String>,
    pub unfixed_branches: Vec<String>,
    /// Tags, then branches, that are in none of those lists because their code leaves it open.
    pub unsure: Vec<UndecidedRef>,
    pub copies_and_reverts: Vec<CopyOrRevert>,
    pub affected_commits: AffectedCommits,
}
