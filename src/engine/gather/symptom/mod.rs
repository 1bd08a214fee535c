//! Studies a bug that has no fix yet, for `-L`, `--trace` and `--run`.
//!
//! What the user knows of such a bug is its *symptom*: the commit that has it, and the lines under suspicion.
//!
//! 1. `description` finds those lines. `named_lines` reads them from the arguments of `-L`, and `trace` from a stack
//!    trace, with the help of `frame_files`, `foreign`, `frame_lines` and `frame_functions`.
//! 2. `gather` then studies the lines as those of a fix that would delete them, with the code that serves real fixes.
//! 3. `adapt` drops the commits that `--good` clears, and `sentences` words the evidence again, since there is no fix
//!    to speak of.
//!
//! `before_fix` makes a symptom out of a real fix, so that `eval` can measure all this on known culprits.

mod adapt;
mod before_fix;
mod description;
mod foreign;
mod frame_files;
mod frame_functions;
mod frame_lines;
mod named_lines;
mod sentences;
mod trace;

pub(super) use adapt::{adapt_facts, options_for_symptom};
pub use before_fix::symptom_before_fix;
pub use description::{BugDescription, good_commits};
