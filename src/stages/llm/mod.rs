//! Asks a language model to improve on `auto`'s answer. This runs only for the methods `agentic`, `mas` and `llm4szz`,
//! and only when the user has configured an endpoint.
//!
//! [`consult`] is the way in. It takes the offline analysis of a fix and runs one of the `workflows`, which ends with
//! the commit that the model chose. That commit is then put first. If anything fails, the offline answer stands.
//!
//! A workflow is a series of *roles*. A role is one conversation, with its own instructions and its own shape of
//! answer: an auditor states the root cause, say, and a locator picks the faulty statements. From the top down:
//!
//! - `workflows` holds the prompts, and the checks that each answer must pass.
//! - `role_runner` holds the conversation of one `role`. It runs the model's tool calls, sends a bad answer back with
//!   the objection, and keeps to the limits on steps and tokens.
//! - `tools` holds the read-only queries that a model can make. The MCP server offers the same ones.
//! - `endpoint` sends a request, with retries and a cache.
//! - `wire` turns requests and replies into the JSON of each provider's API.
//!
//! Nothing that a model says is trusted. A commit must be an ancestor of the fix, and a quotation must be found in the
//! code. Text from the repository is always marked as data, so that it cannot pass for our instructions.
//!
//! A cached reply is named by the digest of its request. Changing any byte of a prompt, a tool's description or output,
//! or an objection therefore makes users pay for those replies again.

mod consult;
mod endpoint;
mod model_text;
mod role;
mod role_runner;
pub mod tools;
mod wire;
mod workflows;

pub use consult::consult;
pub use endpoint::{Endpoint, EndpointSettings};
pub use wire::Api;
pub use workflows::{agentic_workflow, briefing, mas_workflow};
