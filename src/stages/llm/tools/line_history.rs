//! Follows some lines back through all their earlier forms, and tells a model of the commits that shaped them.
//!
//! The tracer's trail ends where a line was added. This goes on from there, through the predecessor of its function.

use std::collections::VecDeque;

use super::arguments::ToolArguments;
use super::definitions::first_definition;
use super::excerpts::{describe_place, edit_around};
use super::predecessor::{MAX_PREDECESSORS, PredecessorFunction, PredecessorKind, find_predecessor};
use super::resolve::line_argument;
use super::toolbox::Toolbox;
use crate::base::error::Result;
use crate::data::{FileLine, Id, SkipReason, TrailEnd, TrailStep};
use crate::repo::Repo;

/// At most this many commits are listed. Those with the smallest edits are left out.
const MAX_COMMITS: usize = 80;
/// The `line_history` tool shows code until it has filled this many pages.
const PAGES_WITH_CODE: usize = 2;

/// An edit's importance is the share of the line that it wrote, from 0 to 1. One with a remark ranks above all those.
const IMPORTANCE_WITH_A_REMARK: f32 = 2.0;
/// An edit that only moved or reformatted the line ranks below all others.
const IMPORTANCE_WHEN_SKIPPED: f32 = -1.0;
/// An edit with a remark is shown with this many lines on each side.
const RADIUS_WITH_A_REMARK: u32 = 2;
/// Any other edit is shown with this many, except a move, of which the line alone tells enough.
const ORDINARY_RADIUS: u32 = 1;

/// Answers the tool of this name.
pub fn line_history(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let line = line_argument(toolbox, arguments, "line")?;
    LineHistory::trace(toolbox, vec![line])?.describe(toolbox, PAGES_WITH_CODE * toolbox.room)
}

/// The commits that shaped some lines, through rewrites and moves, with the newest first.
pub struct LineHistory {
    commits: Vec<CommitEdits>,
}

/// Everything that one commit did to the lines. It has at least one edit.
struct CommitEdits {
    commit: Id,
    edits: Vec<TracedEdit>,
}

/// What one commit did to one of the lines.
struct TracedEdit {
    /// The line as the commit left it.
    spot: FileLine,
    /// The number of commits from where the history starts to this one.
    distance: u32,
    /// Why the edit cannot be to blame, if it only moved or reformatted the line.
    skipped: Option<SkipReason>,
    /// The share of the line that the commit wrote.
    novelty: f32,
    /// What the model is told when the line begins or was rewritten here.
    remark: Option<String>,
}

/// Where one stretch of the history starts.
enum StretchStart {
    /// Every edit of this line is followed.
    Line(FileLine),
    /// Only the commit that first defined this function is of interest.
    Function(PredecessorFunction),
}

/// A stretch of the history that is yet to be followed.
struct PendingStretch {
    start: StretchStart,
    /// The distance of its start from where the whole history starts.
    distance: u32,
    /// How many predecessors were followed to reach it.
    predecessors: usize,
}

/// The edits of one stretch of the history, with the newest first, and why it ends.
struct HistoryStretch {
    edits: Vec<TracedEdit>,
    end: TrailEnd,
}

/// What to say about the oldest edit of a stretch, and where the history goes on, if it does.
struct StretchOrigin {
    remark: String,
    earlier: Option<StretchStart>,
}

impl LineHistory {
    pub fn trace(toolbox: &Toolbox, lines: Vec<FileLine>) -> Result<Self> {
        let mut edits: Vec<TracedEdit> = Vec::new();
        let mut queue: VecDeque<PendingStretch> = lines
            .into_iter()
            .map(|line| PendingStretch { start: StretchStart::Line(line), distance: 0, predecessors: 0 })
            .collect();
        while let Some(pending) = queue.pop_front() {
            queue.extend(add_stretch(toolbox, pending, &mut edits)?);
        }
        edits.sort_by_key(|edit| edit.distance);

        let mut commits: Vec<CommitEdits> = Vec::new();
        for edit in edits {
            let commit = edit.spot.version.commit;
            match commits.iter_mut().find(|known| known.commit == commit) {
                Some(known) => known.edits.push(edit),
                None => commits.push(CommitEdits { commit, edits: vec![edit] }),
            }
        }
        Ok(Self { commits })
    }

