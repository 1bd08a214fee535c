//! Finds the culprits that are named rather than inferred: by the user, by the fix's message, or by its being a revert.

mod assumed;
mod declarations;
mod declared;
mod own_history;
mod requests;
mod reverts;

pub use assumed::assumed_culprits;
pub use declarations::{Declaration, Declarations, DeclaredBy};
pub use declared::{NamedAncestors, named_ancestors};
pub use reverts::{claimed_reverts, silent_reverts};
