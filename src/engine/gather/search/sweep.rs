//! One fixed file's history, with the fix's places carried back through every diff.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Reach, Searcher};
use crate::base::error::Result;
use crate::data::{FileLine, FileVersion};
use crate::engine::gather::case::{Case, Findings, Local, NEARBY, Profile};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Hunk, Mapped, Whitespace, is_blank, map_back, map_range_back};
use crate::text::syntax::Digest;

/// Hunks this close to a place count as local even outside its function.
const LOCAL_LINES: u32 = 12;
/// Lines of the fixed functions whose authors are counted.
const MOST_FUNCTION_LINES: usize = 600;

/// The fix's places in one version of the file.
#[derive(Clone, Default)]
pub(super) struct Bearings {
    places: Vec<Range<u32>>,
    /// With the place's index in the profile. A function drops out at the commit that added it.
    functions: Vec<(usize, Range<u32>)>,
    /// Lines that reach the fix unchanged, and whether each is near a place rather than only in its function.
    lines: Vec<(u32, bool)>,
}

impl Bearings {
    pub fn new(case: &Case<'_>, profile: &Profile, file: usize) -> Self {
        let mut bearings = Self::default();
        for (index, place) in profile.places.iter().enumerate().filter(|(_, place)| place.file == file) {
            bearings.places.push(place.lines.clone());
            bearings.lines.extend(
                (place.lines.start.saturating_sub(NEARBY)..place.lines.end + NEARBY)
                    .take(MOST_FUNCTION_LINES)
                    .map(|line| (line, true)),
            );
            if let Some(function) = place
                .function
                .as_ref()
                .filter(|function| bearings.functions.iter().all(|known| known.1 != function.lines))
            {
                bearings.functions.push((index, function.lines.clone()));
                bearings.lines.extend(function.lines.clone().take(MOST_FUNCTION_LINES).map(|line| (line, false)));
            }
        }
        bearings.lines.retain(|(line, _)| !is_blank(case.files[file].before.line(*line)));
        bearings.lines.sort_unstable();
        bearings.lines.dedup();
        bearings
    }

    fn back(&self, hunks: &[Hunk]) -> Self {
        let functions = self.functions.iter().map(|(index, lines)| (*index, map_range_back(hunks, lines)));
        let kept = |&(line, nearby): &(u32, bool)| {
            if let Mapped::Kept(line) = map_back(hunks, line) { Some((line, nearby)) } else { None }
        };
        Self {
            places: self.places.iter().map(|lines| map_range_back(hunks, lines)).collect(),
            functions: functions.filter(|(_, lines)| !lines.is_empty()).collect(),
            lines: self.lines.iter().filter_map(kept).collect(),
        }
    }

    fn count(&self, nearby: bool) -> u32 {
        self.lines.iter().filter(|line| line.1 == nearby).count() as u32
    }

    fn count_written(&self, hunks: &[Hunk], nearby: bool) -> u32 {
        let from = |line: u32| self.lines.partition_point(|known| known.0 < line);
        let written = hunks.iter().flat_map(|hunk| &self.lines[from(hunk.after.start)..from(hunk.after.end)]);
        written.filter(|line| line.1 == nearby).count() as u32
    }

    fn gap(&self, hunk: &Hunk) -> Option<u32> {
        self.places
            .iter()
            .map(|place| place.start.saturating_sub(hunk.after.end).max(hunk.after.start.saturating_sub(place.end)))
            .min()
    }

    pub fn functions_changed_by<'a>(&'a self, hunks: &'a [Hunk]) -> impl Iterator<Item = usize> + 'a {
        self.functions
            .iter()
            .filter(|(_, lines)| hunks.iter().any(|hunk| overlaps(lines, hunk)))
            .map(|(index, _)| *index)
    }
}

fn overlaps(lines: &Range<u32>, hunk: &Hunk) -> bool {
    // In an indented language, a removal at the very end of a function is still inside it.
    lines.start < hunk.after.end
        && (hunk.after.start < lines.end || (hunk.after.is_empty() && hunk.after.start == lines.end))
}

/// Calls `visit` with each revision of the file, nearest first, its distance, and where the fix's places lay in it.
/// `visit` says whether the revision's whitespace counts as it carries them further back.
pub(super) fn walk(
    repo: &Repo,
    start: &FileVersion,
    bearings: Bearings,
    (most, horizon): (usize, u32),
    mut visit: impl FnMut(&Revision, u32, &Bearings) -> Result<Whitespace>,
) -> Result<()> {
    // Keyed by content, which is all that line numbers depend on.
    let mut known = FxHashMap::from_iter([(start.blob, Rc::new(bearings))]);
    for step in repo.file_history(start).within(horizon).take(most) {
        let (distance, revision) = step?;
        let here = known.get(&revision.version.blob).cloned().unwrap_or_default();
        let whitespace = visit(&revision, distance, &here)?;
        for parent in &revision.parents {
            if !known.contains_key(&parent.blob)
                && let Some(hunks) = repo.hunks(parent.blob, revision.version.blob, whitespace)?
            {
                known.insert(parent.blob, Rc::new(here.back(&hunks)));
            }
        }
    }
    Ok(())
}

