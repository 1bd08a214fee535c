//! Takes a search through its steps, from the ranking to the conclusion.

use super::bisection::{Bisection, BisectionResult};
use super::conclude::conclude;
use super::journal::Journal;
use super::next_commit::next_commit;
use super::odds::OddsEstimator;
use super::positions::CommitPositions;
use super::progress::ProofProgress;
use super::runner::{TestCheckout, TestRunner};
use super::supervisor::ProcessSupervisor;
use super::test_plan::TestPlan;
use super::{end_checks, journal_key, logs};
use crate::base::error::{Error, Result};
use crate::data::{Analysis, FileRoles, Id, Proof, RunPurpose, TestResult};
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

    let outcome = TestCheckout::create(repo, roles, plan, &analysis.subject, buggy_commit, &journal.work_tree_folder())
        .and_then(|checkout| TestRunner::new(repo, plan, checkout, &supervisor, journal, on_progress))
        .and_then(|runner| search(repo, roles, analysis, buggy_commit, runner));
    if outcome.is_err() {
        // Ctrl-C also reaches the git that is checking a commit out, whose complaint would mislead.
        supervisor.fail_if_interrupted()?;
    }
    outcome
}

fn search(
    repo: &Repo,
    roles: &FileRoles,
    mut analysis: Analysis,
    buggy_commit: Id,
    mut runner: TestRunner<'_>,
) -> Result<Analysis> {
    let fix = analysis.subject.fix_id().or(runner.checkout.draft_fix);
    if let Some(refusal) = end_checks::find_refusal(repo, &mut runner, fix, buggy_commit)? {
        runner.journal.forget_runs();
        return Err(refusal);
    }
    let positions = CommitPositions::below(repo, buggy_commit)?;
    let bisection = bisect(repo, roles, &analysis, &positions, &mut runner)?;
    runner.journal.forget_runs();

    let mut result = bisection.result();
    let proof = proof_of(&runner, &positions, &bisection, &result);
    analysis.warnings.append(&mut runner.warnings);
    result.suspects.sort_by(|&a, &b| bisection.odds(b).total_cmp(&bisection.odds(a)));
    conclude(repo, analysis, proof, &positions.ids(&result.suspects))
}

/// Tests one commit after another until no run would tell more.
fn bisect(
    repo: &Repo,
    roles: &FileRoles,
    analysis: &Analysis,
    positions: &CommitPositions,
    runner: &mut TestRunner<'_>,
) -> Result<Bisection> {
    let good = &runner.plan.good;
    let topology = positions.topology(repo)?;
    let ancestors_of_good = positions.reached_from(repo, good)?;
    let mut estimator = OddsEstimator::new(repo, roles, analysis, positions)?;
    let odds = estimator.first_odds(&topology, good, &ancestors_of_good);
    let mut bisection = Bisection::new(topology, odds, ancestors_of_good);
    // The checks of the ends have run these already.
    for commit in good.iter().filter_map(|&id| positions.position(id)) {
        bisection.record(commit, TestResult::Pass);
    }
    loop {
        estimator.refine(&mut bisection);
        let Some(commit) = next_commit(&bisection) else { return Ok(bisection) };
        runner.report(odds_so_far(&bisection, positions));
        let run = runner.test(positions.id(commit), RunPurpose::Search)?;
        bisection.record(commit, run.result);
    }
}

fn odds_so_far(bisection: &Bisection, positions: &CommitPositions) -> ProofProgress<'static> {
    let likeliest = bisection.likeliest_suspect();
    ProofProgress::Odds {
        suspects: bisection.suspects().len(),
        likeliest: positions.id(likeliest),
        odds: bisection.odds(likeliest) / bisection.total_odds(bisection.suspects()),
    }
}

/// Returns the record of a finished search, which the reports show.
fn proof_of(
    runner: &TestRunner<'_>,
    positions: &CommitPositions,
    bisection: &Bisection,
    result: &BisectionResult,
) -> Proof {
    let first_failure = positions.id(result.suspects[0]);
    let failed_run = runner.runs.iter().rfind(|run| run.commit == Some(first_failure));
    Proof {
        finding: result.outcome,
        command: runner.plan.command.clone(),
        first_failure,
        suspects: positions.ids(&result.suspects),
        untried: result.suspects.iter().filter(|&&commit| !bisection.is_tried(commit)).count(),
        written: None,
        carried: runner.checkout.carried_files.paths().cloned().collect(),
        output: failed_run.map(|run| logs::last_lines(&run.log)).unwrap_or_default(),
        is_matched: runner.plan.fails_with.is_some(),
        logs: runner.journal.folder().to_owned(),
        runs: runner.runs.clone(),
    }
}
