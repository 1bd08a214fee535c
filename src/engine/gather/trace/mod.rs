//! The line tracer, which follows lines back through history as `git blame` does, and then further.
//!
//! Each anchor gets a *trail*: the commits that touched its line, newest first. A trail is made in this way.
//!
//! 1. `walk` finds the last commit that changed the line's file. If a parent of that commit has the line unchanged, the
//!    line passes to that parent, and the search repeats. Lines that are in the same version of a file travel together.
//! 2. Otherwise the commit touched the line, and the trail gets a step. `step` judges what the commit did, by looking
//!    at its diff (`edit`).
//! 3. If the commit kept the line's meaning, the step is marked as skipped and the trail goes on from the line's old
//!    form. `equivalence` tries the explanations, cheapest first: whitespace or comments, then `refactoring`, `calls`
//!    and `moves`. After them, `restored` looks for a revert.
//! 4. If the commit really changed the line, it is the line's *owner*. The trail ends there or, when the `rules` ask
//!    for it, goes on from the removed line that is most like the new one (`counterpart`).
//!
//! An anchor may have *focus* tokens, which are those that the fix changes or depends on. They count double when lines
//! are matched, and each is credited to the newest step that wrote it.
//!
//! Every move is to a strict ancestor, so tracing ends. A line's fate depends only on the commit that it is in, never
//! on the order of work, so a walk can stop at a horizon and go on later.

mod bindings;
mod calls;
mod counterpart;
mod edit;
mod equivalence;
mod equivalent_line;
mod move_index;
mod moves;
mod nesting;
mod refactoring;
mod removed;
mod renames;
mod restored;
mod rules;
mod shell_calls;
mod step;
mod tracer;
mod walk;

pub use rules::{FollowEdits, MoveDetection, TraceRules};
pub use tracer::Tracer;
pub use walk::TraceWalk;
