//! The refs that forges keep for pull requests, where the clone has fetched them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use gix::bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::Repo;
use crate::base::error::Result;
use crate::data::{Forge, Id, PullRequest};

/// Requests that git is asked about one by one, before a batch lists them all.
const ASKED_SINGLY: usize = 6;

/// Each forge's own names, and those that its manual suggests for fetching them. `N` is the number.
const PLACES: [(Forge, &str); 8] = [
    (Forge::GitHub, "refs/pull/N/head"),
    (Forge::GitHub, "refs/remotes/*/pr/N"),
    (Forge::GitHub, "refs/remotes/*/pull/N"),
    (Forge::GitHub, "refs/remotes/*/pull/N/head"),
    (Forge::GitLab, "refs/merge-requests/N/head"),
    (Forge::GitLab, "refs/remotes/*/merge-requests/N"),
    (Forge::GitLab, "refs/remotes/*/merge-requests/N/head"),
    (Forge::Gerrit, "refs/changes/*/N/*"),
];

/// By number: each ref's forge, its patch set if it is Gerrit's, and its commit.
type Listing = FxHashMap<u32, Vec<(Forge, u32, Id)>>;

#[derive(Default)]
pub(super) struct RequestRefs {
    asked: AtomicUsize,
    all: OnceLock<Result<Listing>>,
}

impl Repo {
    /// The head of a pull request, or the patch sets of a Gerrit change from first to last.
    pub fn heads_of(&self, request: PullRequest) -> Result<Vec<Id>> {
        let refs = &self.caches.requests;
        let mut heads = if refs.asked.fetch_add(1, Ordering::Relaxed) < ASKED_SINGLY {
            self.list_requests(&request.number.to_string())?.remove(&request.number)
        } else {
            let all = refs.all.get_or_init(|| self.list_requests("*"));
            all.as_ref().map_err(Clone::clone)?.get(&request.number).cloned()
        }
        .unwrap_or_default();
        heads.retain(|head| head.0 == request.forge);
        heads.sort_by_key(|head| head.1);
        heads.dedup_by_key(|head| head.1);
        Ok(heads.into_iter().map(|head| head.2).collect())
    }

    fn list_requests(&self, number: &str) -> Result<Listing> {
        let patterns = PLACES.map(|(_, place)| place.replace('N', number));
        let command = ["for-each-ref", "--format=%(objectname) %(refname)"].map(String::from);
        let mut listing = Listing::default();
        for line in self.git.run(command.iter().chain(&patterns))?.lines() {
            let Some((id, name)) = line.to_str().ok().and_then(|line| line.split_once(' ')) else { continue };
            if let (Ok(id), Some((forge, number, patch_set))) = (Id::from_hex(id.as_bytes()), read_name(name)) {
                listing.entry(number).or_default().push((forge, patch_set, id));
            }
        }
        Ok(listing)
    }
}

fn read_name(name: &str) -> Option<(Forge, u32, u32)> {
    let parts: Vec<&str> = name.split('/').collect();
    PLACES.into_iter().find_map(|(forge, place)| {
        let place: Vec<&str> = place.split('/').collect();
        let fits = place.len() == parts.len()
            && place.iter().zip(&parts).all(|(one, part)| matches!(*one, "*" | "N") || one == part);
        let number = parts.get(place.iter().position(|one| *one == "N").filter(|_| fits)?)?.parse().ok()?;
        Some((forge, number, if forge == Forge::Gerrit { parts.last()?.parse().ok()? } else { 0 }))
    })
}
