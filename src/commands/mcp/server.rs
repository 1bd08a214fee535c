//! Holds what the MCP server keeps from one call to the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::error::Result;
use crate::data::{Algorithm, Fix, Goal, Subject};
use crate::repo::Repo;
use crate::session::settings::Choices;
use crate::session::{LiveHistory, Session, StagePlan, UncommittedChange};
use crate::stages::llm::tools::Toolbox;
use crate::stages::llm::tools::arguments::ToolArguments;

/// One answer holds at most this many characters. That is generous, as a coding agent has a long context and its own
/// budget.
pub const ANSWER_CHARACTERS: usize = 12_000;

/// The state of a running MCP server. The history keeps its caches, and each call gets a new session on it.
pub struct McpServer {
    history: LiveHistory,
    /// The choice of `--declared` or `--no-declared`, if one was made.
    declared: Option<bool>,
    /// A conversation asks about one fix many times in a row, so the tools for the last fix are kept.
    last_toolbox: Mutex<Option<CachedToolbox>>,
}

/// The history tools for one fix, with what they were made from.
struct CachedToolbox {
    session: Session,
    goal: Goal,
    toolbox: Arc<Toolbox>,
}

impl CachedToolbox {
    fn serves(&self, session: &Session, fix: &Fix, goal: Goal) -> bool {
        let cached = &self.toolbox.fix;
        self.session.has_same_setup(session)
            && self.goal == goal
            && cached.id == fix.id
            && cached.parents == fix.parents
            && cached.uncommitted == fix.uncommitted
    }
}

impl McpServer {
    pub fn start(declared: Option<bool>) -> Result<Self> {
        let server = Self { history: LiveHistory::new(Repo::discover()?)?, declared, last_toolbox: Mutex::default() };
        // Bad settings stop the server now, where the user sees why.
        server.session(Choices::default())?;
        Ok(server)
    }

    /// Starts the session for one call. The client is itself the language model, so the method is always `auto`.
    pub fn session(&self, choices: Choices) -> Result<Session> {
        let history = self.history.current()?;
        self.lock_toolbox().take_if(|cached| !Arc::ptr_eq(&cached.session.history, &history));
        let choices =
            Choices { algorithm: Some(Algorithm::Auto), escalate: Some(false), declared: self.declared, ..choices };
        Session::new(history, &choices)
    }

    /// Returns the history tools for the fix that the arguments name. The fix is analysed unless it was the last one.
    pub fn toolbox(&self, arguments: &ToolArguments<'_>, goal: Goal) -> Result<Arc<Toolbox>> {
        let session = self.session(Choices { vulnerability: goal == Goal::Vulnerability, ..Choices::default() })?;
        let fix = requested_fix(&session, arguments)?;
        let mut last_toolbox = self.lock_toolbox();
        if let Some(cached) = last_toolbox.as_ref()
            && cached.serves(&session, &fix, goal)
        {
            return Ok(cached.toolbox.clone());
        }
        let plan = StagePlan { spare_thread: true, ..StagePlan::default() };
        let analysis = session.examine(Subject::Fix(fix).into(), &plan).succeeded()?;
        let toolbox =
            Arc::new(Toolbox::new(session.history.clone(), session.options.clone(), analysis, ANSWER_CHARACTERS)?);
        *last_toolbox = Some(CachedToolbox { session, goal, toolbox: toolbox.clone() });
        Ok(toolbox)
    }

    fn lock_toolbox(&self) -> MutexGuard<'_, Option<CachedToolbox>> {
        self.last_toolbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the fix that the argument `fix` names, which is HEAD by default.
pub fn requested_fix(session: &Session, arguments: &ToolArguments<'_>) -> Result<Fix> {
    match arguments.text("fix").map_or("HEAD", str::trim) {
        "staged" => session.uncommitted_fix(&UncommittedChange::Staged, None),
        "worktree" => session.uncommitted_fix(&UncommittedChange::WorkTree, None),
        revision => session.committed_fix(revision),
    }
}
