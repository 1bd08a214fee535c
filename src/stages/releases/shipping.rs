//! The release in which users first met a bug. This serves totals over thousands of fixes, so it goes by history
//! and reads no release's code.

use rustc_hash::FxHashMap;

use super::Catalog;
use super::graph::Commits;
use super::patches::{repeats_half_of, shares_a_file_name};
use crate::base::error::Result;
use crate::data::{Id, RefFilter};
use crate::repo::Repo;
use crate::text::message::Claims;

/// A title that more commits share says nothing of any of them.
const MOST_NAMESAKES: usize = 20;

pub enum Shipped {
    In(String),
    /// No release has the culprit without the fix.
    Never,
}

pub struct Shipping {
    /// Its references are the tags, oldest first.
    catalog: Catalog,
    starts: Vec<Id>,
}

impl Shipping {
    pub fn new(repo: &Repo, filter: &RefFilter, starts: &[Id]) -> Result<Self> {
        let mut tags = repo.tags(filter)?;
        // By ancestry and then by date. Tags of one commit stay in version order.
        let order = repo.range(&tags.iter().map(|tag| tag.commit).collect::<Vec<_>>(), &[])?;
        let ages: FxHashMap<Id, usize> = order.into_iter().rev().zip(0..).collect();
        tags.sort_by_key(|tag| ages[&tag.commit]);
        Ok(Self { catalog: Catalog::of(repo, tags, starts)?, starts: starts.to_vec() })
    }

    /// Whether a copy of the fix, made on another branch, came before the range.
    pub fn starts_have(&self, repo: &Repo, fix: Id) -> Result<bool> {
        if self.starts.is_empty() {
            return Ok(false);
        }
        for copy in self.copies(repo, fix)? {
            let descendants = self.catalog.graph.descendants(copy);
            // A copy in the fix's own past must have been undone, or the fix would have had nothing to do.
            if self.starts.iter().any(|&start| descendants.contains(start))
                && !self.catalog.graph.reaches(repo, fix, copy)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` when there are no releases, or too little history to tell.
    pub fn first(&self, repo: &Repo, culprit: Id, fix: Option<Id>) -> Result<Option<Shipped>> {
        if self.catalog.references.is_empty() || repo.is_shallow_boundary(culprit) {
            return Ok(None);
        }
        let spread = |id: Id| -> Result<Vec<Commits<'_>>> {
            Ok(self.copies(repo, id)?.into_iter().chain([id]).map(|id| self.catalog.graph.descendants(id)).collect())
        };
        let (bug, remedy) = (spread(culprit)?, fix.map(spread).transpose()?.unwrap_or_default());
        let has = |copies: &[Commits<'_>], tag: Id| copies.iter().any(|descendants| descendants.contains(tag));
        let first = self.catalog.references.iter().find(|tag| has(&bug, tag.commit) && !has(&remedy, tag.commit));
        Ok(Some(first.map_or(Shipped::Never, |tag| Shipped::In(tag.name.clone()))))
    }

    /// The same change under other ids: by a cherry-pick line, a Change-Id, or the title and the changed lines.
    fn copies(&self, repo: &Repo, id: Id) -> Result<Vec<Id>> {
        let (catalog, commit, own) = (&self.catalog, repo.commit(id)?, id.to_string());
        let originals = Claims::parse(&commit.message).picked_from;
        let mut copies: Vec<Id> =
            originals.iter().chain([&own.as_str()]).flat_map(|digits| catalog.picks_of(digits)).collect();
        copies.extend(originals.iter().filter_map(|digits| repo.commit_named(digits)));
        copies.extend(catalog.same_change_id(&commit));
        let namesakes = catalog.same_title(&commit);
        for &twin in if namesakes.len() <= MOST_NAMESAKES { namesakes } else { &[] } {
            let is_same_work = || catalog.same_authorship(&commit).contains(&twin);
            if twin != id && shares_a_file_name(repo, twin, id)? && (is_same_work() || repeats_half_of(repo, twin, id)?)
            {
                copies.push(twin);
            }
        }
        copies.retain(|&copy| copy != id);
        Ok(copies)
    }
}
