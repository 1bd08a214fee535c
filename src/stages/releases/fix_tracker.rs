//! Tells whether a commit has one fix, which may be a merge whose commits a branch took one by one.

use super::catalog::TrackingContext;
use super::change_tracker::ChangeTracker;
use super::presence::Presence;
use crate::base::error::Result;
use crate::data::{Fix, Id, UnsureReason};

/// A merge of more commits than this is tracked only as a whole.
const MAX_PARTS: usize = 50;

/// Tracks one fix as a whole and, if it is a merge, each of the commits that it brings.
pub struct FixTracker<'a> {
    context: TrackingContext<'a>,
    /// The fix's commit, or `None` when it is uncommitted or does not exist yet.
    pub id: Option<Id>,
    pub whole: ChangeTracker<'a>,
    parts: Vec<ChangeTracker<'a>>,
}

impl<'a> FixTracker<'a> {
    pub fn new(context: TrackingContext<'a>, fix: &Fix) -> Result<Self> {
        let mut parts = Vec::new();
        for id in merged_commits(context, fix)? {
            if context.repo.parents(id)?.len() == 1 {
                parts.push(ChangeTracker::of_fix(context, &context.repo.fix(id)?)?);
            }
        }
        Ok(Self { context, id: fix.id, whole: ChangeTracker::of_fix(context, fix)?, parts })
    }

    /// Returns a tracker for a bug that has no fix yet. Every commit lacks that fix.
    pub fn of_future_fix(context: TrackingContext<'a>, buggy_commit: Option<Id>) -> Result<Self> {
        Ok(Self { context, id: None, whole: ChangeTracker::of_future_fix(context, buggy_commit)?, parts: Vec::new() })
    }

    /// Tells whether the tip has the fix. More than half of a merge's commits count as the whole, unless the tip's
    /// code plainly lacks one of the others.
    pub fn presence(&mut self, tip: Id) -> Result<Presence> {
        if self.whole.family.live_copy(tip).is_some() || self.whole.family.last_revert_in(tip).is_some() {
            return self.whole.fix_in(tip);
        }
        let mut copies = Vec::new();
        let mut plainly_lacks_a_part = false;
        for part in &mut self.parts {
            match part.fix_in(tip)? {
                Presence::Has(copy) => copies.push(copy),
                Presence::Lacks => plainly_lacks_a_part |= part.fingerprint.compare(tip)?.mostly_lacks_change(),
                Presence::Unsure { .. } => copies.extend(part.family.live_copy(tip)),
            }
        }
        if !plainly_lacks_a_part && 2 * copies.len() > self.parts.len() {
            let first_with_all = self.context.merge_point(&copies, Some(tip))?;
            return Ok(Presence::Has(first_with_all.unwrap_or(tip)));
        }
        let as_a_whole = self.whole.fix_in(tip)?;
        if as_a_whole == Presence::Lacks && !copies.is_empty() && 2 * copies.len() >= self.parts.len() {
            let why = UnsureReason::PartOfMerge { has: copies.len(), of: self.parts.len() };
            return Ok(Presence::Unsure { why, by_history: false });
        }
        Ok(as_a_whole)
    }

    /// Returns every commit known to do what the fix, or one of its parts, does.
    pub fn copies(&self) -> Vec<Id> {
        self.changes().flat_map(|change| change.family.copies()).collect()
    }

    /// Returns the tracker of the whole fix, and then those of its parts.
    pub(super) fn changes(&self) -> impl Iterator<Item = &ChangeTracker<'a>> {
        std::iter::once(&self.whole).chain(&self.parts)
    }
}

/// Returns the commits that a merge brings, or none when the fix is no merge or brings too many.
fn merged_commits(context: TrackingContext<'_>, fix: &Fix) -> Result<Vec<Id>> {
    if fix.parents.len() < 2 {
        return Ok(Vec::new());
    }
    let (first_parent, merged_parents) = fix.parents.split_at(1);
    let commits = context.repo.dag().range(merged_parents, first_parent)?;
    Ok(if commits.len() <= MAX_PARTS { commits } else { Vec::new() })
}
