//! `agentic`: one investigator with the graph and git's tools (AgenticSZZ and AgentSZZ).

use super::naming::{HOW_TO_QUOTE, Naming, ORIGIN_OF_A_FLAW};
use super::session::{Role, Session};
use super::tools::TOOLS;
use super::{Finding, briefing};
use crate::base::error::Result;
use crate::data::Goal;

const REGRESSION: &str = "Find the commit that introduced the bug which the fix repairs: the one that its maintainers would name in a Fixes: trailer. \
Work out the root cause, then test the likeliest candidates. A commit that only moved, renamed or reformatted code is not the culprit. \
If the code that the fix corrects was wrong in itself, the culprit wrote it so, even if a later change brought that to light. \
If it was sound until another commit removed a check elsewhere or changed what it assumes, that commit is the culprit. \
If the fix finishes an earlier change that missed some places, that change is. If a check was never written, name the commit that added the code that needed it.";
const CATEGORIES: &[&str] =
    &["wrong-logic", "missing-check", "removed-check", "broken-assumption", "resource-leak", "concurrency", "other"];

fn instructions(goal: Goal) -> String {
    let task = match goal {
        Goal::Regression => REGRESSION.to_owned(),
        Goal::Vulnerability => format!("Find where the vulnerability that the fix repairs began. {ORIGIN_OF_A_FLAW}"),
    };
    format!("{task} Answer as soon as the evidence is clear. {HOW_TO_QUOTE}")
}

pub fn workflow() -> String {
    let (instructions, categories) = (instructions(Goal::Regression), CATEGORIES.join(", "));
    format!("{instructions} Give the commit, the causal chain from it to the failure, and a category: {categories}.")
}

pub(super) fn run(session: &mut Session<'_>, goal: Goal) -> Result<Finding> {
    let (tools, instructions) = (session.tools, instructions(goal));
    let names: Vec<&str> = TOOLS.iter().map(|tool| tool.name).collect();
    let role =
        Role { name: "investigator", instructions: &instructions, tools: &names, answer: Naming::schema(CATEGORIES) };
    session.converse(&role, briefing(tools)?, |naming: Naming, shown| naming.checked(tools, shown, CATEGORIES, None))
}
