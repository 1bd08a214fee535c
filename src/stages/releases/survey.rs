//! Judges every tag and branch for one possible culprit, and writes the lists that the report shows.

use super::affected_commits::affected_commits;
use super::bug_fixes::BugFixes;
use super::catalog::{RefCatalog, TrackingContext};
use super::change_tracker::ChangeTracker;
use super::presence::Presence;
use super::ref_status::RefStatus;
use super::tag_set::TagSet;
use crate::base::error::Result;
use crate::data::{BugOrigin, Candidate, CopyOrRevert, Id, Releases, UndecidedRef};
use crate::repo::{ChangeEffect, Reference, Repo};

/// Knows which refs have a bug's fixes, which is the same for all its candidates, and judges the refs for each of those.
pub struct RefSurvey<'a> {
    context: TrackingContext<'a>,
    fixes: BugFixes<'a>,
    /// Whether each ref of the catalog has the fixes, in the catalog's order.
    fix_presences: Vec<Presence>,
}

/// Where every ref stands if one candidate is the culprit, or if the culprit is not known.
pub struct JudgedRefs<'a> {
    culprit: Option<ChangeTracker<'a>>,
    origin: BugOrigin,
    /// These are in the catalog's order.
    statuses: Vec<RefStatus>,
}

impl JudgedRefs<'_> {
    pub fn affected_tags(&self, catalog: &RefCatalog) -> TagSet {
        TagSet::of(catalog.tags(), |position| self.statuses[position] == RefStatus::Affected)
    }

    pub fn unsure_tags(&self, catalog: &RefCatalog) -> TagSet {
        TagSet::of(catalog.tags(), |position| matches!(self.statuses[position], RefStatus::Unsure { .. }))
    }
}

impl<'a> RefSurvey<'a> {
    pub fn new(context: TrackingContext<'a>, mut fixes: BugFixes<'a>) -> Result<Self> {
        let fix_presences = context.catalog.tips.iter().map(|&tip| fixes.presence(tip)).collect::<Result<_>>()?;
        Ok(Self { context, fixes, fix_presences })
    }

    /// Judges each ref by its code and its history, which costs a search for the candidate's copies.
    pub fn judge(&mut self, candidate: Option<&Candidate>) -> Result<JudgedRefs<'a>> {
        let catalog = self.context.catalog;
        let mut culprit = match candidate {
            Some(candidate) => Some(ChangeTracker::of_culprit(self.context, candidate, self.fixes.analysed_fix())?),
            None => None,
        };
        let mut statuses = Vec::new();
        for (&tip, fix_presence) in catalog.tips.iter().zip(&mut self.fix_presences) {
            statuses.push(RefStatus::judge(tip, &mut self.fixes, fix_presence, culprit.as_mut())?);
        }
        Ok(JudgedRefs { culprit, origin: bug_origin(self.context.repo, candidate)?, statuses })
    }

    /// Returns the tags that descend from a candidate and lack the fix. This is a cheap estimate of its affected tags,
    /// which misses those that have only a copy of it.
    pub fn unfixed_descendants(&self, candidate: &Candidate) -> Result<TagSet> {
        let catalog = self.context.catalog;
        let descendants = catalog.history.graph.whole(self.context.repo)?.descendants(candidate.local_id());
        Ok(TagSet::of(catalog.tags(), |position| {
            self.fix_presences[position] == Presence::Lacks && descendants.contains(catalog.tips[position])
        }))
    }

    pub fn fixed_tags(&self) -> TagSet {
        TagSet::of(self.context.catalog.tags(), |position| self.fix_presences[position].since().is_some())
    }

    /// Returns the lists that the report shows.
    pub fn releases(&self, judged: &JudgedRefs<'_>) -> Result<Releases> {
        let catalog = self.context.catalog;
        let JudgedRefs { culprit, origin, statuses } = judged;
        let (tag_statuses, branch_statuses) = statuses.split_at(catalog.tags().len());
        // Where a shallow clone ends, the bug may be older than its culprit seems.
        let known_start = if *origin == BugOrigin::ShallowBoundary { None } else { culprit.as_ref() };
        Ok(Releases {
            origin: *origin,
            affected: judged.affected_tags(catalog).runs(catalog.tags()),
            fixed: first_fixed_tags(catalog.tags(), tag_statuses),
            unfixed_branches: affected_branches(catalog.branches(), branch_statuses),
            unsure: undecided_refs(catalog, statuses),
            copies_and_reverts: self.copies_and_reverts(culprit.as_ref()),
            affected_commits: affected_commits(self.context, &self.fixes, known_start, statuses)?,
            certainty: None,
        })
    }

    /// Lists the copies and reverts of the culprit, and then those of the fixes. A fix that undoes its culprit exactly
    /// is not listed as a revert of it, nor the culprit as a revert of the fix.
    fn copies_and_reverts(&self, culprit: Option<&ChangeTracker<'_>>) -> Vec<CopyOrRevert> {
        let catalog = self.context.catalog;
        let is_a_fix = |id: Id| self.fixes.changes().any(|fix| fix.family.has_copy(id));
        let is_the_culprit = |id: Id| culprit.is_some_and(|culprit| culprit.family.has_copy(id));
        let mut listed = Vec::new();
        if let Some(culprit) = culprit {
            listed = describe_family(catalog, culprit, TrackedChange::Culprit);
            listed.retain(|entry| !(entry.reverts && is_a_fix(entry.id)));
        }
        for entry in self.fixes.changes().flat_map(|fix| describe_family(catalog, fix, TrackedChange::Fix)) {
            let is_listed = listed.iter().any(|known| known.of_fix && known.id == entry.id);
            if !(is_listed || (entry.reverts && is_the_culprit(entry.id))) {
                listed.push(entry);
            }
        }
        listed
    }
}

