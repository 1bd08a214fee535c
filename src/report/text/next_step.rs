//! Says what to do about an answer that is not sure.

use super::detail::ReportDetail;
use super::run_command::{suggested_prove_command, suggested_run_command};
use crate::base::threads::with_large_stack;
use crate::data::{Analysis, Confidence, FileRoles};
use crate::render::{DisplayStyle, put};
use crate::repo::Repo;
use crate::report::field::write_fitted;
use crate::stages::prove::brings_test;

/// Writes the command that would settle a close call or a guess, and nothing after any other answer.
pub fn write_next_step(repo: &Repo, roles: &FileRoles, look: &DisplayStyle, analysis: &Analysis, out: &mut String) {
    if analysis.reason_for_no_fix().is_some() {
        return;
    }
    let advice = if analysis.bisect.is_some() {
        "a close call; to settle it"
    } else if is_guess(analysis) {
        "only a guess; read its changes with -p, or settle it with a test"
    } else {
        return;
    };
    write_fitted(out, &format!("\n  {}\n", look.note(advice)), look.width);
    let command = match analysis.subject.fix() {
        Some(fix) if matches!(with_large_stack(|| brings_test(repo, roles, fix)), Ok(Ok(true))) => {
            suggested_prove_command(repo, fix)
        }
        _ => suggested_run_command(repo, &analysis.subject, None),
    };
    // The command is never broken, so that it can be copied.
    put!(out, "    {command}");
}

/// Tells whether a ranking has low confidence for want of evidence. Where history is missing, a hint says how to get it.
fn is_guess(analysis: &Analysis) -> bool {
    let Some(best) = analysis.answers().next() else { return false };
    ReportDetail::usual_for(analysis.algorithm) == ReportDetail::Brief
        && analysis.proof.is_none()
        && best.confidence() == Confidence::Low
        && !best.doubts.iter().any(|doubt| doubt.is_about_missing_history())
}
