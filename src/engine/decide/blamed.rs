//! Ranks for the methods that only blame lines and have no signals: `classic`, `graph` and the published ones.

use std::cmp::Reverse;

use super::candidates::{RankedCandidates, passed_filters};
use crate::data::{Basis, Candidate, FoundBy, Method, PublishedMethod, Support};
use crate::engine::gather::GatheredFacts;

/// `blamed` comes with the commit nearest to the fix first, and that is the answer unless the method says otherwise.
pub fn rank(facts: &GatheredFacts, blamed: &[Candidate]) -> RankedCandidates {
    let filters = passed_filters(facts);
    let mut candidates: Vec<Candidate> =
        blamed.iter().map(|candidate| Candidate { filters, ..candidate.clone() }).collect();
    if let [only] = &mut candidates[..]
        && only.found_by != FoundBy::Context
        && facts.method != Method::Graph
    {
        only.basis = Basis::Inferred(Support::Unrivalled);
    }
    match facts.method {
        // R-SZZ names the most recent commit, and L-SZZ the largest.
        Method::Published(PublishedMethod::R) => {
            candidates.sort_by_key(|candidate| Reverse(candidate.commit.committer.seconds()));
        }
        Method::Published(PublishedMethod::L) => {
            candidates.sort_by_key(|candidate| Reverse(facts.commit_facts[&candidate.commit.id].lines_changed));
        }
        Method::Published(_) => return RankedCandidates::all_answers(candidates),
        _ => {}
    }
    RankedCandidates::first_is_answer(candidates)
}
