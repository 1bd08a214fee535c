//! Tests one commit: checks it out, runs the command there, and keeps a record of each run.

use std::time::Instant;

use rustc_hash::FxHashSet;

use super::carry::CarriedFiles;
use super::end_runs::{EndRuns, time_limit};
use super::go_flags::{self, GO_FLAGS};
use super::journal::{Journal, JournalEntry, RunKey};
use super::judge::Judgement;
use super::progress::ProofProgress;
use super::source_names::SourceNames;
use super::supervisor::{self, ProcessSupervisor};
use super::test_plan::TestPlan;
use super::{journal_key, judge, logs};
use crate::base::error::{Context, Result};
use crate::data::{FileRoles, Id, RunEnding, RunPurpose, SetAside, Subject, TestResult, TestRun};
use crate::repo::{MissingContent, Repo, ScratchRepository};
use crate::text::failure::read_headline;

/// A scratch work tree that is ready for testing, with the files that are laid over each commit in it.
pub struct TestCheckout {
    pub work_tree: ScratchRepository,
    pub carried: CarriedFiles,
    /// This commit stands for an uncommitted fix. Only the scratch repository holds it.
    pub draft_fix: Option<Id>,
}

impl TestCheckout {
    /// Creates an empty work tree at `top`, commits the fix there if it is uncommitted, and gathers the carried files.
    pub fn create(
        repo: &Repo,
        roles: &FileRoles,
        plan: &TestPlan,
        subject: &Subject,
        buggy_commit: Id,
        top: &std::path::Path,
    ) -> Result<Self> {
        let mut work_tree = ScratchRepository::borrowing_from(repo, top)?;
        work_tree.fetches_submodules = plan.options.fetches_submodules;
        let draft_fix = match subject.fix().and_then(|fix| fix.uncommitted_source.as_ref()) {
            Some(source) => Some(work_tree.commit_draft(repo, buggy_commit, source, subject.uncommitted_changes())?),
            None => None,
        };
        let fix = subject.fix_id().or(draft_fix);
        let carried = CarriedFiles::whole(repo, &work_tree, roles, plan, buggy_commit, fix)?;
        Ok(Self { work_tree, carried, draft_fix })
    }
}

/// Tells whether a commit that was checked out is fit for the command to run in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CheckoutState {
    /// The work tree has every submodule that can be had at all.
    Ready,
    /// A submodule can be had, but not at the commit that is needed, so a run would mislead.
    SubmoduleCommitMissing,
}

/// One form of the test: the files that are carried, and the runs that have been made with them.
pub struct TestForm {
    carried: CarriedFiles,
    runs: Vec<TestRun>,
}

impl TestForm {
    pub fn untried(carried: CarriedFiles) -> Self {
        Self { carried, runs: Vec::new() }
    }
}

/// Runs the test command at any commit that it is given, and remembers every run. It does not choose the commits.
pub struct TestRunner<'a> {
    pub plan: &'a TestPlan,
    pub checkout: TestCheckout,
    supervisor: &'a ProcessSupervisor,
    /// A command of the user's that runs `go test` gets these flags, which make it list its tests.
    go_flags: Option<String>,
    pub journal: Journal,
    on_progress: &'a mut dyn FnMut(ProofProgress<'_>),
    /// A run in the journal is used again only if it was made with the same hash. See `journal_key::setup_hash`.
    setup_hash: Id,
    /// These are the runs so far, in the order in which they were made.
    pub runs: Vec<TestRun>,
    /// These are the runs that were made with the files that are carried now. They are the standard for the next.
    pub runs_of_form: Vec<TestRun>,
    pub source_names: SourceNames<'a>,
    /// A commit passes when this many runs in a row do. A flaky test can raise it above what `--repeat` asks.
    pub runs_for_a_pass: u32,
    /// Tells whether the work tree is emptied before each commit is checked out.
    pub starts_clean: bool,
    /// These say what the checkouts had to do without.
    pub warnings: Vec<String>,
    problems_warned_of: FxHashSet<String>,
}

