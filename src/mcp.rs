//! The tools, whole analyses and the two workflows, served over the Model Context Protocol on standard input and output.

use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::consult;
use crate::consult::tools::arguments::{self, Arguments, Kind, optional};
use crate::consult::tools::{DATA_NOTICE, TOOLS, Tool, Toolbox, as_data, paged};
use crate::data::{Algorithm, Fix};
use crate::error::{Context, Error, Result};
use crate::gather::History;
use crate::pipeline::Pipeline;
use crate::repo::Repo;
use crate::report::{Json, Record, json_line};
use crate::settings::{Choices, Settings};

/// A coding agent has a long context and its own budget.
const ROOM: usize = 12_000;
const SHOWN: usize = 5;

struct Server {
    /// Keeps its caches between calls. Refs and settings are read again for each.
    history: Mutex<Arc<History>>,
    declared: Option<bool>,
    latest: Mutex<Option<Arc<Toolbox>>>,
}

/// Returns when the client hangs up.
pub fn serve(declared: Option<bool>) -> Result<()> {
    let history = Mutex::new(Arc::new(History::new(Repo::discover()?)));
    let server = Server { history, declared, latest: Mutex::default() };
    // Bad settings stop the server now, where the user sees why.
    server.pipeline(Choices::default())?;
    let handler = Handler(Arc::new(server));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(16 << 20).build()?;
    let outcome = runtime.block_on(async {
        let service = handler
            .serve(rmcp::transport::stdio())
            .await
            .context(|| "the MCP client did not complete its handshake")?;
        service.waiting().await.map(drop).context(|| "the MCP server stopped")
    });
    runtime.shutdown_background();
    outcome
}

fn fix_named(repo: &Repo, arguments: &Value) -> Result<Fix> {
    match arguments["fix"].as_str().filter(|name| !name.is_empty()).unwrap_or("HEAD") {
        "staged" => repo.staged(),
        "worktree" => repo.worktree(),
        name => repo.fix(repo.resolve(name)?),
    }
}

impl Server {
    /// The client is the language model, so the method is always `auto`.
    fn pipeline(&self, choices: Choices) -> Result<Pipeline> {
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
    fn toolbox(&self, arguments: &Value) -> Result<Arc<Toolbox>> {
        let pipeline = self.pipeline(Choices::default())?;
        let fix = fix_named(pipeline.repo(), arguments)?;
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tools) = latest.as_ref().filter(|tools| {
            (tools.fix.id, &tools.fix.parents, &tools.fix.uncommitted) == (fix.id, &fix.parents, &fix.uncommitted)
        }) {
            return Ok(tools.clone());
        }
        let analysis = pipeline.analyze(&fix, true).succeeded()?;
        let tools = Toolbox::new(pipeline.history, pipeline.options, analysis, ROOM)?;
        Ok(latest.insert(Arc::new(tools)).clone())
    }

