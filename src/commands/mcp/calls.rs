//! Answers the two kinds of request that do work: calling a tool, and asking for a prompt.

use serde_json::Value;

use super::queries::{AnalysisQuery, FIX, QUERIES};
use super::server::McpServer;
use crate::base::error::{Error, Result};
use crate::data::Goal;
use crate::stages::llm;
use crate::stages::llm::tools::arguments::{Parameter, ParameterKind, ToolArguments, optional};
use crate::stages::llm::tools::{CONVENTIONS, DATA_NOTICE, TOOLS, Tool, as_data};

/// Anything that the client can call as a tool.
pub enum Callable {
    /// A whole analysis or plan, which only the MCP server offers.
    Query(&'static AnalysisQuery),
    /// One of the history tools, which the methods that ask a language model offer too.
    HistoryTool(&'static Tool),
}

impl Callable {
    /// Returns every tool, in the order in which the client sees them.
    pub fn every() -> impl Iterator<Item = Self> {
        QUERIES.iter().map(Self::Query).chain(TOOLS.iter().map(Self::HistoryTool))
    }

    pub fn named(name: &str) -> Option<Self> {
        let query = QUERIES.iter().find(|query| query.name == name);
        query.map(Self::Query).or(Tool::named(name).map(Self::HistoryTool))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Query(query) => query.name,
            Self::HistoryTool(tool) => tool.name,
        }
    }

    pub fn description(&self) -> &'static str {
        match self {
            Self::Query(query) => query.description,
            Self::HistoryTool(tool) => tool.description,
        }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        match self {
            Self::Query(query) => query.parameters.to_vec(),
            Self::HistoryTool(tool) => [tool.parameters(), vec![FIX]].concat(),
        }
    }
}

pub fn call_tool(server: &McpServer, callable: &Callable, given: &Value) -> Result<String> {
    let arguments = ToolArguments::checked(given, &callable.parameters())?;
    match callable {
        Callable::Query(query) => (query.run)(server, &arguments),
        Callable::HistoryTool(tool) => server.toolbox(&arguments, Goal::Regression)?.call(tool, &arguments),
    }
}

/// Returns the prompt of this name: a workflow for the client's model to follow, and a briefing on the fix.
pub fn write_prompt(server: &McpServer, name: &str, given: &Value) -> Result<String> {
    let (workflow, goal) = match name {
        "agentic" => (llm::agentic_workflow(), Goal::Regression),
        "mas" => (llm::mas_workflow(), Goal::Vulnerability),
        _ => return Err(Error::new(format!("there is no prompt '{name}'"))),
    };
    let arguments = ToolArguments::checked(given, &[FIX, optional("advisory", ParameterKind::Text)])?;
    let toolbox = server.toolbox(&arguments, goal)?;
    let fix = toolbox.fix.id.map_or_else(|| arguments.required_text("fix").to_owned(), |id| id.to_string());
    let briefing = llm::briefing(&toolbox)?;
    let advisory = arguments.text("advisory").map(as_data).unwrap_or_default();
    Ok(format!(
        "{workflow}\nUse this server's tools with fix=\"{fix}\", and name only a commit that they have shown. {CONVENTIONS}\n{DATA_NOTICE}\n\n{briefing}\n{advisory}"
    ))
}