    /// Returns the lines of the history that a commit edited, as it left them.
    pub fn lines_edited_by(&self, commit: Id) -> impl Iterator<Item = &FileLine> {
        self.commits
            .iter()
            .filter(move |known| known.commit == commit)
            .flat_map(|known| &known.edits)
            .map(|edit| &edit.spot)
    }

    /// Returns the history as text, with each commit once. Beginnings and rewrites are always shown with their code, and
    /// other edits, the largest first, for as long as there is room.
    pub fn describe(&self, toolbox: &Toolbox, room: usize) -> Result<String> {
        let mut by_importance: Vec<usize> = (0..self.commits.len()).collect();
        by_importance.sort_by(|&a, &b| self.commits[b].importance().total_cmp(&self.commits[a].importance()));
        by_importance.truncate(MAX_COMMITS);

        let mut entries = vec![String::new(); self.commits.len()];
        for &index in &by_importance {
            entries[index] = self.commits[index].heading(toolbox)?;
        }
        let mut used: usize = entries.iter().map(String::len).sum();
        for &index in &by_importance {
            let edits = self.commits[index].edits.iter();
            let has_room = used <= room;
            let shown = edits.filter(|edit| edit.remark.is_some() || (has_room && edit.is_worth_showing()));
            let code = describe_edits(toolbox.repo(), shown)?;
            used += code.len();
            entries[index] += &code;
        }

        let mut out = entries.concat();
        let left_out = self.commits.len() - by_importance.len();
        if left_out > 0 {
            out += &format!("[cut: {left_out} commits with the smallest edits]");
        }
        Ok(out)
    }
}

/// Adds the edits of one stretch to `known_edits`, and returns the stretch that comes before it, if there is one.
fn add_stretch(
    toolbox: &Toolbox,
    pending: PendingStretch,
    known_edits: &mut Vec<TracedEdit>,
) -> Result<Option<PendingStretch>> {
    let stretch = match pending.start {
        StretchStart::Line(line) => follow_line(toolbox, line)?,
        StretchStart::Function(predecessor) => follow_function(toolbox.repo(), &predecessor)?,
    };
    let first_new = known_edits.len();
    for mut edit in stretch.edits {
        // Another line's history has passed here, so the rest is known too.
        if known_edits.iter().any(|known| known.spot == edit.spot) {
            return Ok(None);
        }
        edit.distance += pending.distance;
        known_edits.push(edit);
    }
    let Some(oldest) = known_edits[first_new..].last_mut() else { return Ok(None) };

    let origin = explain_origin(toolbox, &oldest.spot, stretch.end)?;
    if origin.earlier.is_some() && pending.predecessors == MAX_PREDECESSORS {
        oldest.remark = Some(origin.remark + "; not followed further");
        return Ok(None);
    }
    oldest.remark = Some(origin.remark);
    let distance = oldest.distance + 1;
    Ok(origin.earlier.map(|start| PendingStretch { start, distance, predecessors: pending.predecessors + 1 }))
}

fn follow_line(toolbox: &Toolbox, line: FileLine) -> Result<HistoryStretch> {
    let trail = toolbox.trace_to_origins(vec![line])?.remove(0);
    Ok(HistoryStretch { edits: trail.steps.into_iter().map(TracedEdit::from_step).collect(), end: trail.end })
}

fn follow_function(repo: &Repo, predecessor: &PredecessorFunction) -> Result<HistoryStretch> {
    let spot = first_definition(repo, &predecessor.spot.version, &predecessor.name)?;
    let commit = spot.version.commit;
    let distance = repo.dag().distance(&[predecessor.spot.version.commit], commit)?.unwrap_or_default();
    let end = if !repo.parents(commit)?.is_empty() {
        TrailEnd::Origin
    } else if repo.is_shallow_boundary(commit) {
        TrailEnd::Shallow
    } else {
        TrailEnd::FirstCommit
    };
    Ok(HistoryStretch { edits: vec![TracedEdit { spot, distance, skipped: None, novelty: 1.0, remark: None }], end })
}

