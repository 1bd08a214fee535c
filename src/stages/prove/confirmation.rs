//! Decides how far the runs can be trusted, and repeats those that a conclusion rests on.
//!
//! A search starts out quick: it runs each commit once, in a work tree that keeps what earlier runs built. If two runs at
//! one commit disagree, the cause may be stale build products, an accident or a flaky test. The search then turns
//! *careful*: it forgets its results, empties the work tree before each commit, and measures how often the bug shows, to
//! learn how many runs make a pass.

use super::broken_imports::BrokenImports;
use super::carry::CutTrials;
use super::logs;
use super::runner::TestRunner;
use super::test_tally::TestTally;
use crate::base::error::Result;
use crate::data::{Id, RunPurpose, SetAside, TestResult, TestRun};

/// A commit with the bug may pass all its runs by luck with at most this probability.
const LUCKY_PASS: f64 = 0.05;
/// The buggy commit is run until it has failed this often, to measure how often the bug shows.
const FAILURES_TO_MEASURE: u32 = 4;
/// The measuring ends after this many runs at the latest.
const MAX_RUNS_TO_MEASURE: u32 = 32;
/// A pass that is being confirmed takes at least this many runs, or a test that fails every other time could go unseen.
const RUNS_TO_CONFIRM_A_PASS: u32 = 2;
/// A test that would need more runs than this at each commit is given up.
const MAX_RUNS_FOR_A_PASS: u32 = 40;

/// The result that a commit has, or is expected to have.
#[derive(Clone, Copy)]
pub struct CommitResult {
    pub commit: Id,
    pub result: TestResult,
}

/// The reason why the runs of a search establish nothing.
#[derive(Clone, Copy)]
pub enum Unreliability {
    ShowsTooSeldom { failures: u32, runs: u32 },
    FailsWithoutTheBug,
    KeepsChanging,
}

impl Unreliability {
    pub fn warning(self) -> String {
        match self {
            Self::ShowsTooSeldom { failures, runs } => {
                format!(
                    "in a clean tree the bug showed in {failures} of {runs} runs, too few to be 95% sure of any pass"
                )
            }
            Self::FailsWithoutTheBug => "the test does not always pass without the bug, so no failure is sure".into(),
            Self::KeepsChanging => "the deciding runs gave other results when repeated, so nothing is proved".into(),
        }
    }
}

/// Gives the result at any commit, with as much care as the test has been seen to need.
pub struct CarefulTester<'t, 'r> {
    pub runner: &'t mut TestRunner<'r>,
    /// There are none when the test cannot be cut down.
    cuts: Option<CutTrials<'r>>,
    /// Runs have failed for want of these names, so a commit whose source lacks one cannot be tested.
    needed_names: Vec<String>,
    broken_imports: BrokenImports,
    buggy_commit: Id,
    /// The test passed at these commits when the ends were checked. The fix, if there is one, comes first.
    passing_ends: Vec<Id>,
    /// These results are trusted so far. They are in the order in which they were found.
    results: Vec<CommitResult>,
    is_careful: bool,
    /// Tells whether a repeated run has given another result than the first.
    was_contradicted: bool,
    has_checked_message: bool,
}

impl<'t, 'r> CarefulTester<'t, 'r> {
    /// Takes over from the checks of the ends.
    pub fn new(runner: &'t mut TestRunner<'r>, cuts: Option<CutTrials<'r>>, buggy_commit: Id, fix: Option<Id>) -> Self {
        let passing_ends = fix.iter().chain(&runner.plan.good).copied().collect();
        let mut tester = Self {
            runner,
            cuts,
            needed_names: Vec::new(),
            broken_imports: BrokenImports::default(),
            buggy_commit,
            passing_ends,
            results: Vec::new(),
            is_careful: false,
            was_contradicted: false,
            has_checked_message: false,
        };
        tester.keep_only_the_ends();
        tester
    }

    fn keep_only_the_ends(&mut self) {
        let passes = self.passing_ends.iter().map(|&commit| CommitResult { commit, result: TestResult::Pass });
        self.results = passes.chain([CommitResult { commit: self.buggy_commit, result: TestResult::Fail }]).collect();
    }

    pub fn results(&self) -> &[CommitResult] {
        &self.results
    }

    pub fn known_result(&self, commit: Id) -> Option<TestResult> {
        self.results.iter().find(|known| known.commit == commit).map(|known| known.result)
    }

