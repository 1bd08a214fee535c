//! Finds the releases and branches that have a bug and lack its fix.
//!
//! Ancestry alone cannot tell: a stable branch takes commits under new hashes, squashes and reverts them, and a merge
//! can drop them. So a ref's code decides, and its history explains how the code got there. Where the two disagree,
//! the ref is "unsure". The answer is reached in five steps:
//!
//! 1. `catalog.rs` lists the tags and branches that count, and keeps what is read of their history for a whole batch.
//! 2. `change_tracker.rs` tells whether a ref has one change, be it the fix or the culprit. It asks that history for
//!    the change's copies and reverts, and checks what follows from them against the ref's code.
//! 3. A fix may be a merge whose commits were picked one by one (`fix_tracker.rs`), and an advisory may list several
//!    fixes (`bug_fixes.rs`). These two tell whether a ref has all that it needs.
//! 4. `ref_status.rs` puts the answers for the fix and for the culprit together: a ref is affected, fixed, unaffected
//!    or unsure.
//! 5. `survey.rs` does that for every ref and writes the lists of the report. `affected_commits.rs` and `spans.rs` say
//!    the same as ranges of commits, for OSV.
//!
//! `stage.rs` runs those steps for the candidates of an analysis. It then asks `certainty.rs` how sure the answer's tags
//! are, given its rivals, and `stated_tags.rs` which tags an advisory lists. `stated_commits.rs` compares the answer with
//! the commits that an advisory names.
//!
//! Under `--vulnerability` the releases also have a say in the ranking. `release_lines.rs` finds the stable branches that
//! took the fix, and `release_signals.rs` measures each candidate against them.
//!
//! `--backport` uses the first three steps for its one branch. `first_release.rs` is a cheaper way to a single fact,
//! for totals over many fixes.

mod affected_commits;
mod bug_fixes;
mod catalog;
mod certainty;
mod change_tracker;
mod first_release;
mod fix_tracker;
mod presence;
mod ref_status;
mod release_lines;
mod release_signals;
mod removal;
mod spans;
mod stage;
mod stated_commits;
mod stated_tags;
mod survey;
mod tag_set;

pub use catalog::{RefCatalog, TrackingContext};
pub use change_tracker::ChangeTracker;
pub use first_release::{FirstRelease, FirstReleaseFinder};
pub use fix_tracker::FixTracker;
pub use presence::Presence;
pub use release_signals::add_release_signals;
pub use stage::{ReleaseRequest, add};
pub use stated_commits::compare_with_stated_commits;
pub use stated_tags::StatedTags;
