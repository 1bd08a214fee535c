//! When the two likeliest commits are too near to tell apart.

use crate::base::error::Result;
use crate::data::{Analysis, Candidate};
use crate::repo::Repo;

/// Adds the command that would settle it: the bug is there just before the fix, and not before both commits.
pub fn suggest_bisection(repo: &Repo, analysis: Analysis) -> Result<Analysis> {
    let ([best, runner_up, ..], Some(parent)) = (&analysis.candidates[..], analysis.subject.buggy_commit()) else {
        return Ok(analysis);
    };
    if !is_close_call(best, runner_up) {
        return Ok(analysis);
    }
    let (one, other) = (best.local_id(), runner_up.local_id());
    let mut command = format!("git bisect start {}", parent.to_hex_with_len(12));
    for id in repo.older_of([one, other])?.map_or(vec![one, other], |older| vec![older]) {
        // A first commit has no parent; if the bug is not in it, bisection finds the other.
        let good = repo.parents(id)?.first().copied().unwrap_or(id);
        command += &format!(" {}", good.to_hex_with_len(12));
    }
    Ok(Analysis { bisect: Some(command), ..analysis })
}

fn is_close_call(best: &Candidate, runner_up: &Candidate) -> bool {
    match (best.basis.probability(&[]), runner_up.basis.probability(&[])) {
        (Some(best), Some(runner_up)) => runner_up >= 0.2 && runner_up >= best / 2.0,
        _ => false,
    }
}
