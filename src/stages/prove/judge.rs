//! Decides what the end of one run says about its commit. Exit statuses mean what they do under `git bisect run`,
//! except that a pass must have run the test, and a failure must be the bug's own (`end_runs`).

use std::path::Path;

use super::end_runs::EndRuns;
use super::logs;
use super::test_plan::TestPlan;
use crate::base::error::Result;
use crate::data::{Id, RunEnding, RunPurpose, SetAside, TestResult, TestRun};

/// A command exits with this status to say that the commit cannot be tested.
const CANNOT_TEST: i32 = 125;
/// A shell exits with this status when it finds a command but cannot execute it.
const NOT_EXECUTABLE: i32 = 126;
/// A shell exits with this status when it cannot find a command.
const NOT_FOUND: i32 = 127;
/// This status and all higher ones stop the search.
const FIRST_FATAL_STATUS: i32 = 128;

/// What one run says about its commit.
#[derive(Clone, Copy)]
pub struct Judgement {
    pub result: TestResult,
    /// This says why a run counts as untestable, when its exit status does not.
    pub set_aside: Option<SetAside>,
}

impl From<TestResult> for Judgement {
    fn from(result: TestResult) -> Self {
        Self { result, set_aside: None }
    }
}

impl From<SetAside> for Judgement {
    fn from(reason: SetAside) -> Self {
        Self { result: TestResult::Untestable, set_aside: Some(reason) }
    }
}

/// Returns whether a run passed, showed the bug, or says nothing about its commit. `earlier_runs` are those of the same
/// form of the test.
pub fn judge(
    plan: &TestPlan,
    earlier_runs: &[TestRun],
    purpose: RunPurpose,
    ending: RunEnding,
    log: &Path,
) -> Result<Judgement> {
    if says_untestable(ending) {
        return Ok(TestResult::Untestable.into());
    }
    let output = logs::read_output(log)?;
    // The runs at the two ends are the standard for the others, so nothing is expected of how they fail.
    let ends = match purpose {
        RunPurpose::Fix | RunPurpose::Bug => EndRuns::default(),
        RunPurpose::Good | RunPurpose::Search | RunPurpose::Confirm => EndRuns::among(earlier_runs)?,
    };
    if ending == RunEnding::Exit(0) {
        return Ok(if ends.test_ran_in(&output) { TestResult::Pass.into() } else { SetAside::NoTestRan.into() });
    }
    // A hang is the bug only if the bug first showed as one.
    if ending == RunEnding::TimedOut && purpose != RunPurpose::Bug && !ends.bug_is_a_hang {
        return Ok(TestResult::Untestable.into());
    }
    Ok(match &plan.options.fails_with {
        Some(expected_output) if expected_output.is_match(&output) => TestResult::Fail.into(),
        Some(_) => SetAside::OtherFailure.into(),
        None if ending == RunEnding::TimedOut => TestResult::Fail.into(),
        None => match ends.objection_to_failure(&output) {
            None => TestResult::Fail.into(),
            Some(SetAside::OtherFailure | SetAside::OtherMessage) if ends.only_other_tests_failed_in(&output) => {
                TestResult::Pass.into()
            }
            Some(objection) => objection.into(),
        },
    })
}

/// Tells whether this ending makes a commit untestable, whatever the command printed.
fn says_untestable(ending: RunEnding) -> bool {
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
