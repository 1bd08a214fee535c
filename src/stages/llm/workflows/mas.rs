//! Runs the `mas` method, which finds where a vulnerability began. It follows the paper MAS-SZZ.
//!
//! Six roles take turns. The auditor and the judge settle the root cause, the reviewer and the evaluator find the hunks
//! that repair it, the locator picks the flawed statements, and the tracer finds the commit that first held the flaw.

use super::audit::{AUDIT_ROUNDS, AUDITOR, JUDGE, audit_root_cause};
use super::briefing::{advisory_and_message, describe_ranking};
use super::chosen_culprit::ChosenCulprit;
use super::culprit_answer::{CulpritAnswer, HOW_TO_QUOTE, ORIGIN_OF_A_FLAW};
use super::fix_hunks::code_around_hunks;
use super::hunk_review::{EVALUATOR, REVIEWER, repairing_hunks};
use super::statements::ask_for_faulty_lines;
use crate::base::error::Result;
use crate::data::FileLine;
use crate::render::put;
use crate::repo::Repo;
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::{LineHistory, as_data, clipped, describe_place, shortened};

/// The locator and the tracer see this many characters of the repairing hunks.
const REPAIR_ROOM: usize = 5000;
/// The tracer sees about this many characters of the statements' history.
const LINE_HISTORY_ROOM: usize = 7000;
/// The tracer sees this many characters of each statement.
const STATEMENT_ROOM: usize = 200;
/// The tracer sees this many candidates of the offline ranking.
const RANKED_CANDIDATES: usize = 8;

const LOCATOR: &str = "Pick up to three statements of the code before the fix in which the flaw lies, copying each exactly. They may be lines that the fix leaves unchanged.";
const TRACER: &str = "Find where the flaw began. You get the commits that shaped the flawed statements, and an offline ranking; the answer may be in neither. \
Judge behaviour, not names or layout. Before you answer, make sure that the commit's parent is free of the flaw.";
/// The tracer may call every tool except those about the graph.
const TRACERS_TOOLS: &[&str] = &[
    "list_candidates",
    "expand_context",
    "locate_symbol",
    "read_function",
    "callers",
    "grep",
    "blame",
    "show",
    "pickaxe",
    "function_history",
    "line_history",
    "log",
    "is_ancestor",
];

/// Returns the method as one prompt, for a coding agent that follows it by itself through the MCP server.
pub fn mas_workflow() -> String {
    format!(
        "Find where a vulnerability was introduced, playing each role in turn.\n\
         1. Auditor: {AUDITOR}\n\
         2. Judge: {JUDGE} Repeat both, at most {AUDIT_ROUNDS} times.\n\
         3. Reviewer: {REVIEWER}\n\
         4. Evaluator: {EVALUATOR}\n\
         5. Locator: {LOCATOR}\n\
         6. Tracer: call line_history on each statement. {TRACER}\n\
         {ORIGIN_OF_A_FLAW}"
    )
}

pub fn run(runner: &mut RoleRunner<'_>) -> Result<ChosenCulprit> {
    let cause = audit_root_cause(runner)?;
    let hunks = repairing_hunks(runner, &cause)?;
    let repair: String = hunks.iter().map(|hunk| hunk.text.as_str()).collect();
    let cause_and_repair =
        format!("Root cause: {cause}\n\nThe hunks that repair it:\n{}", shortened(&repair, REPAIR_ROOM));

    let code = code_around_hunks(runner.toolbox, &hunks)?;
    let question = format!("{cause_and_repair}\nThe code before the fix:\n{code}");
    let flawed_lines = ask_for_faulty_lines(runner, LOCATOR, &question)?;

    let mut culprit = ask_tracer(runner, &cause_and_repair, flawed_lines)?;
    culprit.reasons.insert(0, format!("the root cause is: {cause}"));
    Ok(culprit)
}

/// Holds one conversation about the history of all the flawed lines, so that no commit is asked about twice.
fn ask_tracer(
    runner: &mut RoleRunner<'_>,
    cause_and_repair: &str,
    flawed_lines: Vec<FileLine>,
) -> Result<ChosenCulprit> {
    let toolbox = runner.toolbox;
    let mut question = format!("{}\n\n{cause_and_repair}\n", advisory_and_message(toolbox));
    put!(question, "The flawed statements, just before the fix:");
    for line in &flawed_lines {
        put!(question, "{}", describe_statement(toolbox.repo(), line)?);
    }
    let history = LineHistory::trace(toolbox, flawed_lines)?;
    put!(question, "\nTheir earlier forms, newest first:\n{}", history.describe(toolbox, LINE_HISTORY_ROOM)?);
    question += &describe_ranking(toolbox, RANKED_CANDIDATES)?;

    let no_categories = &[];
    let tracer = ModelRole {
        name: "tracer",
        instructions: &format!("{TRACER} {ORIGIN_OF_A_FLAW} {HOW_TO_QUOTE}"),
        tool_names: TRACERS_TOOLS,
        answer_schema: CulpritAnswer::schema(no_categories),
    };
    runner.ask_with_shown_text(&tracer, as_data(&question), |answer: CulpritAnswer, shown_text| {
        answer.check(toolbox, shown_text, no_categories, Some(&history))
    })
}

fn describe_statement(repo: &Repo, spot: &FileLine) -> Result<String> {
    let text = repo.text(spot.version.blob)?;
    let code = clipped(String::from_utf8_lossy(text.line(spot.line)).trim(), STATEMENT_ROOM);
    Ok(format!("{}: {code}", describe_place(repo, spot)?))
}
