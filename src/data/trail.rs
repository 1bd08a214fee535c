//! The lines that are traced, called anchors, and their trails back through history.

use super::{FileVersion, Id};

/// One line of one version of a file. Lines count from 0 until they are shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileLine {
    pub version: FileVersion,
    pub line: u32,
}

/// Why a line of the fix's parent is worth tracing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AnchorKind {
    /// The fix removes or changes the line.
    Removed,
    /// It is the nearest code above or below an insertion.
    Context,
    /// It defines a variable that the fix reads or writes.
    Definition,
    /// It uses a variable that the fix's new code checks or sets.
    Use,
    /// It is a condition or loop that encloses the fixed code.
    Control,
    /// It is the first line of the fixed function.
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

/// Identifies one hunk of the fix, by the index of its file and its index within that file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FixHunkId {
    pub file: usize,
    pub hunk: usize,
}

/// A line of the fix's parent from which history is traced, as `git blame` would start from it.
#[derive(Debug, Clone)]
pub struct Anchor {
    pub place: FileLine,
    pub kind: AnchorKind,
    /// The anchor was chosen for this hunk of the fix.
    pub hunk: FixHunkId,
    /// These are the hashes of the tokens on the line that the fix changed or depends on.
    pub focus: Vec<u64>,
}

impl Anchor {
    /// Returns an anchor for a line that is traced for its own sake, outside any hunk.
    pub fn at(spot: FileLine) -> Self {
        Self { place: spot, kind: AnchorKind::Removed, hunk: FixHunkId::default(), focus: Vec::new() }
    }
}

/// Why a commit that touched a line is not held responsible for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SkipReason {
    Whitespace,
    Comment,
    Encoding,
    IgnoreRevs,
    /// It was written after the bug was reported.
    AfterReport,
    Moved,
    Reformat,
    Rename,
    Extract,
    Inline,
    /// It rearranged conditions without changing what runs when.
    SameFlow,
    /// It put back a line that an earlier commit had taken out.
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

/// One commit on a trail, and what it did to the anchor's line.
#[derive(Debug, Clone)]
pub struct TrailStep {
    /// This is the line as the commit left it.
    pub place: FileLine,
    /// This many commits were walked between the fix and this one.
    pub distance: u32,
    /// This says why the commit is not held responsible, if it is not.
    pub skipped: Option<SkipReason>,
    /// This tells whether the commit wrote the line anew in place of other code, from which the trail goes on.
    pub rewrote: bool,
    /// The commit wrote this share of the line's tokens, from 0 to 1.
    pub novelty: f32,
    /// The commit wrote these of the anchor's focus tokens.
    pub introduced: Vec<u64>,
    /// The commit put this many conditions and loops around the line or, below zero, took them away.
    pub nesting: i32,
    /// This tells whether the commit moved the line, and changed the function around it on the way.
    pub edited_around: bool,
    /// This tells whether the commit may have moved the line from a file that is missing or corrupt.
    pub source_is_lost: bool,
}

impl TrailStep {
    pub fn commit(&self) -> Id {
        self.place.version.commit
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

    /// Tells whether the last step is as far back as the line can be followed.
    pub fn is_exhausted(self) -> bool {
        !matches!(self, Self::Answered | Self::Horizon)
    }
}

/// The commits that touched one anchor, from the newest back to where tracing stopped.
#[derive(Debug, Clone)]
pub struct Trail {
    pub anchor: Anchor,
    /// The newest step comes first, and is the commit that plain blame names. There is always at least one.
    pub steps: Vec<TrailStep>,
    pub end: TrailEnd,
}

impl Trail {
    /// Returns the newest step that was not stepped past, which is held responsible for the line.
    pub fn owner(&self) -> Option<&TrailStep> {
        self.steps.iter().find(|step| step.skipped.is_none())
    }

    /// Returns the steps up to and including the one that last wrote the line anew.
    pub fn since_rewrite(&self) -> &[TrailStep] {
        self.steps.split_inclusive(|step| step.rewrote).next().unwrap_or_default()
    }

    pub fn last(&self) -> &TrailStep {
        self.steps.last().expect("a trail has a step")
    }
}

/// Returns the trails of the lines that the fix changes or, when it changes none, of those around its insertions.
pub fn fixed_lines(trails: &[Trail]) -> impl Iterator<Item = &Trail> {
    let changes_any = trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
    let kind = if changes_any { AnchorKind::Removed } else { AnchorKind::Context };
    trails.iter().filter(move |trail| trail.anchor.kind == kind)
}
