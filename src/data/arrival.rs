//! How a commit reached the fix's history.

use std::fmt;
use std::sync::Arc;

use super::{Commit, Signature};

/// The kind of site that hosts a project, which decides what a pull request is called and how its refs are named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Forge {
    /// This includes Gitea and Forgejo, which name their refs as GitHub does.
    GitHub,
    GitLab,
    Gerrit,
    /// This is any site that keeps no ref for a request once it is merged.
    Other,
}

/// A pull request, merge request or Gerrit change, known by its number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PullRequest {
    pub forge: Forge,
    pub number: u32,
}

impl PullRequest {
    pub fn noun(self) -> &'static str {
        match self.forge {
            Forge::GitHub | Forge::Other => "pull request",
            Forge::GitLab => "merge request",
            Forge::Gerrit => "change",
        }
    }

    /// Returns the pattern of the request's refs on its forge, or `None` when the forge keeps none.
    pub fn refs(self) -> Option<String> {
        let number = self.number;
        match self.forge {
            Forge::GitHub => Some(format!("refs/pull/{number}/head")),
            Forge::GitLab => Some(format!("refs/merge-requests/{number}/head")),
            Forge::Gerrit => Some(format!("refs/changes/{:02}/{number}/*", number % 100)),
            Forge::Other => None,
        }
    }
}

/// Writes the request as its forge does, such as `pull request #12`.
impl fmt::Display for PullRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.forge {
            Forge::GitHub | Forge::Other => "#",
            Forge::GitLab => "!",
            Forge::Gerrit => "",
        };
        write!(f, "{} {mark}{}", self.noun(), self.number)
    }
}

/// How a commit came into the branch: through which pull request or merge, and with whose review.
#[derive(Debug, Clone, Default)]
pub struct Arrival {
    pub request: Option<PullRequest>,
    pub merge: Option<Arc<Commit>>,
    pub reviewers: Vec<Signature>,
    /// For a squash, this is the request's own commit that made the change.
    pub inner: Option<Arc<Commit>>,
}

impl Arrival {
    pub fn is_known(&self) -> bool {
        self.request.is_some() || self.merge.is_some() || !self.reviewers.is_empty()
    }
}
