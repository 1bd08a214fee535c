//! Speaks the protocol: lists the tools and prompts, and passes each request on.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::calls::{self, Callable};
use super::server::McpServer;
use crate::base::error::{Context, Result};
use crate::stages::llm::tools::{CONVENTIONS, DATA_NOTICE, arguments, as_data};

/// Each request runs on a thread with this much stack, because syntax trees are walked recursively.
const REQUEST_STACK_BYTES: usize = 16 << 20;

/// Serves until the client hangs up. `declared` is the choice of `--declared` or `--no-declared`, if one was made.
pub fn serve(declared: Option<bool>) -> Result<()> {
    let handler = RequestHandler { server: Arc::new(McpServer::start(declared)?) };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(REQUEST_STACK_BYTES).build()?;
    let outcome = runtime.block_on(async {
        match handler.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).context(|| "the MCP server stopped"),
            // A client may only look at what is offered, and closing the input is how it says goodbye.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(cause).context(|| "the MCP client did not complete its handshake"),
        }
    });
    runtime.shutdown_background();
    outcome
}

fn describe_tool(callable: Callable) -> Value {
    json!({
        "name": callable.name(),
        "description": callable.description(),
        "inputSchema": arguments::schema(&callable.parameters()),
        "annotations": {"readOnlyHint": true, "openWorldHint": false},
    })
}

/// Builds one of the SDK's types from the protocol's own JSON, which is the stabler of the two.
fn from_protocol_json<T: DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value).map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
}

/// Receives the requests that the SDK has parsed, and answers them from the server.
struct RequestHandler {
    server: Arc<McpServer>,
}

impl RequestHandler {
    /// Runs slow work on another thread, so that this one can go on reading requests.
    async fn off_thread(&self, work: impl FnOnce(&McpServer) -> Result<String> + Send + 'static) -> Result<String> {
        let server = self.server.clone();
        tokio::task::spawn_blocking(move || work(&server)).await.context(|| "internal error")?
    }
}

impl ServerHandler for RequestHandler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build())
            .with_server_info(Implementation::new("git-szz", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "Finds the commit that introduced the bug a fix repairs. Every tool is read-only. {CONVENTIONS} {DATA_NOTICE}"
            ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(from_protocol_json(Callable::every().map(describe_tool).collect())?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(callable) = Callable::named(&request.name) else {
            return Err(ErrorData::invalid_params(format!("there is no tool '{}'", request.name), None));
        };
        let arguments = request.arguments.unwrap_or_default().into();
        let outcome = self.off_thread(move |server| calls::call_tool(server, &callable, &arguments)).await;
        let content = |text: String| from_protocol_json(json!([{"type": "text", "text": text}]));
        Ok(match outcome {
            Ok(output) => CallToolResult::success(content(as_data(&output))?).into(),
            Err(error) => {
                CallToolResult::error(content([vec![error.message], error.hints].concat().join("\nhint: "))?).into()
            }
        })
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let fix = json!({"name": "fix", "description": "The fix; HEAD by default"});
        let advisory = json!({"name": "advisory", "description": "The advisory's text"});
        Ok(ListPromptsResult::with_all_items(from_protocol_json(json!([
            {"name": "agentic", "description": "Investigate which commit introduced a bug", "arguments": [fix]},
            {"name": "mas", "description": "Trace a vulnerability to where it first existed, role by role", "arguments": [fix, advisory]},
        ]))?))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let text = self.off_thread(move |server| calls::write_prompt(server, &request.name, &arguments)).await;
        let text = text.map_err(|error| ErrorData::invalid_params(error.message, None))?;
        Ok(GetPromptResult::new(from_protocol_json(
            json!([{"role": "user", "content": {"type": "text", "text": text}}]),
        )?)
        .into())
    }
}
