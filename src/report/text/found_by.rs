//! The words that say how a candidate was found.

use crate::data::{Basis, Candidate, FoundBy};

/// Two ways to say how a candidate was found.
pub struct FoundByWording {
    /// These words end the single line of a candidate that is not the answer.
    pub brief: &'static str,
    /// These words fill the field `Found by`.
    pub full: &'static str,
}

/// Returns the words for a candidate, or `None` when there is nothing to explain, because plain blame or the user
/// names it.
pub fn found_by_wording(candidate: &Candidate) -> Option<FoundByWording> {
    if let Some(wording) = wording_without_fix(candidate) {
        return Some(wording);
    }
    if candidate.basis == Basis::Assumed {
        return None;
    }
    let (brief, full) = match candidate.found_by {
        FoundBy::Revert => ("reverted", "the fix reverts it"),
        FoundBy::Declared => ("declared", "declared in the fix's message"),
        _ if candidate.classic_szz_hit => return None,
        FoundBy::Blame => return None,
        FoundBy::Reroute => ("touched these lines earlier", "tracing past what plain blame names"),
        FoundBy::Context => ("touched code nearby", "blame of the code around the fix"),
        FoundBy::BlameAncestor => ("changed the file earlier", "the older history of the fixed files"),
        FoundBy::FixAncestor => ("changed the same file", "the history of the fixed files"),
        FoundBy::Search => ("found by a search", "a search for the fix's names and words"),
        FoundBy::Agent => ("named by the model", "a language model"),
        FoundBy::Test => ("found by the test", "the test alone"),
    };
    Some(FoundByWording { brief, full })
}

/// Returns other words where the usual ones would speak of a fix that does not exist yet.
fn wording_without_fix(candidate: &Candidate) -> Option<FoundByWording> {
    let lacks_fix = candidate.doubts.iter().any(|doubt| doubt.lacks_fix());
    if !lacks_fix || candidate.classic_szz_hit {
        return None;
    }
    let (brief, full) = match candidate.found_by {
        FoundBy::Context => ("touched code nearby", "blame of the code around the lines"),
        FoundBy::FixAncestor => ("changed the same file", "the history of their files"),
        FoundBy::Search => ("found by a search", "a search of recent and related commits"),
        _ => return None,
    };
    Some(FoundByWording { brief, full })
}
