//! The refs that forges keep for pull requests, where the clone has fetched them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use gix::bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::git::Git;
use crate::base::error::Result;
use crate::data::{Forge, Id};

/// Git is asked about this many requests one by one. A batch that needs more has them all listed at once.
const ASKED_SINGLY: usize = 6;

/// These are each forge's own names for the refs, and those that its manual suggests for fetching them. `N` stands for
/// the request's number, and `*` for any one part of a name.
const REF_PATTERNS: [(Forge, &str); 8] = [
    (Forge::GitHub, "refs/pull/N/head"),
    (Forge::GitHub, "refs/remotes/*/pr/N"),
    (Forge::GitHub, "refs/remotes/*/pull/N"),
    (Forge::GitHub, "refs/remotes/*/pull/N/head"),
    (Forge::GitLab, "refs/merge-requests/N/head"),
    (Forge::GitLab, "refs/remotes/*/merge-requests/N"),
    (Forge::GitLab, "refs/remotes/*/merge-requests/N/head"),
    (Forge::Gerrit, "refs/changes/*/N/*"),
];

/// A ref that points to the head of a pull request.
#[derive(Clone)]
pub(super) struct RequestRef {
    pub forge: Forge,
    number: u32,
    /// The version of a Gerrit change. It is 0 on the other forges, which keep only the latest.
    pub patch_set: u32,
    pub commit: Id,
}

/// The refs of pull requests, by the requests' numbers.
type RefsByNumber = FxHashMap<u32, Vec<RequestRef>>;

/// Finds the refs of pull requests, and remembers them all once many have been asked for.
#[derive(Default)]
pub(super) struct RequestRefs {
    times_asked: AtomicUsize,
    complete_listing: OnceLock<Result<RefsByNumber>>,
}

impl RequestRefs {
    /// Returns the refs of the requests that have this number, on any forge.
    pub fn with_number(&self, git: &Git, number: u32) -> Result<Vec<RequestRef>> {
        if self.times_asked.fetch_add(1, Ordering::Relaxed) < ASKED_SINGLY {
            return Ok(list_refs(git, &number.to_string())?.remove(&number).unwrap_or_default());
        }
        let listing = self.complete_listing.get_or_init(|| list_refs(git, "*")).as_ref().map_err(Clone::clone)?;
        Ok(listing.get(&number).cloned().unwrap_or_default())
    }
}

/// Lists the refs of one request, or of all when `number_pattern` is `*`.
fn list_refs(git: &Git, number_pattern: &str) -> Result<RefsByNumber> {
    let command = ["for-each-ref", "--format=%(objectname) %(refname)"].map(String::from);
    let patterns = REF_PATTERNS.map(|(_, pattern)| pattern.replace('N', number_pattern));
    let listing = git.run(command.iter().chain(&patterns))?;
    let mut refs = RefsByNumber::default();
    for request_ref in listing.lines().filter_map(parse_line) {
        refs.entry(request_ref.number).or_default().push(request_ref);
    }
    Ok(refs)
}

fn parse_line(line: &[u8]) -> Option<RequestRef> {
    let (digits, ref_name) = line.to_str().ok()?.split_once(' ')?;
    let commit = Id::from_hex(digits.as_bytes()).ok()?;
    let name_parts: Vec<&str> = ref_name.split('/').collect();
    REF_PATTERNS.into_iter().find_map(|(forge, pattern)| {
        let number = number_in(&name_parts, pattern)?;
        let patch_set = if forge == Forge::Gerrit { name_parts.last()?.parse().ok()? } else { 0 };
        Some(RequestRef { forge, number, patch_set, commit })
    })
}

/// Returns the request's number in the name of a ref, or `None` when the name does not fit the pattern.
fn number_in(name_parts: &[&str], pattern: &str) -> Option<u32> {
    if pattern.split('/').count() != name_parts.len() {
        return None;
    }
    let mut number = None;
    for (wanted, &part) in pattern.split('/').zip(name_parts) {
        if wanted == "N" {
            number = part.parse().ok();
        } else if wanted != "*" && wanted != part {
            return None;
        }
    }
    number
}
