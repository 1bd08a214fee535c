//! Decides what the end of one run says about its commit. Exit statuses mean what they do under `git bisect run`.

use std::path::Path;

use super::logs;
use super::test_plan::TestPlan;
use crate::base::error::Result;
use crate::data::{Id, RunEnding, RunPurpose, TestResult, TestRun};

/// A command exits with this status to say that the commit cannot be tested.
const CANNOT_TEST: i32 = 125;
/// A shell exits with this status when it finds a command but cannot execute it.
const NOT_EXECUTABLE: i32 = 126;
/// A shell exits with this status when it cannot find a command.
const NOT_FOUND: i32 = 127;
/// This status and all higher ones stop the search.
const FIRST_FATAL_STATUS: i32 = 128;

/// Returns whether a run passed, showed the bug, or says nothing about its commit.
pub fn judge(
    plan: &TestPlan,
    earlier_runs: &[TestRun],
    purpose: RunPurpose,
    ending: RunEnding,
    log: &Path,
) -> Result<TestResult> {
    if ending == RunEnding::Exit(0) {
        return Ok(TestResult::Pass);
    }
    if says_untestable(ending) {
        return Ok(TestResult::Untestable);
    }
    // A hang is the bug only if the bug first showed as one.
    if ending == RunEnding::TimedOut && purpose != RunPurpose::Bug && !bug_is_a_hang(earlier_runs) {
        return Ok(TestResult::Untestable);
    }
    if let Some(expected_output) = &plan.fails_with
        && !expected_output.is_match(&logs::read_output(log)?)
    {
        return Ok(TestResult::Untestable);
    }
    Ok(TestResult::Fail)
}

fn bug_is_a_hang(runs: &[TestRun]) -> bool {
    runs.iter().any(|run| run.purpose == RunPurpose::Bug && run.ending == RunEnding::TimedOut)
}

/// Tells whether this ending makes a commit untestable, whatever the command printed.
pub fn says_untestable(ending: RunEnding) -> bool {
    matches!(ending, RunEnding::Exit(CANNOT_TEST) | RunEnding::NoSubmodule)
}

/// Tells whether the shell could not find or start the command.
pub fn says_not_started(ending: RunEnding) -> bool {
    matches!(ending, RunEnding::Exit(NOT_EXECUTABLE | NOT_FOUND))
}

/// Returns an error when the run ended with a status that stops the whole search.
pub fn refuse_fatal_status(ending: RunEnding, commit: Id, log: &Path) -> Result<()> {
    let RunEnding::Exit(status @ FIRST_FATAL_STATUS..) = ending else { return Ok(()) };
    let message = format!("the command exited with {status} at {}", commit.to_hex_with_len(12));
    Err(logs::error_quoting_log(&message, log)
        .hint("as under 'git bisect run', 128 and above stop the search; if a crash is the bug, add '|| exit 1'"))
}
