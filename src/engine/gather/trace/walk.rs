//! Carrying lines from each revision of a file to the one before, and adding a step where a commit touched them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::edit::ExaminedEdit;
use super::move_index::MoveIndexCache;
use super::rules::TraceRules;
use super::step;
use crate::base::error::Result;
use crate::data::{Anchor, AnchorKind, FileLine, FileVersion, Trail, TrailEnd, TrailStep};
use crate::repo::{FileDiff, Repo, Revision};
use crate::text::lines::{Hunk, MappedLine, Whitespace, map_back};

/// A trace in progress: the trails so far, and the lines that are still being followed.
pub struct TraceWalk<'a> {
    move_indexes: &'a MoveIndexCache,
    repo: &'a Repo,
    rules: &'a TraceRules<'a>,
    /// One trail for each anchor. A trail that stops at the horizon, or at the limit on revisions, may have no step.
    pub trails: Vec<Trail>,
    /// For each trail, the sorted focus tokens whose author is not yet known.
    focus: Vec<Vec<u64>>,
    has_changed_lines: bool,
    horizon: u32,
    /// The lines that nothing within the horizon touches. They wait for a wider one.
    beyond_horizon: Vec<LinesInVersion>,
    /// The lines that go on in another file. They wait for the next round.
    next_round: Vec<LinesInVersion>,
    /// The revisions that this round has yet to visit.
    queued: FxHashMap<FileVersion, QueuedRevision>,
    /// The keys of `queued` by distance. The nearest goes first, so that lines which part at a merge tend to meet
    /// again.
    nearest_first: BinaryHeap<Reverse<(u32, FileVersion)>>,
}

/// Where the line of one unfinished trail has got to.
#[derive(Clone, Copy)]
struct LineCursor {
    /// The index of the trail.
    trail: usize,
    /// The line's number in the version that the cursor is in.
    line: u32,
    /// How many commits the line has been carried through, counting the one at which it is queued.
    distance: u32,
    /// How many of those commits changed the line's file.
    revisions: u32,
}

/// Lines that are being followed, all in one version of a file.
struct LinesInVersion {
    version: FileVersion,
    cursors: Vec<LineCursor>,
}

/// A commit's change of a file, with the lines that it may have written.
struct QueuedRevision {
    revision: Arc<Revision>,
    cursors: Vec<LineCursor>,
}

impl<'a> TraceWalk<'a> {
    pub(super) fn new(
        move_indexes: &'a MoveIndexCache,
        repo: &'a Repo,
        anchors: Vec<Anchor>,
        rules: &'a TraceRules<'a>,
    ) -> Self {
        let empty_trail = |anchor| Trail { anchor, steps: Vec::new(), end: TrailEnd::Horizon };
        Self {
            move_indexes,
            repo,
            rules,
            has_changed_lines: anchors.iter().any(|anchor| anchor.kind == AnchorKind::Removed),
            horizon: 0,
            focus: anchors.iter().map(sorted_focus).collect(),
            beyond_horizon: starting_lines(&anchors),
            trails: anchors.into_iter().map(empty_trail).collect(),
            next_round: Vec::new(),
            queued: FxHashMap::default(),
            nearest_first: BinaryHeap::new(),
        }
    }

    /// Takes every step that lies at most `horizon` commits back. A later call with a wider horizon goes on from there.
    pub fn advance_to(&mut self, horizon: u32) -> Result<()> {
        self.horizon = horizon;
        self.next_round.append(&mut self.beyond_horizon);
        // The work is done in rounds, so that a partial clone fetches the files of each round together.
        while !self.next_round.is_empty() {
            let round = std::mem::take(&mut self.next_round);
            self.repo.prefetch_histories_within(round.iter().map(|lines| &lines.version), horizon)?;
            for lines in round {
                self.enqueue(&lines.version, lines.cursors)?;
            }
            while let Some(Reverse((_, version))) = self.nearest_first.pop() {
                let queued = self.queued.remove(&version).expect("a queued revision has lines");
                self.visit(&queued.revision, queued.cursors)?;
            }
        }
        Ok(())
    }

    /// Queues the lines at the last commit that changed this version, or sets them aside if that is past the horizon.
    fn enqueue(&mut self, version: &FileVersion, mut cursors: Vec<LineCursor>) -> Result<()> {
        cursors.retain(|cursor| !self.end_if_far_enough(cursor));
        let Some(least_distance) = cursors.iter().map(|cursor| cursor.distance).min() else { return Ok(()) };
        let last_change = match self.horizon.checked_sub(least_distance) {
            Some(commits_left) => self.repo.last_change_within(version, commits_left)?,
            None => None,
        };
        let Some(revision) = last_change else {
            self.beyond_horizon.push(LinesInVersion { version: version.clone(), cursors });
            return Ok(());
        };
        for cursor in &mut cursors {
            cursor.distance += revision.distance + 1;
            cursor.revisions += 1;
        }
        self.repo.dag().check_for_cycle(cursors[0].distance - 1)?;
        if let Some(queued) = self.queued.get_mut(&revision.version) {
            queued.cursors.append(&mut cursors);
        } else {
            self.nearest_first.push(Reverse((cursors[0].distance, revision.version.clone())));
            self.queued.insert(revision.version.clone(), QueuedRevision { revision, cursors });
        }
        Ok(())
    }

