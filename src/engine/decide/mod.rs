//! From an inquiry to an analysis. This is the only ranker, and it reads nothing but its arguments.

mod candidates;
mod caveats;
mod declared;
mod dissent;
mod fit;
mod fitted;
mod network;
mod semantic;
mod unfixed;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

pub use dissent::note_dissent;
pub use fit::{Example, RankingExample, Training, fit, fit_weights};

use crate::data::{
    Analysis, Basis, Candidate, FoundBy, Id, Method, PassedFilters, PublishedMethod, SkipReason, SkippedCommit, Status,
    Support, Trail, Weights, fixed_lines,
};
use crate::engine::gather::{Inquiry, Leads, Ranking};
use candidates::candidate;

pub fn decide(inquiry: &Inquiry, weights: &Weights) -> Analysis {
    let mut doubted = Vec::new();
    let (candidates, answers) = match &inquiry.leads {
        Leads::Nothing(_) => (Vec::new(), 0),
        Leads::Given(given) => (given.clone(), given.len()),
        Leads::Blamed(blamed) => by_blame(inquiry, blamed),
        Leads::ToRank(ranking) if ranking.declared.is_empty() => (by_signals(inquiry, ranking, weights), 1),
        Leads::ToRank(ranking) => {
            let declared = declared::apply(inquiry, ranking, by_signals(inquiry, ranking, weights));
            doubted = declared.warnings;
            (declared.candidates, declared.answers)
        }
    };
    let skipped = skipped(inquiry, &candidates, answers);
    let caveats = caveats::apply(inquiry, candidates, answers);
    let status =
        if let Leads::Nothing(reason) = inquiry.leads { Status::Nothing(reason.into()) } else { Status::Found };
    let named_by_original = caveats.candidates.into_iter().map(|candidate| as_original(inquiry, candidate));
    let candidates: Vec<Candidate> = named_by_original.collect();
    Analysis {
        verdict: distinct(candidates.iter().take(answers).map(|answer| answer.commit.id), |id| *id),
        candidates: distinct(candidates, |candidate| candidate.commit.id),
        skipped,
        trails: inquiry.trails.clone(),
        horizon: if let Leads::ToRank(ranking) = &inquiry.leads { ranking.horizon } else { None },
        work: inquiry.work,
        warnings: distinct(inquiry.warnings.iter().cloned().chain(doubted).chain(caveats.warnings), String::clone),
        hints: [&inquiry.hints[..], &caveats.hints].concat(),
        ..Analysis::new(inquiry.subject.clone(), inquiry.method.algorithm(), status)
    }
}

/// The candidates in order, and how many of the first are the answer.
fn by_blame(inquiry: &Inquiry, blamed: &[Candidate]) -> (Vec<Candidate>, usize) {
    let filters = filters(inquiry);
    let mut candidates: Vec<Candidate> = blamed.iter().map(|one| Candidate { filters, ..one.clone() }).collect();
    if let [only] = &mut candidates[..]
        && only.source != FoundBy::Context
        && inquiry.method != Method::Graph
    {
        only.basis = Basis::Inferred(Support::Unrivalled);
    }
    match inquiry.method {
        Method::Published(PublishedMethod::R) => candidates.sort_by_key(|one| Reverse(one.commit.committer.seconds())),
        Method::Published(PublishedMethod::L) => {
            candidates.sort_by_key(|one| Reverse(inquiry.dossiers[&one.commit.id].lines_changed));
        }
        Method::Published(_) => return (candidates, blamed.len()),
        _ => {}
    }
    (candidates, 1)
}

fn by_signals(inquiry: &Inquiry, ranking: &Ranking, weights: &Weights) -> Vec<Candidate> {
    let mut inferred = match inquiry.method {
        Method::Semantic => semantic::rank(inquiry, &ranking.pool),
        _ => unfixed::reweigh(inquiry, ranking, fitted::rank(inquiry, ranking, weights)),
    };
    inferred.extend(ranking.overflow.iter().map(|owner| Candidate { filters: filters(inquiry), ..owner.clone() }));
    inferred
}

fn filters(inquiry: &Inquiry) -> PassedFilters {
    PassedFilters {
        whitespace: !matches!(inquiry.method, Method::Published(PublishedMethod::B | PublishedMethod::V)),
        comment: inquiry.method != Method::Published(PublishedMethod::B),
        date: inquiry.subject.reported().is_some(),
    }
}

/// What lies beyond the best candidate and the lines' owners, or on a trail that only gathers evidence, was never in
/// the way of an answer.
fn skipped(inquiry: &Inquiry, candidates: &[Candidate], answers: usize) -> Vec<SkippedCommit> {
    let best = candidates.first().map(Candidate::local_id);
    let to_best = |trail: &Trail| trail.steps.iter().position(|step| Some(step.commit()) == best).unwrap_or(0);
    let to_owner = |trail: &Trail| trail.steps.iter().take_while(|step| step.skipped.is_some()).count();
    let before_best = inquiry.trails.iter().flat_map(|trail| &trail.steps[..to_best(trail)]);
    let before_owners = fixed_lines(&inquiry.trails).flat_map(|trail| &trail.steps[..to_owner(trail)]);
    let is_answer = |id: Id| candidates.iter().take(answers).any(|answer| answer.local_id() == id);
    let stepped_past = before_best.chain(before_owners).filter_map(|step| Some((step.commit(), step.skipped?)));
    let too_late = inquiry.too_late.iter().map(|&id| (id, SkipReason::AfterReport));
    let listed = distinct(too_late.chain(stepped_past.filter(|(id, _)| !is_answer(*id))), |(id, _)| *id);
    listed.into_iter().map(|(id, reason)| SkippedCommit { commit: inquiry.passed_over[&id].clone(), reason }).collect()
}

fn as_original(inquiry: &Inquiry, mut candidate: Candidate) -> Candidate {
    let (local, dossier) = (candidate.commit.id, &inquiry.dossiers[&candidate.commit.id]);
    candidate.lines.sort();
    candidate.lines.dedup();
    candidate.classic_szz_hit = dossier.is_plain_hit;
    match &dossier.original {
        Some(original) => Candidate { commit: original.clone(), picked_as: Some(local), ..candidate },
        None => candidate,
    }
}

/// The first item with each key, in order.
fn distinct<T, K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(key(item))).collect()
}
