//! Takes a search through its steps, from the ranking to the conclusion.

use super::carry::CutTrials;
use super::findings::search_and_conclude;
use super::journal::Journal;
use super::progress::ProofProgress;
use super::runner::{TestCheckout, TestRunner};
use super::source_names::SourceNames;
use super::supervisor::ProcessSupervisor;
use super::test_plan::TestPlan;
use super::{end_checks, journal_key};
use crate::base::error::{Error, Result};
use crate::data::{Analysis, FileRoles, Id};
use crate::repo::Repo;

/// Searches for the commit at which the test begins to fail, and returns the analysis with what the runs have shown.
///
/// Fails when the command does not tell the bug from its absence, or when a signal interrupts the search.
pub fn prove(
    repo: &Repo,
    roles: &FileRoles,
    analysis: Analysis,
    plan: &TestPlan,
    on_progress: &mut dyn FnMut(ProofProgress<'_>),
) -> Result<Analysis> {
    let Some(buggy_commit) = analysis.subject.buggy_commit() else {
        let reason = analysis.status.reason().unwrap_or("the fix has no parent");
        let error = Error::new(format!("there is nothing to test: {reason}"));
        return Err(Error { hints: analysis.hints.clone(), ..error });
    };
    let folder_name = journal_key::folder_name(repo, analysis.subject.fix_id(), buggy_commit, &plan.command)?;
    let supervisor = ProcessSupervisor::start()?;
    let journal = Journal::open(&folder_name)?;
    on_progress(ProofProgress::Started { logs: journal.folder() });

    let names = SourceNames::new(repo, roles, buggy_commit);
    let outcome = TestCheckout::create(repo, roles, plan, &analysis.subject, buggy_commit, &journal.work_tree_folder())
        .and_then(|checkout| TestRunner::new(repo, plan, checkout, names, &supervisor, journal, on_progress))
        .and_then(|runner| search(repo, roles, analysis, buggy_commit, runner));
    if outcome.is_err() {
        // Ctrl-C also reaches the git that is checking a commit out, whose complaint would mislead.
        supervisor.fail_if_interrupted()?;
    }
    outcome
}

fn search<'a>(
    repo: &'a Repo,
    roles: &'a FileRoles,
    analysis: Analysis,
    buggy_commit: Id,
    mut runner: TestRunner<'a>,
) -> Result<Analysis> {
    let mut cuts = CutTrials::new(repo, roles, &analysis.subject, &runner, buggy_commit)?;
    if let Some(refusal) = end_checks::find_refusal(repo, &analysis.subject, &mut runner, cuts.as_mut(), buggy_commit)?
    {
        runner.journal.forget_runs();
        return Err(refusal);
    }
    search_and_conclude(repo, roles, analysis, buggy_commit, &mut runner, cuts)
}
