//! Cuts all the commits that the checks met down to the few that are ranked.

use super::candidate::{CandidateTable, UnrankedCandidate};
use super::paths::PathOrigin;
use super::rough_score;
use crate::base::error::{Result, unless_damaged};
use crate::data::{Change, FileRole, Id, Signal, Signals, SkipReason, Trail};
use crate::engine::gather::fix::{PreparedFix, SearchResults};

/// The candidates that are ranked for one fix.
#[derive(Default)]
pub struct Shortlist {
    /// The candidates, with the best rough score first.
    pub candidates: Vec<UnrankedCandidate>,
    /// The signals of the possibility that the culprit is none of the candidates, which is scored like one of them.
    pub none_of_these: Signals,
    /// The commits that were left out for being written after the bug was reported.
    pub too_late: Vec<Id>,
}

/// Says how long a shortlist may be, and which commits belong on it besides those that the checks meet.
pub struct ShortlistRequest<'a> {
    pub size: usize,
    /// Whether to favour recent commits, as for a regression, over those where the code began, as for a vulnerability.
    pub prefers_recent: bool,
    /// The commits that stay whatever their rough score, with their distances from the fix.
    pub kept: &'a [(Id, u32)],
    /// The commits that the fix's message names, which are among the kept ones.
    pub named: &'a [(Id, u32)],
    /// The commits that gave files the paths or modes which the fix changes.
    pub path_origins: &'a [PathOrigin],
}

/// Returns the candidates with the best rough scores, and those that the request keeps.
pub(super) fn select(
    fix: &PreparedFix<'_>,
    trails: &[Trail],
    results: &SearchResults,
    request: &ShortlistRequest<'_>,
    table: CandidateTable,
) -> Result<Shortlist> {
    let score = if request.prefers_recent { rough_score::favouring_recent } else { rough_score::favouring_beginnings };
    let mut scored: Vec<(f32, UnrankedCandidate)> =
        table.into_candidates().map(|candidate| (score(&candidate.signals), candidate)).collect();
    scored.sort_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.distance.cmp(&b.distance)));

    let fixes_source = fix.files.iter().any(|file| fix.options.roles.of(file.path()) == FileRole::Source);
    let mut shortlist = Shortlist::default();
    for (_, candidate) in scored {
        let is_kept = request.kept.iter().any(|&(id, _)| id == candidate.id);
        if shortlist.candidates.len() >= request.size && !is_kept {
            continue;
        }
        if seems_only_to_tidy(fix, trails, results, &candidate) && !wrote_a_traced_line(trails, candidate.id) {
            continue;
        }
        // Tests and documents cannot put a bug into the source, unless the fixed lines were moved from them.
        if fixes_source
            && request.named.iter().all(|&(id, _)| id != candidate.id)
            && !wrote_a_traced_line(trails, candidate.id)
            && changes_only_tests_or_docs(fix, candidate.id)?
        {
            continue;
        }
        if fix.is_too_late(&*fix.repo.commit(candidate.id)?) && !fix.repo.is_shallow_boundary(candidate.id) {
            shortlist.too_late.push(candidate.id);
        } else {
            shortlist.candidates.push(candidate);
        }
    }
    Ok(shortlist)
}

/// Tells whether a commit changed nothing but tests, documents and CI.
fn changes_only_tests_or_docs(fix: &PreparedFix<'_>, id: Id) -> Result<bool> {
    let roles = &fix.options.roles;
    let is_aside = |change: &Change| matches!(roles.of(change.path()), FileRole::Test | FileRole::Documentation);
    let Some(changes) = unless_damaged(fix.repo.changes(id))? else { return Ok(false) };
    Ok(!changes.is_empty() && changes.iter().all(is_aside))
}

/// Tells whether the commit was met only as a reformatting, or is listed as one. Such a commit is a candidate only for
/// a line that it wrote.
fn seems_only_to_tidy(
    fix: &PreparedFix<'_>,
    trails: &[Trail],
    results: &SearchResults,
    candidate: &UnrankedCandidate,
) -> bool {
    let made_no_real_edit = || results.edits.iter().all(|edit| edit.commit != candidate.id);
    fix.options.ignore_revs.contains(&candidate.id)
        || only_saved_the_file(trails, candidate)
        || (candidate.source.is_on_changed_line() && made_no_real_edit())
}

/// Tells whether the commit saved a fixed file in another encoding, or put it back after it was deleted.
fn only_saved_the_file(trails: &[Trail], candidate: &UnrankedCandidate) -> bool {
    let added_the_file = candidate.signals[Signal::CreatedFile] > 0.0;
    let mut own_steps = trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.commit() == candidate.id);
    own_steps.any(|step| match step.skipped {
        Some(SkipReason::Encoding) => true,
        Some(SkipReason::Restored) => added_the_file,
        _ => false,
    })
}

fn wrote_a_traced_line(trails: &[Trail], id: Id) -> bool {
    trails.iter().flat_map(|trail| &trail.steps).any(|step| step.commit() == id && step.skipped.is_none())
}
