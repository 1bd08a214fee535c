//! Git's files on disk: packs, loose objects, the commit-graph, shallow boundaries and grafts.
//!
//! Nothing here runs git or knows about `Repo`, which is made of these parts.

mod bloom;
mod commit_graph;
mod commit_graph_file;
mod delta;
mod folder_delta;
mod id_table;
mod object_store;
mod pack;
mod packs;

pub use bloom::{FilterVersions, PathHashes};
pub use commit_graph::{CommitGraph, CommitLinks, NodeIndex, ParentEdge};
pub use commit_graph_file::{CommitGraphFile, CommitRecord, Generation, PerParent};
pub use folder_delta::{ChangedFile, ChangedFolder, FolderDelta};
pub use id_table::IdTable;
pub use object_store::ObjectStore;