    /// Ends a trail that has passed as many revisions as the rules allow, and tells whether it did. A line that the fix
    /// changes always goes on to its origin. When the fix changes none, so do the lines around it.
    fn end_if_far_enough(&mut self, cursor: &LineCursor) -> bool {
        if self.rules.most_revisions.is_none_or(|most| cursor.revisions < most) {
            return false;
        }
        let trail = &mut self.trails[cursor.trail];
        let must_go_on = match trail.anchor.kind {
            AnchorKind::Removed => trail.steps.iter().all(|step| !step.rewrote),
            AnchorKind::Context => !self.has_changed_lines,
            _ => false,
        };
        if !must_go_on {
            trail.end = TrailEnd::Answered;
        }
        !must_go_on
    }

    /// Passes each line to the first parent that has it unchanged. The lines that are left get a step.
    fn visit(&mut self, revision: &Revision, mut cursors: Vec<LineCursor>) -> Result<()> {
        let mut dead_end = TrailEnd::Origin;
        for parent in &revision.parents {
            if cursors.is_empty() {
                break;
            }
            match self.repo.hunks(parent.blob, revision.version.blob, Whitespace::Counts)? {
                Some(hunks) => self.enqueue(parent, take_unchanged(&mut cursors, &hunks))?,
                // One of the two versions is binary or too large to compare.
                None => dead_end = TrailEnd::Limit,
            }
        }
        if cursors.is_empty() { Ok(()) } else { self.add_steps(revision, &cursors, dead_end) }
    }

    /// Adds a step to the trail of each line that this revision wrote. `dead_end` is why a trail ends here when its
    /// line has no earlier form, provided that the commit has a parent.
    fn add_steps(&mut self, revision: &Revision, cursors: &[LineCursor], dead_end: TrailEnd) -> Result<()> {
        let commit = revision.version.commit;
        let first_parent = self.repo.parents(commit)?.first().copied();
        let dead_end = match first_parent {
            Some(_) => dead_end,
            None if self.repo.is_shallow_boundary(commit) => TrailEnd::Shallow,
            None => TrailEnd::FirstCommit,
        };
        let diff = self.diff_to_judge(revision)?;
        let parent = revision.parents.first().map(|parent| parent.commit).or(first_parent);
        let edit =
            diff.as_ref().map(|diff| ExaminedEdit::new(self.move_indexes, self.repo, parent, &revision.version, diff));
        for cursor in cursors {
            let mut step = unjudged_step(revision, cursor);
            let mut earlier = None;
            if let Some(edit) = &edit {
                earlier = step::judge(edit, revision, self.rules, &mut step, &mut self.focus[cursor.trail])?;
                step.source_is_lost = edit.missed_a_source.take();
            }
            let trail = &mut self.trails[cursor.trail];
            let goes_on = step.skipped.is_some() || self.rules.follow.goes_past(&step, trail);
            trail.steps.push(step);
            match earlier {
                Some(earlier) if goes_on => self.go_on_from(earlier, cursor, revision)?,
                None if goes_on || dead_end != TrailEnd::Origin => trail.end = dead_end,
                _ => trail.end = TrailEnd::Answered,
            }
        }
        Ok(())
    }

    /// Returns the revision's diff, or `None` when the rules judge no step.
    fn diff_to_judge(&self, revision: &Revision) -> Result<Option<FileDiff>> {
        if !self.rules.needs_diffs() {
            return Ok(None);
        }
        let diff = self.repo.file_diff(&revision.change())?;
        Ok(Some(if self.rules.as_text { diff.as_text() } else { diff }))
    }

    /// Continues a trail from the earlier form of the line that `revision` wrote.
    fn go_on_from(&mut self, earlier: FileLine, cursor: &LineCursor, revision: &Revision) -> Result<()> {
        let cursors = vec![LineCursor { line: earlier.line, ..*cursor }];
        if earlier.version.path == revision.version.path {
            self.enqueue(&earlier.version, cursors)
        } else {
            self.next_round.push(LinesInVersion { version: earlier.version, cursors });
            Ok(())
        }
    }
}

fn sorted_focus(anchor: &Anchor) -> Vec<u64> {
    let mut tokens = anchor.focus.clone();
    tokens.sort_unstable();
    tokens.dedup();
    tokens
}

/// Returns a cursor for each anchor, grouped by runs of anchors in the same version of a file.
fn starting_lines(anchors: &[Anchor]) -> Vec<LinesInVersion> {
    let mut groups = Vec::new();
    let mut first_trail = 0;
    for run in anchors.chunk_by(|a, b| a.place.version == b.place.version) {
        let cursors = (first_trail..).zip(run).map(|(trail, anchor)| LineCursor {
            trail,
            line: anchor.place.line,
            distance: 0,
            revisions: 0,
        });
        groups.push(LinesInVersion { version: run[0].place.version.clone(), cursors: cursors.collect() });
        first_trail += run.len();
    }
    groups
}

/// Takes out the cursors whose lines the hunks leave unchanged, and returns them with their old line numbers.
fn take_unchanged(cursors: &mut Vec<LineCursor>, hunks: &[Hunk]) -> Vec<LineCursor> {
    let unchanged = cursors.extract_if(.., |cursor| match map_back(hunks, cursor.line) {
        MappedLine::Kept(old_line) => {
            cursor.line = old_line;
            true
        }
        MappedLine::Written(_) => false,
    });
    unchanged.collect()
}

/// Returns the step as plain blame sees it: the commit wrote the whole line.
fn unjudged_step(revision: &Revision, cursor: &LineCursor) -> TrailStep {
    TrailStep {
        place: FileLine { version: revision.version.clone(), line: cursor.line },
        distance: cursor.distance - 1,
        skipped: None,
        rewrote: false,
        novelty: 1.0,
        introduced: Vec::new(),
        nesting: 0,
        edited_around: false,
        source_is_lost: false,
    }
}
