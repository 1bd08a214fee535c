//! Where a candidate's own commit has to do with the bug, and what touched those lines on their way to the fix.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Analysis, AnchorKind, Basis, Candidate, Change, FileLine, Path, Trail, TrailStep};
use crate::repo::Repo;

/// Paths and lines as the candidate left them.
#[derive(Default)]
pub struct Footprint {
    pub paths: BTreeSet<Path>,
    /// Only lines that it wrote. A bug that it brought by deleting code has a path and no line.
    pub lines: BTreeSet<(Path, u32)>,
}

impl Footprint {
    pub fn of(repo: Option<&Repo>, analysis: &Analysis, candidate: &Candidate) -> Self {
        let id = candidate.local_id();
        let cited: BTreeSet<(&Path, u32)> = candidate.lines.iter().map(|(path, line)| (path, *line)).collect();
        let on_trails = |only_cited: bool| -> BTreeSet<(Path, u32)> {
            let is_cited = |spot: &FileLine| cited.contains(&(&spot.version.path, spot.line));
            let trails = analysis.trails.iter().filter(|trail| !only_cited || is_cited(&trail.anchor.spot));
            let steps = trails.flat_map(|trail| &trail.steps).filter(|step| step.commit() == id);
            steps.map(|step| (step.spot.version.path.clone(), step.spot.line)).collect()
        };
        let lines = Some(on_trails(true)).filter(|lines| !lines.is_empty()).unwrap_or_else(|| on_trails(false));
        let traced = Self { paths: lines.iter().map(|(path, _)| path.clone()).collect(), lines };
        match repo.filter(|_| traced.lines.is_empty()) {
            // An answer stands even when its diff cannot be read.
            Some(repo) => Self::untraced(repo, analysis, candidate).unwrap_or_default(),
            None => traced,
        }
    }

    fn untraced(repo: &Repo, analysis: &Analysis, candidate: &Candidate) -> Result<Self> {
        let mut found = Self::default();
        let is_answer = analysis.verdict.contains(&candidate.commit.id);
        if candidate.spots.is_empty() && !is_answer {
            return Ok(found);
        }
        let fixed = repo.patch_of_subject(&analysis.subject)?.changes;
        let fixed: BTreeSet<&Path> =
            fixed.iter().flat_map(|change| [&change.old, &change.new]).flatten().map(|file| &file.path).collect();
        let spots_in = |change: &Change| -> Vec<u32> {
            candidate.spots.iter().filter(|spot| spot.version.path == *change.path()).map(|spot| spot.line).collect()
        };
        for change in repo.changes(candidate.local_id())?.iter() {
            let spots = spots_in(change);
            if spots.is_empty() && !(candidate.spots.is_empty() && fixed.contains(change.path())) {
                continue;
            }
            found.paths.insert(change.path().clone());
            if !spots.is_empty() || candidate.basis == Basis::Revert {
                let diff = repo.file_diff(change)?;
                let written = diff.added_lines().filter(|line| spots.is_empty() || spots.contains(line));
                let room = limits::ANCHORS.saturating_sub(found.lines.len());
                found.lines.extend(written.take(room).map(|line| (change.path().clone(), line)));
            }
        }
        Ok(found)
    }
}

/// The steps between a candidate and the fix along its longest trail, oldest first.
pub fn later_edits<'a>(analysis: &'a Analysis, candidate: &Candidate) -> impl Iterator<Item = &'a TrailStep> {
    let reach = |trail: &Trail| trail.steps.iter().position(|step| step.commit() == candidate.local_id());
    let trails = analysis.trails.iter().filter_map(|trail| Some((trail, reach(trail)?)));
    let best = trails.max_by_key(|(trail, length)| (trail.anchor.kind == AnchorKind::Removed, *length));
    best.map_or(&[][..], |(trail, length)| &trail.steps[..length]).iter().rev()
}
