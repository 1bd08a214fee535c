//! Labelled fixes, with everything that names the culprit taken out of the message.

use crate::base::error::Result;
use crate::data::{Fix, Id, Options, Subject};
use crate::engine::gather::before_the_fix;
use crate::repo::Repo;
use crate::text::message::{Claims, is_reapply, scrub};

/// A fix whose culprits are known, and hidden.
#[derive(Clone)]
pub struct Labelled {
    pub fix: Fix,
    pub culprits: Vec<Id>,
}

impl Labelled {
    pub fn new(repo: &Repo, fix: Fix, culprits: Vec<Id>) -> Result<Self> {
        let named = culprits.iter().map(|&id| Ok((id, repo.commit(id)?.subject()))).collect::<Result<Vec<_>>>()?;
        Ok(Self { fix: Fix { message: scrub(&fix.message, &named), issues: Vec::new(), ..fix }, culprits })
    }

    /// As `-L` would meet the bug. A user is often `vague`, naming whole functions and sometimes what is wrong with
    /// them. A fix that cannot be read stays as it is, and reports its fault when it is analysed.
    pub fn unfixed(&self, repo: &Repo, options: &Options, vague: bool) -> Subject {
        let described = vague && self.fix.id.is_some_and(|id| id.as_bytes()[1] % 2 == 0);
        let message = if described { self.fix.subject() } else { String::new() };
        match before_the_fix(repo, options, &self.fix, vague) {
            Ok(lines) => lines.with_message(message),
            Err(_) => Subject::Fix(self.fix.clone()),
        }
    }

    /// The fix, if its message declares culprits that are its ancestors. A revert would give the answer away.
    pub fn declared_by(repo: &Repo, id: Id) -> Result<Option<Self>> {
        let fix = repo.fix(id)?;
        let claims = Claims::parse(&fix.message);
        if fix.parents.len() != 1 || claims.is_revert() || is_reapply(&fix.message) {
            return Ok(None);
        }
        let mut culprits = Vec::new();
        for culprit in claims.culprits.iter().filter_map(|digits| repo.commit_named(digits)) {
            if !culprits.contains(&culprit) && repo.reaches(&fix.parents, culprit)? {
                culprits.push(culprit);
            }
        }
        if culprits.is_empty() { Ok(None) } else { Self::new(repo, fix, culprits).map(Some) }
    }
}
