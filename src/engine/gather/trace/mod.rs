//! The line tracer.
//!
//! The unit of work is a revision of a file with the lines that are still unexplained. A line that a parent has
//! unchanged passes to that parent. Any other line gets a step on its trail, and then `step` decides whether the trail
//! goes on. Every move is to a strict ancestor, so tracing ends, and no line's fate depends on the order of work.

mod calls;
mod counterpart;
mod edit;
mod moves;
mod nesting;
mod refactoring;
mod removed;
mod restored;
mod step;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::{Anchor, FileLine, FileVersion, Id, Trail, TrailEnd, TrailStep};
use crate::repo::{FileDiff, Repo, Revision};
use crate::text::lines::{Mapped, Whitespace, map_back};
use edit::Edit;
use moves::MoveIndexes;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Moves {
    #[default]
    Off,
    /// Blocks that the commit removed from elsewhere.
    Removed,
    /// Also blocks copied from any file that the commit changes, as `git blame -M -C`.
    Copied,
    /// Also a new file taken from another of its name, untouched or just deleted: a move that took two commits.
    Namesakes,
}

/// Whether a trail goes on past a commit that really edited the line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Follow {
    #[default]
    No,
    /// To the earlier form of its tokens, through this many edits.
    Edits(usize),
    /// To a removed line within a quarter's edit distance, as V-SZZ.
    SimilarLines,
}

/// What a trail steps past. The default is plain `git blame`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Rules<'a> {
    pub whitespace: bool,
    /// Also a change of encoding.
    pub comments: bool,
    pub ignore_revs: Option<&'a BTreeSet<Id>>,
    /// Commits authored after this time.
    pub reported: Option<i64>,
    pub moves: Moves,
    /// Reformatting, renames, extracted and inlined functions, and edits that keep control and data flow.
    pub refactorings: bool,
    /// Lines that a revert brought back, and files that were deleted and put back.
    pub restorations: bool,
    /// Commits of more files than this.
    pub most_files: Option<usize>,
    pub merges: bool,
    pub follow: Follow,
    /// Whether a line with no earlier form leads on to the code that it replaced.
    pub rewrites: bool,
    /// Whether comments are text like any other.
    pub as_text: bool,
}

/// Holds what the traces of one batch share.
pub struct Tracer {
    move_indexes: MoveIndexes,
}

impl Tracer {
    pub fn new() -> Self {
        Self { move_indexes: MoveIndexes::new() }
    }

    /// One trail for each anchor, in the same order.
    pub fn trace(&self, repo: &Repo, anchors: Vec<Anchor>, rules: &Rules<'_>) -> Result<Vec<Trail>> {
        let mut walk = self.start(repo, anchors, rules);
        walk.advance_to(u32::MAX)?;
        Ok(walk.trails)
    }

    /// A walk that has yet to take its first step.
    pub fn start<'a>(&'a self, repo: &'a Repo, anchors: Vec<Anchor>, rules: &'a Rules<'a>) -> Walk<'a> {
        let mut trail = 0..;
        let mut cursors = |group: &[Anchor]| {
            let cursor = |(anchor, trail): (&Anchor, usize)| Cursor { trail, line: anchor.spot.line, distance: 0 };
            (group[0].spot.version.clone(), group.iter().zip(&mut trail).map(cursor).collect())
        };
        Walk {
            tracer: self,
            repo,
            rules,
            horizon: 0,
            focus: anchors
                .iter()
                .map(|anchor| BTreeSet::from_iter(&anchor.focus).into_iter().copied().collect())
                .collect(),
            parked: anchors.chunk_by(|a, b| a.spot.version == b.spot.version).map(&mut cursors).collect(),
            trails: anchors
                .into_iter()
                .map(|anchor| Trail { anchor, steps: Vec::new(), stop: TrailEnd::Horizon })
                .collect(),
            departing: Vec::new(),
            waiting: FxHashMap::default(),
            nearest: BinaryHeap::new(),
        }
    }

    /// The anchors, all in `file`, less those whose lines the fix only refactors.
    pub fn without_refactored(
        &self,
        repo: &Repo,
        fix: Option<Id>,
        file: &FileDiff,
        anchors: &[Anchor],
    ) -> Result<Vec<Anchor>> {
        let (Some(first), Some(new)) = (anchors.first(), &file.change.new) else { return Ok(anchors.to_vec()) };
        // A refactoring undone is a refactoring, so the fix is judged backwards.
        let before = &first.spot.version;
        let after = FileVersion::of(fix.unwrap_or(before.commit), new);
        let diff = repo.file_diff(&crate::data::Change { old: Some(after.file()), new: Some(before.file()) })?;
        let undoing = Edit::new(self, repo, Some(after.commit), before, &diff);
        let rules =
            Rules { whitespace: true, comments: true, moves: Moves::Removed, refactorings: true, ..Rules::default() };
        let mut kept = Vec::new();
        for anchor in anchors {
            if undoing.harmless_origin(&rules, anchor.spot.line, &[])?.is_none() {
                kept.push(anchor.clone());
            }
        }
        Ok(kept)
    }
}

/// An unexplained line.
#[derive(Clone, Copy)]
struct Cursor {
    trail: usize,
    line: u32,
    distance: u32,
}

