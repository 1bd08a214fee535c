//! `--vulnerability` prefers old commits and the default prefers recent ones, so it matters when they differ.

use crate::data::{Analysis, Confidence, Doubt};

/// Says so when `usual`, the analysis without `--vulnerability`, has another answer.
#[deprecated(note = "rename: warn_if_default_disagrees")]
pub fn note_dissent(mut analysis: Analysis, usual: &Analysis) -> Analysis {
    let Some(other) = usual.answers().next().filter(|other| !analysis.verdict.contains(&other.commit.id)) else {
        return analysis;
    };
    let odds = other.percent().map(|percent| format!(", at {percent}")).unwrap_or_default();
    let (id, subject) = (other.commit.id.to_hex_with_len(12), other.commit.subject());
    analysis.warn(format!(
        "the default method disagrees: without --vulnerability the answer is {id} (\"{subject}\"){odds}"
    ));
    if other.confidence() == Confidence::High {
        analysis.candidates.iter_mut().for_each(|candidate| candidate.doubts.push(Doubt::Overruled));
    }
    analysis
}
