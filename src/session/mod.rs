//! Applies the settings to a repository, and runs the engine and the stages in order.

pub mod library;
pub mod pipeline;
pub mod settings;
