//! Scores a method's answers against the known culprits: precision, recall, F1, top-k and calibration.

use serde::Serialize;

use crate::data::{Analysis, Candidate, Confidence, Id, Status};

/// One method's answer for one labelled fix, beside the right answer.
#[derive(Debug, Clone)]
pub struct ScoredAnswer {
    pub(super) culprits: Vec<Id>,
    /// The method named these commits as its answer.
    pub(super) verdict: Vec<Id>,
    /// These are all its candidates, the best first.
    candidates: Vec<Id>,
    /// This is the confidence of the best candidate, if there is one.
    confidence: Option<Confidence>,
    /// This is the probability of the best candidate, if the method gives one.
    probability: Option<f64>,
    /// Tells whether the analysis ended in an error.
    failed: bool,
}

impl ScoredAnswer {
    /// Notes what scoring needs of an analysis. A cherry-picked culprit counts under either of its ids.
    pub fn new(analysis: &Analysis, culprits: &[Id]) -> Self {
        let id_to_compare = |candidate: &Candidate| {
            candidate.picked_as.filter(|copy| culprits.contains(copy)).unwrap_or(candidate.commit.id)
        };
        let best = analysis.candidates.first();
        Self {
            culprits: culprits.to_vec(),
            verdict: analysis.answers().map(id_to_compare).collect(),
            candidates: analysis.candidates.iter().map(id_to_compare).collect(),
            confidence: best.map(|best| best.confidence()),
            probability: best.and_then(|best| best.probability()),
            failed: matches!(analysis.status, Status::Failed(_)),
        }
    }

    /// Returns how many commits of the verdict are culprits.
    pub fn hits(&self) -> usize {
        self.verdict.iter().filter(|id| self.culprits.contains(id)).count()
    }

    /// Returns where the first culprit stands among the candidates, from 0, or `None` when none is among them.
    pub fn rank(&self) -> Option<usize> {
        self.candidates.iter().position(|id| self.culprits.contains(id))
    }
}

/// How well a method did over many fixes. The names of the fields are those of the JSON output.
#[derive(Debug, Serialize)]
pub struct AccuracyFigures {
    pub fixes: usize,
    pub failed: usize,
    /// Precision, recall and F1 pool the verdicts of all fixes.
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// This comes from the mean precision and the mean recall of a fix, where a fix with no verdict scores 0.
    pub macro_f1: f64,
    /// This is the share of fixes whose best candidate is a culprit.
    pub top1: f64,
    /// This is the share of fixes with a culprit among the best three candidates.
    pub top3: f64,
    /// This is the share of fixes with a culprit among the candidates at all.
    pub in_pool: f64,
    pub calibration: Vec<ConfidenceFigures>,
}

/// How well a method did on the fixes for which its best candidate has one level of confidence.
#[derive(Debug, Serialize)]
pub struct ConfidenceFigures {
    pub confidence: &'static str,
    /// This share of all fixes has that confidence.
    pub share: f64,
    /// In this share of those, the best candidate is a culprit.
    pub right: f64,
    /// This is the mean probability that the method gave, if it gives any.
    pub stated: Option<f64>,
}

impl AccuracyFigures {
    pub fn of(answers: &[&ScoredAnswer]) -> Self {
        let hits = total(answers, ScoredAnswer::hits);
        let precision = ratio(hits, total(answers, |answer| answer.verdict.len()));
        let recall = ratio(hits, total(answers, |answer| answer.culprits.len()));
        let mean_precision = mean(answers, |answer| ratio(answer.hits(), answer.verdict.len()));
        let mean_recall = mean(answers, |answer| ratio(answer.hits(), answer.culprits.len()));
        let levels = [Confidence::High, Confidence::Medium, Confidence::Low];
        Self {
            fixes: answers.len(),
            failed: answers.iter().filter(|answer| answer.failed).count(),
            precision,
            recall,
            f1: harmonic_mean(precision, recall),
            macro_f1: harmonic_mean(mean_precision, mean_recall),
            top1: share_with_culprit_in_top(answers, 1),
            top3: share_with_culprit_in_top(answers, 3),
            in_pool: share_with_culprit_in_top(answers, usize::MAX),
            calibration: levels.into_iter().filter_map(|level| ConfidenceFigures::of(answers, level)).collect(),
        }
    }
}

impl ConfidenceFigures {
    /// Returns the figures for the answers with this confidence, or `None` when there are none.
    fn of(answers: &[&ScoredAnswer], confidence: Confidence) -> Option<Self> {
        let group: Vec<_> = answers.iter().filter(|answer| answer.confidence == Some(confidence)).collect();
        if group.is_empty() {
            return None;
        }
        let right = group.iter().filter(|answer| answer.rank() == Some(0)).count();
        let probabilities: Vec<f64> = group.iter().filter_map(|answer| answer.probability).collect();
        Some(Self {
            confidence: confidence.name(),
            share: ratio(group.len(), answers.len()),
            right: ratio(right, group.len()),
            stated: (!probabilities.is_empty()).then(|| probabilities.iter().sum::<f64>() / probabilities.len() as f64),
        })
    }
}

fn total(answers: &[&ScoredAnswer], count: impl Fn(&ScoredAnswer) -> usize) -> usize {
    answers.iter().copied().map(count).sum()
}

fn mean(answers: &[&ScoredAnswer], value: impl Fn(&ScoredAnswer) -> f64) -> f64 {
    answers.iter().copied().map(value).sum::<f64>() / answers.len().max(1) as f64
}

fn share_with_culprit_in_top(answers: &[&ScoredAnswer], places: usize) -> f64 {
    mean(answers, |answer| f64::from(answer.rank().is_some_and(|rank| rank < places)))
}

/// Returns `part / whole`, or 0 when both are 0.
fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn harmonic_mean(first: f64, second: f64) -> f64 {
    if first + second == 0.0 { 0.0 } else { 2.0 * first * second / (first + second) }
}
