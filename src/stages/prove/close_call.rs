//! Suggests a `git bisect` command when the two likeliest commits are too near to tell apart.

use crate::base::error::Result;
use crate::data::{Analysis, Candidate, Id};
use crate::repo::Repo;

/// A runner-up that is less likely than this is not worth the user's time.
const MIN_RIVAL_PROBABILITY: f64 = 0.2;
/// The best candidate wins clearly when it is more than this many times as likely as the runner-up.
const CLEAR_LEAD: f64 = 2.0;

/// Adds to a close call the command that would settle it: the bug is there just before the fix, and is not there before
/// both candidates. Any other analysis is returned as it is.
pub fn suggest_bisection(repo: &Repo, analysis: Analysis) -> Result<Analysis> {
    let [best, runner_up, ..] = &analysis.candidates[..] else { return Ok(analysis) };
    let Some(buggy_commit) = analysis.subject.buggy_commit() else { return Ok(analysis) };
    if !is_close_call(best, runner_up) {
        return Ok(analysis);
    }
    let mut command = format!("git bisect start {}", buggy_commit.to_hex_with_len(12));
    for good in commits_before_both(repo, best.local_id(), runner_up.local_id())? {
        command += &format!(" {}", good.to_hex_with_len(12));
    }
    Ok(Analysis { bisect: Some(command), ..analysis })
}

fn is_close_call(best: &Candidate, runner_up: &Candidate) -> bool {
    let Some(best) = best.basis.probability(&[]) else { return false };
    let Some(runner_up) = runner_up.basis.probability(&[]) else { return false };
    runner_up >= MIN_RIVAL_PROBABILITY && runner_up >= best / CLEAR_LEAD
}

/// Returns the parent of the older of two rivals, or the parent of each when neither descends from the other.
fn commits_before_both(repo: &Repo, first: Id, second: Id) -> Result<Vec<Id>> {
    let oldest_rivals = match repo.dag().older_of(first, second)? {
        Some(older) => vec![older],
        None => vec![first, second],
    };
    let mut commits = Vec::new();
    for rival in oldest_rivals {
        // A first commit has no parent; if the bug is not in it, bisection finds the other.
        commits.push(repo.parents(rival)?.first().copied().unwrap_or(rival));
    }
    Ok(commits)
}
