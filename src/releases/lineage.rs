//! Every commit that applies or undoes one change, and which refs are left with it.

use rustc_hash::FxHashSet;

use super::Catalog;
use crate::data::{Echo, Id, Match, Version};
use crate::error::Result;
use crate::repo::Repo;
use crate::text::lines::{hash, line_key};
use crate::text::message::Claims;

/// A change to more files than this is matched only by what messages say.
const PATCH_ID_FILES: usize = 200;

pub(super) struct Lineage {
    seeds: Vec<Id>,
    pub echoes: Vec<Echo>,
    /// For each of the catalog's refs, a copy of the change that it has and has not reverted.
    pub live_copy: Vec<Option<Id>>,
}

impl Lineage {
    pub fn trace(repo: &Repo, catalog: &Catalog, seeds: &[Id]) -> Result<Self> {
        let mut lineage =
            Self { seeds: seeds.to_vec(), echoes: Vec::new(), live_copy: vec![None; catalog.references.len()] };
        let Some(&local) = seeds.last() else { return Ok(lineage) };
        let same_patches = same_patches(repo, catalog, local)?;
        // In order of how much each kind of match proves.
        lineage.follow_messages(repo, catalog, false)?;
        same_patches.into_iter().for_each(|(id, reverts)| lineage.add(id, reverts, Match::PatchId));
        lineage.follow_messages(repo, catalog, true)?;
        lineage.settle(repo, catalog)?;
        Ok(lineage)
    }

    pub fn has_copy(&self, id: Id) -> bool {
        self.members().any(|member| member == (id, false))
    }

    /// Each with whether it undoes the change.
    fn members(&self) -> impl Iterator<Item = (Id, bool)> {
        self.seeds.iter().map(|&id| (id, false)).chain(self.echoes.iter().map(|echo| (echo.id, echo.reverts)))
    }

    fn add(&mut self, id: Id, reverts: bool, matched_by: Match) {
        if self.members().all(|(known, _)| known != id) {
            self.echoes.push(Echo { id, of_fix: false, reverts, matched_by, found_on: None });
        }
    }

    /// Copies of copies are copies, and reverts of reverts are too.
    fn follow_messages(&mut self, repo: &Repo, catalog: &Catalog, with_authorship: bool) -> Result<()> {
        let mut next = 0;
        while let Some((id, reverts)) = { self.members().nth(next) } {
            next += 1;
            let commit = repo.commit(id)?;
            let sources = Claims::parse(&commit.message).picked_from;
            let siblings =
                sources.iter().flat_map(|digits| repo.commit_named(digits).into_iter().chain(catalog.picks_of(digits)));
            catalog.picks_of(&id.to_string()).chain(siblings).for_each(|copy| self.add(copy, reverts, Match::Trailer));
            for &revert in catalog.reverts_of(id) {
                if undoes_some_of(repo, revert, id)? {
                    self.add(revert, !reverts, Match::Trailer);
                }
            }
            for &twin in catalog.same_authorship(&commit).iter().filter(|&&twin| with_authorship && twin != id) {
                // Imports from other systems give unrelated commits one date and message.
                if shares_a_file_name(repo, twin, id)? && !repo.reaches(&[id], twin)? {
                    self.add(twin, reverts, Match::Authorship);
                }
            }
        }
        Ok(())
    }

    /// A ref has the change when it reaches a copy from which none of the reverts that it reaches descends.
    fn settle(&mut self, repo: &Repo, catalog: &Catalog) -> Result<()> {
        let members: Vec<(Id, bool)> = self.members().collect();
        let ids: Vec<Id> = members.iter().map(|(id, _)| *id).collect();
        let reached = repo.targets_reached(&[catalog.tips(), ids.clone()].concat(), &ids)?;
        let (by_refs, by_members) = reached.split_at(catalog.references.len());
        for (live, has) in self.live_copy.iter_mut().zip(by_refs) {
            let undone = |copy: &usize| has.iter().any(|&other| members[other].1 && by_members[other].contains(copy));
            *live = has.iter().find(|&copy| !members[*copy].1 && !undone(copy)).map(|&copy| ids[copy]);
        }
        for (member, echo) in (self.seeds.len()..).zip(&mut self.echoes) {
            let mut branches_first = (catalog.tags..by_refs.len()).chain(0..catalog.tags);
            echo.found_on = branches_first
                .find(|&reference| by_refs[reference].contains(&member))
                .map(|reference| catalog.references[reference].name.clone());
        }
        Ok(())
    }
}

