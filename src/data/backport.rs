//! What a stable branch needs of the fixes that came after it.

use std::path::PathBuf;

use super::{Analysis, CopyMatch, Id, Path, RunEnding, SelectedBy, UnsureReason, percent};

/// A branch lists the commits that it does not want in this file, at the top of its tree.
pub const REJECTIONS_FILE: &str = ".git-szz-rejected";
/// A commit that was selected in one of these ways has no word that calls it a fix.
pub const GUESSED_SELECTIONS: [SelectedBy; 2] = [SelectedBy::Classifier, SelectedBy::All];

/// Whether a stable branch needs a fix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackportNeed {
    Needed,
    /// The branch has the fix already.
    Present,
    /// The branch does not have the bug.
    Unaffected,
    Unsure,
    /// Somebody has decided that the branch is not to take the fix.
    Rejected,
}

impl BackportNeed {
    pub const ALL: [Self; 5] = [Self::Needed, Self::Present, Self::Unaffected, Self::Unsure, Self::Rejected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Present => "present",
            Self::Unaffected => "unaffected",
            Self::Unsure => "unsure",
            Self::Rejected => "rejected",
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
    /// This needed fix asks for the commit to be picked first.
    PrerequisiteOf(Id),
    /// One merge brought the commit and this needed one, as a single fix.
    MergedWith(Id),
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
    RejectedByBranch,
    RejectedByAuthor,
}

impl NeedReason {
    pub fn need(self) -> BackportNeed {
        match self {
            Self::HasCulprit(_)
            | Self::Took { .. }
            | Self::FollowsNeeded(_)
            | Self::PrerequisiteOf(_)
            | Self::MergedWith(_)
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
            Self::RejectedByBranch | Self::RejectedByAuthor => BackportNeed::Rejected,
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
            Self::PrerequisiteOf(id) => format!("it needs {}, which names this as its prerequisite", show(id)),
            Self::MergedWith(id) => format!("it needs {}, which was merged with this as one fix", show(id)),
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
            Self::RevertedLater(id) => format!("it lacks the fix, which upstream reverted in {}", show(id)),
            Self::FollowsUnsure(id) => format!("it needs this only if it takes {}", show(id)),
            Self::CulpritsDisagree { on, off } => {
                format!("it lacks the likelier culprit {}, but has another, {}", show(off), show(on))
            }
            Self::NoClue => "no culprit is known, and its code shows neither side of the fix".into(),
            Self::Failed => "the fix could not be examined".into(),
            Self::RejectedByBranch => format!("it lists this commit in {REJECTIONS_FILE}"),
            Self::RejectedByAuthor => "the fix is marked noautosel, so that no tool picks it".into(),
        }
    }
}

/// Why a commit must come before a fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DependencyKind {
    /// It changed lines over which a pick conflicts.
    Lines,
    /// It defines this name, which a pick uses.
    Defines(String),
    /// It removes a use of this name, whose import a pick removes.
    StopsUsing(String),
    /// The fix's message asks for it.
    Prerequisite,
    /// The fix repairs it.
    Mended,
    /// It comes earlier in the fix's series.
    Series,
}

/// A commit that the branch lacks, and that must come before a fix.
#[derive(Debug, Clone)]
pub struct Dependency {
    pub id: Id,
    pub kind: DependencyKind,
    /// Upstream took it back with this commit.
    pub reverted_by: Option<Id>,
    pub is_rejected: bool,
}

impl Dependency {
    pub fn new(id: Id, kind: DependencyKind) -> Self {
        Self { id, kind, reverted_by: None, is_rejected: false }
    }
}

/// How a fix fares when its dependencies are picked first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum AfterDependencies {
    #[default]
    Clean,
    /// Only documentation conflicts on the way.
    DocsConflict,
    /// They are not enough, or there are none that would help.
    Blocked,
}

/// A run of the user's command that a pick made fail.
#[derive(Debug, Clone)]
pub struct CommandFailure {
    pub ending: RunEnding,
    /// This line of the output best says what went wrong. It may be empty.
    pub complaint: String,
    pub log: PathBuf,
}

/// What happens when a needed fix is picked, after the plan's picks before it.
#[derive(Debug, Clone, Default)]
pub struct PickOutcome {
    /// This tells whether the plan picks the fix. If not, the other fields say why.
    pub is_picked: bool,
    /// The pick conflicts in these files.
    pub conflicts: Vec<Path>,
    pub conflicts_only_in_docs: bool,
    /// This tells whether a conflict stands for a merge driver that was not run.
    pub has_skipped_driver: bool,
    /// The oldest comes first.
    pub dependencies: Vec<Dependency>,
    pub afterwards: AfterDependencies,
    /// The fix must go with these commits, which are left out.
    pub waits_for: Vec<Id>,
    pub failure: Option<CommandFailure>,
}

