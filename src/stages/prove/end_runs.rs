//! What the runs with and without the fix teach about all the others: how the bug fails, which test shows it, and how
//! long a run may take.

use std::time::Duration;

use super::logs;
use super::printed_failures::read_failures;
use super::signature::{FailureSignature, Resemblance};
use super::test_plan::TestPlan;
use super::test_tally::{TestTally, failed_tests, passed_tests};
use crate::base::error::Result;
use crate::data::{RunEnding, RunPurpose, SetAside, TestResult, TestRun};
use crate::text::message::pattern;

/// A run counts as hung once it has taken this many times as long as the run with the fix.
const HANG_FACTOR: f64 = 10.0;
/// It is given at least this long, since a quick test can be held up by a busy machine.
const SHORTEST_LIMIT: Duration = Duration::from_secs(15);
/// When the bug is no hang there is no hurry, and an old commit may need a long build.
const SHORTEST_LIMIT_WITHOUT_A_HANG: Duration = Duration::from_secs(30 * 60);

/// The output of the runs at the ends of a search. The default stands for having none yet.
#[derive(Default)]
pub struct EndRuns {
    /// This is the output with the fix, or else at a `--good` commit.
    passing_output: String,
    /// This holds the output of each failed run at the buggy commit.
    failing_outputs: Vec<String>,
    pub bug_is_a_hang: bool,
}

impl EndRuns {
    /// The runs must all have been made with one form of the test.
    pub fn among(runs: &[TestRun]) -> Result<Self> {
        let mut ends = Self::default();
        for run in runs {
            match (run.purpose, run.result) {
                (RunPurpose::Fix | RunPurpose::Good, TestResult::Pass) if ends.passing_output.is_empty() => {
                    ends.passing_output = logs::read_output(&run.log)?;
                }
                (RunPurpose::Bug, TestResult::Fail) => {
                    ends.failing_outputs.push(logs::read_output(&run.log)?);
                    ends.bug_is_a_hang |= run.ending == RunEnding::TimedOut;
                }
                _ => {}
            }
        }
        Ok(ends)
    }

    /// Returns `None` when the bug is a hang, or its output does not say what went wrong.
    pub fn signature(&self) -> Option<FailureSignature> {
        let (first, repeats) = self.failing_outputs.split_first().filter(|_| !self.bug_is_a_hang)?;
        let mut signature = FailureSignature::learn(first, &self.passing_output)?;
        for output in repeats {
            signature.learn_from_repeat(output);
        }
        Some(signature)
    }

    /// Returns the reason why a failed run with this output does not show the bug, or `None` when it does.
    pub fn objection_to_failure(&self, output: &str) -> Option<SetAside> {
        let full_disk = pattern!(r"(?i)No space left on device|Disk quota exceeded");
        if full_disk.is_match(output) && self.failing_outputs.first().is_some_and(|bug| !full_disk.is_match(bug)) {
            return Some(SetAside::FullDisk);
        }
        // A bug can keep the tests from loading, but then there is an error to show for it.
        if TestTally::read(output).is_some_and(|tally| tally.executed == 0) && read_failures(output).is_empty() {
            return Some(SetAside::NoTestRan);
        }
        if self.bug_is_a_hang {
            return Some(SetAside::OtherFailure);
        }
        match self.signature()?.compare(output) {
            Resemblance::Same => None,
            Resemblance::OtherMessage => Some(SetAside::OtherMessage),
            Resemblance::Different => Some(SetAside::OtherFailure),
        }
    }

    /// Tells whether the test that shows the bug ran, in a run that exited with 0. The status is trusted when the output
    /// is not that of a runner that we know.
    pub fn test_ran_in(&self, output: &str) -> bool {
        let Some(tally) = TestTally::read(output) else { return true };
        if tally.executed == 0 {
            return false;
        }
        let passed = passed_tests(output);
        let repaired = self.repaired_tests();
        if !repaired.is_empty() && passed.len() >= tally.executed {
            return repaired.iter().all(|name| passed.contains(name));
        }
        // Without names, any test that ran with the fix and is skipped here may be the one.
        let usual = TestTally::read(&self.passing_output);
        usual.is_none_or(|usual| tally.skipped <= usual.skipped || tally.executed >= usual.executed)
    }

    /// Tells whether a failed run lists as passed every test that shows the bug, and puts its failure down to others.
    pub fn only_other_tests_failed_in(&self, output: &str) -> bool {
        let (passed, failed) = (passed_tests(output), failed_tests(output));
        let passed_with_fix = passed_tests(&self.passing_output);
        // Several tests may have one name, and then all of them must pass.
        let count = |names: &[&str], name: &str| names.iter().filter(|&&other| other == name).count();
        let has_passed = |name: &&str| !failed.contains(name) && count(&passed, name) >= count(&passed_with_fix, name);
        let repaired = self.repaired_tests();
        !repaired.is_empty() && !failed.is_empty() && repaired.iter().all(has_passed)
    }

    /// Tells whether the tests were run by a runner whose output we know.
    pub fn is_from_known_runner(&self) -> bool {
        self.failing_outputs.first().is_some_and(|output| TestTally::read(output).is_some())
    }

    /// Returns the names of the tests that fail with the bug and pass without it.
    fn repaired_tests(&self) -> Vec<&str> {
        let passed = passed_tests(&self.passing_output);
        let failed = self.failing_outputs.iter().flat_map(|output| failed_tests(output));
        failed.filter(|name| passed.contains(name)).collect()
    }
}

/// Returns how long the next run may take: what the user said, or else a limit that follows from the run with the fix.
pub fn time_limit(plan: &TestPlan, runs: &[TestRun], purpose: RunPurpose) -> Option<Duration> {
    if plan.options.timeout.is_some() || purpose == RunPurpose::Fix {
        return plan.options.timeout;
    }
    let with_fix = runs.iter().filter(|run| run.purpose == RunPurpose::Fix).map(|run| run.seconds).reduce(f64::max)?;
    let may_hang = purpose == RunPurpose::Bug || hung_with_the_bug(runs);
    let shortest = if may_hang { SHORTEST_LIMIT } else { SHORTEST_LIMIT_WITHOUT_A_HANG };
    Some(Duration::try_from_secs_f64((with_fix * HANG_FACTOR).ceil()).ok()?.max(shortest))
}

/// Returns a warning when the bug was taken for a hang by a limit that the user did not choose.
pub fn warning_of_chosen_limit(plan: &TestPlan, runs: &[TestRun]) -> Option<String> {
    if plan.options.timeout.is_some() || !hung_with_the_bug(runs) {
        return None;
    }
    let seconds = time_limit(plan, runs, RunPurpose::Search)?.as_secs();
    Some(format!("the bug was taken for a hang, as was any run of over {seconds} s; --run-timeout sets another limit"))
}

fn hung_with_the_bug(runs: &[TestRun]) -> bool {
    runs.iter().any(|run| run.purpose == RunPurpose::Bug && run.ending == RunEnding::TimedOut)
}
