//! Adds to an answer how its culprit arrived: the pull request or merge, the reviewers and, when the request was
//! squashed, the request's own commit that made the change.

mod arrival;
mod squash;

pub use arrival::add;
