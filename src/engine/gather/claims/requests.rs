//! Finds the commits that a pull request brought into the fix's history.

use std::sync::Arc;

use crate::base::error::Result;
use crate::data::{Commit, Forge, Id, PullRequest};
use crate::engine::gather::fix::PreparedFix;
use crate::repo::{Copies, CopyRule, Repo};
use crate::text::message::{OwnPullRequest, RequestRelation, own_pull_requests};

/// At most this many of a request's commits become candidates.
const MAX_COMMITS: usize = 20;
/// At most this many commits are read from a request's ref.
const MAX_COMMITS_OF_REF: usize = 100;
/// The commits of one request land together, so more than this many others in a row end the search for more.
const LONGEST_GAP: usize = 50;

/// Returns the ancestors of the fix that came from a pull request, without merges. Those that touch the fixed files
/// come first.
pub fn commits_of_request(fix: &PreparedFix<'_>, number: u32) -> Result<Vec<Id>> {
    let mut in_fixed_files = Vec::new();
    let mut elsewhere = Vec::new();
    for id in landed_commits(fix, number)? {
        let changes = fix.repo.changes(id)?;
        if fix.repo.parents(id)?.len() != 1 {
            continue;
        }
        if changes.iter().any(|change| fix.files.iter().any(|file| file.path() == change.path())) {
            in_fixed_files.push(id);
        } else {
            elsewhere.push(id);
        }
    }
    Ok(in_fixed_files.into_iter().chain(elsewhere).take(MAX_COMMITS).collect())
}

/// Returns what the request's merge brought or, if it has none, the ancestors that name it or are copies of its commits.
fn landed_commits(fix: &PreparedFix<'_>, number: u32) -> Result<Vec<Id>> {
    let repo = fix.repo;
    let digits = number.to_string();
    let originals = commits_of_ref(fix, number)?;
    let mut landed = Vec::new();
    let mut gap = 0;
    for commit in repo.recent_ancestors(&[fix.parent]) {
        let commit = commit?;
        // Most messages lack the digits, and need no parsing.
        let landing = if commit.message.contains(&digits) { landing_of(&commit, number) } else { None };
        if let [base, head] = repo.parents(commit.id)?[..]
            && landing.is_some_and(|landing| landing.kind == RequestRelation::Whole)
        {
            return repo.dag().commits_since(base, head);
        }
        if landing.is_some() || is_rebased_from(repo, &commit, &originals)? {
            landed.push(commit.id);
            gap = 0;
        } else if !landed.is_empty() {
            gap += 1;
            if gap > LONGEST_GAP {
                break;
            }
        }
    }
    Ok(landed)
}

/// Returns how a commit's message names the number. A number that it closes may be that of an issue and not of a
/// request, and the fix of that issue is then what is blamed.
fn landing_of(commit: &Commit, number: u32) -> Option<OwnPullRequest> {
    own_pull_requests(&commit.message).into_iter().find(|landing| landing.request.number == number)
}

fn is_rebased_from(repo: &Repo, commit: &Commit, originals: &[Arc<Commit>]) -> Result<bool> {
    for original in originals {
        if Copies::is_copy(repo, original, commit, &[CopyRule::Authorship])? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns what the request's ref holds beyond the fix's history, which is the originals of commits that were rebased.
fn commits_of_ref(fix: &PreparedFix<'_>, number: u32) -> Result<Vec<Arc<Commit>>> {
    let mut commits = Vec::new();
    for forge in [Forge::GitHub, Forge::GitLab] {
        for head in fix.repo.heads_of(PullRequest { forge, number })? {
            let mut ids = fix.repo.dag().commits_since(fix.parent, head)?;
            // A head that was fast-forwarded to is in the history itself, and nothing tells where its request began.
            if ids.is_empty() {
                ids.push(head);
            }
            for id in ids.into_iter().take(MAX_COMMITS_OF_REF) {
                commits.push(fix.repo.commit(id)?);
            }
        }
    }
    Ok(commits)
}
