//! A candidate with the sentences that speak for it.

use super::filters;
use crate::data::{Candidate, Evidence, EvidenceKind};
use crate::engine::gather::{Inquiry, Suspect};

/// A shortlisted commit with its sentences, strongest first.
pub(super) fn candidate(inquiry: &Inquiry, suspect: &Suspect, more: Option<(f32, Evidence)>) -> Candidate {
    let mut weighed: Vec<&(f32, Evidence)> = suspect.evidence.iter().chain(&more).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    // That it changed the file or the function goes without saying beside two better reasons.
    if weighed.len() > 2 {
        weighed.retain(|(_, evidence)| evidence.kind != EvidenceKind::History);
    }
    let mut evidence: Vec<Evidence> = weighed.into_iter().map(|(_, evidence)| evidence.clone()).collect();
    if evidence.is_empty() {
        evidence.push(Evidence::new(EvidenceKind::Weak, "only weak signs point to it"));
    }
    Candidate {
        lines: suspect.lines.clone(),
        spots: suspect.spots.clone(),
        evidence,
        filters: filters(inquiry),
        ..Candidate::new(inquiry.dossiers[&suspect.id].commit.clone(), suspect.source)
    }
}
