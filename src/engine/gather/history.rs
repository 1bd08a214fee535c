//! The repository together with the caches that outlive a single request.

use super::search::Searcher;
use super::trace::Tracer;
use crate::repo::Repo;

/// A repository, and the caches that all requests to it share. Nothing in it depends on options, so requests
/// with different options can share it.
pub struct History {
    pub repo: Repo,
    pub(super) tracer: Tracer,
    pub(super) searcher: Searcher,
}

impl History {
    pub fn new(repo: Repo) -> Self {
        Self { repo, tracer: Tracer::new(), searcher: Searcher::new() }
    }
}
