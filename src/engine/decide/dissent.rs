//! Compares the answer of `--vulnerability` with the default's. The first prefers old commits and the second recent
//! ones, so the user should know when they differ.

use super::candidates::HASH_DIGITS;
use crate::data::{Analysis, Confidence, Doubt};

/// Adds a warning when `usual`, the analysis without `--vulnerability`, has another answer. If that answer is highly
/// confident, every candidate of this analysis is doubted too.
pub fn warn_if_default_disagrees(mut analysis: Analysis, usual: &Analysis) -> Analysis {
    let Some(usual_answer) = usual.answers().next() else { return analysis };
    if analysis.verdict.contains(&usual_answer.commit.id) {
        return analysis;
    }
    let id = usual_answer.commit.id.to_hex_with_len(HASH_DIGITS);
    let subject = usual_answer.commit.subject_line();
    let odds = usual_answer.percent().map(|percent| format!(", at {percent}")).unwrap_or_default();
    analysis.warn(format!(
        "the default method disagrees: without --vulnerability the answer is {id} (\"{subject}\"){odds}"
    ));
    if usual_answer.confidence() == Confidence::High {
        for candidate in &mut analysis.candidates {
            candidate.doubts.push(Doubt::Overruled);
        }
    }
    analysis
}
