//! Tells whether a commit has all that it takes to be rid of one bug, for which an advisory may list several fixes.

use super::catalog::TrackingContext;
use super::change_tracker::ChangeTracker;
use super::fix_tracker::FixTracker;
use super::presence::Presence;
use crate::base::error::Result;
use crate::data::{Id, Subject, UnsureReason};

/// The fixes of one bug, grouped into the sets of which any one is enough.
pub struct BugFixes<'a> {
    context: TrackingContext<'a>,
    fixes: Vec<FixTracker<'a>>,
    /// Each set holds positions in `fixes`. A commit is rid of the bug when it has every fix of one set.
    sufficient_sets: Vec<Vec<usize>>,
    /// The position of the fix whose culprits are asked about.
    analysed_position: usize,
}

impl<'a> BugFixes<'a> {
    /// `advisory_fixes` are all the fixes of an advisory. They count only if the subject is one of them.
    pub fn new(context: TrackingContext<'a>, subject: &Subject, advisory_fixes: &[Id]) -> Result<Self> {
        let position_in_advisory = advisory_fixes.iter().position(|&id| Some(id) == subject.fix_id());
        let mut fixes = Vec::new();
        if position_in_advisory.is_some() {
            for &id in advisory_fixes {
                fixes.push(FixTracker::new(context, &context.repo.fix(id)?)?);
            }
        } else if let Some(fix) = subject.fix() {
            fixes.push(FixTracker::new(context, fix)?);
        } else {
            fixes.push(FixTracker::of_future_fix(context, subject.buggy_commit())?);
        }
        let sufficient_sets = sufficient_sets(context, &fixes)?;
        Ok(Self { context, fixes, sufficient_sets, analysed_position: position_in_advisory.unwrap_or(0) })
    }

    /// Returns the tracker of the fix whose culprits are asked about.
    pub fn analysed_fix(&self) -> &ChangeTracker<'a> {
        &self.fixes[self.analysed_position].whole
    }

    /// Returns the trackers of all the fixes and of their parts.
    pub fn changes(&self) -> impl Iterator<Item = &ChangeTracker<'a>> {
        self.fixes.iter().flat_map(FixTracker::changes)
    }

    /// Tells whether the tip has a whole set of fixes. If so, the answer names the commit that completed the set.
    pub fn presence(&mut self, tip: Id) -> Result<Presence> {
        let by_fix = self.fixes.iter_mut().map(|fix| fix.presence(tip)).collect::<Result<Vec<_>>>()?;
        let mut best = Presence::Lacks;
        for set in &self.sufficient_sets {
            let in_set: Vec<Presence> = set.iter().map(|&position| by_fix[position]).collect();
            if let Some(copies) = in_set.iter().map(|presence| presence.since()).collect::<Option<Vec<Id>>>() {
                let first_with_all = self.context.merge_point(&copies, Some(tip))?;
                return Ok(Presence::Has(first_with_all.unwrap_or(tip)));
            }
            if !in_set.contains(&Presence::Lacks) {
                best = in_set.into_iter().find(|presence| matches!(presence, Presence::Unsure { .. })).unwrap_or(best);
            }
        }
        Ok(best)
    }

    /// Looks for fixed files that the tip has under other names.
    pub fn find_renamed_files_in(&self, tip: Id) -> Result<()> {
        self.fixes.iter().try_for_each(|fix| fix.whole.fingerprint.find_renamed_files_in(tip))
    }

    /// Returns why a tip with the bug and without its fixes may yet be sound. That takes a set in which every fix that
    /// the tip lacks is in doubt.
    pub fn doubt_about(&self, tip: Id) -> Result<Option<UnsureReason>> {
        for set in &self.sufficient_sets {
            let fixes = set.iter().map(|&position| &self.fixes[position].whole);
            let lacked = fixes.filter(|fix| fix.family.live_copy(tip).is_none());
            let doubts = lacked.map(|fix| fix.doubt_about(tip)).collect::<Result<Vec<_>>>()?;
            if !doubts.is_empty() && doubts.iter().all(Option::is_some) {
                return Ok(doubts[0]);
            }
        }
        Ok(None)
    }

    /// Returns the commits known to complete a set of fixes, whether or not a ref that counts has them.
    pub fn completing_commits(&self) -> Result<Vec<Id>> {
        let repo = self.context.repo;
        let mut completing = Vec::new();
        for set in &self.sufficient_sets {
            if let [only] = set[..] {
                completing.extend(self.fixes[only].whole.family.copies());
                continue;
            }
            let ids: Vec<Id> = set.iter().filter_map(|&position| self.fixes[position].id).collect();
            let reached_by_each = repo.dag().targets_reached(&ids, &ids)?;
            let last_fix = reached_by_each.iter().position(|reached| reached.len() == ids.len()).map(|last| ids[last]);
            completing.extend(last_fix.or(self.context.merge_point(&ids, None)?));
        }
        Ok(completing)
    }
}

/// Returns, without repeats, each fix's position together with those of the fixes that go with it.
fn sufficient_sets(context: TrackingContext<'_>, fixes: &[FixTracker<'_>]) -> Result<Vec<Vec<usize>>> {
    let mut sets = Vec::new();
    for (position, fix) in fixes.iter().enumerate() {
        let mut set = Vec::new();
        for (other_position, other) in fixes.iter().enumerate() {
            if position == other_position || go_together(context, fix, other)? {
                set.push(other_position);
            }
        }
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    Ok(sets)
}

/// Tells whether two fixes are both needed: one follows the other, or a merge keeps both. Fixes that never meet are
/// each enough for their own branch.
fn go_together(context: TrackingContext<'_>, first: &FixTracker<'_>, second: &FixTracker<'_>) -> Result<bool> {
    let repo = context.repo;
    let Some(first_id) = first.id else { return Ok(true) };
    let Some(second_id) = second.id else { return Ok(true) };
    let graph = context.graph_including(&[first_id, second_id])?;
    if graph.reaches(repo, first_id, second_id)? || graph.reaches(repo, second_id, first_id)? {
        return Ok(true);
    }
    let Some(merge) = graph.merge_point(repo, &[first_id, second_id], None)? else { return Ok(false) };
    Ok(first.whole.fingerprint.compare(merge)?.is_applied() && second.whole.fingerprint.compare(merge)?.is_applied())
}
