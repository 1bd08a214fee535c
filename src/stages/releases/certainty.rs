//! Tells how sure an answer's affected tags are, from the tags that its rivals would affect.
//!
//! Each candidate has a probability of being the culprit. The range is right if the culprit is any candidate with the
//! same tags, so their probabilities add up. A tag is possibly affected if those that affect it add up to enough.

use super::tag_set::TagSet;
use crate::data::{Basis, Candidate, Confidence, Support};
use crate::repo::Reference;

/// A tag is possibly affected from this probability on. A missed release does more harm than an extra one, so it is low.
const POSSIBLE_FROM: f64 = 0.1;

/// The tags that are affected if one candidate is the culprit, and how likely it is that it is.
pub struct PossibleRange {
    pub affected: TagSet,
    pub probability: f64,
}

/// Returns the probability that the ranking gave a candidate, or `None` when its method gives none.
pub fn ranked_probability(candidate: &Candidate) -> Option<f64> {
    match candidate.basis.support() {
        Support::Probability(probability) => Some(probability),
        Support::Unrivalled | Support::Weak => None,
    }
}

/// Returns the probability that exactly these tags are affected. `ranges` includes the answer's own.
pub fn agreement_on(affected: &TagSet, ranges: &[PossibleRange]) -> f64 {
    ranges.iter().filter(|range| range.affected == *affected).map(|range| range.probability).sum()
}

/// Returns the confidence that the culprit is the answer or a rival with the same tags. Whatever casts doubt on the
/// ranking of the answer casts it on that of the rivals too.
pub fn confidence_in_culprits(answer: &Candidate, agreement: f64) -> Confidence {
    answer.confidence().max(Basis::Inferred(Support::Probability(agreement)).confidence(&answer.doubts))
}

/// Returns the tags that are affected with a probability worth telling.
pub fn likely_enough(tags: &[Reference], ranges: &[PossibleRange]) -> TagSet {
    TagSet::of(tags, |position| {
        let affecting = ranges.iter().filter(|range| range.affected.contains(position));
        affecting.map(|range| range.probability).sum::<f64>() >= POSSIBLE_FROM
    })
}

/// Returns the ranges as they stand once it is known that some release is affected.
pub fn given_a_release(ranges: &[PossibleRange]) -> Vec<PossibleRange> {
    let shipped = || ranges.iter().filter(|range| !range.affected.is_empty());
    let total = shipped().map(|range| range.probability).sum::<f64>().max(f64::MIN_POSITIVE);
    let rescaled = |range: &PossibleRange| PossibleRange {
        affected: range.affected.clone(),
        probability: range.probability / total,
    };
    shipped().map(rescaled).collect()
}