/// How a commit came into a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixGrounds {
    /// The user named it.
    Named,
    /// It was selected as in any range, and its analysis says how.
    Selected,
    /// It was selected only for a link to where it was reported, which a feature may have too.
    Reported,
    /// Its message says that it follows this commit up.
    FollowsUp(Id),
    /// This merge brought it, and is described as a fix.
    MergedBy(Id),
    PrerequisiteOf(Id),
}

/// One fix in a backport plan: whether the branch needs it, and what picking it would take.
#[derive(Debug, Clone)]
pub struct PlannedFix {
    pub id: Id,
    pub analysis: Analysis,
    pub grounds: FixGrounds,
    pub reason: NeedReason,
    /// This is what whoever rejected the fix wrote about it, and is otherwise empty.
    pub remark: String,
    /// Only a needed fix is tried.
    pub pick: Option<PickOutcome>,
    /// This fix repairs these earlier fixes of the plan.
    pub follows: Vec<Id>,
    /// Its message says that it repairs these commits, which need not be in the plan.
    pub follows_by_name: Vec<Id>,
    /// These later fixes of the plan repair this one, directly or not, and the branch lacks them.
    pub follow_ups: Vec<Id>,
    /// Its message asks for these commits to be picked first, and the branch lacks them.
    pub prerequisites: Vec<Id>,
    /// The branch must take these other commits together with this one, or none of them.
    pub series: Vec<Id>,
}

impl PlannedFix {
    /// Returns a fix that is not yet tried, or linked to any other.
    pub fn new(id: Id, analysis: Analysis, grounds: FixGrounds, reason: NeedReason) -> Self {
        Self {
            id,
            analysis,
            grounds,
            reason,
            remark: String::new(),
            pick: None,
            follows: Vec::new(),
            follows_by_name: Vec::new(),
            follow_ups: Vec::new(),
            prerequisites: Vec::new(),
            series: Vec::new(),
        }
    }

    /// Tells whether the commit, taken by itself, has no word that calls it a fix.
    pub fn is_selected_by_guess(&self) -> bool {
        GUESSED_SELECTIONS.contains(&self.analysis.subject.selected_by())
    }

    /// Tells whether nothing but a guess brought the commit into the plan.
    pub fn is_guess(&self) -> bool {
        self.grounds == FixGrounds::Reported || (self.grounds == FixGrounds::Selected && self.is_selected_by_guess())
    }

    /// Returns a phrase about the commit, with whole ids, that says why it counts as a fix.
    pub fn why_it_is_a_fix(&self) -> String {
        let selection = self.analysis.subject.fix().and_then(|fix| fix.grounds.as_ref());
        match (self.grounds, self.analysis.subject.selected_by(), selection) {
            (FixGrounds::Named, ..) => "you named it".into(),
            (FixGrounds::Reported, ..) => "links to a report, which may be of a bug or of a wish".into(),
            (FixGrounds::FollowsUp(id), ..) => format!("says that it follows up {id}"),
            (FixGrounds::MergedBy(id), ..) => format!("came with the merge {id}, which is described as a fix"),
            (FixGrounds::PrerequisiteOf(id), ..) => format!("is no fix itself, but {id} asks for it"),
            (_, _, None) => "goes with another commit of the plan".into(),
            (_, SelectedBy::All, _) => "every commit was asked for".into(),
            (_, _, Some(grounds)) if grounds.is_settled() => grounds.reason.clone(),
            (_, SelectedBy::Issue, _) => "says that it fixes an issue".into(),
            (_, SelectedBy::Keyword, _) => "its subject has a word such as \"fix\" or \"crash\"".into(),
            (_, _, Some(grounds)) => format!("{} likely; {}", percent(grounds.probability), grounds.reason),
        }
    }
}

/// The command that passes with a plan's picks, and how many runs it took to get there.
#[derive(Debug, Clone)]
pub struct PlanTestSummary {
    pub command: String,
    pub runs: usize,
}

/// The answer of `--backport`: every fix of a range, judged against one stable branch.
#[derive(Debug, Clone)]
pub struct BackportPlan {
    /// This is the name as the user wrote it.
    pub branch: String,
    pub tip: Id,
    /// The oldest comes first.
    pub fixes: Vec<PlannedFix>,
    /// This many commits were looked at to find the fixes.
    pub scanned: usize,
    pub warnings: Vec<String>,
    /// This is `None` unless `--run` had picks to test.
    pub test: Option<PlanTestSummary>,
}

impl BackportPlan {
    pub fn pick_count(&self) -> usize {
        self.picks().filter(|pick| pick.is_picked).count()
    }

    /// Returns how many picks were left out because they break the command of `--run`.
    pub fn breaking_count(&self) -> usize {
        self.picks().filter(|pick| pick.failure.is_some()).count()
    }

    fn picks(&self) -> impl Iterator<Item = &PickOutcome> {
        self.fixes.iter().filter_map(|fix| fix.pick.as_ref())
    }
}
