//! Reading the earlier edits of a fixed file, and measuring how close each came to the fix.

use std::ops::Range;

use super::limits::SearchLimits;
use super::positions::{FixPositions, LineZone, PositionWalk, overlaps};
use super::searcher::{Searcher, UnreadEdit};
use crate::base::error::Result;
use crate::engine::gather::fix::{EditProximity, FixProfile, PreparedFix, SearchResults};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Hunk, Whitespace};
use crate::text::syntax::EditSummary;

/// An edit within this many lines of a hunk of the fix counts as close to it, even outside its function.
const CLOSE_LINES: u32 = 12;

/// Adds to `results` the edits of one fixed file, nearest first, other than those of layout and comments alone.
pub fn search(
    searcher: &Searcher,
    fix: &PreparedFix<'_>,
    profile: &FixProfile,
    file_index: usize,
    limits: SearchLimits,
    results: &mut SearchResults,
) -> Result<()> {
    let repo = fix.repo;
    let Some(start) = fix.version_before(&fix.files[file_index]) else { return Ok(()) };
    repo.prefetch_histories_within([&start], limits.horizon)?;
    let positions = FixPositions::new(fix, profile, file_index);
    results.lines_nearby += positions.count_lines(LineZone::NearHunk);
    results.lines_in_functions += positions.count_lines(LineZone::InFunction);
    let mut revisions_back = 0;
    let walk = PositionWalk { repo, start: &start, most_revisions: limits.revisions, horizon: limits.horizon };
    walk.run(positions, |revision, distance, positions| {
        // A merge only joins what its parents' commits did.
        if revision.parents.len() > 1 {
            return Ok(Whitespace::Counts);
        }
        let unread =
            UnreadEdit { commit: revision.version.commit, change: revision.change(), distance, revisions_back };
        let mut edit = searcher.read_edit(repo, profile, unread)?;
        if edit.digest.is_cosmetic {
            // The lines that it only reformats are carried on to their real authors.
            return Ok(Whitespace::Ignored);
        }
        edit.proximity = Some(proximity(repo, revision, positions)?);
        results.edits.push(edit);
        revisions_back += 1;
        Ok(Whitespace::Counts)
    })
}

/// Measures how close a revision's hunks come to those of the fix.
fn proximity(repo: &Repo, revision: &Revision, positions: &FixPositions) -> Result<EditProximity> {
    let hunks = match revision.parents.first() {
        Some(parent) => repo.hunks(parent.blob, revision.version.blob, Whitespace::Counts)?.unwrap_or_default(),
        None => repo.file_diff(&revision.change())?.hunks,
    };
    let nearest = hunks.iter().filter_map(|hunk| Some((positions.gap_to(hunk)?, hunk.after.start))).min();
    let gap = nearest.map(|(gap, _)| gap);
    let functions: Vec<usize> = positions.functions_changed_by(&hunks).collect();
    let is_close = !functions.is_empty() || gap.is_some_and(|gap| gap <= CLOSE_LINES);
    Ok(EditProximity {
        gap,
        line: nearest.map_or(0, |(_, line)| line),
        functions,
        hunk_starts: positions.hunks.iter().map(|lines| lines.start).collect(),
        digest: if is_close { Some(digest_of_close_parts(repo, revision, &hunks, positions)?) } else { None },
        wrote_nearby: positions.count_lines_written(&hunks, LineZone::NearHunk),
        wrote_in_function: positions.count_lines_written(&hunks, LineZone::InFunction),
    })
}

/// Returns a digest of those of a revision's hunks that lie in a fixed function or close to a hunk of the fix.
fn digest_of_close_parts(
    repo: &Repo,
    revision: &Revision,
    hunks: &[Hunk],
    positions: &FixPositions,
) -> Result<EditSummary> {
    let functions = positions.functions.iter().map(|function| function.lines.clone());
    let around_hunks =
        positions.hunks.iter().map(|lines| lines.start.saturating_sub(CLOSE_LINES)..lines.end + CLOSE_LINES);
    let regions: Vec<Range<u32>> = functions.chain(around_hunks).collect();
    let close_parts: Vec<Hunk> = hunks.iter().filter_map(|hunk| part_within(hunk, &regions)).collect();
    let diff = repo.file_diff(&revision.change())?;
    Ok(EditSummary::new(diff.language, &diff.before, &diff.after, close_parts.iter()))
}

/// Returns the hunk if it touches one of the regions. Of a long insertion, only the part that spans them is returned.
fn part_within(hunk: &Hunk, regions: &[Range<u32>]) -> Option<Hunk> {
    let touched = regions.iter().filter(|region| overlaps(region, hunk));
    let start = touched.clone().map(|region| region.start).min()?;
    let end = touched.map(|region| region.end).max()?;
    let after =
        if hunk.before.is_empty() { hunk.after.start.max(start)..hunk.after.end.min(end) } else { hunk.after.clone() };
    Some(Hunk { before: hunk.before.clone(), after })
}
