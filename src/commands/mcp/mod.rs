//! Serves whole analyses, the read-only history tools and two workflows to a coding agent, over the Model Context
//! Protocol (MCP) on standard input and output.

mod calls;
mod protocol;
mod queries;
mod server;

pub use protocol::serve;
