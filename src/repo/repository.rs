//! The state of an open repository.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::caches::Caches;
use super::config::Config;
use super::disk_cache::DiskCache;
use super::git::Git;
use super::store::{CommitGraph, ObjectStore};
use super::stretches::LoadedStretches;
use crate::base::error::Result;
use crate::data::Id;
use crate::text::message::TrackerProject;

/// An open git repository, with all that has been read from it. One serves every thread of a batch.
pub struct Repo {
    pub(super) git: Git,
    pub config: Config,
    /// The top of the work tree, or `None` in a bare repository.
    pub(super) work_tree: Option<PathBuf>,
    /// The path from the top of the work tree to the current folder.
    pub(super) prefix: PathBuf,
    pub(super) objects: ObjectStore,
    pub(super) graph: CommitGraph,
    pub(super) caches: Caches,
    pub disk_cache: DiskCache,
    pub(super) stretches: LoadedStretches,
    pub(super) mailmap: OnceLock<gix::mailmap::Snapshot>,
    /// The commit that HEAD named when a project file was first read from it.
    pub(super) project_commit: OnceLock<Result<Option<Id>>>,
    /// The projects that the remotes lead to.
    pub(super) projects: OnceLock<Vec<TrackerProject>>,
}
