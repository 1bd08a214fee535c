//! The only code that opens objects or runs git.
//!
//! `repository.rs` defines [`Repo`], and most other files add the methods for one subject to it. `store` reads git's
//! files, and `dag` walks the graph of commits. `disk_cache` and `stretches` keep one run's work for the next.

mod alternates;
mod apply_patch;
mod caches;
mod commits;
mod config;
mod content_walk;
mod copies;
mod dag;
mod disk_cache;
mod file_history;
mod folder_changes;
mod forge_names;
mod git;
mod mailbox;
mod memo;
mod objects;
mod open;
mod outlines;
mod parents;
mod partial;
mod patch;
mod patch_lines;
mod paths;
mod pull_requests;
mod ref_tips;
mod refs;
mod renames;
mod repository;
mod request_refs;
mod resolve;
mod revision;
mod scratch;
mod store;
mod stretches;
#[cfg(test)]
mod test_repository;
mod tree_entries;
mod trees;
mod typed_ranges;
mod uncommitted;

pub use config::{Config, ConfigValue};
pub use copies::{ChangeEffect, ChangeFingerprint, CodeComparison, Copies, CopyFamily, CopyRule, SearchedHistory};
pub use dag::{Ancestor, BitSet, CommitSet, Subgraph, Topology};
pub use disk_cache::{CacheKey, StoredId};
pub use memo::Memo;
pub use patch::FileDiff;
pub use patch_lines::PatchLines;
pub use refs::Reference;
pub use repository::Repo;
pub use revision::Revision;
pub use scratch::{FileOverlay, MergedPick, MissingContent, PickSandbox, ScratchRepository, remove_folder};

use caches::List;
