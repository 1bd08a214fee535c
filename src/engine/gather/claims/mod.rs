//! Culprits that are named rather than inferred: by the user, by the fix's message, or by its being a revert.

mod declared;
mod requests;
mod reverts;

pub use declared::{Declaration, Declarations, Form, Pointers, pointers};
pub use reverts::{claimed_reverts, silent_reverts};

use super::case::Case;
use crate::base::error::{Error, Result};
use crate::data::{Basis, Candidate, Evidence, EvidenceKind, FoundBy, Id};
use crate::text::message::Claims;

/// Ancestors searched for a reverted subject or the local copy of a named commit.
const SEARCHED_COMMITS: usize = 20_000;

pub fn assumed(case: &Case<'_>) -> Result<Vec<Candidate>> {
    let candidate = |id: &Id| {
        let short = id.to_hex_with_len(12);
        let absent = || Error::new(format!("--assume: neither {short} nor a copy of it comes before the fix"));
        let local = in_own_history(case, &id.to_string())?.ok_or_else(absent)?;
        let evidence = vec![Evidence::new(EvidenceKind::Assumed, "you named it with --assume")];
        Ok(Candidate { basis: Basis::Assumed, evidence, ..Candidate::new(case.repo.commit(local)?, FoundBy::Declared) })
    };
    case.options.assumed.iter().map(candidate).collect()
}

/// The ancestor of the fix that a hash names: that commit, or its cherry-pick on this branch.
fn in_own_history(case: &Case<'_>, digits: &str) -> Result<Option<Id>> {
    let repo = case.repo;
    let Some(named) = repo.commit_named(digits) else { return Ok(None) };
    if repo.reaches(&[case.parent], named)? {
        return Ok(Some(named));
    }
    let (original, digits) = (repo.commit(named)?, named.to_hex_with_len(7).to_string());
    find_ancestor(case, |commit| {
        let says_so = || {
            commit.message.contains(&digits)
                && Claims::parse(&commit.message).picked_from.iter().any(|source| source.starts_with(&digits))
        };
        (commit.author == original.author && commit.subject() == original.subject()) || says_so()
    })
}

fn find_ancestor(case: &Case<'_>, wanted: impl Fn(&crate::data::Commit) -> bool) -> Result<Option<Id>> {
    for step in case.repo.ancestors(&[case.parent]).take(SEARCHED_COMMITS) {
        let (id, _) = step?;
        if wanted(&*case.repo.commit(id)?) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}
