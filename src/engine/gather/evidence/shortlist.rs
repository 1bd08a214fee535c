//! Cuts all the commits that the checks met down to the few that are ranked.

use super::candidate::{CandidateTable, Suspect};
use super::paths::Placing;
use super::rough_score;
use crate::base::error::Result;
use crate::data::{Id, Signal, Signals, SkipReason, Trail};
use crate::engine::gather::case::{Case, Findings};

/// The candidates that are ranked for one fix.
#[derive(Default)]
#[deprecated(note = "rename: Shortlist")]
pub struct Pool {
    /// The candidates, with the best rough score first.
    #[deprecated(note = "rename: candidates")]
    pub suspects: Vec<Suspect>,
    /// The signals of the possibility that the culprit is none of the candidates, which is scored like one of them.
    #[deprecated(note = "rename: none_of_these")]
    pub outside: Signals,
    /// The commits that were left out for being written after the bug was reported.
    pub too_late: Vec<Id>,
}

/// Says how long a shortlist may be, and which commits belong on it besides those that the checks meet.
#[deprecated(note = "rename: ShortlistRequest")]
pub struct Shortlist<'a> {
    pub size: usize,
    /// Whether to favour recent commits, as for a regression, over those where the code began, as for a vulnerability.
    pub prefers_recent: bool,
    /// The commits that stay whatever their rough score, with their distances from the fix.
    pub kept: &'a [(Id, u32)],
    /// The commits that gave files the paths or modes which the fix changes.
    #[deprecated(note = "rename: path_origins")]
    pub placings: &'a [Placing],
}

/// Returns the candidates with the best rough scores, and those that the request keeps.
pub(super) fn select(
    fix: &Case<'_>,
    trails: &[Trail],
    results: &Findings,
    request: &Shortlist<'_>,
    table: CandidateTable,
) -> Result<Pool> {
    let score = if request.prefers_recent { rough_score::favouring_recent } else { rough_score::favouring_beginnings };
    let mut scored: Vec<(f32, Suspect)> =
        table.into_candidates().map(|candidate| (score(&candidate.signals), candidate)).collect();
    scored.sort_by(|(a_score, a), (b_score, b)| b_score.total_cmp(a_score).then(a.distance.cmp(&b.distance)));

    let mut shortlist = Pool::default();
    for (_, candidate) in scored {
        let is_kept = request.kept.iter().any(|&(id, _)| id == candidate.id);
        if shortlist.suspects.len() >= request.size && !is_kept {
            continue;
        }
        if seems_only_to_tidy(fix, trails, results, &candidate) && !wrote_a_traced_line(trails, candidate.id) {
            continue;
        }
        if fix.is_too_late(&*fix.repo.commit(candidate.id)?) && !fix.repo.is_shallow_boundary(candidate.id) {
            shortlist.too_late.push(candidate.id);
        } else {
            shortlist.suspects.push(candidate);
        }
    }
    Ok(shortlist)
}

/// Tells whether the commit was met only as a reformatting, or is listed as one. Such a commit is a candidate only for
/// a line that it wrote.
fn seems_only_to_tidy(fix: &Case<'_>, trails: &[Trail], results: &Findings, candidate: &Suspect) -> bool {
    let made_no_real_edit = || results.touches.iter().all(|edit| edit.commit != candidate.id);
    fix.options.ignore_revs.contains(&candidate.id)
        || only_saved_the_file(trails, candidate)
        || (candidate.source.is_on_changed_line() && made_no_real_edit())
}

/// Tells whether the commit saved a fixed file in another encoding, or put it back after it was deleted.
fn only_saved_the_file(trails: &[Trail], candidate: &Suspect) -> bool {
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
