//! What a check believes of a commit, kept in enough detail that `sentences` can verify it later.
//!
//! Verifying a fact reads diffs, so it waits until the shortlist is known.

use crate::data::{Change, EvidenceKind, FixHunkId, Trail, TrailEnd, TrailStep};
use crate::engine::gather::fix::{NEARBY_LINES, PastEdit};
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::syntax::Guard;

/// Something that a commit seems to have done, and that connects it to the fix.
#[derive(Debug, Clone)]
pub enum Fact {
    /// The commit wrote or edited a line that the fix changes.
    ChangedLine(TracedLine),
    /// The commit touched such a line, but the trail stepped past it.
    SteppedPast(TracedLine),
    /// The commit wrote what stood in a line's place before a rewrite.
    Forerunner(TracedLine),
    /// The commit wrote a line around one of the fix's hunks.
    SurroundingLine(TracedLine),
    /// The commit wrote a definition of a name in the fixed code.
    Definition { traced: TracedLine, name: String },
    /// The commit wrote a later use of a name in the fixed code.
    Use { traced: TracedLine, name: String },
    /// The commit wrote a condition or a loop around the fixed code.
    Control(TracedLine),
    /// The commit wrote the first line of the fixed function.
    FunctionHead(TracedLine),
    /// The commit changed a fixed file, far from the fix.
    ChangedFile(CandidateEdit),
    /// The commit changed the fixed function, or code near the fix.
    NearTheFix(CandidateEdit),
    /// The commit took a resource or left early, where the fix adds this kind of guard.
    Acquisition { edit: CandidateEdit, guard: Guard },
    /// The commit removed a guard from this line of the old file, and the fix adds a guard of this kind.
    RemovedGuard { edit: CandidateEdit, line: u32, guard: Guard },
    /// The commit added or removed a line, an expression or a name that the fix handles too.
    SharedTerm(TermEdit),
    /// The commit brought a name into a file that had none of it.
    IntroducedName { edit: CandidateEdit, name: String, link: LinkToFix },
    /// The commit's subject has these words, rarest first, whose stems the fix has too.
    SharedWords(Vec<String>),
}

impl Fact {
    pub fn kind(&self) -> EvidenceKind {
        match self {
            Self::ChangedLine(_) => EvidenceKind::Blame,
            Self::SteppedPast(_) => EvidenceKind::Refactoring,
            Self::Forerunner(_) => EvidenceKind::Rewrite,
            Self::SurroundingLine(_) => EvidenceKind::Context,
            Self::Definition { .. } | Self::Use { .. } => EvidenceKind::DefUse,
            Self::Control(_) => EvidenceKind::ControlFlow,
            Self::FunctionHead(_) => EvidenceKind::Function,
            Self::ChangedFile(_) | Self::NearTheFix(_) => EvidenceKind::History,
            Self::Acquisition { .. } | Self::RemovedGuard { .. } => EvidenceKind::BugPattern,
            Self::SharedTerm(_) | Self::IntroducedName { .. } => EvidenceKind::Search,
            Self::SharedWords(_) => EvidenceKind::Words,
        }
    }
}

/// A line of the fix's parent, with the step of its trail at which one commit touched it.
#[derive(Debug, Clone)]
pub struct TracedLine {
    pub fix_hunk: FixHunkId,
    /// The number of the line in the fix's parent.
    pub line: u32,
    pub step: TrailStep,
    /// Whether no later commit touched the line.
    pub is_latest: bool,
    /// Whether the line has no earlier form.
    pub is_origin: bool,
}

impl TracedLine {
    /// `step` must be one of the trail's own steps, since its position is found by its address.
    pub fn new(trail: &Trail, step: &TrailStep) -> Self {
        let ends_trail =
            std::ptr::eq(step, trail.last()) && matches!(trail.end, TrailEnd::Origin | TrailEnd::FirstCommit);
        Self {
            fix_hunk: trail.anchor.hunk,
            line: trail.anchor.place.line,
            step: step.clone(),
            is_latest: std::ptr::eq(step, &trail.steps[0]),
            is_origin: step.rewrote || ends_trail,
        }
    }
}

/// A candidate's edit of one file, and how near it comes to the fix.
#[derive(Debug, Clone)]
pub struct CandidateEdit {
    pub change: Change,
    nearest_hunk: Option<NearestHunk>,
    /// The index, in the fix's profile, of a hunk whose function the edit seems to change.
    pub location: Option<usize>,
}

/// The hunk of a candidate's edit that is nearest to the fix.
#[derive(Debug, Clone, Copy)]
struct NearestHunk {
    /// The line at which the hunk starts, as the candidate left the file.
    start: u32,
    /// The number of lines between the hunk and the fix.
    gap: u32,
}

impl CandidateEdit {
    pub fn of(edit: &PastEdit) -> Self {
        let proximity = edit.proximity.as_ref();
        Self {
            change: edit.change.clone(),
            nearest_hunk: proximity
                .and_then(|proximity| Some(NearestHunk { start: proximity.line, gap: proximity.gap? })),
            location: proximity.and_then(|proximity| proximity.functions.first().copied()),
        }
    }

    /// Returns the hunks of the edit's diff, with those nearest to the fix first.
    pub fn hunks_by_nearness<'d>(&self, diff: &'d FileDiff) -> Vec<&'d Hunk> {
        let mut hunks: Vec<&Hunk> = diff.hunks.iter().collect();
        hunks.sort_by_key(|hunk| self.nearest_hunk.map(|nearest| hunk.after.start.abs_diff(nearest.start)));
        hunks
    }

    /// Tells whether any hunk of the edit lies within a few lines of the fix.
    pub fn comes_near_the_fix(&self) -> bool {
        self.nearest_hunk.is_some_and(|nearest| nearest.gap <= NEARBY_LINES)
    }

    /// Tells whether this is the edit's nearest hunk, and lies within a few lines of the fix.
    pub fn is_beside_the_fix(&self, hunk: &Hunk) -> bool {
        self.nearest_hunk.is_some_and(|nearest| hunk.after.start == nearest.start && nearest.gap <= NEARBY_LINES)
    }
}

/// A candidate's adding or removing of a term: a line, an expression or a name that the fix handles too.
#[derive(Debug, Clone)]
pub struct TermEdit {
    pub edit: CandidateEdit,
    pub kind: TermKind,
    /// The hash of the term's tokens.
    pub key: u32,
    pub text: String,
    pub direction: TermDirection,
    /// Whether the file as a whole neither gained nor lost the term.
    pub only_moved: bool,
    pub link: LinkToFix,
}

/// The size of a piece of code that is looked for in other commits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Line,
    /// A run of three tokens.
    Expression,
    Name,
}

/// Says whether a commit left more of a term than it found, or less.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TermDirection {
    Added,
    Removed,
}

/// What the fix has to do with a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkToFix {
    /// The fixed code has more of it than the code before.
    AddedByFix,
    /// The fixed code has less of it.
    RemovedByFix,
    /// The fix's message, or its advisory, names it.
    InMessage,
}
