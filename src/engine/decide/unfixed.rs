//! With no fix, most of the named lines are sound, so having written many of them says less than the weights assume.

use crate::data::{Basis, Candidate, FoundBy, Id, LineSpan, Path, Subject, Support, TrailEnd};
use crate::engine::gather::{Inquiry, Ranking};

/// A commit met in the frame this far out has half the odds that it would have in the innermost.
const HALVING_DEPTH: f64 = 2.0;
/// How steeply the odds fall with the number of newer rivals.
const RECENCY_FOR_LINES: f64 = 0.5;
const RECENCY_FOR_A_TRACE: f64 = 1.5;
const RIVAL_FROM: f64 = 0.02;
/// Code that is as old as the project has had the most time to show a fault.
const OF_A_FIRST_COMMIT: f64 = 0.25;

pub(super) fn reweigh(inquiry: &Inquiry, ranking: &Ranking, mut ranked: Vec<Candidate>) -> Vec<Candidate> {
    let Some(symptom) = inquiry.subject.symptom() else { return ranked };
    let is_trace = matches!(inquiry.subject, Subject::Trace { .. });
    let odds = |candidate: &Candidate| candidate.basis.probability(&[]).unwrap_or(0.0);
    let distance =
        |id: Id| ranking.pool.suspects.iter().find(|suspect| suspect.id == id).map(|suspect| suspect.distance);
    // A trace shows where a fault surfaced, so an edit anywhere in a frame's function is a rival too.
    let is_rival = |one: &&Candidate| {
        odds(one) >= RIVAL_FROM && (one.source == FoundBy::Blame || (is_trace && !one.spots.is_empty()))
    };
    let rivals: Vec<_> = ranked.iter().filter(is_rival).map(|rival| distance(rival.commit.id)).collect();
    let weighed = |candidate: &Candidate| {
        let id = candidate.commit.id;
        let newer = rivals.iter().filter(|&&rival| rival < distance(id)).count() as f64;
        let is_first =
            inquiry.trails.iter().any(|trail| trail.stop == TrailEnd::FirstCommit && trail.last().commit() == id);
        let age = if is_first && newer > 0.0 { OF_A_FIRST_COMMIT } else { 1.0 };
        let (depth, recency) =
            if is_trace { (depth(&symptom.spans, candidate), RECENCY_FOR_A_TRACE) } else { (0, RECENCY_FOR_LINES) };
        odds(candidate) * age / (1.0 + newer).powf(recency) / (1.0 + depth as f64 / HALVING_DEPTH)
    };
    let weighed: Vec<f64> = ranked.iter().map(weighed).collect();
    let scale = ranked.iter().map(odds).sum::<f64>() / weighed.iter().sum::<f64>();
    for (candidate, weight) in ranked.iter_mut().zip(weighed).filter(|(_, weight)| *weight > 0.0) {
        candidate.basis = Basis::Inferred(Support::Probability(scale * weight));
    }
    ranked.sort_by(|a, b| odds(b).total_cmp(&odds(a)));
    ranked
}

/// The innermost frame on a line that leads to it, else in a file that does.
fn depth(frames: &[LineSpan], candidate: &Candidate) -> usize {
    let lines = || candidate.lines.iter();
    let paths = || lines().map(|(path, _)| path).chain(candidate.spots.iter().map(|spot| &spot.version.path));
    let on_line = |frame: &LineSpan| lines().any(|(path, line)| *path == frame.file.path && frame.lines.contains(line));
    let in_file = |frame: &LineSpan| paths().any(|path: &Path| *path == frame.file.path);
    frames.iter().position(on_line).or_else(|| frames.iter().position(in_file)).unwrap_or(frames.len())
}
