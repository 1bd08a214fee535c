//! `--backport`: writes a plan as a report (`text`), or as a list for git to follow (`todo`).
//!
//! Both are made from the plan's JSON records, so that a saved plan reads as a fresh one does. `wording` has the
//! phrases that they share.

mod text;
mod todo;
mod wording;

pub use text::PlanWriter;
pub use todo::{TodoFormat, TodoWriter};
