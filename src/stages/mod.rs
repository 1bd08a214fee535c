//! The optional steps after ranking. Each takes an `Analysis` and returns it with more in it.

pub mod llm;
pub mod prove;
pub mod pull_request;
pub mod releases;
