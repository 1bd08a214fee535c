//! Shortcuts through history that earlier runs have walked.
//!
//! A *stretch* is a run of commits along first parents. It starts at a commit that is picked by its hash, and ends
//! before the next such commit, so every run cuts history at the same places. When a run ends, `save` keeps what it
//! happened to learn about whole stretches in the cache on disk; nothing is read for that purpose alone. In a later run,
//! `load` gives the parents of a stretch's commits without opening them, and lets the history of a file leap from one
//! change of that file to the next.

mod load;
mod save;
mod stored;
#[cfg(test)]
mod tests;

pub(super) use load::{LeapEnd, LoadedStretches};
pub(super) use stored::starts_a_stretch;
