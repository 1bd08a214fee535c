//! The handle through which callers ask about ancestry. The other files of this folder add its walks.

use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::repo::repository::Repo;
use crate::repo::store::NodeIndex;

/// A repository seen as a graph of commits, with grafts, replacements and shallow boundaries applied.
#[derive(Clone, Copy)]
pub struct Dag<'r> {
    pub(super) repo: &'r Repo,
}

impl Repo {
    pub fn dag(&self) -> Dag<'_> {
        Dag { repo: self }
    }
}

impl<'r> Dag<'r> {
    /// Fails when a walk along one path has passed more commits than are loaded. Such a walk has come round again,
    /// which only grafts and replacements can bring about.
    pub fn check_for_cycle(self, commits_walked: u32) -> Result<()> {
        if commits_walked as usize > self.repo.graph.seen_count() + self.repo.stretches.commit_count() {
            return Err(with_cycle_hint(cycle_error()));
        }
        Ok(())
    }

    pub(super) fn node(self, id: Id) -> NodeIndex {
        self.repo.graph.index(id)
    }

    pub(super) fn id(self, node: NodeIndex) -> Id {
        self.repo.graph.id(node)
    }

    pub(super) fn parent_nodes(self, node: NodeIndex) -> Result<impl DoubleEndedIterator<Item = NodeIndex> + use<'r>> {
        Ok(self.repo.links(node)?.parents.iter().map(|edge| edge.parent))
    }

    /// Returns the committer's date in seconds, or `None` when the commit has no valid one.
    pub(super) fn commit_date(self, id: Id) -> Result<Option<i64>> {
        Ok(self.repo.commit(id)?.committer.seconds())
    }
}

pub(super) fn cycle_error() -> Error {
    Error::new("a commit is its own ancestor")
}

pub(super) fn with_cycle_hint(error: Error) -> Error {
    error.hint("check 'git replace --list' and info/grafts, or run with 'git --no-replace-objects'")
}
