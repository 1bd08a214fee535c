//! The fix as the other parts of `gather` see it. Anchors, tracing, search and evidence all start from these types.
//!
//! - `PreparedFix` holds the diffs of the fix's files that are worth tracing. `file_selection` chooses them: it sets
//!   tests, documents, generated files and bulky data aside, and keeps within the limits. For a bug with no fix yet,
//!   `deletions` makes up the diffs that would delete its lines.
//! - `FixProfile` says what those diffs and the message are about: names, expressions, guards and words. A culprit
//!   tends to have written the same ones. `profile_builder` collects them.
//! - `SearchResults` holds the earlier edits and messages that `search` read, for `evidence` to compare with the
//!   profile.

mod deletions;
mod file_selection;
mod importance;
mod prepared_fix;
mod profile;
mod profile_builder;
mod search_results;

pub use prepared_fix::PreparedFix;
pub use profile::{ChangedFragment, FixIdentifier, FixProfile, HunkLocation, NEARBY_LINES, looks_like_code};
pub use search_results::{AncestorMessage, CitedCommit, EditProximity, MessageTerms, PastEdit, SearchResults};
