//! The repository together with the caches that outlive a single request.

use super::search::Searcher;
use super::trace::Tracer;
use crate::repo::Repo;

/// A repository, and the caches that all requests to it share. It knows no options, so one serves every request.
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
