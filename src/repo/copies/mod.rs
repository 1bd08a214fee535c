//! Recognises the same change under another hash, as cherry-picks, backports and rebases leave it.
//!
//! Every question about copies goes to [`Copies`], so that all modes agree. A [`CopyRule`] is one way to tell a copy by
//! comparing two commits. The full answer is a [`CopyFamily`]: it applies every rule, follows copies of copies and
//! reverts, finds commits that have nothing in common but their patch, and checks the weaker matches against the code
//! with a [`ChangeFingerprint`]. A [`SearchedHistory`] finds families, and reads only the messages that can matter to each.

mod family;
mod family_search;
mod fingerprint;
mod history;
mod index;
mod on_branch;
mod rules;
mod same_patch;
mod scope;
mod search;

pub use family::{ChangeEffect, CopyFamily};
pub use fingerprint::{ChangeFingerprint, CodeComparison};
pub use history::SearchedHistory;
pub use rules::CopyRule;
pub use search::Copies;
