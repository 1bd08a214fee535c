//! Runs the user's command at whichever commits a caller chooses, and only tells whether it passed. A backport plan
//! is tested in this way. The work tree, the logs and the journal are those of a search for a culprit.

use std::path::PathBuf;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::journal::{Journal, RunKey};
use super::supervisor::{self, ProcessSupervisor};
use super::test_plan::TestPlan;
use super::{journal_key, logs};
use crate::base::error::{Context, Error, Result};
use crate::data::{CommandFailure, Id, RunEnding};
use crate::repo::{FileOverlay, MissingContent, Repo, ScratchRepository};
use crate::text::failure::read_headline;

/// How the command ended at one commit.
#[derive(Clone)]
pub struct CommandRun {
    ending: RunEnding,
    log: PathBuf,
}

impl CommandRun {
    pub fn has_passed(&self) -> bool {
        self.ending == RunEnding::Exit(0)
    }

    pub fn output(&self) -> Result<String> {
        logs::read_output(&self.log)
    }

    /// Returns what a report says of a run that did not pass.
    pub fn failure(&self) -> Result<CommandFailure> {
        Ok(CommandFailure { ending: self.ending, complaint: read_headline(&self.output()?), log: self.log.clone() })
    }

    /// Returns an error with this message that quotes the end of the run's log.
    pub fn into_error(self, message: &str) -> Error {
        logs::error_quoting_log(message, &self.log)
    }
}

/// A scratch work tree in which one command is run. Build products stay from one run to the next.
pub struct CommandRunner {
    plan: TestPlan,
    work_tree: ScratchRepository,
    journal: Journal,
    supervisor: ProcessSupervisor,
    setup_hash: Id,
    runs: FxHashMap<Id, CommandRun>,
    warnings: Vec<String>,
}

impl CommandRunner {
    /// Prepares to run the command at `start` and at commits that descend from it.
    pub fn new(repo: &Repo, plan: TestPlan, start: Id) -> Result<Self> {
        let supervisor = ProcessSupervisor::start()?;
        let journal = Journal::open(&journal_key::folder_name(repo, Some(start), start, &plan.command)?)?;
        let mut work_tree = ScratchRepository::borrowing_from(repo, &journal.work_tree_folder())?;
        work_tree.fetches_submodules = plan.options.fetches_submodules;
        let setup_hash = journal_key::setup_hash(repo, &plan, &FileOverlay::default())?;
        Ok(Self { plan, work_tree, journal, supervisor, setup_hash, runs: FxHashMap::default(), warnings: Vec::new() })
    }

    pub fn work_tree(&self) -> &ScratchRepository {
        &self.work_tree
    }

    pub fn command(&self) -> &str {
        &self.plan.command
    }

    /// Returns at how many commits the command has been run.
    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    pub fn earlier_run(&self, commit: Id) -> Option<&CommandRun> {
        self.runs.get(&commit)
    }

    /// Runs the command as often as a pass needs, and returns the first run that fails, or else the last.
    pub fn run(&mut self, commit: Id) -> Result<CommandRun> {
        let mut run = self.run_once(commit)?;
        for _ in 1..self.plan.options.repeat {
            if run.has_passed() {
                run = self.run_once(commit)?;
            }
        }
        self.runs.insert(commit, run.clone());
        Ok(run)
    }

    /// Ends the work, so that the same command starts afresh next time. Returns what the checkouts had to do without.
    pub fn finish(self) -> Vec<String> {
        self.journal.forget_runs();
        self.warnings
    }

    fn run_once(&mut self, commit: Id) -> Result<CommandRun> {
        let key = RunKey { setup_hash: self.setup_hash, commit, is_clean: false };
        let entry = match self.journal.take_earlier_run(key) {
            Some(entry) => entry,
            None => {
                self.check_out(commit)?;
                let (log_name, log) = self.journal.create_log(commit)?;
                let started = Instant::now();
                let command = self.work_tree.confine(supervisor::command_of(&self.plan));
                let ending = self.supervisor.run(command, log, self.plan.options.timeout)?;
                self.journal.record(key, ending, started.elapsed().as_secs_f64(), log_name)?
            }
        };
        Ok(CommandRun { ending: entry.ending, log: self.journal.folder().join(entry.log_name) })
    }

    fn check_out(&mut self, commit: Id) -> Result<()> {
        let checkout = self.work_tree.check_out(commit, &FileOverlay::default());
        // Ctrl-C also reaches the git that is checking out, whose complaint would mislead.
        self.supervisor.fail_if_interrupted()?;
        for missing in checkout.context(|| "could not check out the branch with its picks")? {
            let warning = match missing {
                MissingContent::File(_) => "a failure may be due to files that this clone lacks".to_owned(),
                MissingContent::Filter { name } => format!("the filter {name} failed"),
                MissingContent::Submodule { path, cause } => {
                    format!("the submodule {} was left empty: {cause}", path.display())
                }
                // A run would blame the pick that moves the submodule for what this clone lacks.
                MissingContent::SubmoduleCommit { path, cause } => {
                    let message = format!("the submodule {} lacks a commit that is needed: {cause}", path.display());
                    return Err(Error { message, ..cause });
                }
            };
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }
}