/// Which of a bug's two changes a tracker follows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TrackedChange {
    Culprit,
    Fix,
}

/// Describes each copy and each revert of a change, with a ref that has it. The change itself is left out.
fn describe_family(catalog: &RefCatalog, tracker: &ChangeTracker<'_>, change: TrackedChange) -> Vec<CopyOrRevert> {
    let mut entries = Vec::new();
    for member in tracker.family.members() {
        let Some(matched_by) = member.matched_by else { continue };
        let has_member = |reference: &&Reference| member.is_reached_by(reference.commit);
        // Topic branches, such as a bot's, have longer names than the branch that they start from.
        let branch = catalog.branches().iter().filter(has_member).min_by_key(|branch| branch.name.matches('/').count());
        let found_on = branch.or_else(|| catalog.tags().iter().find(has_member));
        entries.push(CopyOrRevert {
            id: member.id,
            of_fix: change == TrackedChange::Fix,
            reverts: member.effect == ChangeEffect::Reverts,
            matched_by,
            found_on: found_on.map(|reference| reference.name.clone()),
        });
    }
    entries
}

fn bug_origin(repo: &Repo, candidate: Option<&Candidate>) -> Result<BugOrigin> {
    Ok(match candidate.map(Candidate::local_id) {
        None => BugOrigin::Unknown,
        Some(id) if repo.is_shallow_boundary(id) => BugOrigin::ShallowBoundary,
        Some(id) if repo.parents(id)?.is_empty() => BugOrigin::FirstCommit,
        Some(_) => BugOrigin::Commit,
    })
}

/// Returns the first fixed tag of each line of releases. Such a tag is the first with its copy of the fix, or else it
/// follows an affected release.
fn first_fixed_tags(tags: &[Reference], statuses: &[RefStatus]) -> Vec<String> {
    let mut names = Vec::new();
    let mut copies_seen = Vec::new();
    let mut follows_affected = false;
    for (tag, &status) in tags.iter().zip(statuses) {
        if let RefStatus::Fixed(copy) = status {
            if follows_affected || !copies_seen.contains(&copy) {
                names.push(tag.name.clone());
            }
            if !copies_seen.contains(&copy) {
                copies_seen.push(copy);
            }
        }
        follows_affected = status == RefStatus::Affected;
    }
    names
}

fn affected_branches(branches: &[Reference], statuses: &[RefStatus]) -> Vec<String> {
    let affected = branches.iter().zip(statuses).filter(|&(_, &status)| status == RefStatus::Affected);
    affected.map(|(branch, _)| branch.name.clone()).collect()
}

fn undecided_refs(catalog: &RefCatalog, statuses: &[RefStatus]) -> Vec<UndecidedRef> {
    let mut undecided = Vec::new();
    for (position, (reference, &status)) in catalog.references.iter().zip(statuses).enumerate() {
        if let RefStatus::Unsure { why, .. } = status {
            undecided.push(UndecidedRef { name: reference.name.clone(), is_tag: position < catalog.tags().len(), why });
        }
    }
    undecided
}
