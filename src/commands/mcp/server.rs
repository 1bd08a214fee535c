//! What outlives one call, and the calls that a conversation about one fix makes.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::queries::{FIX, Query};
use crate::base::error::{Error, Result};
use crate::data::{Algorithm, Fix, Goal};
use crate::engine::gather::History;
use crate::repo::Repo;
use crate::session::pipeline::Pipeline;
use crate::session::settings::{Choices, Settings};
use crate::stages::llm;
use crate::stages::llm::tools::arguments::{Arguments, Kind, Parameter, optional};
use crate::stages::llm::tools::{CONVENTIONS, DATA_NOTICE, Tool, Toolbox, as_data};

/// Characters in one answer. A coding agent has a long context and its own budget.
pub const ROOM: usize = 12_000;

pub struct Server {
    /// Keeps its caches between calls. Refs and settings are read again for each.
    history: Mutex<Arc<History>>,
    declared: Option<bool>,
    latest: Mutex<Option<(Goal, Arc<Toolbox>)>>,
}

pub enum Callable {
    Query(&'static Query),
    Tool(&'static Tool),
}

impl Callable {
    pub fn named(name: &str) -> Option<Self> {
        Query::named(name).map(Self::Query).or(Tool::named(name).map(Self::Tool))
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        match self {
            Self::Query(query) => query.parameters.to_vec(),
            Self::Tool(tool) => [tool.parameters(), vec![FIX]].concat(),
        }
    }
}

pub fn fix_named(repo: &Repo, arguments: &Arguments<'_>) -> Result<Fix> {
    match arguments.text("fix").map_or("HEAD", str::trim) {
        "staged" => repo.staged(),
        "worktree" => repo.worktree(),
        name => repo.fix(repo.resolve(name)?),
    }
}

impl Server {
    /// Bad settings stop the server now, where the user sees why.
    pub fn start(declared: Option<bool>) -> Result<Self> {
        let history = Mutex::new(Arc::new(History::new(Repo::discover()?)));
        let server = Self { history, declared, latest: Mutex::default() };
        server.pipeline(Choices::default())?;
        Ok(server)
    }

    /// The client is the language model, so the method is always `auto`.
    pub fn pipeline(&self, choices: Choices) -> Result<Pipeline> {
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(repo) = history.repo.reopened_if_changed()? {
            *history = Arc::new(History::new(repo));
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = None;
        }
        let choices =
            Choices { algorithm: Some(Algorithm::Auto), escalate: Some(false), declared: self.declared, ..choices };
        Ok(Pipeline::resolve(history.clone(), &Settings::of(&history.repo)?, &choices)?.0)
    }

    /// A conversation asks about one fix many times in a row.
    fn toolbox(&self, arguments: &Arguments<'_>, goal: Goal) -> Result<Arc<Toolbox>> {
        let pipeline = self.pipeline(Choices { vulnerability: goal == Goal::Vulnerability, ..Choices::default() })?;
        let fix = fix_named(pipeline.repo(), arguments)?;
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, tools)) = latest.as_ref()
            && (*known, tools.fix.id, &tools.fix.parents, &tools.fix.uncommitted)
                == (goal, fix.id, &fix.parents, &fix.uncommitted)
        {
            return Ok(tools.clone());
        }
        let analysis = pipeline.analyze(&fix.into(), true).succeeded()?;
        let tools = Arc::new(Toolbox::new(pipeline.history, pipeline.options, analysis, ROOM)?);
        *latest = Some((goal, tools.clone()));
        Ok(tools)
    }

    pub fn call(&self, callable: &Callable, given: &Value) -> Result<String> {
        let arguments = Arguments::checked(given, &callable.parameters())?;
        match callable {
            Callable::Query(query) => (query.run)(self, &arguments),
            Callable::Tool(tool) => self.toolbox(&arguments, Goal::Regression)?.call(tool, &arguments),
        }
    }

    pub fn prompt(&self, name: &str, given: &Value) -> Result<String> {
        let (workflow, goal) = match name {
            "agentic" => (llm::agentic_workflow(), Goal::Regression),
            "mas" => (llm::mas_workflow(), Goal::Vulnerability),
            _ => return Err(Error::new(format!("there is no prompt '{name}'"))),
        };
        let arguments = Arguments::checked(given, &[FIX, optional("advisory", Kind::Text)])?;
        let tools = self.toolbox(&arguments, goal)?;
        let fix = tools.fix.id.map_or_else(|| arguments.given("fix").to_owned(), |id| id.to_string());
        let (briefing, advisory) =
            (llm::briefing(&tools)?, arguments.text("advisory").map(as_data).unwrap_or_default());
        Ok(format!(
            "{workflow}\nUse this server's tools with fix=\"{fix}\", and name only a commit that they have shown. {CONVENTIONS}\n{DATA_NOTICE}\n\n{briefing}\n{advisory}"
        ))
    }
}
