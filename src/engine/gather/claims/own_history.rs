//! Finds a named commit among the ancestors of the fix, where it may have another hash.

use crate::base::error::Result;
use crate::data::Id;
use crate::engine::gather::fix::PreparedFix;
use crate::repo::Copies;

/// Returns the ancestor of the fix that a hash stands for: that very commit, or its copy on this branch.
pub fn in_own_history(fix: &PreparedFix<'_>, digits: &str) -> Result<Option<Id>> {
    let Some(named) = fix.repo.commit_named(digits) else { return Ok(None) };
    Copies::on_branch(fix.repo, &fix.options.roles, named, &[fix.parent])
}

/// Does the same for a hash that the message blames or reverts, which is worth a search even if the clone lacks that
/// commit. Messages merely mention too many foreign hashes for that.
pub fn blamed_in_own_history(fix: &PreparedFix<'_>, digits: &str) -> Result<Option<Id>> {
    match fix.repo.commit_named(digits) {
        Some(_) => in_own_history(fix, digits),
        None => Copies::nearest_pick_of(fix.repo, digits, &[fix.parent]),
    }
}
