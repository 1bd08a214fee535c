//! The former entry points to `repo::Subgraph` and `repo::CommitSet`.

use crate::base::error::Result;
use crate::data::Id;
use crate::repo::{CommitSet, Repo, Subgraph};

#[deprecated(note = "use crate::repo::CommitSet")]
pub type Commits<'g> = CommitSet<'g>;

#[deprecated(note = "use crate::repo::Subgraph, made by repo.dag().subgraph(tips)")]
pub type Graph = Subgraph;

impl Subgraph {
    #[deprecated(note = "use repo.dag().subgraph(tips)")]
    pub fn new(repo: &Repo, tips: &[Id]) -> Result<Self> {
        repo.dag().subgraph(tips)
    }

    #[deprecated(note = "use fork_point(repo, tip, line)")]
    pub fn fork(&self, repo: &Repo, tip: Id, line: &CommitSet<'_>) -> Result<Option<Id>> {
        self.fork_point(repo, tip, line)
    }

    #[deprecated(note = "use merge_point(repo, commits, tip)")]
    pub fn join(&self, repo: &Repo, ids: &[Id], tip: Option<Id>) -> Result<Option<Id>> {
        self.merge_point(repo, ids, tip)
    }

    #[deprecated(note = "use merges_bringing(id), in place of carriers(&descendants(id))")]
    pub fn carriers(&self, descendants: &CommitSet<'_>) -> Vec<Id> {
        self.merges_entering(descendants)
    }
}
