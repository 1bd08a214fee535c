//! Finds the release in which users first met a bug. This serves totals over thousands of fixes, so it goes by the
//! copies that each release reaches, and does not check them against its code.

use rustc_hash::FxHashMap;

use super::catalog::RefCatalog;
use crate::base::error::Result;
use crate::data::{FileRoles, Id, RefFilter};
use crate::repo::{ChangeFingerprint, CopyFamily, Repo};

/// The release in which a bug first reached users.
pub enum FirstRelease {
    /// This tag is the oldest with the culprit and without the fix.
    In(String),
    /// No release has the culprit without the fix.
    Never,
}

/// Tells, for each fix of a range, in which release its bug first appeared.
pub struct FirstReleaseFinder {
    /// Its references are the tags, oldest first.
    catalog: RefCatalog,
    /// The commits after which the range of fixes starts.
    range_starts: Vec<Id>,
    roles: FileRoles,
}

impl FirstReleaseFinder {
    pub fn new(repo: &Repo, filter: &RefFilter, roles: FileRoles, range_starts: &[Id]) -> Result<Self> {
        let mut tags = repo.tags(filter)?;
        let tagged_commits: Vec<Id> = tags.iter().map(|tag| tag.commit).collect();
        // Tags are ordered by ancestry and then by date. Those of one commit stay in version order.
        let newest_first = repo.dag().range(&tagged_commits, &[])?;
        let positions: FxHashMap<Id, usize> = newest_first.into_iter().rev().zip(0..).collect();
        tags.sort_by_key(|tag| positions[&tag.commit]);
        Ok(Self { catalog: RefCatalog::of(tags, range_starts), range_starts: range_starts.to_vec(), roles })
    }

    /// Tells whether a copy of the fix, made on another branch, came before the range.
    pub fn was_fixed_before_range(&self, repo: &Repo, fix: Id) -> Result<bool> {
        if self.range_starts.is_empty() {
            return Ok(false);
        }
        let graph = self.catalog.history.graph.whole(repo)?;
        for copy in self.family_of(repo, fix, &self.range_starts)?.copies() {
            let descendants = graph.descendants(copy);
            let is_before_range = self.range_starts.iter().any(|&start| descendants.contains(start));
            // A copy in the fix's own past must have been undone, or the fix would have had nothing to do.
            if is_before_range && !graph.reaches(repo, fix, copy)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the bug's first release, or `None` when there are no releases or too little history to tell.
    pub fn first(&self, repo: &Repo, culprit: Id, fix: Option<Id>) -> Result<Option<FirstRelease>> {
        if self.catalog.references.is_empty() || repo.is_shallow_boundary(culprit) {
            return Ok(None);
        }
        let tips = &self.catalog.tips;
        let culprit = self.family_of(repo, culprit, tips)?;
        let fix = fix.map(|fix| self.family_of(repo, fix, tips)).transpose()?;
        let lacks_fix = |tag: Id| fix.as_ref().is_none_or(|fix| fix.any_copy_in(tag).is_none());
        let mut tags = self.catalog.references.iter();
        let first = tags.find(|tag| culprit.any_copy_in(tag.commit).is_some() && lacks_fix(tag.commit));
        Ok(Some(first.map_or(FirstRelease::Never, |tag| FirstRelease::In(tag.name.clone()))))
    }

    /// Returns a commit's family, as far as it can matter to these tips. A copy tells nothing new of a tip that comes
    /// before or after the commit itself, so code is read only when some tip lies on another branch.
    fn family_of(&self, repo: &Repo, id: Id, tips: &[Id]) -> Result<CopyFamily> {
        let graph = self.catalog.history.graph.whole(repo)?;
        let ancestors = graph.ancestors(repo, &[id])?;
        let descendants = graph.descendants(id);
        let side_tips: Vec<Id> =
            tips.iter().copied().filter(|&tip| !ancestors.contains(tip) && !descendants.contains(tip)).collect();
        let fingerprint = if side_tips.is_empty() {
            ChangeFingerprint::empty(repo, repo.parents(id)?.first().copied())
        } else {
            ChangeFingerprint::of_commit(repo, &self.roles, id)?
        };
        self.catalog.history.family(repo, &[id], &fingerprint, &side_tips)
    }
}
