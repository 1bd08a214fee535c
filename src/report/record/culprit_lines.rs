//! Finds where the bug lies in a candidate's own commit, and which commits touched those lines before the fix.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Analysis, AnchorKind, Basis, Candidate, Id, Path, Trail, TrailStep};
use crate::repo::Repo;

/// The files and lines that hold the bug, under the names and numbers that they have in the candidate's own commit.
#[derive(Default)]
pub struct CulpritLines {
    pub paths: BTreeSet<Path>,
    /// Holds only lines that the candidate wrote, so a bug that came from deleting code has a path and no line.
    pub lines: BTreeSet<(Path, u32)>,
}

impl CulpritLines {
    /// Takes the lines from the trails that the candidate cites, or else from any trail through it, or else from its
    /// own diff.
    pub fn find(repo: Option<&Repo>, analysis: &Analysis, candidate: &Candidate) -> Self {
        let cited_lines: BTreeSet<(&Path, u32)> = candidate.lines.iter().map(|(path, line)| (path, *line)).collect();
        let cited_trails = analysis.trails.iter().filter(|trail| {
            let anchor = &trail.anchor.place;
            cited_lines.contains(&(&anchor.version.path, anchor.line))
        });
        let mut traced = Self::on_trails(cited_trails, candidate.local_id());
        if traced.lines.is_empty() {
            traced = Self::on_trails(analysis.trails.iter(), candidate.local_id());
        }
        match repo {
            // An answer stands even when its diff cannot be read.
            Some(repo) if traced.lines.is_empty() => Self::in_diff(repo, analysis, candidate).unwrap_or_default(),
            _ => traced,
        }
    }

    fn on_trails<'a>(trails: impl Iterator<Item = &'a Trail>, commit: Id) -> Self {
        let mut culprit = Self::default();
        for step in trails.flat_map(|trail| &trail.steps) {
            if step.commit() == commit {
                culprit.paths.insert(step.place.version.path.clone());
                culprit.lines.insert((step.place.version.path.clone(), step.place.line));
            }
        }
        culprit
    }

    /// Returns the places in the candidate's diff at which its evidence points. An answer with no such places gets the
    /// files that the fix changes too, and all the lines that it added there if the fix reverts it.
    fn in_diff(repo: &Repo, analysis: &Analysis, candidate: &Candidate) -> Result<Self> {
        let mut culprit = Self::default();
        let is_answer = analysis.verdict.contains(&candidate.commit.id);
        if candidate.evidence_lines.is_empty() && !is_answer {
            return Ok(culprit);
        }
        let fix_changes = repo.patch_of_subject(&analysis.subject)?.changes;
        let fixed_paths: BTreeSet<&Path> =
            fix_changes.iter().flat_map(|change| [&change.old, &change.new]).flatten().map(|file| &file.path).collect();
        for change in repo.changes(candidate.local_id())?.iter() {
            let path = change.path();
            let cited_lines: Vec<u32> = candidate
                .evidence_lines
                .iter()
                .filter(|spot| spot.version.path == *path)
                .map(|spot| spot.line)
                .collect();
            let holds_bug =
                if candidate.evidence_lines.is_empty() { fixed_paths.contains(path) } else { !cited_lines.is_empty() };
            if !holds_bug {
                continue;
            }
            culprit.paths.insert(path.clone());
            if !cited_lines.is_empty() || candidate.basis == Basis::Revert {
                let diff = repo.file_diff(change)?;
                let written = diff.added_lines().filter(|line| cited_lines.is_empty() || cited_lines.contains(line));
                let room = limits::ANCHORS.saturating_sub(culprit.lines.len());
                culprit.lines.extend(written.take(room).map(|line| (path.clone(), line)));
            }
        }
        Ok(culprit)
    }
}

/// Returns the steps between a candidate and the fix, oldest first. They come from the longest trail to the candidate,
/// and the trail of a line that the fix changes is preferred to any other.
pub fn later_edits<'a>(analysis: &'a Analysis, candidate: &Candidate) -> impl Iterator<Item = &'a TrailStep> {
    let trails_to_candidate = analysis.trails.iter().filter_map(|trail| {
        let position = trail.steps.iter().position(|step| step.commit() == candidate.local_id())?;
        Some((trail.anchor.kind, &trail.steps[..position]))
    });
    let best = trails_to_candidate.max_by_key(|(kind, steps)| (*kind == AnchorKind::Removed, steps.len()));
    best.map(|(_, steps)| steps).unwrap_or_default().iter().rev()
}
