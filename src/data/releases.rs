//! Which releases and branches have a bug.

use super::{Confidence, Id};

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
    /// Only an answer has this, and only where some tag counts as a release.
    pub certainty: Option<RangeCertainty>,
}

/// Names an unbroken run of tags by its ends, as in `v1.0 to v1.4`.
pub fn name_of_run(tags: &[String]) -> String {
    match tags {
        [first, .., last] => format!("{first} to {last}"),
        _ => tags.concat(),
    }
}

/// How sure it is that an answer's affected tags are exactly right. That is often surer than the answer itself, since
/// rival commits of one release affect the same tags.
#[derive(Debug, Clone)]
pub struct RangeCertainty {
    /// This is the confidence that the culprit is the answer, or a rival that affects the same tags.
    pub in_culprits: Confidence,
    /// This is the probability of the same, if the answer has a probability.
    pub agreement: Option<f64>,
    pub doubts: Vec<RangeDoubt>,
    /// These tags are affected if a likely rival is the culprit, or if the advisory is right. They are grouped like the
    /// affected tags, and none of them is affected or unsure.
    pub possibly_affected: Vec<Vec<String>>,
}

impl RangeCertainty {
    pub fn confidence(&self) -> Confidence {
        self.doubts.iter().map(|doubt| doubt.ceiling()).fold(self.in_culprits, Confidence::min)
    }

    /// Returns the probability to show. The ranking knows nothing of the doubts, so there is none when there is a doubt.
    pub fn probability(&self) -> Option<f64> {
        self.agreement.filter(|_| self.doubts.is_empty())
    }
}

/// A reason to trust a list of affected tags less than the commits that it follows from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RangeDoubt {
    /// The code and the history of some tag disagree.
    UnsureTags,
    /// The clone is shallow, so tags and copies may be missing.
    ShallowClone,
    /// The advisory lists other versions.
    Disputed,
    /// The flaw is a vulnerability, and yet no release has it.
    NeverShipped,
}

impl RangeDoubt {
    /// Returns the highest confidence that a range with this doubt can have.
    fn ceiling(self) -> Confidence {
        match self {
            Self::UnsureTags => Confidence::Medium,
            Self::ShallowClone | Self::Disputed | Self::NeverShipped => Confidence::Low,
        }
    }

    /// Returns the doubt as a clause that can follow "since".
    pub fn reason(self) -> &'static str {
        match self {
            Self::UnsureTags => "some tags are unsure",
            Self::ShallowClone => "the clone is shallow",
            Self::Disputed => "the advisory disagrees",
            Self::NeverShipped => "a vulnerability has usually been released",
        }
    }
}
