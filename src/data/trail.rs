//! Anchors, and their trails back through history.

use super::{FileVersion, Id};

/// One line of one version of a file. Lines count from 0 until they are shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileLine {
    pub version: FileVersion,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AnchorKind {
    /// The fix removes or changes the line.
    Removed,
    /// The nearest code around an insertion.
    Context,
    /// It defines a variable that the fix reads or writes.
    Definition,
    /// It uses a variable that the fix's new code checks or sets.
    Use,
    /// A condition or loop that encloses the fixed code.
    Control,
    /// The first line of the fixed function.
    Signature,
}

impl AnchorKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Context => "context",
            Self::Definition => "definition",
            Self::Use => "use",
            Self::Control => "control",
            Self::Signature => "signature",
        }
    }
}

/// A line of the fix's parent from which we trace.
#[derive(Debug, Clone)]
pub struct Anchor {
    pub spot: FileLine,
    pub kind: AnchorKind,
    /// Which file of the fix, and which of that file's hunks, it serves.
    pub site: (usize, usize),
    /// Hashes of the tokens on the line that the fix changed or depends on.
    pub focus: Vec<u64>,
}

impl Anchor {
    /// A line that is traced for its own sake, outside any hunk.
    pub fn at(spot: FileLine) -> Self {
        Self { spot, kind: AnchorKind::Removed, site: (0, 0), focus: Vec::new() }
    }
}

/// Why a commit that touched a line is not held responsible for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SkipReason {
    Whitespace,
    Comment,
    Encoding,
    IgnoreRevs,
    AfterReport,
    Moved,
    Reformat,
    Rename,
    Extract,
    Inline,
    SameFlow,
    Restored,
    LargeCommit,
    Merge,
}

impl SkipReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Whitespace => "whitespace",
            Self::Comment => "comment",
            Self::Encoding => "encoding",
            Self::IgnoreRevs => "ignore-revs",
            Self::AfterReport => "after-report",
            Self::Moved => "move",
            Self::Reformat => "reformat",
            Self::Rename => "rename",
            Self::Extract => "extract-function",
            Self::Inline => "inline-function",
            Self::SameFlow => "same-flow",
            Self::Restored => "restored",
            Self::LargeCommit => "large-commit",
            Self::Merge => "merge",
        }
    }
}

/// One commit's touch on an anchor's line.
#[derive(Debug, Clone)]
pub struct TrailStep {
    /// The line as that commit left it.
    pub spot: FileLine,
    /// Commits walked between the fix and this one.
    pub distance: u32,
    pub skipped: Option<SkipReason>,
    /// It wrote the line anew in place of other code, and the trail goes on from that code.
    pub rewrote: bool,
    /// The share of the line's tokens that this commit wrote.
    pub novelty: f32,
    /// The anchor's focus tokens that this commit wrote.
    pub introduced: Vec<u64>,
    /// Conditions and loops that it put around the line or, below zero, took away.
    pub nesting: i32,
    /// It moved the line, and changed the function around it on the way.
    pub edited_around: bool,
    /// It may have moved the line from a file that is missing or corrupt.
    pub source_is_lost: bool,
}

impl TrailStep {
    pub fn commit(&self) -> Id {
        self.spot.version.commit
    }
}

/// Why a trail ends where it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrailEnd {
    /// The method asks for nothing older.
    Answered,
    /// The last step added the line.
    Origin,
    /// The last step is a commit with no parent.
    FirstCommit,
    /// The clone's history ends here; the line may be older.
    Shallow,
    /// An earlier version of the file is binary or too large to compare.
    Limit,
    /// The line is older than the search reached.
    Horizon,
}

impl TrailEnd {
    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Origin => "origin",
            Self::FirstCommit => "first-commit",
            Self::Shallow => "shallow-boundary",
            Self::Limit => "limit",
            Self::Horizon => "horizon",
        }
    }

    /// Whether the last step is as far back as the line can be followed.
    pub fn is_exhausted(self) -> bool {
        !matches!(self, Self::Answered | Self::Horizon)
    }
}

#[derive(Debug, Clone)]
pub struct Trail {
    pub anchor: Anchor,
    /// Newest first, never empty. The first step is what plain blame names.
    pub steps: Vec<TrailStep>,
    pub stop: TrailEnd,
}

impl Trail {
    /// The newest step that was not stepped past.
    pub fn owner(&self) -> Option<&TrailStep> {
        self.steps.iter().find(|step| step.skipped.is_none())
    }

    /// The steps up to and including the one that last wrote the line anew.
    pub fn since_rewrite(&self) -> &[TrailStep] {
        self.steps.split_inclusive(|step| step.rewrote).next().unwrap_or_default()
    }

    pub fn last(&self) -> &TrailStep {
        self.steps.last().expect("a trail has a step")
    }
}

/// The trails of the lines that the fix changes or, when it changes none, of those around its insertions.
pub fn fixed_lines(trails: &[Trail]) -> impl Iterator<Item = &Trail> {
    let changes_any = trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
    let kind = if changes_any { AnchorKind::Removed } else { AnchorKind::Context };
    trails.iter().filter(move |trail| trail.anchor.kind == kind)
}
