//! The commits that a pull request brought into the fix's history.

use super::SEARCHED_COMMITS;
use crate::base::error::Result;
use crate::data::{Commit, Forge, Id, PullRequest};
use crate::engine::gather::case::Case;
use crate::text::message::{LandingKind, landings};

/// Of a larger request, those that touch the fixed files come first.
const MOST_COMMITS: usize = 20;
/// The commits of one request land together; this many others in a row end the search for more.
const LONGEST_GAP: usize = 50;

pub fn commits_of(case: &Case<'_>, number: u32) -> Result<Vec<Id>> {
    let (repo, digits) = (case.repo, number.to_string());
    let own = own_commits(case, number)?;
    let (mut found, mut gap) = (Vec::new(), 0);
    for step in repo.ancestors(&[case.parent]).take(SEARCHED_COMMITS) {
        let commit = repo.commit(step?.0)?;
        let landings = if commit.message.contains(&digits) { landings(&commit.message) } else { Vec::new() };
        // Without the request's ref, a closed number may be that of an issue, whose fix is then what is blamed.
        let landing = landings.into_iter().find(|landing| landing.request.number == number);
        let is_copy =
            || own.iter().any(|theirs| theirs.author == commit.author && theirs.subject() == commit.subject());
        if let (Some(landing), &[base, head]) = (landing, &repo.parents(commit.id)?[..])
            && landing.kind == LandingKind::Whole
        {
            found = repo.commits_since(base, head)?;
            break;
        } else if landing.is_some() || is_copy() {
            found.push(commit.id);
            gap = 0;
        } else if !found.is_empty() {
            gap += 1;
            if gap > LONGEST_GAP {
                break;
            }
        }
    }
    let mut ranked = Vec::new();
    for id in found {
        let changes = repo.changes(id)?;
        let is_elsewhere = !changes.iter().any(|change| case.files.iter().any(|file| file.path() == change.path()));
        ranked.extend((repo.parents(id)?.len() == 1).then_some((is_elsewhere, id)));
    }
    ranked.sort_by_key(|(is_elsewhere, _)| *is_elsewhere);
    Ok(ranked.into_iter().take(MOST_COMMITS).map(|(_, id)| id).collect())
}

/// What the request's ref holds beyond the fix's history: the originals of commits that were rebased.
fn own_commits(case: &Case<'_>, number: u32) -> Result<Vec<std::sync::Arc<Commit>>> {
    const MOST_READ: usize = 100;
    let mut commits = Vec::new();
    for forge in [Forge::GitHub, Forge::GitLab] {
        for head in case.repo.heads_of(PullRequest { forge, number })? {
            let beyond = case.repo.commits_since(case.parent, head)?;
            // A head that was fast-forwarded to is in the history itself, and nothing tells where its request began.
            for id in if beyond.is_empty() { vec![head] } else { beyond }.into_iter().take(MOST_READ) {
                commits.push(case.repo.commit(id)?);
            }
        }
    }
    Ok(commits)
}