    fn call(&self, name: &str, arguments: &Value) -> Result<String> {
        if let Some(tool) = Tool::named(name) {
            let parameters = [tool.parameters(), vec![optional("fix", Kind::Text)]].concat();
            let checked = Arguments::checked(arguments, &parameters)?;
            return self.toolbox(arguments)?.call(tool, &checked);
        }
        let text = |name: &str| arguments[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let pipeline = self.pipeline(Choices {
            vulnerability: arguments["vulnerability"] == true,
            tags: text("tags").into_iter().collect(),
            assume: text("assume").into_iter().collect(),
            ..Choices::default()
        })?;
        let mut analysis = pipeline.analyze(&fix_named(pipeline.repo(), arguments)?, true).succeeded()?;
        if name == "affected_releases" {
            analysis.candidates.truncate(analysis.verdict.len());
            analysis = pipeline.with_releases(analysis, 0)?;
        }
        analysis.candidates.truncate(SHOWN.max(analysis.verdict.len()));
        analysis.candidates.iter_mut().for_each(|candidate| candidate.lines.truncate(SHOWN));
        analysis.skipped.truncate(2 * SHOWN);
        if pipeline.options.blind {
            analysis.fix = pipeline.repo().blinded(&analysis.fix)?;
        }
        let record = Record::alone(pipeline.repo(), &analysis);
        let line = json_line(&Json { top: SHOWN, explain: false }.wire(&record));
        if line.len() <= 2 * ROOM {
            return Ok(line);
        }
        let spread = serde_json::to_string_pretty(&Json { top: SHOWN, explain: false }.wire(&record))
            .context(|| "cannot write JSON")?;
        Ok(paged(&spread, arguments["skip"].as_u64().unwrap_or(0) as usize, 2 * ROOM))
    }

    fn prompt(&self, name: &str, arguments: &Value) -> Result<String> {
        let workflow = match name {
            "agentic" => consult::agentic_workflow(),
            "mas" => consult::mas_workflow(),
            _ => return Err(Error::new(format!("there is no prompt '{name}'"))),
        };
        let tools = self.toolbox(arguments)?;
        let fix =
            tools.fix.id.map_or_else(|| arguments["fix"].as_str().unwrap_or_default().to_owned(), |id| id.to_string());
        let advisory = arguments["advisory"].as_str().filter(|text| !text.is_empty()).map(as_data).unwrap_or_default();
        Ok(format!(
            "{workflow}\nUse this server's tools with fix=\"{fix}\", and name only a commit that they have shown.\n{DATA_NOTICE}\n\n{}\n{advisory}",
            consult::briefing(&tools)?
        ))
    }
}

fn tool_list() -> Value {
    let option = |kind: &str, description: &str| json!({"type": kind, "description": description});
    let (vulnerability, skip) = (
        option("boolean", "Look for where the flaw first existed."),
        option("integer", "Lines of a long answer to pass over."),
    );
    let releases = json!({"vulnerability": vulnerability, "tags": option("string", "A glob of the tags that are releases."), "assume": option("string", "A culprit that is already known."), "skip": skip});
    let whole = [
        (
            "analyze",
            "The whole offline analysis of a fix as JSON: the culprit, its confidence, its evidence and the best other candidates. Start here.",
            json!({"vulnerability": vulnerability, "skip": skip}),
        ),
        (
            "affected_releases",
            "The culprit of a fix, with the tags that have the bug, the first fixed tags, and the branches that still need the fix.",
            releases,
        ),
    ];
    let whole = whole.into_iter().map(|(name, description, properties)| {
        (name, description, json!({"type": "object", "properties": properties}))
    });
    let describe = |(name, description, mut schema): (&str, &str, Value)| {
        schema["properties"]["fix"] =
            option("string", "The fix: a revision, \"staged\" or \"worktree\". HEAD by default.");
        json!({"name": name, "description": description, "inputSchema": schema, "annotations": {"readOnlyHint": true, "openWorldHint": false}})
    };
    whole
        .chain(TOOLS.iter().map(|tool| (tool.name, tool.description, arguments::schema(&tool.parameters()))))
        .map(describe)
        .collect()
}

/// The SDK's types are built from the protocol's own JSON, which is the stabler of the two.
fn typed<T: DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value).map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
}

struct Handler(Arc<Server>);

impl Handler {
    async fn off_thread(&self, work: impl FnOnce(&Server) -> Result<String> + Send + 'static) -> Result<String> {
        let server = self.0.clone();
        tokio::task::spawn_blocking(move || work(&server)).await.context(|| "internal error")?
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build())
            .with_server_info(Implementation::new("git-szz", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "Finds the commit that introduced the bug a fix repairs. Every tool is read-only. {DATA_NOTICE}"
            ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(typed(tool_list())?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if Tool::named(&request.name).is_none() && !["analyze", "affected_releases"].contains(&&*request.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool '{}'", request.name), None));
        }
        let outcome = self
            .off_thread(move |server| server.call(&request.name, &request.arguments.unwrap_or_default().into()))
            .await;
        let content = |text: String| typed(json!([{"type": "text", "text": text}]));
        Ok(match outcome {
            Ok(output) => CallToolResult::success(content(as_data(&output))?).into(),
            Err(error) => CallToolResult::error(content(error.message)?).into(),
        })
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let (fix, advisory) = (
            json!({"name": "fix", "description": "The fix; HEAD by default"}),
            json!({"name": "advisory", "description": "The advisory's text"}),
        );
        Ok(ListPromptsResult::with_all_items(typed(json!([
            {"name": "agentic", "description": "Investigate which commit introduced a bug", "arguments": [fix]},
            {"name": "mas", "description": "Trace a vulnerability to where it first existed, role by role", "arguments": [fix, advisory]},
        ]))?))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let text = self
            .off_thread(move |server| server.prompt(&request.name, &request.arguments.unwrap_or_default().into()))
            .await;
        let text = text.map_err(|error| ErrorData::invalid_params(error.message, None))?;
        Ok(GetPromptResult::new(typed(json!([{"role": "user", "content": {"type": "text", "text": text}}]))?).into())
    }
}
