//! The checks before a search: the command must tell the bug from its absence.

use super::bench::{Bench, with_output};
use crate::base::error::{Error, Result};
use crate::data::{Id, RunEnding, RunPurpose, TestResult, TestRun};

/// What a shell returns for a command that it cannot find or start.
const NOT_STARTED: [RunEnding; 2] = [RunEnding::Exit(126), RunEnding::Exit(127)];
const WHERE_IT_RUNS: &str =
    "it runs at the top of a fresh checkout; bring an untracked script with --carry <path>, or give its absolute path";

impl Bench<'_> {
    /// The inner error is a check that failed.
    pub fn check_ends(&mut self, fix: Option<Id>, bad: Id, good: &[Id]) -> Result<Result<(), Error>> {
        if let Some(fix) = fix {
            let run = self.test(fix, RunPurpose::Fix)?;
            if run.result != TestResult::Pass {
                return Ok(Err(self.refusal("the command does not pass with the fix", &run)));
            }
        }
        let run = self.test(bad, RunPurpose::Bug)?;
        let place = if fix.is_some() {
            "without the fix".to_owned()
        } else {
            format!("at {}", self.repo.abbreviate(bad, None))
        };
        let complaint = match run.result {
            TestResult::Pass => Some(format!("the command passes {place}, so it does not show the bug")),
            TestResult::Untestable
                if self.test.fails_with.is_some()
                    && ![RunEnding::Exit(125), RunEnding::NoSubmodule].contains(&run.ending) =>
            {
                Some(format!("the command's output {place} does not match --fails-with"))
            }
            TestResult::Untestable => Some(format!("the command cannot test the code {place}")),
            TestResult::Fail if fix.is_none() && good.is_empty() && NOT_STARTED.contains(&run.ending) => {
                Some("the shell could not run the command".to_owned())
            }
            TestResult::Fail => None,
        };
        if let Some(complaint) = complaint {
            let error = self.refusal(&complaint, &run);
            return Ok(Err(match (run.result, fix, self.overlay.is_empty()) {
                (TestResult::Pass, Some(_), true) => {
                    error.hint("no file was carried; if the fix brings the test, name it with --carry")
                }
                (TestResult::Pass, Some(_), false) => {
                    error.hint("if the carried files hold the repair itself, use --no-carry")
                }
                (TestResult::Pass, None, _) => error.hint("without a fix, name a commit that has the bug"),
                _ => error,
            }));
        }
        for &commit in good {
            let run = self.test(commit, RunPurpose::Good)?;
            if run.result != TestResult::Pass {
                let complaint = format!("the command does not pass at --good {}", self.repo.abbreviate(commit, None));
                return Ok(Err(self.refusal(&complaint, &run)));
            }
        }
        Ok(Ok(()))
    }

    fn refusal(&self, complaint: &str, run: &TestRun) -> Error {
        let error =
            self.warnings.iter().fold(with_output(format!("{complaint} ({})", run.ending), &run.log), Error::hint);
        if NOT_STARTED.contains(&run.ending) { error.hint(WHERE_IT_RUNS) } else { error }
    }
}
