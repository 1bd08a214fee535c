//! What a project writes in most messages, judged from the commits just before one. A habit says nothing of any commit.

use std::sync::Arc;

use super::message::has_closing_link;
use crate::data::{Commit, Fix};
use crate::repo::Repo;
use crate::text::message::pattern;

/// It takes this many commits to show a habit.
const RECENT: usize = 20;

/// Whether nearly every commit closes its own pull request.
pub fn always_closes(repo: &Repo, fix: &Fix) -> bool {
    2 * recent(repo, fix).iter().filter(|commit| has_closing_link(&commit.message)).count() >= RECENT
}

/// Whether the `perf:` or `build:` of this subject is a part of the project, as it is where nobody types commits.
pub fn names_a_subsystem(repo: &Repo, fix: &Fix, subject: &str) -> bool {
    if !pattern!(r"^(?:perf|build|style|ref|tests?): ").is_match(subject) {
        return false;
    }
    let (recent, typed) = (recent(repo, fix), pattern!(r"(?i-u)\A(?:fix|feat|chore|refactor)[(!:]"));
    recent.len() == RECENT && !recent.iter().any(|commit| typed.is_match(&commit.message))
}

/// Fewer where history ends or cannot be read.
fn recent(repo: &Repo, fix: &Fix) -> Vec<Arc<Commit>> {
    let ancestors = repo.ancestors(&fix.parents).map_while(|step| repo.commit(step.ok()?.0).ok());
    ancestors.filter(|commit| !commit.message.starts_with("Merge ")).take(RECENT).collect()
}
