//! Tries cuts of the carried files at both ends of a search, and makes the runner carry one that shows the bug.
//!
//! Checking a cut costs two runs, so a search starts with one whole test where it can, and cuts that down to a row and
//! an assertion only once an old commit needs it.

use super::carried_files::CarriedFiles;
use super::cuts::{CutPlan, FailureKind, TestCutter};
use crate::base::error::Result;
use crate::data::{FileRoles, Id, RunEnding, RunPurpose, Subject, TestResult, TestRun};
use crate::repo::Repo;
use crate::stages::prove::logs::read_output;
use crate::stages::prove::progress::ProofProgress;
use crate::stages::prove::runner::{TestForm, TestRunner};
use crate::stages::prove::signature::{FailureSignature, Resemblance};
use crate::stages::prove::test_tally::TestTally;

/// At most this many different cuts are run in order to find the smallest. Each costs one run or two.
const MAX_TRIALS: usize = 6;
/// At most this many other parts of the test are tried at a commit that the first part cannot test.
const MAX_OTHER_PARTS: usize = 2;

/// Changes what a runner carries. No cut is kept unless it passes with the fix and fails without it.
pub struct CutTrials<'a> {
    repo: &'a Repo,
    cutter: TestCutter<'a>,
    fix_commit: Id,
    buggy_commit: Id,
    tried: Vec<CarriedFiles>,
    /// This is the cut that the runner carries, unless that is the whole files.
    kept: Option<CutPlan>,
    has_cut_down: bool,
}

impl<'a> CutTrials<'a> {
    /// Returns `None` when the runner carries no test that can be cut down.
    pub fn new(
        repo: &'a Repo,
        roles: &'a FileRoles,
        subject: &Subject,
        runner: &TestRunner<'a>,
        buggy_commit: Id,
    ) -> Result<Option<Self>> {
        let fix_commit = subject.fix_id().or(runner.checkout.draft_fix).filter(|_| runner.plan.options.carries_tests);
        let (Some(fix), Some(fix_commit)) = (subject.fix(), fix_commit) else { return Ok(None) };
        let cutter = TestCutter::new(repo, roles, &runner.plan.command, fix, fix_commit, &runner.checkout.carried)?;
        let (tried, kept, has_cut_down) = (Vec::new(), None, false);
        Ok(cutter.map(|cutter| Self { repo, cutter, fix_commit, buggy_commit, tried, kept, has_cut_down }))
    }

    /// Checks the ends with one test alone, if it is clear which, and tells whether the runner now carries that.
    pub fn start_with_one_test(&mut self, runner: &mut TestRunner<'_>) -> Result<bool> {
        let Some(plan) = self.cutter.plan_without_a_run() else { return Ok(false) };
        let cut = self.cutter.carry_out(&plan, &runner.checkout.work_tree)?;
        self.try_cut(runner, plan, cut, |trials, runner| trials.shows_bug(runner, None))
    }

