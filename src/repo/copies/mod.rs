//! Recognises the same change under another hash, as cherry-picks, backports and rebases leave it.
//!
//! Every question about copies goes to [`Copies`]. A [`CopyRule`] is one way to tell a copy by comparing two commits,
//! and a caller says which rules it accepts. The fullest answer is a [`CopyFamily`]: it follows copies of copies and
//! reverts too, finds commits that have nothing in common but their patch, and checks the weaker matches against the
//! code with a [`ChangeFingerprint`].

mod family;
mod family_search;
mod fingerprint;
mod index;
mod rules;
mod same_patch;
mod search;

pub use family::{ChangeEffect, CopyFamily};
pub use family_search::SearchedHistory;
pub use fingerprint::{ChangeFingerprint, CodeComparison};
pub use rules::CopyRule;
pub use search::Copies;
