//! Adds what makes an inferred answer less certain than its rank suggests: history that is missing or was not
//! searched, indirect evidence, ignore lists, imports and ports to another language.

use super::candidates::RankedCandidates;
use super::indirect;
use crate::data::{
    Candidate, Confidence, Doubt, Evidence, EvidenceKind, Horizon, Path, SHALLOW_WARNING, Trail, TrailEnd,
    UNSHALLOW_HINT, fixed_lines,
};
use crate::engine::gather::GatheredFacts;

/// The ways in which the search saw less than the whole history.
struct HistoryGaps {
    /// A trail, or a candidate, lies at the end of a shallow clone.
    is_shallow: bool,
    /// A trail stops at a version of its file that cannot be compared.
    hit_limit: bool,
    /// A line may have moved from a file that is missing or corrupt.
    lost_source: bool,
    /// The horizon that the user set cut a trail short.
    horizon: Option<Horizon>,
    /// The true owner of a fixed line, or the answer itself, may lie in what could not be seen.
    hides_owner: bool,
}

/// Adds doubts and sentences to the inferred candidates, and a warning for each gap in the history.
pub fn add(facts: &GatheredFacts, ranked: &mut RankedCandidates) {
    for candidate in &mut ranked.candidates {
        candidate.is_at_boundary = facts.commit_facts[&candidate.commit.id].is_shallow_boundary;
    }
    let gaps = HistoryGaps::find(facts, ranked);
    for (rank, candidate) in ranked.candidates.iter_mut().enumerate() {
        if candidate.basis.is_given() {
            continue;
        }
        add_doubts(facts, &gaps, candidate);
        if rank == 0 && facts.commit_facts[&candidate.commit.id].is_import && !candidate.is_at_boundary {
            let sentence = "it looks like a first commit, an import or a squash, so the code may be older";
            insert_as_second_sentence(candidate, Evidence::new(EvidenceKind::Import, sentence));
        }
    }
    gaps.warn(ranked);
}

fn add_doubts(facts: &GatheredFacts, gaps: &HistoryGaps, candidate: &mut Candidate) {
    if candidate.is_at_boundary {
        let sentence = "this shallow clone's history ends here; the code may be older";
        candidate.evidence = vec![Evidence::new(EvidenceKind::Boundary, sentence)];
    }
    if gaps.is_shallow || gaps.hit_limit || gaps.lost_source || gaps.horizon.is_some() || facts.omits_code {
        let doubt = if gaps.hides_owner || candidate.is_at_boundary { Doubt::OwnerHidden } else { Doubt::SearchCut };
        candidate.doubts.push(doubt);
    }
    candidate.doubts.extend(Doubt::about(&facts.subject));
    candidate.doubts.extend(indirect::doubt_about(facts, candidate));
    if let Some(path) = &facts.commit_facts[&candidate.commit.id].ported_from {
        let sentence =
            format!("it ported {} to another language, so the fault may be older", Path::new(path.file_name()));
        insert_as_second_sentence(candidate, Evidence::new(EvidenceKind::Import, sentence));
        if candidate.confidence() == Confidence::High {
            candidate.doubts.push(Doubt::Indirect);
        }
    }
    if facts.commit_facts[&candidate.commit.id].is_in_ignore_revs {
        let sentence = "it is listed as a commit to ignore, but it did more than change the layout";
        insert_as_second_sentence(candidate, Evidence::new(EvidenceKind::IgnoreRevs, sentence));
        candidate.doubts.push(Doubt::Listed);
    }
}

/// A caveat follows the best reason, so that even a short report shows both.
fn insert_as_second_sentence(candidate: &mut Candidate, caveat: Evidence) {
    let position = candidate.evidence.len().min(1);
    candidate.evidence.insert(position, caveat);
}

impl HistoryGaps {
    fn find(facts: &GatheredFacts, ranked: &RankedCandidates) -> Self {
        let trails = &facts.trails;
        let a_trail_ends_at = |end: TrailEnd| trails.iter().any(|trail| trail.end == end);
        let has_boundary = ranked.candidates.iter().any(|candidate| candidate.is_at_boundary);
        let horizon = facts.possible_culprits.horizon();
        Self {
            horizon,
            is_shallow: a_trail_ends_at(TrailEnd::Shallow) || has_boundary,
            hit_limit: a_trail_ends_at(TrailEnd::Limit),
            lost_source: fixed_lines(trails).flat_map(|trail| &trail.steps).any(|step| step.source_is_lost),
            hides_owner: fixed_lines(trails).any(is_cut_at_owner)
                || horizon.is_some_and(|horizon| horizon.older_lines > 0)
                || ranked.answers().any(|answer| answer.is_at_boundary),
        }
    }

    fn warn(&self, ranked: &mut RankedCandidates) {
        if self.is_shallow {
            ranked.warnings.push(SHALLOW_WARNING.into());
            ranked.hints.push(UNSHALLOW_HINT.into());
        }
        if let Some(Horizon { distance, .. }) = self.horizon {
            let commits = if distance == 1 { "commit" } else { "commits" };
            ranked
                .warnings
                .push(format!("szz.horizon stopped the search {distance} {commits} back; the culprit may be older"));
            ranked.hints.push("set szz.horizon to 0 to search the whole history".into());
        }
        if self.hit_limit {
            let warning = "a trail stops at a version of its file that is binary or too large to compare";
            ranked.warnings.push(warning.into());
        }
        if self.lost_source {
            let warning = "a commit on a trail changed another file that is missing or corrupt; \
                           code moved from there is not followed";
            ranked.warnings.push(warning.into());
            ranked.hints.push("run 'git fsck' to see what is damaged".into());
        }
    }
}

/// Tells whether a trail is cut short at the line's seeming owner, or before it found any.
fn is_cut_at_owner(trail: &Trail) -> bool {
    match trail.end {
        TrailEnd::Shallow | TrailEnd::Limit => trail.owner().is_none_or(|owner| std::ptr::eq(owner, trail.last())),
        // Every step within a horizon is judged in full.
        TrailEnd::Horizon => trail.owner().is_none(),
        _ => false,
    }
}