    /// Returns the result at a commit, if it can be had without a run.
    pub fn foreseen_result(&mut self, commit: Id) -> Option<TestResult> {
        let names = &mut self.runner.source_names;
        let lacks_a_name = self.needed_names.iter().any(|name| names.is_newer_than(name, commit));
        let cannot_run = lacks_a_name || self.broken_imports.stop_test_at(names, commit);
        self.known_result(commit).or(cannot_run.then_some(TestResult::Untestable))
    }

    /// Returns the result at a commit, and runs the test there unless that is known.
    pub fn result_at(&mut self, commit: Id) -> Result<TestResult> {
        if let Some(result) = self.foreseen_result(commit) {
            return Ok(result);
        }
        let mut run = self.runner.test(commit, RunPurpose::Search)?;
        if self.cuts_down_after(&run, commit)? {
            run = self.runner.test(commit, RunPurpose::Search)?;
        }
        if run.set_aside == Some(SetAside::OtherMessage) && self.finds_message_unsteady()? {
            run = self.runner.test(commit, RunPurpose::Search)?;
        }
        if run.result == TestResult::Untestable {
            self.learn_obstacles(&logs::read_output(&run.log)?, commit);
        }
        self.results.push(CommitResult { commit, result: run.result });
        Ok(run.result)
    }

    /// Notes the names and imports that kept the test from running at a commit, so that others like it need no run.
    fn learn_obstacles(&mut self, output: &str, commit: Id) {
        self.needed_names.extend(self.runner.source_names.missed_in(output, commit));
        let has_run = self.results.iter().filter(|known| known.result != TestResult::Untestable);
        let runnable: Vec<Id> = has_run.map(|known| known.commit).collect();
        self.broken_imports.learn(&mut self.runner.source_names, output, commit, &runnable);
    }

    /// Cuts the test down if this run calls for it, and tells whether it did. The results so far still hold: a part of a
    /// test passes where all of it did, and each failure so far was in the part that is kept.
    fn cuts_down_after(&mut self, run: &TestRun, commit: Id) -> Result<bool> {
        let missed_names = self.names_missed_by(run, commit)?;
        let Some(cuts) = &mut self.cuts else { return Ok(false) };
        Ok(cuts.may_be_too_large_for(self.runner, run, &missed_names)? && cuts.cut_down(self.runner)?)
    }

    /// Returns the names for want of which a commit could not be tested.
    fn names_missed_by(&mut self, run: &TestRun, commit: Id) -> Result<Vec<String>> {
        if run.result != TestResult::Untestable {
            return Ok(Vec::new());
        }
        Ok(self.runner.source_names.missed_in(&logs::read_output(&run.log)?, commit))
    }

    /// Tries other parts of the test, if it ran at the parent of a failure and failed there in another way. Tells whether
    /// one of them fails at the commit and passes at the parent. Only those two results are then kept.
    pub fn finds_part_that_passes_before(&mut self, commit: Id, parent: Id) -> Result<bool> {
        let Some(run) = self.runner.runs.iter().rfind(|run| run.commit == Some(parent)).cloned() else {
            return Ok(false);
        };
        let has_run = TestTally::read(&logs::read_output(&run.log)?).is_some_and(|tally| tally.executed > 0);
        let failed_otherwise = matches!(run.set_aside, Some(SetAside::OtherFailure | SetAside::OtherMessage));
        let is_worth_a_try = has_run && failed_otherwise && self.names_missed_by(&run, parent)?.is_empty();
        let Some(cuts) = self.cuts.as_mut().filter(|_| is_worth_a_try) else { return Ok(false) };
        if !cuts.find_part_that_passes_before(self.runner, commit, parent)? {
            return Ok(false);
        }
        self.needed_names.clear();
        self.broken_imports = BrokenImports::default();
        self.keep_only_the_ends();
        self.results.push(CommitResult { commit: parent, result: TestResult::Pass });
        self.results.push(CommitResult { commit, result: TestResult::Fail });
        Ok(true)
    }

    /// Runs the buggy commit a second time, if the bug's message has been seen only once, and tells whether it changed.
    fn finds_message_unsteady(&mut self) -> Result<bool> {
        let failures = self.runs_of_form().iter().filter(|run| run.result == TestResult::Fail).count();
        if std::mem::replace(&mut self.has_checked_message, true) || failures > 1 {
            return Ok(false);
        }
        self.runner.test(self.buggy_commit, RunPurpose::Bug)?;
        Ok(self.runner.ends()?.signature().is_some_and(|signature| !signature.has_steady_message()))
    }

