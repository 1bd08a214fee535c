//! Which releases and branches have a bug.

use super::Id;

/// What is known of where the bug began, relative to the candidate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BugOrigin {
    /// It began in the candidate, and not before.
    Commit,
    /// It is in a first commit, so releases from before this repository may have it too.
    FirstCommit,
    /// It began at or before the end of a shallow clone.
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
    /// The message of one names the other, as `git cherry-pick -x` and `git revert` write it.
    Trailer,
    /// Both add and remove the same lines.
    PatchId,
    /// Both have the same author, author time and subject.
    Authorship,
    /// Both have the same `Change-Id:` trailer of Gerrit's.
    ChangeId,
    /// Both have the same subject, and share half of their lines.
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
    /// This is true for a copy or revert of the fix, and false for one of the culprit.
    pub of_fix: bool,
    /// This is true for a revert, and false for a copy.
    pub reverts: bool,
    pub matched_by: CopyMatch,
    /// This is the first branch that has the commit or, failing that, the first tag.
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
    /// Returns a sentence in which "it" is the tag or branch. `show` turns an id into text.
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

/// A tag or a branch that may or may not have the bug, since its code and its history disagree.
#[derive(Debug, Clone)]
pub struct UndecidedRef {
    pub name: String,
    pub is_tag: bool,
    pub why: UnsureReason,
}

/// A stretch of history that has a bug: the commits that reach one of `introduced` and none of `fixed`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CommitSpan {
    /// `None` stands for the time before every commit.
    pub introduced: Vec<Option<Id>>,
    pub fixed: Vec<Id>,
}

/// Where the bug is, for a format such as OSV that knows no "unsure". Here history decides what the code leaves open.
#[derive(Debug, Clone, Default)]
pub struct AffectedCommits {
    pub spans: Vec<CommitSpan>,
    /// These are exactly the tags that the spans hold.
    pub versions: Vec<String>,
    /// This is the latest commit date among the spans and the tags, in seconds since the epoch.
    pub latest: i64,
}

/// Which tags and branches have the bug that one candidate brought in, and which have the fix.
#[derive(Debug, Clone, Default)]
pub struct Releases {
    pub origin: BugOrigin,
    /// These tags have the bug and lack the fix. They are in version order, grouped into runs that no other tag breaks.
    pub affected: Vec<Vec<String>>,
    /// This holds the first tag with the fix in each line of releases.
    pub fixed: Vec<String>,
    pub unfixed_branches: Vec<String>,
    /// These tags, and then branches, are in none of the lists above because their code leaves it open.
    pub unsure: Vec<UndecidedRef>,
    pub copies_and_reverts: Vec<CopyOrRevert>,
    pub affected_commits: AffectedCommits,
}
