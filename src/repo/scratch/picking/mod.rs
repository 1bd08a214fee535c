//! Has git try cherry-picks in a temporary repository, so that "applies cleanly" is git's own word.
//!
//! That repository does not borrow the user's objects, since git renews the time stamp of a borrowed file whenever it
//! makes an object that the file holds. `objects` copies the few that a merge reads. `settings` says how git is set up
//! there, and `merging` runs it.

mod merging;
mod objects;
mod settings;

pub use merging::{MergedPick, PickSandbox};
