//! The commits that changed a range of lines, much as `git log -L` lists them.

use std::ops::Range;

use super::positions::{FixPositions, PositionWalk, overlaps};
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion};
use crate::repo::Repo;
use crate::text::lines::Whitespace;

/// Returns the nearest `most` commits that changed these lines, merges aside. Each is given as its distance, and the
/// first line of its edit within the range.
pub fn history_of_lines(
    repo: &Repo,
    start: &FileVersion,
    lines: Range<u32>,
    most: usize,
) -> Result<Vec<(u32, FileLine)>> {
    repo.prefetch_histories([start])?;
    let mut edits = Vec::new();
    let walk = PositionWalk { repo, start, most_revisions: usize::MAX, horizon: u32::MAX };
    walk.run(FixPositions::of_range(lines), |revision, distance, positions| {
        if let Some(range) = positions.functions.first()
            && revision.parents.len() <= 1
            && edits.len() < most
            && let Some(hunk) =
                repo.file_diff(&revision.change())?.hunks.iter().find(|hunk| overlaps(&range.lines, hunk))
        {
            let line = hunk.after.start.clamp(range.lines.start, range.lines.end - 1);
            edits.push((distance, FileLine { version: revision.version.clone(), line }));
        }
        Ok(Whitespace::Counts)
    })?;
    Ok(edits)
}
