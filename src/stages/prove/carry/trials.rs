//! Tries cuts of the carried files at both ends of a search, until one shows the bug as the whole files do.

use super::cuts::{CutPlan, TestCutter};
use crate::base::error::Result;
use crate::data::{FileRoles, Id, RunEnding, RunPurpose, Subject, TestResult, TestRun};
use crate::repo::Repo;
use crate::stages::prove::logs::read_output;
use crate::stages::prove::runner::TestRunner;
use crate::stages::prove::signature::{FailureSignature, Resemblance};

/// At most this many different cuts are run. Each costs one run or two.
const MAX_TRIALS: usize = 6;

/// What came of cutting the carried files down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CutOutcome {
    /// The runner now carries a cut, which passed with the fix and failed without it in the last runs.
    Accepted,
    /// The runner carries the whole files again, but the last runs were made with a cut.
    Rejected,
    NotTried,
}

/// Makes the runner carry as little as still shows the bug. It must just have tested the ends with the whole files.
///
/// The whole files need not have passed with the fix, since one of their other tests may be broken.
pub fn cut_down(
    repo: &Repo,
    roles: &FileRoles,
    subject: &Subject,
    runner: &mut TestRunner<'_>,
    buggy_commit: Id,
) -> Result<CutOutcome> {
    let fix_commit = subject.fix_id().or(runner.checkout.draft_fix).filter(|_| runner.plan.options.carries_tests);
    let (Some(fix), Some(fix_commit)) = (subject.fix(), fix_commit) else { return Ok(CutOutcome::NotTried) };
    let whole = runner.checkout.carried.clone();
    let Some(cutter) = TestCutter::new(repo, roles, &runner.plan.command, fix, fix_commit, &whole)? else {
        return Ok(CutOutcome::NotTried);
    };
    let Some((whole_failure, plans)) = failure_and_plans(&cutter, runner, buggy_commit)? else {
        return Ok(CutOutcome::NotTried);
    };
    let mut tried = Vec::new();
    for plan in plans {
        let cut = cutter.carry_out(&plan, &runner.checkout.work_tree)?;
        if cut.is_same_as(&whole) || tried.len() == MAX_TRIALS {
            break;
        }
        if tried.iter().any(|earlier| cut.is_same_as(earlier)) {
            continue;
        }
        tried.push(cut.clone());
        runner.carry(repo, cut)?;
        // A file that did not load says nothing of how its test fails.
        if shows_bug(runner, fix_commit, buggy_commit, plan.has_failed.then_some(&whole_failure))? {
            return Ok(CutOutcome::Accepted);
        }
    }
    runner.carry(repo, whole)?;
    Ok(if tried.is_empty() { CutOutcome::NotTried } else { CutOutcome::Rejected })
}

/// Returns the failed run of the whole files without the fix, and the cuts that it suggests.
fn failure_and_plans(
    cutter: &TestCutter<'_>,
    runner: &mut TestRunner<'_>,
    buggy_commit: Id,
) -> Result<Option<(TestRun, Vec<CutPlan>)>> {
    let Some(last_run) = runner.runs.last().cloned().filter(|run| run.result == TestResult::Fail) else {
        return Ok(None);
    };
    if last_run.purpose == RunPurpose::Bug {
        let plans = cutter.plans(&read_output(&last_run.log)?);
        return Ok(Some((last_run, plans)));
    }
    // The command fails with the fix too. A cut can help only if tests did run, and one fails only without the fix.
    let run = runner.test(buggy_commit, RunPurpose::Bug)?;
    let failing_with_fix = cutter.plans(&read_output(&last_run.log)?);
    let mut plans = cutter.plans(&read_output(&run.log)?);
    plans.retain(|plan| {
        plan.has_failed && !failing_with_fix.iter().any(|other| other.has_failed && other.is_for_same_test(plan))
    });
    Ok((run.result == TestResult::Fail).then_some((run, plans)))
}

/// Tells whether the carried files pass with the fix, and fail without it as the given run did. That failure also shows
/// that the cut has not left the command with nothing to run.
fn shows_bug(runner: &mut TestRunner<'_>, fix: Id, buggy_commit: Id, expected: Option<&TestRun>) -> Result<bool> {
    let with_fix = runner.test(fix, RunPurpose::Fix)?;
    if with_fix.result != TestResult::Pass {
        return Ok(false);
    }
    let without_fix = runner.test(buggy_commit, RunPurpose::Bug)?;
    if without_fix.result != TestResult::Fail {
        return Ok(false);
    }
    let Some(expected) = expected else { return Ok(true) };
    if [expected.ending, without_fix.ending].contains(&RunEnding::TimedOut) {
        return Ok(expected.ending == without_fix.ending);
    }
    // The whole file may have had several failures, and the cut's must be one of them.
    Ok(match FailureSignature::learn(&read_output(&without_fix.log)?, &read_output(&with_fix.log)?) {
        Some(signature) => matches!(signature.compare(&read_output(&expected.log)?), Resemblance::Same),
        None => expected.ending == without_fix.ending,
    })
}