fn shares_a_file_name(repo: &Repo, one: Id, other: Id) -> Result<bool> {
    let (ours, theirs) = (repo.changes(one)?, repo.changes(other)?);
    let names: FxHashSet<&[u8]> = ours.iter().map(|change| change.path().file_name()).collect();
    Ok(theirs.iter().any(|change| names.contains(change.path().file_name())))
}

/// Whether a commit that claims to revert another takes back most of its lines. A partial revert leaves the bug there.
fn undoes_some_of(repo: &Repo, revert: Id, reverted: Id) -> Result<bool> {
    if repo.changes(reverted)?.len() > PATCH_ID_FILES {
        return shares_a_file_name(repo, revert, reverted);
    }
    let (ours, theirs) = (changed_lines(repo, revert)?, changed_lines(repo, reverted)?);
    let undone: FxHashSet<(u64, bool)> = ours.into_iter().map(|(line, added)| (line, !added)).collect();
    Ok(!undone.is_empty() && 4 * theirs.iter().filter(|line| undone.contains(line)).count() >= 3 * theirs.len())
}

/// A hash of each changed line and its file, with whether it is added. Like git's patch id, it is blind to whitespace
/// and line numbers; unlike it, also to context, which differs most on old branches.
fn changed_lines(repo: &Repo, commit: Id) -> Result<Vec<(u64, bool)>> {
    let (changes, mut lines) = (repo.changes(commit)?, Vec::new());
    repo.prefetch_changes(changes.iter())?;
    for change in changes.iter() {
        let (diff, file) = (repo.file_diff(change)?, hash(change.path().bytes()));
        lines.extend(diff.removed_lines().map(|line| (file ^ line_key(diff.before.line(line)), false)));
        lines.extend(diff.added_lines().map(|line| (file ^ line_key(diff.after.line(line)), true)));
    }
    lines.sort_unstable();
    Ok(lines)
}

/// The commits, not before this one, whose patch is the same or (with `true`) the exact inverse.
fn same_patches(repo: &Repo, catalog: &Catalog, id: Id) -> Result<Vec<(Id, bool)>> {
    let changes = repo.changes(id)?;
    // Every copy is in the history of any one of the files.
    let Some(witness) = changes
        .iter()
        .filter(|_| changes.len() <= PATCH_ID_FILES)
        .find(|change| change.old.is_some() && change.new.is_some())
    else {
        return Ok(Vec::new());
    };
    let (own, size) = (changed_lines(repo, id)?, |diff: crate::repo::FileDiff| {
        diff.removed_lines().count() + diff.added_lines().count()
    });
    let mut inverse: Vec<(u64, bool)> = own.iter().map(|&(line, added)| (line, !added)).collect();
    inverse.sort_unstable();
    let own_size = size(repo.file_diff(witness)?);
    let mut seen: FxHashSet<Id> = repo.ancestors(&[id]).map(|step| Ok(step?.0)).collect::<Result<_>>()?;
    let mut pending = Vec::new();
    for tip in catalog.tips().into_iter().filter(|tip| !seen.contains(tip)) {
        pending.extend(repo.file_at(tip, witness.path())?.map(|file| Version::of(tip, &file)));
    }
    repo.prefetch_histories(&pending)?;
    let mut found = Vec::new();
    while let Some(version) = pending.pop() {
        let revision = repo.last_change(&version)?;
        let other = revision.version.commit;
        if !seen.insert(other) {
            continue;
        }
        pending.extend(revision.parents.iter().cloned());
        if own_size > 0
            && size(repo.file_diff(&revision.change())?) == own_size
            && repo.parents(other)?.len() == 1
            && repo.changes(other)?.len() == changes.len()
        {
            let theirs = changed_lines(repo, other)?;
            found.extend((theirs == own || theirs == inverse).then_some((other, theirs != own)));
        }
    }
    Ok(found)
}
