//! Runs the search that the ends call for, and puts what it found into the analysis.

use super::carry::CutTrials;
use super::conclude::conclude;
use super::confirmation::{CarefulTester, Unreliability};
use super::end_runs::warning_of_chosen_limit;
use super::fixing_commit::{FixSearchEnd, RepairedRange, find_fix};
use super::logs;
use super::positions::CommitPositions;
use super::runner::TestRunner;
use super::search::{CommitSearch, SearchEnd};
use crate::base::error::Result;
use crate::data::{Analysis, FileRoles, Id, Proof, ProofOutcome, Status, TestResult};
use crate::repo::Repo;

/// Searches with a runner that has checked the ends, and returns the analysis with what the runs have shown.
pub fn search_and_conclude<'a>(
    repo: &Repo,
    roles: &FileRoles,
    mut analysis: Analysis,
    buggy_commit: Id,
    runner: &mut TestRunner<'a>,
    cuts: Option<CutTrials<'a>>,
) -> Result<Analysis> {
    let good = runner.plan.good.clone();
    let fix = analysis.subject.fix_id().or(runner.checkout.draft_fix);
    let mut tester = CarefulTester::new(runner, cuts, buggy_commit, fix);
    if let Some(range) = RepairedRange::up_to_good(repo, buggy_commit, &good)? {
        return match find_fix(repo, &mut tester, range)? {
            FixSearchEnd::Among(commits) => with_fix_found(repo, analysis, runner, buggy_commit, commits),
            FixSearchEnd::Unreliable(reason) => with_nothing_proved(analysis, runner, buggy_commit, reason),
        };
    }
    let positions = CommitPositions::below(repo, buggy_commit)?;
    let mut search = CommitSearch::for_culprit(repo, roles, &analysis, &positions, &good)?;
    let mut result = match search.run(&mut tester)? {
        SearchEnd::Settled(result) => result,
        SearchEnd::Unreliable(reason) => return with_nothing_proved(analysis, runner, buggy_commit, reason),
    };
    let bisection = &search.bisection;
    let suspects = positions.ids(&result.suspects);
    let (first_failure, untried) = (suspects[0], count_untried(runner, &suspects));
    let proof = Proof { suspects, untried, ..finish(&mut analysis, runner, result.outcome, first_failure)? };
    result.suspects.sort_by(|&a, &b| bisection.odds(b).total_cmp(&bisection.odds(a)));
    conclude(repo, analysis, proof, &positions.ids(&result.suspects), &runner.runs_of_form)
}

fn count_untried(runner: &TestRunner<'_>, commits: &[Id]) -> usize {
    commits.iter().filter(|&&id| runner.runs.iter().all(|run| run.commit != Some(id))).count()
}

/// Leaves the ranking as it is, since the runs neither prove a commit nor rule one out.
fn with_nothing_proved(
    mut analysis: Analysis,
    runner: &mut TestRunner<'_>,
    buggy_commit: Id,
    reason: Unreliability,
) -> Result<Analysis> {
    let proof = finish(&mut analysis, runner, ProofOutcome::Unreliable, buggy_commit)?;
    analysis.warn(reason.warning());
    Ok(Analysis { bisect: None, proof: Some(proof), ..analysis })
}

/// Names the fix in the proof alone. A verdict is always a culprit, and there is none here.
fn with_fix_found(
    repo: &Repo,
    mut analysis: Analysis,
    runner: &mut TestRunner<'_>,
    buggy_commit: Id,
    commits: Vec<Id>,
) -> Result<Analysis> {
    let untried = count_untried(runner, &commits);
    let mut reason = "the good commit is the newer one, so the search was for the fix".to_owned();
    if let [fix] = commits[..] {
        let fix = repo.abbreviate(fix, None);
        reason += &format!(", which is {fix}");
        analysis.hints.push(format!("to find the commit that introduced the bug, run 'git szz {fix}'"));
    }
    let proof =
        Proof { suspects: commits, untried, ..finish(&mut analysis, runner, ProofOutcome::Fixed, buggy_commit)? };
    let status = Status::Nothing(reason);
    Ok(Analysis { status, candidates: Vec::new(), verdict: Vec::new(), bisect: None, proof: Some(proof), ..analysis })
}

/// Closes the journal, passes the runner's warnings on, and returns a proof that has the first failure as its one suspect.
fn finish(
    analysis: &mut Analysis,
    runner: &mut TestRunner<'_>,
    finding: ProofOutcome,
    first_failure: Id,
) -> Result<Proof> {
    runner.journal.forget_runs();
    analysis.warnings.append(&mut runner.warnings);
    analysis.warnings.extend(warning_of_chosen_limit(runner.plan, &runner.runs));
    let is_matched = runner.plan.options.fails_with.is_some();
    let signature = if is_matched { None } else { runner.ends()?.signature() };
    let failed_run =
        runner.runs.iter().rfind(|run| run.commit == Some(first_failure) && run.result == TestResult::Fail);
    Ok(Proof {
        finding,
        command: runner.plan.command.clone(),
        first_failure,
        suspects: vec![first_failure],
        untried: 0,
        written: None,
        is_birth: false,
        carried: runner.checkout.carried.common_files().paths().cloned().collect(),
        output: failed_run.map(|run| logs::last_lines(&run.log)).unwrap_or_default(),
        is_matched,
        signature: signature.map(|signature| signature.text()),
        runs_for_a_pass: runner.runs_for_a_pass,
        logs: runner.journal.folder().to_owned(),
        runs: runner.runs.clone(),
    })
}
