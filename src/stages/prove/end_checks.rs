//! Checks, before a search, that the command tells the bug from its absence at the commits where the answer is known.

use super::carry::CutTrials;
use super::runner::TestRunner;
use super::{judge, logs};
use crate::base::error::{Error, Result};
use crate::data::{Id, RunPurpose, SetAside, Subject, TestResult, TestRun};
use crate::repo::Repo;

const WHERE_IT_RUNS_HINT: &str =
    "it runs at the top of a fresh checkout; bring an untracked script with --carry <path>, or give its absolute path";

/// Tests the fix, the buggy commit and each `--good` commit, in that order. The carried tests are cut down on the way.
///
/// Returns the reason for refusing the command at the first result that is not the expected one, or `None` when the
/// search can begin. An `Err` means that a check could not be finished, as after Ctrl-C.
pub fn find_refusal(
    repo: &Repo,
    subject: &Subject,
    runner: &mut TestRunner<'_>,
    cuts: Option<&mut CutTrials<'_>>,
    buggy_commit: Id,
) -> Result<Option<Error>> {
    let fix = subject.fix_id().or(runner.checkout.draft_fix);
    let refusal_of_ends = match cuts {
        Some(cuts) => check_ends_and_cut(repo, runner, cuts, fix, buggy_commit)?,
        None => check_both_ends(repo, runner, fix, buggy_commit)?,
    };
    if refusal_of_ends.is_some() {
        return Ok(refusal_of_ends);
    }
    for &good in &runner.plan.good {
        let run = runner.test(good, RunPurpose::Good)?;
        if run.result != TestResult::Pass {
            let reason = format!("the command does not pass at --good {}", repo.abbreviate(good, None));
            return Ok(Some(refusal(runner, &reason, &run)));
        }
    }
    Ok(None)
}

/// Does what `check_both_ends` does, with as little carried as will do.
fn check_ends_and_cut(
    repo: &Repo,
    runner: &mut TestRunner<'_>,
    cuts: &mut CutTrials<'_>,
    fix: Option<Id>,
    buggy_commit: Id,
) -> Result<Option<Error>> {
    if cuts.start_with_one_test(runner)? {
        // The search cuts further once it needs to, but a `--good` commit gets only one chance to pass.
        if !runner.plan.good.is_empty() {
            cuts.cut_down(runner)?;
        }
        return Ok(None);
    }
    let refusal_of_whole_files = check_both_ends(repo, runner, fix, buggy_commit)?;
    Ok(if cuts.cut_down(runner)? { None } else { refusal_of_whole_files })
}

/// Returns the reason for refusing the command, or `None` when it passes with the fix and fails without it.
fn check_both_ends(
    repo: &Repo,
    runner: &mut TestRunner<'_>,
    fix: Option<Id>,
    buggy_commit: Id,
) -> Result<Option<Error>> {
    if let Some(fix) = fix {
        let run = runner.test(fix, RunPurpose::Fix)?;
        if run.result != TestResult::Pass {
            return Ok(Some(refusal(runner, "the command does not pass with the fix", &run)));
        }
    }
    check_buggy_commit(repo, runner, fix, buggy_commit)
}

/// Returns the reason for refusing the command, or `None` when it shows the bug at the buggy commit.
fn check_buggy_commit(
    repo: &Repo,
    runner: &mut TestRunner<'_>,
    fix: Option<Id>,
    buggy_commit: Id,
) -> Result<Option<Error>> {
    let run = runner.test(buggy_commit, RunPurpose::Bug)?;
    let place = match fix {
        Some(_) => "without the fix".to_owned(),
        None => format!("at {}", repo.abbreviate(buggy_commit, None)),
    };
    // Where the command must also pass somewhere, that check catches a command that never starts.
    let must_pass_somewhere = fix.is_some() || !runner.plan.good.is_empty();
    let error = match run.result {
        TestResult::Pass => {
            let reason = format!("the command passes {place}, so it does not show the bug");
            refusal(runner, &reason, &run).hint(hint_for_unexpected_pass(runner, fix))
        }
        TestResult::Untestable
            if runner.plan.options.fails_with.is_some() && run.set_aside == Some(SetAside::OtherFailure) =>
        {
            refusal(runner, &format!("the command's output {place} does not match --fails-with"), &run)
        }
        TestResult::Untestable => refusal(runner, &format!("the command cannot test the code {place}"), &run),
        TestResult::Fail if !must_pass_somewhere && judge::says_not_started(run.ending) => {
            refusal(runner, "the shell could not run the command", &run)
        }
        TestResult::Fail => return Ok(None),
    };
    Ok(Some(error))
}

fn hint_for_unexpected_pass(runner: &TestRunner<'_>, fix: Option<Id>) -> &'static str {
    if fix.is_none() {
        "without a fix, name a commit that has the bug"
    } else if runner.checkout.carried.common_files().is_empty() {
        "no file was carried; if the fix brings the test, name it with --carry"
    } else {
        "if the carried files hold the repair itself, use --no-carry"
    }
}

/// Returns an error that gives the reason, the end of the run's output, and whatever else may explain the run.
fn refusal(runner: &TestRunner<'_>, reason: &str, run: &TestRun) -> Error {
    let mut error = logs::error_quoting_log(&format!("{reason} ({})", run.ending), &run.log);
    if run.set_aside == Some(SetAside::NoTestRan) {
        error = error.hint("no test ran: the command's filter may match none, or the test may be skipped");
    }
    error.hints.extend(runner.warnings.iter().cloned());
    if judge::says_not_started(run.ending) {
        error = error.hint(WHERE_IT_RUNS_HINT);
    }
    error
}
