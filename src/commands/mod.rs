//! Does what the user asked for. A [`Command`](command::Command) says what that is, and [`run`] passes it to the module
//! of its action. Only `console` prints.
//!
//! To add an action, give it a variant of `Action`, an arm in `dispatch.rs` and a row in `no_effect.rs`. To add a source
//! of fixes, give it a variant of `Input` and an arm in `batch/jobs.rs`. To add a format, start in `output/writers.rs`.

// These describe a command.
pub mod command;
pub mod range;

// The actions share these.
mod batch;
mod clones;
pub mod console;
mod context;
mod no_effect;
mod outcome;
mod output;
mod saved_results;

// Each of these is an action, or the work behind one.
mod backport;
mod check;
mod dataset;
mod eval;
mod graph;
mod list_settings;
mod mcp;
mod results;
mod trace;

mod dispatch;

pub use dispatch::run;
pub use outcome::ActionOutcome;
