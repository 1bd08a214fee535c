//! `git szz` names the commit that introduced the bug a fix repairs.
//!
//! The command line and its JSON are the stable interface; this crate exports only [`run`].
//!
//! - A *fix* is a commit that repairs a bug, and its *culprit* is the commit that introduced it.
//! - An *anchor* is a line of the fix's parent from which we trace.
//! - A *trail* is an anchor's steps back through history, and why they stop.
//! - A *candidate* is a possible culprit with its *evidence*; the *verdict* is the method's answer.
//!
//! A module imports only from the groups above its own.

mod error;
mod limits;
mod model;

mod dates;
mod lines;
mod message;
mod syntax;

mod case;
mod repo;

mod anchor;
mod evidence;
mod history;
mod precheck;
mod rank;
mod releases;
mod select;
mod trace;

mod analyze;

mod eval;
mod input;
mod report;
mod tools;

mod agent;
mod mcp;

mod cli;

#[cfg(test)]
mod fuzz;

pub use cli::run;
