//! `--backport --run`: runs the user's command on the branch with its picks, and finds the picks that break it.
//!
//! A plan that works costs one run. Otherwise the first pick after which the command fails is found by bisection and
//! left out, and the rest of the plan is run again.

use gix::bstr::ByteSlice;

use super::picks::TrialGround;
use super::sequence::{AcceptedPick, PickSequence};
use crate::base::error::Result;
use crate::data::{CommandFailure, Id, PlanTestSummary};
use crate::render::counted;
use crate::session::{Session, TestOptions};
use crate::stages::prove::{CommandRun, CommandRunner};
use crate::text::message::pattern;

/// A compiler's line may quote a whole type, so it is cut after this many characters.
const MAX_COMPLAINT_CHARS: usize = 200;

/// The user's command, with whoever is to be told of each run.
pub struct PlanTest<'a> {
    pub session: &'a Session,
    pub options: &'a TestOptions,
    /// It is given a line of progress after each run.
    pub report: &'a mut dyn FnMut(&str),
}

/// Leaves picks out of the sequence until the command passes with the rest. Returns `None` when there are no picks to
/// test, and fails when the command does not pass on the branch as it is.
pub fn leave_out_breaking_picks(
    ground: &TrialGround<'_>,
    sequence: &mut PickSequence<'_>,
    test: PlanTest<'_>,
    warnings: &mut Vec<String>,
) -> Result<Option<PlanTestSummary>> {
    if sequence.accepted.is_empty() {
        return Ok(None);
    }
    let runner = test.session.command_runner(test.options, ground.branch.tip)?;
    ground.sandbox.lend_to(runner.work_tree())?;
    let mut search = BreakSearch {
        ground,
        runner,
        report: test.report,
        picks: Vec::new(),
        commits: Vec::new(),
        completed: Vec::new(),
    };
    loop {
        search.commit_picks(&sequence.accepted)?;
        for id in search.completed.clone() {
            search.bring_completions_forward(sequence, id)?;
        }
        let whole_plan = search.run_after(search.picks.len())?;
        if whole_plan.has_passed() {
            break;
        }
        let length = search.shortest_failing_length(sequence, &whole_plan)?;
        let run = search.run_after(length)?;
        let Some(last) = length.checked_sub(1) else {
            search.runner.finish();
            return Err(run.into_error("the command fails on the branch as it is, so it cannot judge the picks"));
        };
        sequence.leave_out(search.picks[last].id, failure_of(&run)?)?;
    }
    let summary = PlanTestSummary { command: search.runner.command().to_owned(), runs: search.runner.run_count() };
    warnings.extend(search.runner.finish());
    Ok(Some(summary))
}

/// Returns what went wrong in a run. A pick most often breaks the build, and then the compiler's whole line says where.
fn failure_of(run: &CommandRun) -> Result<CommandFailure> {
    let mut failure = run.failure()?;
    let output = run.output()?;
    let is_error = |line: &&str| {
        let place = pattern!(r"\A\S+\.\w+:[0-9]+(?::[0-9]+)?: +(warning|note)?").captures(line);
        place.is_some_and(|found| found.get(1).is_none()) && line.contains(&failure.complaint)
    };
    if let Some(line) = output.lines().find(is_error) {
        failure.complaint = line.chars().take(MAX_COMPLAINT_CHARS).collect();
    }
    Ok(failure)
}

/// Runs the command on the branch with the first few of its picks.
struct BreakSearch<'a> {
    ground: &'a TrialGround<'a>,
    runner: CommandRunner,
    report: &'a mut dyn FnMut(&str),
    picks: Vec<AcceptedPick>,
    /// The branch's tip, and then the commit after each pick.
    commits: Vec<Id>,
    /// The picks that break the command only until those that complete them have come.
    completed: Vec<Id>,
}

