//! Notices what a project writes in most of its messages, from the commits just before one. Words that are a habit say
//! nothing about any single commit.

use std::sync::Arc;

use super::message::has_closing_link;
use crate::data::{Commit, Fix};
use crate::repo::Repo;
use crate::text::message::pattern;

/// It takes this many commits to show a habit.
const RECENT_COMMITS: usize = 20;

/// Tells whether at least half of the recent commits have a closing link, as where each closes its own pull request.
pub fn always_closes(repo: &Repo, fix: &Fix) -> bool {
    let closing = recent_commits(repo, fix).iter().filter(|commit| has_closing_link(&commit.message)).count();
    2 * closing >= RECENT_COMMITS
}

/// Tells whether the `perf:` or `build:` of this subject names a part of the project, and not the type of the commit.
/// It does in a project where nobody gives commits a type.
pub fn names_a_subsystem(repo: &Repo, fix: &Fix, subject: &str) -> bool {
    if !pattern!(r"^(?:perf|build|style|ref|tests?): ").is_match(subject) {
        return false;
    }
    let recent = recent_commits(repo, fix);
    let typed = pattern!(r"(?i-u)\A(?:fix|feat|chore|refactor)[(!:]");
    recent.len() == RECENT_COMMITS && !recent.iter().any(|commit| typed.is_match(&commit.message))
}

/// Returns the nearest ancestors that are not merges. There are fewer where history ends or cannot be read.
fn recent_commits(repo: &Repo, fix: &Fix) -> Vec<Arc<Commit>> {
    let ancestors = repo.dag().ancestors(&fix.parents).ids().map_while(|id| repo.commit(id.ok()?).ok());
    ancestors.filter(|commit| !commit.message.starts_with("Merge ")).take(RECENT_COMMITS).collect()
}