/// Trails in the making.
pub struct Walk<'a> {
    tracer: &'a Tracer,
    repo: &'a Repo,
    rules: &'a Rules<'a>,
    /// Those that stop at the horizon may have no step yet.
    pub trails: Vec<Trail>,
    /// For each trail, the focus tokens whose author is not yet known, sorted.
    focus: Vec<Vec<u64>>,
    horizon: u32,
    /// Lines that nothing within the horizon touches.
    parked: Vec<(FileVersion, Vec<Cursor>)>,
    /// Lines that go on in another file.
    departing: Vec<(FileVersion, Vec<Cursor>)>,
    waiting: FxHashMap<FileVersion, (Arc<Revision>, Vec<Cursor>)>,
    /// Nearest first, so that lines which part at a merge tend to meet again.
    nearest: BinaryHeap<Reverse<(u32, FileVersion)>>,
}

impl Walk<'_> {
    /// Takes every step that lies at most this many commits back.
    pub fn advance_to(&mut self, horizon: u32) -> Result<()> {
        self.horizon = horizon;
        self.departing.append(&mut self.parked);
        // In rounds, so that a partial clone fetches the files of each round together.
        while !self.departing.is_empty() {
            let departing = std::mem::take(&mut self.departing);
            self.repo.prefetch_histories_within(departing.iter().map(|(version, _)| version), horizon)?;
            for (version, cursors) in departing {
                self.send(&version, cursors)?;
            }
            while let Some(Reverse((_, version))) = self.nearest.pop() {
                let (revision, cursors) = self.waiting.remove(&version).expect("a queued revision has lines");
                self.visit(&revision, cursors)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, version: &FileVersion, mut cursors: Vec<Cursor>) -> Result<()> {
        let Some(least) = cursors.iter().map(|cursor| cursor.distance).min() else { return Ok(()) };
        let within = |most: u32| self.repo.last_change_within(version, most);
        let Some(revision) = self.horizon.checked_sub(least).map(within).transpose()?.flatten() else {
            self.parked.push((version.clone(), cursors));
            return Ok(());
        };
        cursors.iter_mut().for_each(|cursor| cursor.distance += revision.distance + 1);
        self.repo.check_walk(cursors[0].distance - 1)?;
        if let Some((_, waiting)) = self.waiting.get_mut(&revision.version) {
            waiting.append(&mut cursors);
        } else {
            self.nearest.push(Reverse((cursors[0].distance, revision.version.clone())));
            self.waiting.insert(revision.version.clone(), (revision, cursors));
        }
        Ok(())
    }

    fn visit(&mut self, revision: &Revision, mut cursors: Vec<Cursor>) -> Result<()> {
        let mut comparable = true;
        for parent in &revision.parents {
            if cursors.is_empty() {
                break;
            }
            let Some(hunks) = self.repo.hunks(parent.blob, revision.version.blob, Whitespace::Counts)? else {
                comparable = false;
                continue;
            };
            let kept = cursors.extract_if(.., |cursor| match map_back(&hunks, cursor.line) {
                Mapped::Kept(line) => {
                    cursor.line = line;
                    true
                }
                Mapped::Written(_) => false,
            });
            let kept = kept.collect();
            self.send(parent, kept)?;
        }
        if cursors.is_empty() { Ok(()) } else { self.record_steps(revision, &cursors, comparable) }
    }

    fn record_steps(&mut self, revision: &Revision, cursors: &[Cursor], comparable: bool) -> Result<()> {
        let commit = revision.version.commit;
        let first_parent = self.repo.parents(commit)?.first().copied();
        let dead_end = match first_parent {
            None if self.repo.is_shallow_boundary(commit) => TrailEnd::Shallow,
            None => TrailEnd::FirstCommit,
            Some(_) if !comparable => TrailEnd::Limit,
            Some(_) => TrailEnd::Origin,
        };
        let diff = self.rules.look_inside().then(|| self.repo.file_diff(&revision.change())).transpose()?;
        let diff = diff.map(|diff| if self.rules.as_text { diff.as_text() } else { diff });
        let parent = revision.parents.first().map(|parent| parent.commit).or(first_parent);
        let edit = diff.as_ref().map(|diff| Edit::new(self.tracer, self.repo, parent, &revision.version, diff));
        for cursor in cursors {
            let trail = &mut self.trails[cursor.trail];
            let spot = FileLine { version: revision.version.clone(), line: cursor.line };
            let mut step = TrailStep {
                spot,
                distance: cursor.distance - 1,
                skipped: None,
                rewrote: false,
                novelty: 1.0,
                introduced: Vec::new(),
                nesting: 0,
                edited_around: false,
                source_is_lost: false,
            };
            let edits_followed = trail.steps.iter().filter(|step| step.skipped.is_none()).count();
            let earlier = match &edit {
                Some(edit) => step::judge(edit, revision, self.rules, &mut step, &mut self.focus[cursor.trail])?,
                None => None,
            };
            step.source_is_lost = edit.as_ref().is_some_and(|edit| edit.missed_a_source.take());
            let goes_on = step.skipped.is_some()
                || match self.rules.follow {
                    Follow::No => false,
                    Follow::Edits(most) => edits_followed < most,
                    Follow::SimilarLines => true,
                };
            trail.steps.push(step);
            match earlier {
                Some(spot) if goes_on => {
                    let cursors = vec![Cursor { line: spot.line, ..*cursor }];
                    if spot.version.path == revision.version.path {
                        self.send(&spot.version, cursors)?;
                    } else {
                        self.departing.push((spot.version, cursors));
                    }
                }
                None if goes_on || dead_end != TrailEnd::Origin => trail.stop = dead_end,
                _ => trail.stop = TrailEnd::Answered,
            }
        }
        Ok(())
    }
}

impl Rules<'_> {
    /// Plain blame needs nothing of a commit but its hunks.
    fn look_inside(&self) -> bool {
        self.whitespace || self.follow != Follow::No
    }
}