impl BreakSearch<'_> {
    fn commit_picks(&mut self, picks: &[AcceptedPick]) -> Result<()> {
        let mut parent = self.ground.branch.tip;
        self.picks = picks.to_vec();
        self.commits = vec![parent];
        for pick in picks {
            parent = self.ground.sandbox.commit_pick(pick.tree, parent, pick.id)?;
            self.commits.push(parent);
        }
        Ok(())
    }

    /// Returns the run with the first `length` picks, which is made only once.
    fn run_after(&mut self, length: usize) -> Result<CommandRun> {
        if let Some(run) = self.runner.earlier_run(self.commits[length]) {
            return Ok(run.clone());
        }
        let run = self.runner.run(self.commits[length])?;
        let result = if run.has_passed() { "passes" } else { "fails" };
        let all = counted(self.picks.len(), "pick", "picks");
        (self.report)(&format!("run {}: the command {result} with {length} of {all}", self.runner.run_count()));
        Ok(run)
    }

    /// Returns how many picks it takes to make the command fail for good, which is 0 when it fails with none.
    fn shortest_failing_length(&mut self, sequence: &PickSequence<'_>, whole_plan: &CommandRun) -> Result<usize> {
        let output = whole_plan.output()?;
        let has_passed =
            |&length: &usize| self.runner.earlier_run(self.commits[length]).is_some_and(CommandRun::has_passed);
        let mut passing = (0..self.picks.len()).rfind(has_passed).unwrap_or(0);
        if !self.run_after(passing)?.has_passed() {
            return Ok(0);
        }
        loop {
            let weights = self.weights(&output)?;
            let mut failing = self.picks.len();
            while failing - passing > 1 {
                let middle = passing + weighted_middle(&weights[passing..failing]);
                if self.run_after(middle)?.has_passed() { passing = middle } else { failing = middle }
            }
            // A pick may break the command only until the rest of its series, or its follow-up, has come.
            let suspect = self.picks[passing].id;
            let completed = self.bring_completions_forward(sequence, suspect)?;
            if completed == failing || completed == self.picks.len() || !self.run_after(completed)?.has_passed() {
                return Ok(failing);
            }
            self.completed.push(suspect);
            passing = completed;
        }
    }

    /// Moves the picks that complete this one to right after it, so that no other can be why they fail together. The
    /// order stays if another would conflict or end in other files. Returns how many picks there are up to their last.
    fn bring_completions_forward(&mut self, sequence: &PickSequence<'_>, id: Id) -> Result<usize> {
        let Some(position) = self.picks.iter().position(|pick| pick.id == id) else { return Ok(0) };
        let mut group = vec![id];
        let mut others = Vec::new();
        for later in self.picks[position + 1..].iter().map(|pick| pick.id) {
            let is_completion = group.iter().any(|&member| sequence.completes(later, member));
            if is_completion { group.push(later) } else { others.push(later) }
        }
        let mut reordered = self.picks[..=position].to_vec();
        for &id in group[1..].iter().chain(&others) {
            let merged = self.ground.sandbox.pick(reordered[reordered.len() - 1].tree, id)?;
            if !merged.conflicts.is_empty() {
                break;
            }
            reordered.push(AcceptedPick { id, tree: merged.tree });
        }
        let last_tree = |picks: &[AcceptedPick]| picks.last().map(|pick| pick.tree);
        if reordered.len() == self.picks.len() && last_tree(&reordered) == last_tree(&self.picks) {
            self.commit_picks(&reordered)?;
        }
        Ok(self.picks.iter().rposition(|pick| group.contains(&pick.id)).map_or(0, |last| last + 1))
    }

    /// Returns how suspect each pick is. One that changes a file which the failure names weighs as much as all the
    /// picks that do not.
    fn weights(&self, output: &str) -> Result<Vec<usize>> {
        let mut weights = Vec::new();
        for pick in &self.picks {
            let changes = self.ground.branch.scene.repo.changes(pick.id)?;
            let is_named =
                changes.iter().any(|change| output.as_bytes().contains_str([change.path().file_name(), b":"].concat()));
            weights.push(if is_named { self.picks.len() } else { 1 });
        }
        Ok(weights)
    }
}

/// Returns the number of leading weights that comes nearest to half of their sum, but neither none nor all of them.
fn weighted_middle(weights: &[usize]) -> usize {
    let total: usize = weights.iter().sum();
    let imbalance = |&count: &usize| total.abs_diff(2 * weights[..count].iter().sum::<usize>());
    (1..weights.len()).min_by_key(imbalance).expect("there are at least two")
}