/// The nearest `most` commits that changed these lines, each with its distance and a line of its edit.
pub fn history_of_lines(
    repo: &Repo,
    start: &FileVersion,
    lines: Range<u32>,
    most: usize,
) -> Result<Vec<(u32, FileLine)>> {
    repo.prefetch_histories([start])?;
    let mut found = Vec::new();
    walk(
        repo,
        start,
        Bearings { functions: vec![(0, lines)], ..Bearings::default() },
        (usize::MAX, u32::MAX),
        |revision, distance, bearings| {
            if let (Some((_, lines)), ..=1, true) =
                (bearings.functions.first(), revision.parents.len(), found.len() < most)
            {
                let first = repo
                    .file_diff(&revision.change())?
                    .hunks
                    .iter()
                    .find(|hunk| overlaps(lines, hunk))
                    .map(|hunk| hunk.after.start.clamp(lines.start, lines.end - 1));
                found.extend(first.map(|line| (distance, FileLine { version: revision.version.clone(), line })));
            }
            Ok(Whitespace::Counts)
        },
    )?;
    Ok(found)
}

impl Searcher {
    pub(super) fn sweep(
        &self,
        case: &Case<'_>,
        profile: &Profile,
        file: usize,
        reach: Reach,
        findings: &mut Findings,
    ) -> Result<()> {
        let (repo, Some(start)) = (case.repo, case.before(&case.files[file])) else { return Ok(()) };
        repo.prefetch_histories_within([&start], reach.horizon)?;
        let bearings = Bearings::new(case, profile, file);
        findings.lines_nearby += bearings.count(true);
        findings.lines_in_functions += bearings.count(false);
        let mut rank = 0;
        walk(repo, &start, bearings, (reach.revisions, reach.horizon), |revision, distance, bearings| {
            // A merge only joins what its parents' commits did.
            if revision.parents.len() <= 1 {
                let mut touch =
                    self.touch(repo, profile, revision.version.commit, revision.change(), distance, rank)?;
                if touch.digest.is_cosmetic {
                    return Ok(Whitespace::Ignored);
                }
                touch.local = Some(locate(repo, revision, bearings)?);
                findings.touches.push(touch);
                rank += 1;
            }
            Ok(Whitespace::Counts)
        })
    }
}

fn locate(repo: &Repo, revision: &Revision, bearings: &Bearings) -> Result<Local> {
    let hunks = match revision.parents.first() {
        Some(parent) => repo.hunks(parent.blob, revision.version.blob, Whitespace::Counts)?.unwrap_or_default(),
        None => repo.file_diff(&revision.change())?.hunks,
    };
    let nearest = hunks.iter().filter_map(|hunk| Some((bearings.gap(hunk)?, hunk.after.start))).min();
    let mut local = Local {
        gap: nearest.map(|(gap, _)| gap),
        line: nearest.map_or(0, |(_, line)| line),
        functions: bearings.functions_changed_by(&hunks).collect(),
        places: bearings.places.iter().map(|place| place.start).collect(),
        digest: None,
        wrote_nearby: bearings.count_written(&hunks, true),
        wrote_in_function: bearings.count_written(&hunks, false),
    };
    if !local.functions.is_empty() || local.gap.is_some_and(|gap| gap <= LOCAL_LINES) {
        let around =
            bearings.places.iter().map(|place| place.start.saturating_sub(LOCAL_LINES)..place.end + LOCAL_LINES);
        let regions: Vec<Range<u32>> =
            bearings.functions.iter().map(|(_, lines)| lines.clone()).chain(around).collect();
        let clip = |hunk: &Hunk| {
            let touched = regions.iter().filter(|region| overlaps(region, hunk));
            let (start, end) =
                (touched.clone().map(|region| region.start).min()?, touched.map(|region| region.end).max()?);
            // Of a long insertion, only the part that became the fix's surroundings is local.
            let after = if hunk.before.is_empty() {
                hunk.after.start.max(start)..hunk.after.end.min(end)
            } else {
                hunk.after.clone()
            };
            Some(Hunk { before: hunk.before.clone(), after })
        };
        let (near, diff): (Vec<Hunk>, _) =
            (hunks.iter().filter_map(clip).collect(), repo.file_diff(&revision.change())?);
        local.digest = Some(Digest::new(diff.language, &diff.before, &diff.after, near.iter()));
    }
    Ok(local)
}
