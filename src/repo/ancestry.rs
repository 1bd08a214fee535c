//! The former entry points to questions about ancestry, which `Dag` now answers.

use super::repository::Repo;
use crate::base::error::Result;
use crate::data::Id;

impl Repo {
    #[deprecated(
        note = "use repo.dag().ancestors(tips), whose items are Ancestor { id, distance }; add .ids() for ids alone, or use dag().reachable_from(tips)?.contains(id)? in place of a set of them"
    )]
    pub fn ancestors(&self, tips: &[Id]) -> impl Iterator<Item = Result<(Id, u32)>> + use<'_> {
        self.dag().ancestors(tips).map(|ancestor| ancestor.map(|ancestor| (ancestor.id, ancestor.distance)))
    }

    #[deprecated(note = "use repo.dag().distance(tips, ancestor)")]
    pub fn distance(&self, tips: &[Id], ancestor: Id) -> Result<Option<u32>> {
        self.dag().distance(tips, ancestor)
    }

    #[deprecated(note = "use repo.dag().reaches(tips, ancestor)")]
    pub fn reaches(&self, tips: &[Id], ancestor: Id) -> Result<bool> {
        self.dag().reaches(tips, ancestor)
    }

    #[deprecated(note = "use repo.dag().older_of(first, second)")]
    pub fn older_of(&self, [first, second]: [Id; 2]) -> Result<Option<Id>> {
        self.dag().older_of(first, second)
    }

    #[deprecated(note = "use repo.dag().range(tips, excluded)")]
    pub fn range(&self, tips: &[Id], excluded: &[Id]) -> Result<Vec<Id>> {
        self.dag().range(tips, excluded)
    }

    #[deprecated(note = "use repo.dag().targets_reached(tips, targets)")]
    pub fn targets_reached(&self, tips: &[Id], targets: &[Id]) -> Result<Vec<Vec<usize>>> {
        self.dag().targets_reached(tips, targets)
    }

    #[deprecated(note = "use repo.dag().check_for_cycle(commits_walked)")]
    pub fn check_walk(&self, commits_walked: u32) -> Result<()> {
        self.dag().check_for_cycle(commits_walked)
    }

    #[deprecated(note = "use repo.dag().commits_since(excluded, tip)")]
    pub fn commits_since(&self, excluded: Id, tip: Id) -> Result<Vec<Id>> {
        self.dag().commits_since(excluded, tip)
    }

    #[deprecated(note = "use repo.dag().merges_bringing(ancestor, tip)")]
    pub fn merges_bringing(&self, ancestor: Id, tip: Id) -> Result<Vec<Id>> {
        self.dag().merges_bringing(ancestor, tip)
    }
}
