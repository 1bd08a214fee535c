//! `llm4szz`: three plain questions and no tool calls, which suits small models.

use serde::Deserialize;

use super::Finding;
use super::answers::{object, of_type};
use super::briefing::{Statements, code_around, fix_hunks, the_fix};
use super::session::{Role, Session};
use super::tools::{Toolbox, as_data, clipped, shortened};
use crate::base::error::{Error, Result};
use crate::data::{FileLine, Id, ModelCertainty};
use crate::text::lines::map_range_back;

const ANALYST: &str = "State the root cause of the bug that this fix repairs, in one or two sentences.";
const LOCATOR: &str =
    "Pick up to three statements of the code before the fix that cause the bug, copying each exactly.";
const EXAMINER: &str = "You see a function before and after one commit. Decide whether the bug is there in each.";
/// From the statements' trails, and from the offline ranking.
const FROM_TRAILS: usize = 4;
const FROM_RANKING: usize = 3;
const MOST_HUNKS: usize = 40;

#[derive(Deserialize)]
struct Cause {
    root_cause: String,
}

#[derive(Deserialize)]
struct Judgement {
    reason: String,
    bug_before: bool,
    bug_after: bool,
}

pub(super) fn run(session: &mut Session<'_>) -> Result<Finding> {
    let (tools, role) = (session.tools, |name, instructions, answer| Role { name, instructions, tools: &[], answer });
    let fix = the_fix(tools, tools.room)?;
    let analyst = role("analyst", ANALYST, object(&[("root_cause", of_type("string"))]));
    let cause = session.ask(&analyst, as_data(&fix), |cause: Cause| Ok(clipped(cause.root_cause.trim(), 600)))?;
    let question = format!(
        "{fix}\n\nRoot cause: {cause}\n\nThe code before the fix:\n{}",
        code_around(tools, fix_hunks(tools, MOST_HUNKS)?.iter())?
    );
    let statements = session.ask(
        &role("locator", LOCATOR, Statements::schema()),
        as_data(&question),
        |statements: Statements| statements.located(tools),
    )?;

    let answer =
        object(&[("reason", of_type("string")), ("bug_before", of_type("boolean")), ("bug_after", of_type("boolean"))]);
    let examiner = role("examiner", EXAMINER, answer);
    for spot in candidates(tools, statements)? {
        let (commit, (before, after)) = (spot.version.commit, before_and_after(tools, &spot)?);
        let question = format!(
            "Root cause: {cause}\n\nCommit {}\n\nBefore it:\n{before}\nAfter it:\n{after}",
            tools.heading(commit)?
        );
        let judgement: Judgement = session.ask(&examiner, as_data(&question), Ok)?;
        if judgement.bug_after && !judgement.bug_before {
            return Ok(Finding {
                commit,
                reasons: vec![format!("the root cause is: {cause}"), judgement.reason],
                conviction: ModelCertainty::Certain,
            });
        }
    }
    Err(Error::new("the examiner saw the bug arrive in no candidate"))
}

/// Where each candidate touched the code: the faulty statements' edits, newest first, then the ranking's best.
fn candidates(tools: &Toolbox, statements: Vec<FileLine>) -> Result<Vec<FileLine>> {
    let trails = tools.trace(statements, true)?;
    let mut edits: Vec<_> =
        trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.skipped.is_none()).collect();
    edits.sort_by_key(|step| (step.distance, step.commit()));
    edits.dedup_by_key(|step| step.commit());
    let mut spots: Vec<FileLine> = edits.iter().take(FROM_TRAILS).map(|step| step.spot.clone()).collect();
    for candidate in tools.analysis.candidates.iter().take(FROM_RANKING) {
        let id: Id = candidate.local_id();
        let on_trails = tools
            .analysis
            .trails
            .iter()
            .flat_map(|trail| &trail.steps)
            .map(|step| &step.spot)
            .filter(|spot| spot.version.commit == id);
        if spots.iter().all(|spot| spot.version.commit != id) {
            spots.extend(on_trails.chain(&candidate.spots).next().cloned());
        }
    }
    Ok(spots)
}

fn before_and_after(tools: &Toolbox, spot: &FileLine) -> Result<(String, String)> {
    let (repo, shown) = (tools.repo(), |spot: &FileLine| Ok::<_, Error>(shortened(&tools.context(spot)?, tools.room)));
    let revision = repo.last_change(&spot.version)?;
    let is_in_function = repo.function_at(&spot.version.file(), spot.line)?.is_some();
    let before = match (tools.forerunner(spot)?, revision.parents.first()) {
        (Some(other), _) if !other.is_same => {
            format!("(the function did not exist yet; this is its likely predecessor)\n{}", shown(&other.spot)?)
        }
        (_, None) => "(the file did not exist)\n".into(),
        (None, _) if is_in_function => "(the function did not exist yet)\n".into(),
        (_, Some(parent)) => shown(&FileLine {
            version: parent.clone(),
            line: map_range_back(&repo.file_diff(&revision.change())?.hunks, &(spot.line..spot.line)).start,
        })?,
    };
    Ok((before, shown(spot)?))
}
