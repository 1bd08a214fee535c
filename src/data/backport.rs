//! What a stable branch needs of the fixes that came after it.

use super::{Analysis, CopyMatch, Id, Path, UnsureReason};

/// Whether a stable branch needs a fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackportNeed {
    Needed,
    /// The branch has the fix already.
    Present,
    /// The branch does not have the bug.
    Unaffected,
    Unsure,
}

impl BackportNeed {
    pub const ALL: [Self; 4] = [Self::Needed, Self::Present, Self::Unaffected, Self::Unsure];

    pub fn name(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Present => "present",
            Self::Unaffected => "unaffected",
            Self::Unsure => "unsure",
        }
    }
}

/// Why a branch does or does not need a fix. Each reason implies one `BackportNeed`, and `reason` puts it in words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NeedReason {
    HasCulprit(Id),
    /// The branch took the commit that the fix mends, as `copy`.
    Took {
        original: Id,
        copy: Id,
    },
    FollowsNeeded(Id),
    HasOldCode,
    RevertedOnBranch(Id),
    Reached,
    Copied(Id, CopyMatch),
    /// The branch took the fix as the first commit, and the second undid it, as happened upstream.
    UndoneAlike(Id, Id),
    NothingToChange,
    LacksCulprit(Id),
    LacksCode,
    RevertsUntaken(Id),
    Code(UnsureReason),
    RevertedLater(Id),
    FollowsUnsure(Id),
    CulpritsDisagree {
        on: Id,
        off: Id,
    },
    NoClue,
    Failed,
}

impl NeedReason {
    pub fn need(self) -> BackportNeed {
        match self {
            Self::HasCulprit(_)
            | Self::Took { .. }
            | Self::FollowsNeeded(_)
            | Self::HasOldCode
            | Self::RevertedOnBranch(_) => BackportNeed::Needed,
            Self::Reached | Self::Copied(..) | Self::UndoneAlike(..) | Self::NothingToChange => BackportNeed::Present,
            Self::LacksCulprit(_) | Self::LacksCode | Self::RevertsUntaken(_) => BackportNeed::Unaffected,
            Self::Code(_)
            | Self::RevertedLater(_)
            | Self::FollowsUnsure(_)
            | Self::CulpritsDisagree { .. }
            | Self::NoClue
            | Self::Failed => BackportNeed::Unsure,
        }
    }

    /// Returns a sentence in which "it" is the branch. `show` turns an id into text.
    pub fn reason(self, show: impl Fn(Id) -> String) -> String {
        match self {
            Self::HasCulprit(id) => format!("it has the culprit {}", show(id)),
            Self::Took { original, copy } => {
                format!("it took {} as {}, but not this follow-up", show(original), show(copy))
            }
            Self::FollowsNeeded(id) => format!("it needs {}, which this follows up", show(id)),
            Self::HasOldCode => "no culprit is known, but it has the code that the fix changes".into(),
            Self::RevertedOnBranch(id) => format!("it had the fix, but {} took that out again", show(id)),
            Self::Reached => "it has this very commit".into(),
            Self::Copied(id, matched_by) => format!("it has the fix as {} ({})", show(id), matched_by.name()),
            Self::UndoneAlike(copy, undoer) => {
                format!(
                    "it took the fix as {}; {} undid some or all of that later, as upstream did",
                    show(copy),
                    show(undoer)
                )
            }
            Self::NothingToChange => "picking the fix would change nothing".into(),
            Self::LacksCulprit(id) => format!("it lacks the culprit {}", show(id)),
            Self::LacksCode => "it lacks the code that the fix changes".into(),
            Self::RevertsUntaken(id) => format!("it lacks {}, which this reverts", show(id)),
            Self::Code(why) => why.reason(show),
            Self::RevertedLater(id) => format!("it lacks the fix, but {} reverted that later", show(id)),
            Self::FollowsUnsure(id) => format!("it needs this only if it takes {}", show(id)),
            Self::CulpritsDisagree { on, off } => {
                format!("it lacks the likelier culprit {}, but has another, {}", show(off), show(on))
            }
            Self::NoClue => "no culprit is known, and its code shows neither side of the fix".into(),
            Self::Failed => "the fix could not be examined".into(),
        }
    }
}

/// What happens when a needed fix is picked, after the clean picks before it.
#[derive(Debug, Clone, Default)]
pub struct PickOutcome {
    /// The pick conflicts in these files.
    pub conflicts: Vec<Path>,
    /// The branch lacks these commits, which must be picked first, oldest first.
    pub depends_on: Vec<Id>,
    /// This tells whether those commits and then the fix all apply.
    pub clean_after_dependencies: bool,
}

impl PickOutcome {
    pub fn is_clean(&self) -> bool {
        self.conflicts.is_empty() && self.depends_on.is_empty()
    }
}

/// One fix in a backport plan: whether the branch needs it, and what picking it would take.
#[derive(Debug, Clone)]
pub struct PlannedFix {
    pub id: Id,
    pub analysis: Analysis,
    pub reason: NeedReason,
    /// Only a needed fix is tried.
    pub pick: Option<PickOutcome>,
    /// This fix repairs these earlier fixes of the plan.
    pub follows: Vec<Id>,
    /// These later fixes of the plan repair this one, directly or not, and the branch lacks them.
    pub follow_ups: Vec<Id>,
}

/// The answer of `--backport`: every fix of a range, judged against one stable branch.
#[derive(Debug, Clone)]
pub struct BackportPlan {
    /// This is the name as the user wrote it.
    pub branch: String,
    /// The oldest comes first.
    pub fixes: Vec<PlannedFix>,
    /// This many commits were looked at to find the fixes.
    pub scanned: usize,
    pub warnings: Vec<String>,
}
