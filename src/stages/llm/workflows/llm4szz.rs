//! Runs the `llm4szz` method, which asks three plain questions and needs no tool calls, so that it suits small models.
//!
//! The analyst states the root cause, and the locator picks the faulty statements. The examiner then sees the code before
//! and after one candidate at a time, until it finds one that brought the bug.

use serde::Deserialize;

use super::briefing::{ROOT_CAUSE_ROOM, describe_fix};
use super::chosen_culprit::ChosenCulprit;
use super::fix_hunks::{code_around_hunks, fix_hunks};
use super::schema;
use super::statements::ask_for_faulty_lines;
use crate::base::error::{Error, Result};
use crate::data::{Candidate, FileLine, ModelCertainty, TrailStep};
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::{PredecessorKind, Toolbox, as_data, clipped, code_around, find_predecessor, shortened};
use crate::text::lines::map_range_back;

const ANALYST: &str = "State the root cause of the bug that this fix repairs, in one or two sentences.";
const LOCATOR: &str =
    "Pick up to three statements of the code before the fix that cause the bug, copying each exactly.";
const EXAMINER: &str = "You see a function before and after one commit. Decide whether the bug is there in each.";

/// The examiner sees at most this many commits that edited the faulty statements.
const COMMITS_FROM_TRAILS: usize = 4;
/// It then sees those of the offline ranking's best this many that it has not seen yet.
const COMMITS_FROM_RANKING: usize = 3;
/// The locator sees the code around at most this many hunks of the fix.
const MAX_HUNKS: usize = 40;

/// The analyst's answer, which says why the bug happens.
#[derive(Deserialize)]
struct AnalystAnswer {
    root_cause: String,
}

/// The examiner's answer about one commit: whether the code had the bug before it and after it.
#[derive(Deserialize)]
struct ExaminerAnswer {
    reason: String,
    bug_before: bool,
    bug_after: bool,
}

pub fn run(runner: &mut RoleRunner<'_>) -> Result<ChosenCulprit> {
    let toolbox = runner.toolbox;
    let fix = describe_fix(toolbox, toolbox.room)?;
    let cause = ask_analyst(runner, &fix)?;

    let code = code_around_hunks(toolbox, &fix_hunks(toolbox, MAX_HUNKS)?)?;
    let question = format!("{fix}\n\nRoot cause: {cause}\n\nThe code before the fix:\n{code}");
    let faulty_lines = ask_for_faulty_lines(runner, LOCATOR, &question)?;

    for edit in edits_to_examine(toolbox, faulty_lines)? {
        let answer = ask_examiner(runner, &cause, &edit)?;
        if answer.bug_after && !answer.bug_before {
            return Ok(ChosenCulprit {
                commit: edit.version.commit,
                reasons: vec![format!("the root cause is: {cause}"), answer.reason],
                certainty: ModelCertainty::Certain,
            });
        }
    }
    Err(Error::new("the examiner saw the bug arrive in no candidate"))
}

/// Returns the root cause in the analyst's words.
fn ask_analyst(runner: &mut RoleRunner<'_>, fix: &str) -> Result<String> {
    let analyst = ModelRole::without_tools("analyst", ANALYST, schema::object(&[("root_cause", schema::string())]));
    let answer: AnalystAnswer = runner.ask(&analyst, as_data(fix), Ok)?;
    Ok(clipped(answer.root_cause.trim(), ROOT_CAUSE_ROOM))
}

/// Asks whether the bug is in the code around an edited line, before and after that line's commit.
fn ask_examiner(runner: &mut RoleRunner<'_>, cause: &str, edit: &FileLine) -> Result<ExaminerAnswer> {
    let toolbox = runner.toolbox;
    let before = code_before(toolbox, edit)?;
    let after = excerpt(toolbox, edit)?;
    let heading = toolbox.heading(edit.version.commit)?;
    let question = format!("Root cause: {cause}\n\nCommit {heading}\n\nBefore it:\n{before}\nAfter it:\n{after}");
    let answer_schema = schema::object(&[
        ("reason", schema::string()),
        ("bug_before", schema::boolean()),
        ("bug_after", schema::boolean()),
    ]);
    runner.ask(&ModelRole::without_tools("examiner", EXAMINER, answer_schema), as_data(&question), Ok)
}

/// Returns one edited line for each commit to examine: first the commits that edited the faulty lines, from the newest
/// back, and then the best of the offline ranking.
fn edits_to_examine(toolbox: &Toolbox, faulty_lines: Vec<FileLine>) -> Result<Vec<FileLine>> {
    let trails = toolbox.trace_to_origins(faulty_lines)?;
    let mut steps: Vec<&TrailStep> =
        trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.skipped.is_none()).collect();
    steps.sort_by_key(|step| (step.distance, step.commit()));
    steps.dedup_by_key(|step| step.commit());
    let mut edits: Vec<FileLine> = steps.iter().take(COMMITS_FROM_TRAILS).map(|step| step.place.clone()).collect();
    for candidate in toolbox.analysis.candidates.iter().take(COMMITS_FROM_RANKING) {
        if edits.iter().all(|edit| edit.version.commit != candidate.local_id()) {
            edits.extend(line_edited_by(toolbox, candidate).cloned());
        }
    }
    Ok(edits)
}

/// Returns the first line at which a trail met the candidate, or else the first at which a search did.
fn line_edited_by<'a>(toolbox: &'a Toolbox, candidate: &'a Candidate) -> Option<&'a FileLine> {
    let mut steps = toolbox.analysis.trails.iter().flat_map(|trail| &trail.steps);
    let on_a_trail = steps.find(|step| step.commit() == candidate.local_id()).map(|step| &step.place);
    on_a_trail.or(candidate.evidence_lines.first())
}

/// Returns the code that stood in an edited line's place before its commit, or a note that there was none.
fn code_before(toolbox: &Toolbox, edit: &FileLine) -> Result<String> {
    let repo = toolbox.repo();
    let revision = repo.last_change(&edit.version)?;
    let is_in_a_function = repo.function_at(&edit.version.file(), edit.line)?.is_some();
    let predecessor = find_predecessor(toolbox, edit)?;
    if let Some(predecessor) = &predecessor
        && predecessor.kind != PredecessorKind::SameFunction
    {
        let code = excerpt(toolbox, &predecessor.spot)?;
        return Ok(format!("(the function did not exist yet; this is its likely predecessor)\n{code}"));
    }
    let Some(old_file) = revision.parents.first() else { return Ok("(the file did not exist)\n".into()) };
    if is_in_a_function && predecessor.is_none() {
        return Ok("(the function did not exist yet)\n".into());
    }
    let diff = repo.file_diff(&revision.change())?;
    let line = map_range_back(&diff.hunks, &(edit.line..edit.line)).start;
    excerpt(toolbox, &FileLine { version: old_file.clone(), line })
}

fn excerpt(toolbox: &Toolbox, spot: &FileLine) -> Result<String> {
    Ok(shortened(&code_around(toolbox.repo(), spot)?, toolbox.room))
}
