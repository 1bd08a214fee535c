//! What the tool can be asked to do.

pub mod backport;
pub mod check;
pub mod eval;
pub mod mcp;
