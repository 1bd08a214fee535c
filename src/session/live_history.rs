//! Keeps a history open in a long-lived process, and notices when it has gone stale.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::Result;
use crate::data::Id;
use crate::engine::gather::History;
use crate::repo::Repo;

/// A history that keeps its caches from one request to the next, for a process that can outlive a fetch or a change of
/// settings. Each request starts a new `Session` on [`current`](Self::current).
pub struct LiveHistory {
    latest: Mutex<OpenHistory>,
}

/// A history, and the state of the refs and packs when it was opened.
struct OpenHistory {
    history: Arc<History>,
    refs_and_packs: Id,
}

impl LiveHistory {
    pub fn new(repo: Repo) -> Result<Self> {
        let refs_and_packs = repo.hash_of_refs_and_packs()?;
        Ok(Self { latest: Mutex::new(OpenHistory { history: Arc::new(History::new(repo)), refs_and_packs }) })
    }

    /// Returns the history, after opening it afresh if the repository has changed in a way that its caches would hide.
    pub fn current(&self) -> Result<Arc<History>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let repo = &latest.history.repo;
        let refs_and_packs = repo.hash_of_refs_and_packs()?;
        let reopened =
            if refs_and_packs == latest.refs_and_packs { repo.reopened_if_changed()? } else { Some(repo.reopened()?) };
        if let Some(repo) = reopened {
            *latest = OpenHistory { history: Arc::new(History::new(repo)), refs_and_packs };
        }
        Ok(latest.history.clone())
    }
}
