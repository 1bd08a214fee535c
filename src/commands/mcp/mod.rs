//! The tools, whole analyses and the two workflows, served over the Model Context Protocol on standard input and output.

mod queries;
mod server;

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

use crate::base::error::{Context, Result};
use crate::stages::llm::tools::{CONVENTIONS, DATA_NOTICE, TOOLS, arguments, as_data};
use queries::QUERIES;
use server::{Callable, Server};

/// Returns when the client hangs up.
pub fn serve(declared: Option<bool>) -> Result<()> {
    let handler = Handler(Arc::new(Server::start(declared)?));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(16 << 20).build()?;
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

fn tool_list() -> Value {
    let queries = QUERIES.iter().map(|query| (query.name, query.description, Callable::Query(query)));
    let tools = TOOLS.iter().map(|tool| (tool.name, tool.description, Callable::Tool(tool)));
    let describe = |(name, description, callable): (&str, &str, Callable)| {
        let schema = arguments::schema(&callable.parameters());
        let annotations = json!({"readOnlyHint": true, "openWorldHint": false});
        json!({"name": name, "description": description, "inputSchema": schema, "annotations": annotations})
    };
    queries.chain(tools).map(describe).collect()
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
                "Finds the commit that introduced the bug a fix repairs. Every tool is read-only. {CONVENTIONS} {DATA_NOTICE}"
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
        let Some(callable) = Callable::named(&request.name) else {
            return Err(ErrorData::invalid_params(format!("there is no tool '{}'", request.name), None));
        };
        let arguments = request.arguments.unwrap_or_default().into();
        let outcome = self.off_thread(move |server| server.call(&callable, &arguments)).await;
        let content = |text: String| typed(json!([{"type": "text", "text": text}]));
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
