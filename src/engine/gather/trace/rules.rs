//! The settings of a trace: which commits a trail steps past, and how far it goes on.

use std::collections::BTreeSet;

use crate::data::{AnchorKind, Id, Options, Trail, TrailStep};

/// Which commits a trail steps past, and how far it goes on. The default is plain `git blame`.
#[derive(Debug, Clone, Copy, Default)]
pub struct TraceRules<'a> {
    /// Whether to step past a change of whitespace.
    pub skip_whitespace: bool,
    /// Whether to step past a change of a line's comment, or of the file's encoding.
    pub skip_comments: bool,
    /// Whether to step past reformatting, renames, extracted and inlined functions, and edits that keep control and
    /// data flow.
    pub skip_refactorings: bool,
    /// Whether to step past a revert that brought the line back, or a commit that put a deleted file back.
    pub skip_restorations: bool,
    pub skip_merges: bool,
    /// Commits that change more files than this are stepped past.
    pub most_files: Option<usize>,
    /// These commits are stepped past, except where they really wrote the line.
    pub ignore_revs: Option<&'a BTreeSet<Id>>,
    /// When the bug was reported, in seconds since the epoch. Commits that were authored later are stepped past.
    pub reported: Option<i64>,
    pub moves: MoveDetection,
    pub follow: FollowEdits,
    /// A trail that has given what matters most about its line ends after this many revisions of its file.
    pub most_revisions: Option<u32>,
    /// Whether a line with no earlier form leads on to the code that it replaced.
    pub follow_rewrites: bool,
    /// Whether comments are read as text like any other.
    pub as_text: bool,
}

/// Where the tracer looks for the source of a block that a commit may have moved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum MoveDetection {
    #[default]
    Off,
    /// It looks among the lines that the commit removed.
    Removed,
    /// It also looks among all the lines of the files that the commit changes, as `git blame -M -C` does.
    Copied,
    /// For a new file, it also looks in other files of the same name, whether untouched or just deleted. That finds a
    /// move that took two commits.
    Namesakes,
}

/// Whether a trail goes on past a commit that really edited the line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FollowEdits {
    #[default]
    No,
    /// It goes on to the line that the tokens came from, through at most this many edits. A line that the fix changes
    /// is followed at least to the commit that first wrote it, however many edits that takes.
    UpTo(usize),
    /// It goes on to a removed line whose edit distance is under a quarter of its length, as V-SZZ does.
    SimilarLines,
}

impl FollowEdits {
    /// Follows every edit, however many there are.
    pub const ALL: Self = Self::UpTo(usize::MAX);

    /// Tells whether a trail goes on past `edit`, which is about to become its next step.
    pub(super) fn goes_past(self, edit: &TrailStep, trail: &Trail) -> bool {
        match self {
            Self::No => false,
            Self::UpTo(most) => {
                let edits_followed = trail.steps.iter().filter(|step| step.skipped.is_none()).count();
                let has_met_origin = edit.rewrote || trail.steps.iter().any(|step| step.rewrote);
                match trail.anchor.kind {
                    AnchorKind::Removed => edits_followed < most || !has_met_origin,
                    AnchorKind::Context => edits_followed < most,
                    // Of a line that the fix only depends on, no more is asked than who wrote that dependency.
                    _ => edits_followed < most && !has_met_origin && edit.introduced.is_empty(),
                }
            }
            Self::SimilarLines => true,
        }
    }
}

impl<'a> TraceRules<'a> {
    /// Returns the rules of `classic`, which is blame with the noise taken out.
    pub fn classic(options: &'a Options, reported: Option<i64>) -> Self {
        Self {
            skip_whitespace: true,
            skip_comments: true,
            ignore_revs: Some(&options.ignore_revs),
            reported,
            moves: MoveDetection::Removed,
            ..Self::default()
        }
    }

    /// Returns the rules of `semantic` and `auto`, which also see through refactorings, reverts and rewrites.
    pub fn semantic(options: &'a Options, reported: Option<i64>, follow: FollowEdits) -> Self {
        Self {
            skip_refactorings: true,
            skip_restorations: true,
            follow_rewrites: true,
            follow,
            ..Self::classic(options, reported)
        }
    }

    /// Tells whether steps are judged by the commit's diff. Plain blame needs nothing of a commit but its hunks.
    pub(super) fn needs_diffs(&self) -> bool {
        self.skip_whitespace || self.follow != FollowEdits::No
    }
}
