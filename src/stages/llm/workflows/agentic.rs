//! Runs the `agentic` method, in which one investigator searches with the graph and git's tools. It follows the papers
//! AgenticSZZ and AgentSZZ.

use super::briefing::briefing;
use super::chosen_culprit::ChosenCulprit;
use super::culprit_answer::{CulpritAnswer, HOW_TO_QUOTE, ORIGIN_OF_A_FLAW};
use crate::base::error::Result;
use crate::data::Goal;
use crate::stages::llm::role::ModelRole;
use crate::stages::llm::role_runner::RoleRunner;
use crate::stages::llm::tools::TOOLS;

/// This is the investigator's task for an ordinary bug.
const REGRESSION_TASK: &str = "Find the commit that introduced the bug which the fix repairs: the one that its maintainers would name in a Fixes: trailer. \
Work out the root cause, then test the likeliest candidates. A commit that only moved, renamed or reformatted code is not the culprit. \
If the code that the fix corrects was wrong in itself, the culprit wrote it so, even if a later change brought that to light. \
If it was sound until another commit removed a check elsewhere or changed what it assumes, that commit is the culprit. \
If the fix finishes an earlier change that missed some places, that change is. If a check was never written, name the commit that added the code that needed it.";

/// The investigator puts the bug in one of these categories. The last stands in for any that it makes up.
const CATEGORIES: &[&str] =
    &["wrong-logic", "missing-check", "removed-check", "broken-assumption", "resource-leak", "concurrency", "other"];

fn instructions(goal: Goal) -> String {
    let task = match goal {
        Goal::Regression => REGRESSION_TASK.to_owned(),
        Goal::Vulnerability => format!("Find where the vulnerability that the fix repairs began. {ORIGIN_OF_A_FLAW}"),
    };
    format!("{task} Answer as soon as the evidence is clear. {HOW_TO_QUOTE}")
}

/// Returns the method as one prompt, for a coding agent that follows it by itself through the MCP server.
pub fn agentic_workflow() -> String {
    let instructions = instructions(Goal::Regression);
    let categories = CATEGORIES.join(", ");
    format!("{instructions} Give the commit, the causal chain from it to the failure, and a category: {categories}.")
}

pub fn run(runner: &mut RoleRunner<'_>, goal: Goal) -> Result<ChosenCulprit> {
    let toolbox = runner.toolbox;
    let all_tools: Vec<&str> = TOOLS.iter().map(|tool| tool.name).collect();
    let investigator = ModelRole {
        name: "investigator",
        instructions: &instructions(goal),
        tool_names: &all_tools,
        answer_schema: CulpritAnswer::schema(CATEGORIES),
    };
    runner.ask_with_shown_text(&investigator, briefing(toolbox)?, |answer: CulpritAnswer, shown_text| {
        answer.check(toolbox, shown_text, CATEGORIES, None)
    })
}