/// Explains why a stretch ends at this line, and looks for a predecessor if the line was added there.
fn explain_origin(toolbox: &Toolbox, spot: &FileLine, end: TrailEnd) -> Result<StretchOrigin> {
    let repo = toolbox.repo();
    let remark = match end {
        TrailEnd::FirstCommit => "there since the first commit",
        TrailEnd::Shallow => "this shallow clone's history ends here, and the line may be older",
        TrailEnd::Limit => "earlier versions of the file cannot be compared",
        TrailEnd::Origin | TrailEnd::Answered | TrailEnd::Horizon => match find_predecessor(toolbox, spot)? {
            Some(predecessor) => return origin_in(repo, predecessor),
            None if repo.function_at(&spot.version.file(), spot.line)?.is_some() => {
                "the function did not exist yet before this, and no predecessor was found"
            }
            None => "added here",
        },
    };
    Ok(StretchOrigin { remark: remark.into(), earlier: None })
}

fn origin_in(repo: &Repo, predecessor: PredecessorFunction) -> Result<StretchOrigin> {
    let remark = match predecessor.kind {
        PredecessorKind::SameFunction => "added here, to an older function".into(),
        PredecessorKind::SimilarLine | PredecessorKind::OtherFunction => {
            format!("the function did not exist yet in this file. {}", predecessor.describe(repo)?)
        }
    };
    let earlier = match predecessor.kind {
        PredecessorKind::SimilarLine => StretchStart::Line(predecessor.spot),
        PredecessorKind::SameFunction | PredecessorKind::OtherFunction => StretchStart::Function(predecessor),
    };
    Ok(StretchOrigin { remark, earlier: Some(earlier) })
}

impl CommitEdits {
    fn importance(&self) -> f32 {
        self.edits.iter().map(TracedEdit::importance).fold(f32::MIN, f32::max)
    }

    /// Returns the commit's heading as a line. If all its edits were skipped, the line gives the first one's reason.
    fn heading(&self, toolbox: &Toolbox) -> Result<String> {
        let mut heading = toolbox.heading(self.commit)?;
        if self.edits.iter().all(|edit| edit.skipped.is_some())
            && let Some(reason) = self.edits[0].skipped
        {
            heading += &format!(" [{}]", reason.name());
        }
        Ok(heading + "\n")
    }
}

impl TracedEdit {
    fn from_step(step: TrailStep) -> Self {
        let TrailStep { place: spot, distance, skipped, novelty, rewrote, .. } = step;
        Self { spot, distance, skipped, novelty, remark: rewrote.then(|| "rewritten here".into()) }
    }

    fn importance(&self) -> f32 {
        if self.remark.is_some() {
            IMPORTANCE_WITH_A_REMARK
        } else if self.skipped.is_some() {
            IMPORTANCE_WHEN_SKIPPED
        } else {
            self.novelty
        }
    }

    /// Tells whether the edit changed the line or its place, and not only its layout or the like.
    fn is_worth_showing(&self) -> bool {
        matches!(self.skipped, None | Some(SkipReason::Moved))
    }

    fn radius(&self) -> u32 {
        if self.remark.is_some() {
            RADIUS_WITH_A_REMARK
        } else if self.skipped == Some(SkipReason::Moved) {
            0
        } else {
            ORDINARY_RADIUS
        }
    }
}

/// Returns the place, remark and code of each of one commit's edits, without repeating code that is shown already.
fn describe_edits<'a>(repo: &Repo, edits: impl Iterator<Item = &'a TracedEdit>) -> Result<String> {
    let mut out = String::new();
    for edit in edits {
        let code = edit_around(repo, &edit.spot, edit.radius())?;
        let is_new_code = code.lines().any(|line| !out.contains(line));
        if !is_new_code && edit.remark.is_none() {
            continue;
        }
        let remark = edit.remark.as_ref().map(|remark| format!(": {remark}")).unwrap_or_default();
        out += &format!("  {}{remark}\n", describe_place(repo, &edit.spot)?);
        if is_new_code {
            out += &code;
        }
    }
    Ok(out)
}
