//! In a pasted trace, the inner frames are nearer to the fault than the outer ones.

use crate::data::{Basis, Candidate, Clue, Path, Stretch, Support, Symptom};

/// A commit met in the frame this far out has half the odds that it would have in the innermost.
const HALVING_DEPTH: f64 = 2.0;

pub(super) fn favour_inner_frames(symptom: Option<&Symptom>, mut ranked: Vec<Candidate>) -> Vec<Candidate> {
    let Some(Symptom { clue: Clue::Trace(_), stretches, .. }) = symptom else { return ranked };
    let odds = |candidate: &Candidate| candidate.basis.probability(&[]).unwrap_or(0.0);
    let weighed = |candidate: &Candidate| odds(candidate) / (1.0 + depth(stretches, candidate) as f64 / HALVING_DEPTH);
    let scale = ranked.iter().map(odds).sum::<f64>() / ranked.iter().map(weighed).sum::<f64>();
    for candidate in ranked.iter_mut().filter(|candidate| odds(candidate) > 0.0) {
        candidate.basis = Basis::Inferred(Support::Probability(scale * weighed(candidate)));
    }
    ranked.sort_by(|a, b| odds(b).total_cmp(&odds(a)));
    ranked
}

/// The innermost frame on a line that leads to it, else in a file that does.
fn depth(frames: &[Stretch], candidate: &Candidate) -> usize {
    let lines = || candidate.lines.iter();
    let paths = || lines().map(|(path, _)| path).chain(candidate.spots.iter().map(|spot| &spot.version.path));
    let on_line = |frame: &Stretch| lines().any(|(path, line)| *path == frame.file.path && frame.lines.contains(line));
    let in_file = |frame: &Stretch| paths().any(|path: &Path| *path == frame.file.path);
    frames.iter().position(on_line).or_else(|| frames.iter().position(in_file)).unwrap_or(frames.len())
}