    /// Makes the runner carry as little as still shows the bug, and tells whether that is less than before. It must have
    /// tested the ends. The whole files need not have passed with the fix, since one of their other tests may be broken.
    pub fn cut_down(&mut self, runner: &mut TestRunner<'_>) -> Result<bool> {
        if std::mem::replace(&mut self.has_cut_down, true) {
            return Ok(false);
        }
        let Some(failure) = self.failure_without_fix(runner)? else { return Ok(false) };
        for plan in self.plans_after(runner, &failure)? {
            let cut = self.cutter.carry_out(&plan, &runner.checkout.work_tree)?;
            if cut.is_same_as(&runner.checkout.carried) {
                // Nothing need be run, but it is now known which test the files hold.
                runner.checkout.carried.options = cut.options;
                self.kept = Some(plan);
                break;
            }
            if self.tried.len() == MAX_TRIALS {
                break;
            }
            // A file that did not load says nothing of how its test fails.
            let expected = plan.has_failed.then_some(&failure);
            if self.try_cut(runner, plan, cut, |trials, runner| trials.shows_bug(runner, expected))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells whether a run at an old commit might come out otherwise with a smaller cut, since what went wrong there may
    /// lie outside the part that shows the bug. `missed_names` are those that the run needed and the commit lacks.
    pub fn may_be_too_large_for(
        &self,
        runner: &TestRunner<'_>,
        run: &TestRun,
        missed_names: &[String],
    ) -> Result<bool> {
        if self.has_cut_down || run.result == TestResult::Pass {
            return Ok(false);
        }
        let Some(failure) = run_without_fix(runner) else { return Ok(false) };
        let Some(smallest) = self.plans_after(runner, failure)?.into_iter().next() else { return Ok(false) };
        let failed_in_same_part = self.plans_after(runner, run)?.first().is_some_and(|here| here.is_same_as(&smallest));
        if run.result == TestResult::Fail {
            return Ok(!failed_in_same_part);
        }
        // The row that failed is only guessed from the output, but its line is known.
        let failed_at_kept_line =
            failed_in_same_part && self.kept.as_ref().is_some_and(|kept| kept.has_same_rows(&smallest));
        Ok(!failed_at_kept_line && !missed_names.iter().any(|name| self.cutter.keeps_name(&smallest, name)))
    }

    /// Looks for another part of the test that shows the bug, fails at `commit` too, and passes at its parent. Tells
    /// whether the runner now carries one.
    pub fn find_part_that_passes_before(
        &mut self,
        runner: &mut TestRunner<'_>,
        commit: Id,
        parent: Id,
    ) -> Result<bool> {
        let Some(failure) = run_without_fix(runner).cloned() else { return Ok(false) };
        let Some(failing_part) = self.plans_after(runner, &failure)?.into_iter().next() else { return Ok(false) };
        let kind = if failure.ending == RunEnding::TimedOut { FailureKind::Hang } else { FailureKind::Error };
        for plan in self.cutter.plans_beside(&failing_part, kind).into_iter().take(MAX_OTHER_PARTS) {
            let cut = self.cutter.carry_out(&plan, &runner.checkout.work_tree)?;
            let passes_before = |trials: &Self, runner: &mut TestRunner<'_>| {
                Ok(runner.test(trials.buggy_commit, RunPurpose::Bug)?.result == TestResult::Fail
                    && runner.test(trials.fix_commit, RunPurpose::Fix)?.result == TestResult::Pass
                    && runner.test(parent, RunPurpose::Search)?.result == TestResult::Pass
                    && runner.test(commit, RunPurpose::Search)?.result == TestResult::Fail)
            };
            if self.try_cut(runner, plan, cut, passes_before)? {
                self.has_cut_down = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the failed run without the fix. If the command fails with the fix too, that run has yet to be made,
    /// and it is worth making only if some tests ran.
    fn failure_without_fix(&self, runner: &mut TestRunner<'_>) -> Result<Option<TestRun>> {
        if let Some(with_fix) = failure_with_fix(runner) {
            let output = read_output(&with_fix.log)?;
            let has_run_tests = TestTally::read(&output).is_some_and(|tally| tally.executed > 0);
            if has_run_tests || self.cutter.plans(&output).iter().any(|plan| plan.has_failed) {
                runner.test(self.buggy_commit, RunPurpose::Bug)?;
            }
        }
        Ok(run_without_fix(runner).cloned())
    }

    /// Returns the cuts that a failed run suggests, smallest first.
    fn plans_after(&self, runner: &TestRunner<'_>, failure: &TestRun) -> Result<Vec<CutPlan>> {
        let mut plans = self.cutter.plans(&read_output(&failure.log)?);
        if let Some(kept) = &self.kept {
            // Output that points to no part of the test gives no reason to prefer one. A hang prints nothing at all.
            let is_pointed_to = |plan: &CutPlan| plan.has_failed || failure.ending == RunEnding::TimedOut;
            plans.retain(|plan| plan.is_for_same_test(kept) && is_pointed_to(plan));
        } else if let Some(with_fix) = failure_with_fix(runner) {
            // A cut can then help only if tests did run, and one fails only without the fix.
            let failing = self.cutter.plans(&read_output(&with_fix.log)?);
            let fails_with_fix = |plan: &CutPlan| failing.iter().any(|it| it.has_failed && it.is_for_same_test(plan));
            plans.retain(|plan| plan.has_failed && !fails_with_fix(plan));
        }
        Ok(plans)
    }

    fn was_tried(&self, cut: &CarriedFiles) -> bool {
        self.tried.iter().any(|earlier| cut.is_same_as(earlier))
    }

    /// Makes the runner carry a cut if that is new and proves useful in the runs of `is_useful`. Tells whether it does.
    fn try_cut(
        &mut self,
        runner: &mut TestRunner<'_>,
        plan: CutPlan,
        cut: CarriedFiles,
        is_useful: impl FnOnce(&Self, &mut TestRunner<'_>) -> Result<bool>,
    ) -> Result<bool> {
        if cut.is_same_as(&runner.checkout.carried) || self.was_tried(&cut) {
            return Ok(false);
        }
        self.tried.push(cut.clone());
        // The first cut of a search replaces nothing that the user has seen run.
        if !runner.runs.is_empty() {
            runner.report(ProofProgress::TryingPart);
        }
        let earlier_form = runner.change_form(self.repo, TestForm::untried(cut))?;
        if is_useful(self, runner)? {
            self.kept = Some(plan);
            return Ok(true);
        }
        runner.report(ProofProgress::PartGivenUp);
        runner.change_form(self.repo, earlier_form)?;
        Ok(false)
    }

    /// Tells whether the carried files pass with the fix, and fail without it as the given run did. That failure also
    /// shows that the cut has not left the command with nothing to run.
    fn shows_bug(&self, runner: &mut TestRunner<'_>, expected: Option<&TestRun>) -> Result<bool> {
        let with_fix = runner.test(self.fix_commit, RunPurpose::Fix)?;
        if with_fix.result != TestResult::Pass {
            return Ok(false);
        }
        let without_fix = runner.test(self.buggy_commit, RunPurpose::Bug)?;
        if without_fix.result != TestResult::Fail {
            return Ok(false);
        }
        let Some(expected) = expected else { return Ok(true) };
        if [expected.ending, without_fix.ending].contains(&RunEnding::TimedOut) {
            return Ok(expected.ending == without_fix.ending);
        }
        // The larger form may have had several failures, and the cut's must be one of them.
        Ok(match FailureSignature::learn(&read_output(&without_fix.log)?, &read_output(&with_fix.log)?) {
            Some(signature) => matches!(signature.compare(&read_output(&expected.log)?), Resemblance::Same),
            None => expected.ending == without_fix.ending,
        })
    }
}

/// Returns the run in which the present form of the test failed without the fix.
fn run_without_fix<'r>(runner: &'r TestRunner<'_>) -> Option<&'r TestRun> {
    runner.runs_of_form.iter().find(|run| run.purpose == RunPurpose::Bug && run.result == TestResult::Fail)
}

fn failure_with_fix<'r>(runner: &'r TestRunner<'_>) -> Option<&'r TestRun> {
    runner.runs_of_form.iter().find(|run| run.purpose == RunPurpose::Fix && run.result == TestResult::Fail)
}