impl<'a> TestRunner<'a> {
    pub fn new(
        repo: &Repo,
        plan: &'a TestPlan,
        checkout: TestCheckout,
        source_names: SourceNames<'a>,
        supervisor: &'a ProcessSupervisor,
        journal: Journal,
        on_progress: &'a mut dyn FnMut(ProofProgress<'_>),
    ) -> Result<Self> {
        let setup_hash = journal_key::setup_hash(repo, plan, &checkout.carried.common_files())?;
        checkout.carried.save_beside_logs(journal.folder())?;
        Ok(Self {
            plan,
            checkout,
            supervisor,
            go_flags: go_flags::listing_tests_for(plan),
            journal,
            on_progress,
            setup_hash,
            runs: Vec::new(),
            runs_of_form: Vec::new(),
            source_names,
            runs_for_a_pass: plan.options.repeat,
            starts_clean: false,
            warnings: Vec::new(),
            problems_warned_of: FxHashSet::default(),
        })
    }

    /// Runs another form of the test from now on, and returns the present one, to which the caller may go back.
    pub fn change_form(&mut self, repo: &Repo, form: TestForm) -> Result<TestForm> {
        self.setup_hash = journal_key::setup_hash(repo, self.plan, &form.carried.common_files())?;
        form.carried.save_beside_logs(self.journal.folder())?;
        Ok(TestForm {
            carried: std::mem::replace(&mut self.checkout.carried, form.carried),
            runs: std::mem::replace(&mut self.runs_of_form, form.runs),
        })
    }

    /// Returns what the runs with and without the fix have taught about the present form of the test.
    pub fn ends(&self) -> Result<EndRuns> {
        EndRuns::among(&self.runs_of_form)
    }

    pub fn report(&mut self, progress: ProofProgress<'_>) {
        (self.on_progress)(progress);
    }

    /// Tests a commit as often as a pass needs. Returns the run that decides: the first that does not pass, or else
    /// the last.
    pub fn test(&mut self, commit: Id, purpose: RunPurpose) -> Result<TestRun> {
        // The id of a draft would mean nothing to the user.
        let shown_commit = if self.checkout.draft_fix == Some(commit) { None } else { Some(commit) };
        let is_clean = self.starts_clean;
        let key = RunKey { setup_hash: self.setup_hash, commit, is_clean };
        let mut is_checked_out = false;
        let mut passes = 0;
        loop {
            self.report(ProofProgress::Testing { number: self.runs.len() + 1, commit: shown_commit, purpose });
            let earlier_entry = self.journal.take_earlier_run(key);
            let resumed = earlier_entry.is_some();
            let entry = match earlier_entry {
                Some(entry) => entry,
                None => {
                    let state = if is_checked_out { CheckoutState::Ready } else { self.check_out(commit)? };
                    is_checked_out = true;
                    self.run_command(key, purpose, state)?
                }
            };
            let JournalEntry { ending, seconds, log_name, .. } = entry;
            let log = self.journal.folder().join(log_name);
            let Judgement { result, set_aside } = self.judge(commit, purpose, ending, &log)?;
            let complaint = match result {
                TestResult::Pass => String::new(),
                TestResult::Fail | TestResult::Untestable => read_headline(&logs::read_output(&log)?),
            };
            let commit = shown_commit;
            let run =
                TestRun { commit, purpose, ending, result, set_aside, is_clean, complaint, seconds, log, resumed };
            self.report(ProofProgress::Tested(&run));
            self.runs.push(run.clone());
            self.runs_of_form.push(run.clone());
            passes += 1;
            if result != TestResult::Pass || passes >= self.runs_for_a_pass {
                return Ok(run);
            }
        }
    }

    /// Judges a run by its output. A failure is then set aside if the commit cannot know an option that the test uses.
    fn judge(
        &mut self,
        commit: Id,
        purpose: RunPurpose,
        ending: RunEnding,
        log: &std::path::Path,
    ) -> Result<Judgement> {
        let judgement = judge::judge(self.plan, &self.runs_of_form, purpose, ending, log)?;
        let is_in_doubt = judgement.result == TestResult::Fail
            && matches!(purpose, RunPurpose::Search | RunPurpose::Confirm)
            && self.plan.options.fails_with.is_none();
        let options = &self.checkout.carried.options;
        if is_in_doubt && options.iter().any(|option| self.source_names.is_newer_than(option, commit)) {
            return Ok(SetAside::UnknownOption.into());
        }
        Ok(judgement)
    }

    /// Runs the command once at the commit that is checked out, and notes the run in the journal.
    fn run_command(&mut self, key: RunKey, purpose: RunPurpose, state: CheckoutState) -> Result<JournalEntry> {
        let commit = key.commit;
        let (log_name, log_file) = self.journal.create_log(commit)?;
        let started = Instant::now();
        let ending = match state {
            CheckoutState::Ready => {
                let mut command = self.checkout.work_tree.confine(supervisor::command_of(self.plan));
                command.envs(self.go_flags.iter().map(|flags| (GO_FLAGS, flags)));
                self.supervisor.run(command, log_file, time_limit(self.plan, &self.runs, purpose))?
            }
            CheckoutState::SubmoduleCommitMissing => RunEnding::NoSubmodule,
        };
        judge::refuse_fatal_status(ending, commit, &self.journal.folder().join(&log_name))?;
        self.journal.record(key, ending, started.elapsed().as_secs_f64(), log_name)
    }

    /// Checks a commit out with the carried files, and warns of whatever the checkout had to do without.
    fn check_out(&mut self, commit: Id) -> Result<CheckoutState> {
        if self.starts_clean {
            self.checkout.work_tree.empty_work_tree()?;
        }
        let TestCheckout { work_tree, carried, .. } = &mut self.checkout;
        let overlay = carried.overlay_at(work_tree, commit)?;
        let missing_parts = work_tree
            .check_out(commit, &overlay)
            .context(|| format!("could not check out {}", commit.to_hex_with_len(12)))?;
        // An interrupted fetch says nothing of the commit.
        self.supervisor.fail_if_interrupted()?;
        let mut state = CheckoutState::Ready;
        for missing in missing_parts {
            match missing {
                MissingContent::File(path) => {
                    self.warn_once("a failure may be due to files that this clone lacks", &format!("{path}, for one"));
                }
                MissingContent::Filter { name } => {
                    self.warn_once(
                        &format!("the filter {name} failed"),
                        "its files are checked out as git stores them",
                    );
                }
                MissingContent::Submodule { path, cause } => {
                    self.warn_once(&format!("the submodule {} was left empty", path.display()), &cause.message);
                }
                MissingContent::SubmoduleCommit { path, cause } => {
                    state = CheckoutState::SubmoduleCommitMissing;
                    let problem = format!("the submodule {} lacks a commit that is needed", path.display());
                    self.warn_once(&problem, &cause.message);
                }
            }
        }
        Ok(state)
    }

    /// Adds a warning, unless an earlier checkout had the same problem.
    fn warn_once(&mut self, problem: &str, detail: &str) {
        if self.problems_warned_of.insert(problem.to_owned()) {
            self.warnings.push(format!("{problem}: {detail}"));
        }
    }
}
