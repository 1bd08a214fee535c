//! Fixes whose culprits are known, with everything that names a culprit taken out of the message.

use crate::base::error::Result;
use crate::data::{Fix, Id, Options, Subject};
use crate::engine::gather::symptom_before_fix;
use crate::repo::Repo;
use crate::text::message::{NamedCommits, is_reapply, scrub};

/// A fix on which a method can be examined: its culprits are known, and hidden from the method.
#[derive(Clone)]
pub struct LabelledFix {
    pub fix: Fix,
    pub culprits: Vec<Id>,
}

impl LabelledFix {
    /// Labels a fix, and removes its issues and every mention of the culprits from it.
    pub fn new(repo: &Repo, fix: Fix, culprits: Vec<Id>) -> Result<Self> {
        let mut culprit_subjects = Vec::new();
        for &id in &culprits {
            culprit_subjects.push((id, repo.commit(id)?.subject_line()));
        }
        let message = scrub(&fix.message, &culprit_subjects);
        Ok(Self { fix: Fix { message, issues: Vec::new(), ..fix }, culprits })
    }

    /// Returns the commit as a labelled fix, if its message declares culprits that are its ancestors. A merge gives `None`,
    /// and so does a revert or a reapplied commit, which would give the answer away.
    pub fn declared_by(repo: &Repo, id: Id) -> Result<Option<Self>> {
        let fix = repo.fix(id)?;
        let claims = NamedCommits::parse(&fix.message);
        if fix.parents.len() != 1 || claims.is_revert() || is_reapply(&fix.message) {
            return Ok(None);
        }
        let mut culprits = Vec::new();
        for culprit in claims.culprits.iter().filter_map(|digits| repo.commit_named(digits)) {
            if !culprits.contains(&culprit) && repo.dag().reaches(&fix.parents, culprit)? {
                culprits.push(culprit);
            }
        }
        if culprits.is_empty() { Ok(None) } else { Self::new(repo, fix, culprits).map(Some) }
    }

    /// Returns the bug as `-L` would meet it before it was fixed: as the lines that the fix changes.
    ///
    /// A user is often vague, naming whole functions and sometimes what is wrong with them, and `is_vague` imitates that.
    /// A fix that cannot be read is returned as it is, and reports its fault when it is analysed.
    pub fn as_unfixed_lines(&self, repo: &Repo, options: &Options, is_vague: bool) -> Subject {
        let description = if is_vague && self.is_in_described_half() { self.fix.subject_line() } else { String::new() };
        match symptom_before_fix(repo, options, &self.fix, is_vague) {
            Ok(lines) => lines.with_message(description),
            Err(_) => Subject::Fix(self.fix.clone()),
        }
    }

    /// Tells whether this fix is in the half that comes with a description. A byte of its hash decides, so that every run
    /// chooses the same half.
    fn is_in_described_half(&self) -> bool {
        self.fix.id.is_some_and(|id| id.as_bytes()[1] % 2 == 0)
    }
}
