//! Finds what a named commit has become on a branch that may have it under another hash.

use super::fingerprint::ChangeFingerprint;
use super::history::SearchedHistory;
use super::rules::{CopyRule, is_same_hash, named_sources};
use super::search::Copies;
use crate::base::error::Result;
use crate::data::{FileRoles, Id};
use crate::repo::Repo;
use crate::text::message::{may_name_pick_or_revert, quotes_subject};

/// A copy that one of these rules finds needs no look at the rest of the history, nor at any code.
const QUICK_RULES: [CopyRule; 3] = [CopyRule::Trailer, CopyRule::ChangeId, CopyRule::Authorship];
/// The nearest ancestors are searched in groups of this many, so that a recent copy costs few messages.
const COMMITS_PER_GROUP: usize = 500;

impl Copies {
    /// Returns the ancestor of the tips that stands for `original`: that very commit, or else a copy of it.
    /// Copies are searched for only when the commit itself is no ancestor.
    pub fn on_branch(repo: &Repo, roles: &FileRoles, original: Id, tips: &[Id]) -> Result<Option<Id>> {
        if repo.dag().reaches(tips, original)? {
            return Ok(Some(original));
        }
        let mut copies = Self::default();
        let mut ancestors = repo.recent_ancestors(tips).map(|commit| Ok(commit?.id));
        loop {
            let nearest_first = ancestors.by_ref().take(COMMITS_PER_GROUP).collect::<Result<Vec<Id>>>()?;
            if nearest_first.is_empty() {
                break;
            }
            copies.add(repo, nearest_first.iter().copied())?;
            let evident = copies.of(repo, original, &QUICK_RULES)?;
            if let Some(&nearest) = nearest_first.iter().find(|id| evident.contains(id)) {
                return Ok(Some(nearest));
            }
        }
        // A picked source may be the merge that brought the original, so its history must be known too.
        let searched_tips = [tips, &[original], &copies.outside_sources].concat();
        let fingerprint = ChangeFingerprint::of_commit(repo, roles, original)?;
        let family =
            SearchedHistory::limited_to(copies, searched_tips).family(repo, &[original], &fingerprint, tips)?;
        Ok(tips.iter().find_map(|&tip| family.live_copy(tip).or_else(|| family.any_copy_in(tip))))
    }

    /// Returns the nearest ancestor of the tips that calls itself a copy of the commit with this hash. It serves when
    /// the clone lacks that commit, as a clone of one stable branch does.
    pub fn nearest_pick_of(repo: &Repo, digits: &str, tips: &[Id]) -> Result<Option<Id>> {
        repo.find_recent_ancestor(tips, |commit| {
            Ok(may_name_pick_or_revert(&commit.message)
                && named_sources(commit).iter().any(|source| is_same_hash(source, digits)))
        })
    }

    /// Returns the nearest ancestor of the tips whose subject holds this one, and that is no revert. That is all there
    /// is to go by when the original is known only from a quotation.
    pub fn nearest_with_subject(repo: &Repo, subject: &str, tips: &[Id]) -> Result<Option<Id>> {
        repo.find_recent_ancestor(tips, |candidate| {
            let own = candidate.subject_line();
            Ok(own.contains(subject) && quotes_subject(subject, &own) && !own.starts_with("Revert \""))
        })
    }
}
