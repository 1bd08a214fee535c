//! What a stable branch needs of the fixes that came after it.

use super::{Analysis, CopyMatch, Id, Path, UnsureReason};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackportNeed {
    Needed,
    Present,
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

/// Why a branch does or does not need a fix.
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
    /// It had the fix as the first commit, and the second undid it, as happened upstream.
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

    /// A sentence whose "it" is the branch. `show` spells an id.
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
    pub conflicts: Vec<Path>,
    /// Commits that the branch lacks and that must come first, oldest first.
    pub depends_on: Vec<Id>,
    /// Whether those and then the fix all apply.
    pub clean_after_dependencies: bool,
}

impl PickOutcome {
    pub fn is_clean(&self) -> bool {
        self.conflicts.is_empty() && self.depends_on.is_empty()
    }
}

#[derive(Debug, Clone)]
pub struct PlannedFix {
    pub id: Id,
    pub analysis: Analysis,
    pub reason: NeedReason,
    /// For a needed fix.
    pub pick: Option<PickOutcome>,
    /// Earlier fixes of the plan that this one mends.
    pub follows: Vec<Id>,
    /// Later fixes of the plan that mend this one, directly or not, and that the branch lacks.
    pub follow_ups: Vec<Id>,
}

#[derive(Debug, Clone)]
pub struct BackportPlan {
    /// As the user wrote it.
    pub branch: String,
    /// Oldest first.
    pub fixes: Vec<PlannedFix>,
    pub scanned: usize,
    pub warnings: Vec<String>,
}
