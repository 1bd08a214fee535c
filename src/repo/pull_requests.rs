//! The commits of a pull request, as far as the clone's refs tell.

use super::repository::Repo;
use crate::base::error::Result;
use crate::data::{Id, PullRequest};

impl Repo {
    /// Returns the head of a pull request, or the patch sets of a Gerrit change from first to last. The list is empty
    /// when the clone has not fetched the request's refs.
    pub fn heads_of(&self, request: PullRequest) -> Result<Vec<Id>> {
        let mut heads = self.caches.requests.with_number(&self.git, request.number)?;
        heads.retain(|head| head.forge == request.forge);
        heads.sort_by_key(|head| head.patch_set);
        heads.dedup_by_key(|head| head.patch_set);
        Ok(heads.into_iter().map(|head| head.commit).collect())
    }

    /// Returns the command that fetches a request's refs, or `None` when its forge keeps none.
    pub fn fetch_command(&self, request: PullRequest) -> Option<String> {
        // In a fork, the requests are those of the project that it came from.
        let remote = if self.config.get("remote.upstream.url").is_some() { "upstream" } else { "origin" };
        let refs = request.refs()?;
        let refspec = if refs.contains('*') { format!("\"{refs}:{refs}\"") } else { format!("{refs}:{refs}") };
        Some(format!("git fetch {remote} {refspec}"))
    }
}
