//! Adjusts the odds for a bug that has no fix yet (`-L` and `--trace`).
//!
//! Most of the lines that the user names are sound, so having written many of them says less than the weights assume.
//! The odds move towards recent commits and, for a trace, towards those in its innermost frames.

use crate::data::{Basis, Candidate, FoundBy, LineSpan, Path, Subject, Support, TrailEnd};
use crate::engine::gather::{GatheredFacts, RankingInput};

/// A commit met this many frames out has half the odds that it would have in the innermost frame.
const HALVING_DEPTH: f64 = 2.0;
/// The odds are divided by one more than the number of newer rivals, raised to one of these powers.
const RECENCY_FOR_LINES: f64 = 0.5;
const RECENCY_FOR_A_TRACE: f64 = 1.5;
/// A candidate with a lower probability is no rival to any other.
const MIN_RIVAL_PROBABILITY: f64 = 0.02;
/// Code that is as old as the project has had the most time to show a fault, so a first commit that has a newer rival
/// keeps only this share of its odds.
const FIRST_COMMIT_SHARE: f64 = 0.25;

/// Returns the candidates in their new order, with the same total probability. Those of a fix are returned unchanged.
pub fn adjust_odds(facts: &GatheredFacts, input: &RankingInput, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let Some(symptom) = facts.subject.symptom() else { return candidates };
    let is_trace = matches!(facts.subject, Subject::Trace { .. });
    let recency = if is_trace { RECENCY_FOR_A_TRACE } else { RECENCY_FOR_LINES };
    let rivals = candidates.iter().filter(|candidate| is_rival(&facts.subject, candidate));
    let rival_distances: Vec<Option<u32>> = rivals.map(|rival| distance_of(input, rival)).collect();

    let mut adjusted: Vec<f64> = Vec::new();
    for candidate in &candidates {
        let distance = distance_of(input, candidate);
        let newer_rivals = rival_distances.iter().filter(|&&rival| rival < distance).count();
        let share = if newer_rivals > 0 && is_first_commit(facts, candidate) { FIRST_COMMIT_SHARE } else { 1.0 };
        let depth = if is_trace { frame_depth(&symptom.spans, candidate) } else { 0 };
        let for_recency = (1.0 + newer_rivals as f64).powf(recency);
        let for_depth = 1.0 + depth as f64 / HALVING_DEPTH;
        adjusted.push(probability_of(candidate) * share / for_recency / for_depth);
    }

    let scale = candidates.iter().map(probability_of).sum::<f64>() / adjusted.iter().sum::<f64>();
    for (candidate, odds) in candidates.iter_mut().zip(adjusted) {
        if odds > 0.0 {
            candidate.basis = Basis::Inferred(Support::Probability(scale * odds));
        }
    }
    candidates.sort_by(|a, b| probability_of(b).total_cmp(&probability_of(a)));
    candidates
}

/// Returns the probability that the network gave, before any doubts.
fn probability_of(candidate: &Candidate) -> f64 {
    candidate.basis.probability(&[]).unwrap_or(0.0)
}

fn distance_of(input: &RankingInput, candidate: &Candidate) -> Option<u32> {
    let unranked = input.shortlist.candidates.iter().find(|unranked| unranked.id == candidate.commit.id)?;
    Some(unranked.distance)
}

/// Tells whether a candidate lowers the odds of older ones. It does when blame names it for one of the lines. A trace
/// only shows where a fault surfaced, so there an edit anywhere in a frame's function counts too.
fn is_rival(subject: &Subject, candidate: &Candidate) -> bool {
    let edited_a_frame = matches!(subject, Subject::Trace { .. }) && !candidate.evidence_lines.is_empty();
    probability_of(candidate) >= MIN_RIVAL_PROBABILITY && (candidate.found_by == FoundBy::Blame || edited_a_frame)
}

fn is_first_commit(facts: &GatheredFacts, candidate: &Candidate) -> bool {
    let mut to_first_commit = facts.trails.iter().filter(|trail| trail.end == TrailEnd::FirstCommit);
    to_first_commit.any(|trail| trail.last().commit() == candidate.commit.id)
}

/// Returns the depth of the innermost frame on a line that leads to the candidate, or else in a file that does. A
/// candidate in no frame's file counts as lying beyond them all.
fn frame_depth(frames: &[LineSpan], candidate: &Candidate) -> usize {
    let holds_a_line = |frame: &LineSpan| {
        candidate.lines.iter().any(|(path, line)| *path == frame.file.path && frame.lines.contains(line))
    };
    let on_line = frames.iter().position(holds_a_line);
    on_line
        .or_else(|| frames.iter().position(|frame| touches_file(candidate, &frame.file.path)))
        .unwrap_or(frames.len())
}

fn touches_file(candidate: &Candidate, path: &Path) -> bool {
    candidate.lines.iter().any(|(own, _)| own == path)
        || candidate.evidence_lines.iter().any(|spot| spot.version.path == *path)
}