    fn runs_of_form(&self) -> &[TestRun] {
        &self.runner.runs_of_form
    }

    pub fn is_careful(&self) -> bool {
        self.is_careful
    }

    /// Tells whether two runs at one commit have disagreed, and the search has yet to turn careful.
    pub fn must_turn_careful(&self) -> bool {
        let with_result = |result| self.runs_of_form().iter().filter(move |run| run.result == result);
        let also_passed = |failed: &TestRun| with_result(TestResult::Pass).any(|run| run.commit == failed.commit);
        !self.is_careful && (self.was_contradicted || with_result(TestResult::Fail).any(also_passed))
    }

    /// Forgets the results of the search, and measures how many runs a pass needs. Returns the reason, if no number will do.
    pub fn turn_careful(&mut self) -> Result<Option<Unreliability>> {
        self.is_careful = true;
        self.runner.starts_clean = true;
        self.keep_only_the_ends();
        let first_run = self.runner.runs.len();
        let mut failures = 0;
        let mut runs = 0;
        while failures < FAILURES_TO_MEASURE && runs < MAX_RUNS_TO_MEASURE {
            self.runner.runs_for_a_pass = MAX_RUNS_TO_MEASURE - runs;
            let result = self.runner.test(self.buggy_commit, RunPurpose::Confirm)?.result;
            failures += u32::from(result == TestResult::Fail);
            runs = (self.runner.runs.len() - first_run) as u32;
        }
        let Some(needed) = runs_for_a_sure_pass(failures, runs - failures) else {
            return Ok(Some(Unreliability::ShowsTooSeldom { failures, runs }));
        };
        self.runner.runs_for_a_pass = needed.max(self.runner.plan.options.repeat);
        if let Some(&end) = self.passing_ends.first()
            && self.runner.test(end, RunPurpose::Confirm)?.result != TestResult::Pass
        {
            return Ok(Some(Unreliability::FailsWithoutTheBug));
        }
        Ok(None)
    }

    /// Repeats these runs in a clean tree, and tells whether all came out as before. It stops at the first that does not,
    /// whose new result replaces the old.
    pub fn confirm(&mut self, deciding: &[CommitResult]) -> Result<bool> {
        let usual_runs = self.runner.runs_for_a_pass;
        for expected in deciding {
            self.runner.starts_clean = true;
            self.runner.runs_for_a_pass = usual_runs.max(RUNS_TO_CONFIRM_A_PASS);
            let result = self.runner.test(expected.commit, RunPurpose::Confirm)?.result;
            self.runner.starts_clean = self.is_careful;
            self.runner.runs_for_a_pass = usual_runs;
            if result != expected.result {
                self.was_contradicted = true;
                self.results.retain(|known| known.commit != expected.commit);
                self.results.push(CommitResult { commit: expected.commit, result });
                return Ok(false);
            }
        }
        Ok(!self.must_turn_careful())
    }

    /// Tells whether the bug has shown in a clean tree at one of the commits that are taken to pass.
    pub fn saw_a_pass_fail(&self, deciding: &[CommitResult]) -> bool {
        let has_failed = |commit: Id| {
            self.runs_of_form()
                .iter()
                .any(|run| run.commit == Some(commit) && run.is_clean && run.result == TestResult::Fail)
        };
        deciding.iter().any(|known| known.result == TestResult::Pass && has_failed(known.commit))
    }
}

/// Returns how many passes in a row make it 95% sure that a commit lacks the bug, from how a commit with the bug has
/// behaved. The chance of each pass follows Laplace's rule of succession, which allows for how few runs were measured.
fn runs_for_a_sure_pass(failures: u32, passes: u32) -> Option<u32> {
    let mut luck = 1.0;
    (1..=MAX_RUNS_FOR_A_PASS).find(|&run| {
        luck *= f64::from(passes + run) / f64::from(failures + passes + run + 1);
        luck <= LUCKY_PASS
    })
}

#[test]
fn the_rarer_the_bug_the_more_runs_make_a_pass() {
    assert_eq!(runs_for_a_sure_pass(4, 0), Some(2));
    assert_eq!(runs_for_a_sure_pass(4, 4), Some(6));
    assert_eq!(runs_for_a_sure_pass(1, 31), None);
    assert_eq!(runs_for_a_sure_pass(0, 32), None);
}
