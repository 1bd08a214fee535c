//! Holds the three ways of asking a model for the culprit, with their prompts and the checks on their answers.
//!
//! - `agentic` has one investigator, who may call every tool.
//! - `mas` has six roles, for vulnerabilities. Its `audit` and its `hunk_review` have files of their own.
//! - `llm4szz` asks three plain questions with no tools, which suits small models.
//!
//! Each has a function `run` that puts questions to a [`RoleRunner`] and ends with a [`ChosenCulprit`]. They share the
//! other files. `briefing` and `fix_hunks` write what a role is told about the fix, and `schema` builds the shapes of
//! answers. `statements` and `culprit_answer` check the two kinds of answer that point into the repository.

mod agentic;
mod audit;
mod briefing;
mod chosen_culprit;
mod culprit_answer;
mod fix_hunks;
mod hunk_review;
mod llm4szz;
mod mas;
mod schema;
mod statements;

pub use agentic::agentic_workflow;
pub use briefing::briefing;
pub use chosen_culprit::ChosenCulprit;
pub use mas::mas_workflow;

use super::role_runner::RoleRunner;
use crate::base::error::Result;
use crate::data::{Goal, ModelWorkflow};

/// Returns the commit that the model chooses in a workflow, or the reason why it chose none.
pub fn run_workflow(runner: &mut RoleRunner<'_>, workflow: ModelWorkflow, goal: Goal) -> Result<ChosenCulprit> {
    match workflow {
        ModelWorkflow::Agentic => agentic::run(runner, goal),
        ModelWorkflow::Mas => mas::run(runner),
        ModelWorkflow::Llm4szz => llm4szz::run(runner),
    }
}
