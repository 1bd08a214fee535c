//! What makes an inferred answer less certain than its rank: missing history, ignore lists and imports.

use crate::data::{
    Candidate, Doubt, Evidence, EvidenceKind, SHALLOW_WARNING, Trail, TrailEnd, UNSHALLOW_HINT, fixed_lines,
};
use crate::engine::gather::Inquiry;

pub struct Caveats {
    pub candidates: Vec<Candidate>,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
}

/// The first `answers` candidates are the verdict.
pub fn apply(inquiry: &Inquiry, mut candidates: Vec<Candidate>, answers: usize) -> Caveats {
    let dossier = |candidate: &Candidate| &inquiry.dossiers[&candidate.commit.id];
    candidates.iter_mut().for_each(|candidate| candidate.boundary = dossier(candidate).is_boundary);
    let stops_at = |stop: TrailEnd| inquiry.trails.iter().any(|trail| trail.stop == stop);
    let is_shallow = stops_at(TrailEnd::Shallow) || candidates.iter().any(|candidate| candidate.boundary);
    let is_limited = stops_at(TrailEnd::Limit);
    let has_lost_source = fixed_lines(&inquiry.trails).flat_map(|trail| &trail.steps).any(|step| step.source_is_lost);
    let owner_is_hidden =
        fixed_lines(&inquiry.trails).any(hides_owner) || candidates.iter().take(answers).any(|answer| answer.boundary);
    for (rank, candidate) in candidates.iter_mut().enumerate().filter(|(_, candidate)| !candidate.basis.is_given()) {
        let dossier = dossier(candidate);
        if dossier.is_boundary {
            let sentence = "this shallow clone's history ends here; the code may be older";
            candidate.evidence = vec![Evidence::new(EvidenceKind::Boundary, sentence)];
        }
        if is_shallow || is_limited || has_lost_source || inquiry.omits_code {
            let hidden = owner_is_hidden || dossier.is_boundary;
            candidate.doubts.push(if hidden { Doubt::OwnerHidden } else { Doubt::SearchCut });
        }
        candidate.doubts.extend(Doubt::about(&inquiry.subject));
        if dossier.is_listed {
            let sentence = "it is listed as a commit to ignore, but it did more than change the layout";
            candidate
                .evidence
                .insert(candidate.evidence.len().min(1), Evidence::new(EvidenceKind::IgnoreRevs, sentence));
            candidate.doubts.push(Doubt::Listed);
        }
        if rank == 0 && dossier.is_import && !dossier.is_boundary {
            let sentence = "it looks like a first commit, an import or a squash, so the code may be older";
            candidate.evidence.insert(candidate.evidence.len().min(1), Evidence::new(EvidenceKind::Import, sentence));
        }
    }
    let (mut warnings, mut hints) = (Vec::new(), Vec::new());
    if is_shallow {
        warnings.push(SHALLOW_WARNING.into());
        hints.push(UNSHALLOW_HINT.into());
    }
    if is_limited {
        warnings.push("a trail stops at a version of its file that is binary or too large to compare".into());
    }
    if has_lost_source {
        warnings.push("a commit on a trail changed another file that is missing or corrupt; code moved from there is not followed".into());
        hints.push("run 'git fsck' to see what is damaged".into());
    }
    Caveats { candidates, warnings, hints }
}

fn hides_owner(trail: &Trail) -> bool {
    matches!(trail.stop, TrailEnd::Shallow | TrailEnd::Limit)
        && trail.owner().is_none_or(|owner| std::ptr::eq(owner, trail.last()))
}
