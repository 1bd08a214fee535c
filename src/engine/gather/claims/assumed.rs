//! Turns the commits that the user names with `--assume` into candidates.

use super::own_history::in_own_history;
use crate::base::error::{Error, Result};
use crate::data::{Basis, Candidate, Evidence, EvidenceKind, FoundBy};
use crate::engine::gather::fix::PreparedFix;

/// Returns a candidate for each assumed commit. It is an error if the fix's history has neither one of them nor its copy.
pub fn assumed_culprits(fix: &PreparedFix<'_>) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for named in &fix.options.assumed {
        let Some(ancestor) = in_own_history(fix, &named.to_string())? else {
            let short = named.to_hex_with_len(12);
            return Err(Error::new(format!("--assume: neither {short} nor a copy of it comes before the fix")));
        };
        candidates.push(Candidate {
            basis: Basis::Assumed,
            evidence: vec![Evidence::new(EvidenceKind::Assumed, "you named it with --assume")],
            ..Candidate::new(fix.repo.commit(ancestor)?, FoundBy::Declared)
        });
    }
    Ok(candidates)
}
