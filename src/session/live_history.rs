//! Keeps a history open in a long-lived process, and notices when it has gone stale.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::Result;
use crate::engine::gather::History;
use crate::repo::Repo;

/// A history that keeps its caches from one request to the next, for a process that can outlive a fetch or a change of
/// settings. Each request starts a new `Session` on [`current`](Self::current).
pub struct LiveHistory {
    latest: Mutex<Arc<History>>,
}

impl LiveHistory {
    pub fn new(repo: Repo) -> Self {
        Self { latest: Mutex::new(Arc::new(History::new(repo))) }
    }

    /// Returns the history, after opening it afresh if the repository has changed in a way that its caches would hide.
    pub fn current(&self) -> Result<Arc<History>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(repo) = latest.repo.reopened_if_changed()? {
            *latest = Arc::new(History::new(repo));
        }
        Ok(latest.clone())
    }
}
