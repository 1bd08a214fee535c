//! Finds the release in which users first met a bug. This serves totals over thousands of fixes, so it goes by history
//! and reads no release's code.

use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use crate::base::error::Result;
use crate::data::{Id, RefFilter};
use crate::repo::{CommitSet, CopyRule, Repo};

/// A title that more commits share than this says nothing of any of them.
const MOST_NAMESAKES: usize = 20;
/// These rules need no walk through a file's history, which would be too slow for thousands of fixes.
const COPY_RULES: [CopyRule; 4] = [
    CopyRule::Trailer,
    CopyRule::ChangeId,
    CopyRule::TitleAndTime { most_namesakes: MOST_NAMESAKES },
    CopyRule::TitleAndLines { most_namesakes: MOST_NAMESAKES },
];

/// The release in which a bug first reached users.
#[deprecated(note = "rename: FirstRelease")]
pub enum Shipped {
    /// This tag is the oldest with the culprit and without the fix.
    In(String),
    /// No release has the culprit without the fix.
    Never,
}

/// Tells, for each fix of a range, in which release its bug first appeared.
#[deprecated(note = "rename: FirstReleaseFinder")]
pub struct Shipping {
    /// Its references are the tags, oldest first.
    catalog: Catalog,
    /// The commits after which the range of fixes starts.
    range_starts: Vec<Id>,
}

impl Shipping {
    pub fn new(repo: &Repo, filter: &RefFilter, range_starts: &[Id]) -> Result<Self> {
        let mut tags = repo.tags(filter)?;
        let tagged_commits: Vec<Id> = tags.iter().map(|tag| tag.commit).collect();
        // Tags are ordered by ancestry and then by date. Those of one commit stay in version order.
        let newest_first = repo.dag().range(&tagged_commits, &[])?;
        let positions: FxHashMap<Id, usize> = newest_first.into_iter().rev().zip(0..).collect();
        tags.sort_by_key(|tag| positions[&tag.commit]);
        Ok(Self { catalog: Catalog::of(repo, tags, range_starts)?, range_starts: range_starts.to_vec() })
    }

    /// Tells whether a copy of the fix, made on another branch, came before the range.
    #[deprecated(note = "rename: was_fixed_before_range")]
    pub fn starts_have(&self, repo: &Repo, fix: Id) -> Result<bool> {
        if self.range_starts.is_empty() {
            return Ok(false);
        }
        let graph = &self.catalog.graph;
        for copy in self.catalog.copies.of(repo, fix, &COPY_RULES)? {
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
    pub fn first(&self, repo: &Repo, culprit: Id, fix: Option<Id>) -> Result<Option<Shipped>> {
        if self.catalog.references.is_empty() || repo.is_shallow_boundary(culprit) {
            return Ok(None);
        }
        let with_bug = self.descendants_of_copies(repo, culprit)?;
        let with_fix = match fix {
            Some(fix) => self.descendants_of_copies(repo, fix)?,
            None => Vec::new(),
        };
        let mut tags = self.catalog.references.iter();
        let first = tags.find(|tag| any_contains(&with_bug, tag.commit) && !any_contains(&with_fix, tag.commit));
        Ok(Some(first.map_or(Shipped::Never, |tag| Shipped::In(tag.name.clone()))))
    }

    /// Returns the descendants of a commit and those of each of its copies.
    fn descendants_of_copies(&self, repo: &Repo, id: Id) -> Result<Vec<CommitSet<'_>>> {
        let copies = self.catalog.copies.of(repo, id, &COPY_RULES)?;
        Ok(copies.into_iter().chain([id]).map(|copy| self.catalog.graph.descendants(copy)).collect())
    }
}

fn any_contains(sets: &[CommitSet<'_>], commit: Id) -> bool {
    sets.iter().any(|set| set.contains(commit))
}
