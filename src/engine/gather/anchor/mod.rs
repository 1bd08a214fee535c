//! Choosing the *anchors*: the lines of the fix's parent from which to trace.
//!
//! The lines that a fix removes are the obvious suspects, but many fixes only add code, and many faults lie beside the
//! changed line. So there are several kinds of anchor, and each method takes those that it wants.
//!
//! - `changed` picks lines from the diff alone: those that the fix removes or changes, and the code around what it
//!   adds.
//! - `related` picks lines that the fix depends on: definitions, uses, enclosing conditions and the function's head.
//! - `limit` thins the anchors out when a fix has too many.
//!
//! An anchor can carry *focus* tokens, which are the part of its line that the fix changes or depends on. The tracer
//! credits each of them to the commit that wrote it.

mod changed;
mod fix_hunk;
mod limit;
mod related;

pub use changed::{changed_code, context, layout, removed_code, removed_lines};
pub use limit::within_limit;
pub use related::related;
