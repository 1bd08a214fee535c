//! Describes one part that the model plays in a workflow, and builds the system prompt for it.

use serde_json::Value;

use super::endpoint::EndpointSettings;
use super::tools::{CONVENTIONS, DATA_NOTICE, Tool, arguments};
use super::wire::ToolDeclaration;

/// A role that has tools gives its answer by calling a further tool of this name.
pub const SUBMIT_ANSWER: &str = "submit_answer";
/// Only this many of the calls in one reply are run, since every result is paid for in every later turn.
pub const MAX_CALLS_IN_A_TURN: usize = 4;

/// One part that the model plays, such as the auditor: what it is told, what it may call and how it must answer.
pub struct ModelRole<'a> {
    pub name: &'static str,
    pub instructions: &'a str,
    /// The names of the tools that it may call. With none, it is asked for plain JSON, which any model can write.
    pub tool_names: &'a [&'static str],
    /// The JSON schema of its answer.
    pub answer_schema: Value,
}

impl<'a> ModelRole<'a> {
    pub fn without_tools(name: &'static str, instructions: &'a str, answer_schema: Value) -> Self {
        Self { name, instructions, tool_names: &[], answer_schema }
    }

    pub fn has_tools(&self) -> bool {
        !self.tool_names.is_empty()
    }

    /// Returns the tool of this name, or `None` when there is none that this role may call.
    pub fn tool_named(&self, name: &str) -> Option<&'static Tool> {
        Tool::named(name).filter(|tool| self.tool_names.contains(&tool.name))
    }

    /// Returns what the model is told about the role's tools, including the one by which it answers.
    pub fn tool_declarations(&self) -> Vec<ToolDeclaration> {
        let mut declarations = Vec::new();
        for tool in self.tool_names.iter().filter_map(|name| Tool::named(name)) {
            let schema = arguments::schema(&tool.parameters());
            declarations.push(ToolDeclaration { name: tool.name, description: tool.description, schema });
        }
        if self.has_tools() {
            let schema = self.answer_schema.clone();
            declarations.push(ToolDeclaration { name: SUBMIT_ANSWER, description: "Give your final answer.", schema });
        }
        declarations
    }

    pub fn system_prompt(&self, settings: &EndpointSettings) -> String {
        format!("You are the {}. {}\n{DATA_NOTICE}\n{}", self.name, self.instructions, self.how_to_answer(settings))
    }

    /// Returns the sentences that end the system prompt, and that are repeated after an unusable reply.
    pub fn how_to_answer(&self, settings: &EndpointSettings) -> String {
        let EndpointSettings { max_steps, max_diff_reads, .. } = settings;
        if self.has_tools() {
            format!(
                "{CONVENTIONS} Make up to {MAX_CALLS_IN_A_TURN} calls a turn. \
                 You may read at most {max_diff_reads} whole diffs; 'show' with a text or function does not count. \
                 Finish by calling {SUBMIT_ANSWER}, within {max_steps} turns."
            )
        } else {
            format!("Reply with only a JSON object of this schema: {}", self.answer_schema)
        }
    }
}
