//! Walking back through a file's history while keeping track of where the fix's hunks and functions lay.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::data::FileVersion;
use crate::engine::gather::fix::{FixProfile, NEARBY_LINES, PreparedFix};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Hunk, MappedLine, Whitespace, is_blank, map_back, map_range_back};

/// The authors of at most this many lines of one function, or around one hunk, are counted.
const MAX_TRACKED_LINES: usize = 600;

/// Where the fix's hunks, its functions and their lines lie in one version of a file.
#[derive(Clone, Default)]
pub struct FixPositions {
    pub hunks: Vec<Range<u32>>,
    /// The fixed functions. Each drops out at the commit that added it.
    pub functions: Vec<TrackedFunction>,
    /// The lines around the hunks and in the functions that reach the fix unchanged, in order.
    lines: Vec<TrackedLine>,
}

/// A function that the fix changes, as it lies in one version of its file.
#[derive(Clone)]
pub struct TrackedFunction {
    /// The fix's first hunk in the function, as an index into `FixProfile::hunks`.
    pub hunk_index: usize,
    pub lines: Range<u32>,
}

/// A line of the fix's parent whose author is wanted. A line that lies in both zones is tracked once for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TrackedLine {
    number: u32,
    zone: LineZone,
}

/// Why a line is tracked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineZone {
    InFunction,
    NearHunk,
}

/// A file whose history is to be walked, and how far.
pub struct PositionWalk<'a> {
    pub repo: &'a Repo,
    pub start: &'a FileVersion,
    pub most_revisions: usize,
    pub horizon: u32,
}

impl FixPositions {
    /// Returns the positions in one fixed file, as it is in the fix's parent.
    pub fn new(fix: &PreparedFix<'_>, profile: &FixProfile, file_index: usize) -> Self {
        let mut positions = Self::default();
        for (hunk_index, hunk) in profile.hunks.iter().enumerate().filter(|(_, hunk)| hunk.file == file_index) {
            positions.hunks.push(hunk.lines.clone());
            positions.track(
                hunk.lines.start.saturating_sub(NEARBY_LINES)..hunk.lines.end + NEARBY_LINES,
                LineZone::NearHunk,
            );
            if let Some(function) = &hunk.function
                && positions.functions.iter().all(|known| known.lines != function.lines)
            {
                positions.functions.push(TrackedFunction { hunk_index, lines: function.lines.clone() });
                positions.track(function.lines.clone(), LineZone::InFunction);
            }
        }
        positions.lines.retain(|line| !is_blank(fix.files[file_index].before.line(line.number)));
        positions.lines.sort_unstable();
        positions.lines.dedup();
        positions
    }

    /// Returns positions that track only this range, as if it were a fixed function.
    pub fn of_range(lines: Range<u32>) -> Self {
        Self { functions: vec![TrackedFunction { hunk_index: 0, lines }], ..Self::default() }
    }

    fn track(&mut self, lines: Range<u32>, zone: LineZone) {
        self.lines.extend(lines.take(MAX_TRACKED_LINES).map(|number| TrackedLine { number, zone }));
    }

    /// Returns the positions in the version that these hunks turned into this one.
    fn before(&self, hunks: &[Hunk]) -> Self {
        let functions = self.functions.iter().map(|function| TrackedFunction {
            hunk_index: function.hunk_index,
            lines: map_range_back(hunks, &function.lines),
        });
        let unchanged_lines = self.lines.iter().filter_map(|line| match map_back(hunks, line.number) {
            MappedLine::Kept(number) => Some(TrackedLine { number, zone: line.zone }),
            MappedLine::Written(_) => None,
        });
        Self {
            hunks: self.hunks.iter().map(|lines| map_range_back(hunks, lines)).collect(),
            functions: functions.filter(|function| !function.lines.is_empty()).collect(),
            lines: unchanged_lines.collect(),
        }
    }

    pub fn count_lines(&self, zone: LineZone) -> u32 {
        self.lines.iter().filter(|line| line.zone == zone).count() as u32
    }

    /// Counts the tracked lines of a zone that these hunks wrote.
    pub fn count_lines_written(&self, hunks: &[Hunk], zone: LineZone) -> u32 {
        let index_of = |number: u32| self.lines.partition_point(|line| line.number < number);
        let written = hunks.iter().flat_map(|hunk| &self.lines[index_of(hunk.after.start)..index_of(hunk.after.end)]);
        written.filter(|line| line.zone == zone).count() as u32
    }

    /// Returns how many lines lie between an earlier commit's hunk and the nearest hunk of the fix.
    pub fn gap_to(&self, hunk: &Hunk) -> Option<u32> {
        let gap = |fixed: &Range<u32>| {
            fixed.start.saturating_sub(hunk.after.end).max(hunk.after.start.saturating_sub(fixed.end))
        };
        self.hunks.iter().map(gap).min()
    }

    /// Returns the `hunk_index` of each fixed function that these hunks change.
    pub fn functions_changed_by<'a>(&'a self, hunks: &'a [Hunk]) -> impl Iterator<Item = usize> + 'a {
        let changed = self.functions.iter().filter(|function| hunks.iter().any(|hunk| overlaps(&function.lines, hunk)));
        changed.map(|function| function.hunk_index)
    }
}

impl PositionWalk<'_> {
    /// Calls `visit` with each revision of the file, nearest first, its distance, and the positions in it. `visit`
    /// returns whether whitespace counts in the diff by which the positions are carried further back.
    pub fn run(
        &self,
        at_start: FixPositions,
        mut visit: impl FnMut(&Revision, u32, &FixPositions) -> Result<Whitespace>,
    ) -> Result<()> {
        // The key is the file's content, which is all that line numbers depend on.
        let mut positions_by_blob = FxHashMap::from_iter([(self.start.blob, Rc::new(at_start))]);
        for step in self.repo.file_history(self.start).within(self.horizon).take(self.most_revisions) {
            let (distance, revision) = step?;
            let positions = positions_by_blob.get(&revision.version.blob).cloned().unwrap_or_default();
            let whitespace = visit(&revision, distance, &positions)?;
            for parent in &revision.parents {
                if !positions_by_blob.contains_key(&parent.blob)
                    && let Some(hunks) = self.repo.hunks(parent.blob, revision.version.blob, whitespace)?
                {
                    positions_by_blob.insert(parent.blob, Rc::new(positions.before(&hunks)));
                }
            }
        }
        Ok(())
    }
}

/// Tells whether the hunk changes something within these lines of its new side.
pub fn overlaps(lines: &Range<u32>, hunk: &Hunk) -> bool {
    // In an indented language, a removal at the very end of a function is still inside it.
    lines.start < hunk.after.end
        && (hunk.after.start < lines.end || (hunk.after.is_empty() && hunk.after.start == lines.end))
}
