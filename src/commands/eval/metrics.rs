//! Precision, recall, F1, top-k and calibration.

use serde::Serialize;

use crate::data::{Analysis, Confidence, Id, Status};

/// One method's answer for one labelled fix. A cherry-picked culprit counts under either id.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub truth: Vec<Id>,
    pub verdict: Vec<Id>,
    pub ranked: Vec<Id>,
    pub confidence: Option<Confidence>,
    pub probability: Option<f64>,
    pub failed: bool,
}

impl Outcome {
    pub fn new(analysis: &Analysis, truth: &[Id]) -> Self {
        let known_as = |candidate: &crate::data::Candidate| {
            candidate.picked_as.filter(|copy| truth.contains(copy)).unwrap_or(candidate.commit.id)
        };
        let best = analysis.candidates.first();
        Self {
            truth: truth.to_vec(),
            verdict: analysis.answers().map(known_as).collect(),
            ranked: analysis.candidates.iter().map(known_as).collect(),
            confidence: best.map(|best| best.confidence()),
            probability: best.and_then(|best| best.probability()),
            failed: matches!(analysis.status, Status::Failed(_)),
        }
    }

    pub fn hits(&self) -> usize {
        self.verdict.iter().filter(|id| self.truth.contains(id)).count()
    }

    /// Where the first culprit stands among the candidates, from 0.
    pub fn rank(&self) -> Option<usize> {
        self.ranked.iter().position(|id| self.truth.contains(id))
    }
}

#[derive(Debug, Serialize)]
pub struct Figures {
    pub fixes: usize,
    pub failed: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub macro_f1: f64,
    pub top1: f64,
    pub top3: f64,
    /// How often a culprit is among the candidates at all.
    pub in_pool: f64,
    pub calibration: Vec<Level>,
}

/// The fixes whose best candidate has one level of confidence.
#[derive(Debug, Serialize)]
pub struct Level {
    pub confidence: &'static str,
    pub share: f64,
    pub right: f64,
    /// The mean probability that the method gave, if it gives any.
    pub stated: Option<f64>,
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn harmonic_mean(a: f64, b: f64) -> f64 {
    if a + b == 0.0 { 0.0 } else { 2.0 * a * b / (a + b) }
}

impl Figures {
    /// Micro figures pool all verdicts. Macro F1 comes from the means over fixes, where no verdict scores 0.
    pub fn of(outcomes: &[&Outcome]) -> Self {
        let total = |count: fn(&Outcome) -> usize| outcomes.iter().map(|outcome| count(outcome)).sum::<usize>();
        let mean = |value: &dyn Fn(&Outcome) -> f64| {
            outcomes.iter().map(|outcome| value(outcome)).sum::<f64>() / outcomes.len().max(1) as f64
        };
        let top = |k: usize| mean(&|outcome| f64::from(outcome.rank().is_some_and(|rank| rank < k)));
        let (precision, recall) = (
            ratio(total(Outcome::hits), total(|outcome| outcome.verdict.len())),
            ratio(total(Outcome::hits), total(|outcome| outcome.truth.len())),
        );
        let level = |confidence: Confidence| {
            let group: Vec<_> = outcomes.iter().filter(|outcome| outcome.confidence == Some(confidence)).collect();
            let stated: Vec<f64> = group.iter().filter_map(|outcome| outcome.probability).collect();
            (!group.is_empty()).then(|| Level {
                confidence: confidence.name(),
                share: ratio(group.len(), outcomes.len()),
                right: ratio(group.iter().filter(|outcome| outcome.rank() == Some(0)).count(), group.len()),
                stated: (!stated.is_empty()).then(|| stated.iter().sum::<f64>() / stated.len() as f64),
            })
        };
        Self {
            fixes: outcomes.len(),
            failed: total(|outcome| outcome.failed.into()),
            precision,
            recall,
            f1: harmonic_mean(precision, recall),
            macro_f1: harmonic_mean(
                mean(&|one| ratio(one.hits(), one.verdict.len())),
                mean(&|one| ratio(one.hits(), one.truth.len())),
            ),
            top1: top(1),
            top3: top(3),
            in_pool: top(usize::MAX),
            calibration: [Confidence::High, Confidence::Medium, Confidence::Low]
                .into_iter()
                .filter_map(level)
                .collect(),
        }
    }
}
