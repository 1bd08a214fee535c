//! Finds a named commit among the ancestors of the fix, where it may have another hash.

use crate::base::error::Result;
use crate::data::Id;
use crate::engine::gather::case::Case;
use crate::repo::{Copies, CopyRule};

/// Returns the ancestor of the fix that a hash stands for: that very commit, or its cherry-pick on this branch.
pub fn in_own_history(fix: &Case<'_>, digits: &str) -> Result<Option<Id>> {
    let Some(named) = fix.repo.commit_named(digits) else { return Ok(None) };
    if fix.repo.dag().reaches(&[fix.parent], named)? {
        return Ok(Some(named));
    }
    Copies::nearest(fix.repo, named, &[fix.parent], &[CopyRule::ExactAuthorship, CopyRule::TrailerOfCopy])
}
