//! Translates a conversation with a model into the JSON of a provider's API, and the provider's JSON back.
//!
//! `conversation` holds the types that are the same for every provider: a [`ModelRequest`] goes out, and a
//! [`ModelReply`] comes back. [`Api`] chooses among three formats, each in a file of its own with a function that
//! writes a request's body and one that reads a response: `chat`, `responses` and `anthropic`. `workarounds` lists the
//! parts of a request that some servers refuse. Nothing here uses the network; that is the job of `endpoint`.
//!
//! A cached reply is named by the digest of its request's body, so any change to a body, even to the order of its keys,
//! makes users pay for those replies again.

mod anthropic;
mod api;
mod chat;
mod conversation;
mod json;
mod responses;
mod workarounds;

pub use api::Api;
pub use chat::with_text_and_reasoning;
pub use conversation::{
    ModelReply, ModelRequest, ModelTurn, ReplyEnding, TokenUsage, ToolCall, ToolDeclaration, ToolResult, Turn,
};
pub use workarounds::{SharedWorkarounds, Workaround, Workarounds};
