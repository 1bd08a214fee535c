//! What history says: every commit that applies or undoes one change, and which commits are left with it.

use super::Scene;
use super::graph::Commits;
use super::imprint::Imprint;
use super::patches::{repeats_half_of, same_patches, shares_a_file_name, undoes_most_of};
use crate::base::error::Result;
use crate::data::{CopyMatch, CopyOrRevert, Id};
use crate::repo::Reference;
use crate::text::message::Claims;

/// A title that more commits share says nothing of any of them.
const MOST_NAMESAKES: usize = 100;

struct Member<'a> {
    id: Id,
    reverts: bool,
    /// `None` for the change itself.
    matched_by: Option<CopyMatch>,
    descendants: Commits<'a>,
}

pub struct Lineage<'a> {
    scene: Scene<'a>,
    members: Vec<Member<'a>>,
    /// The commits that came before the change.
    pub earlier: Commits<'a>,
}

impl<'a> Lineage<'a> {
    /// `seeds` are the ids under which the change is known, the imprint's last; an uncommitted one has none.
    pub fn trace(scene: Scene<'a>, seeds: &[Id], imprint: &Imprint<'_>) -> Result<Self> {
        let earlier = scene.catalog.graph.ancestors(scene.repo, imprint.base.as_slice())?;
        let mut lineage = Self { scene, members: Vec::new(), earlier };
        seeds.iter().for_each(|&seed| lineage.insert(seed, false, None));
        let Some(&local) = seeds.last() else { return Ok(lineage) };
        // In order of how much each kind of match proves.
        lineage.follow_messages(imprint, false)?;
        for (id, reverts) in same_patches(scene, local, imprint, &lineage.earlier)? {
            lineage.add(id, reverts, CopyMatch::PatchId);
        }
        lineage.follow_carriers(local)?;
        lineage.follow_messages(imprint, true)?;
        Ok(lineage)
    }

    /// A copy that the commit reaches, and from which none of the reverts that it reaches descends.
    pub fn live_copy(&self, commit: Id) -> Option<Id> {
        let reached = || self.members.iter().filter(move |member| member.descendants.contains(commit));
        let undone = |copy: &Member<'_>| reached().any(|other| other.reverts && copy.descendants.contains(other.id));
        reached().find(|member| !member.reverts && !undone(member)).map(|member| member.id)
    }

    /// A copy that the commit reaches, reverted or not.
    pub fn copy_in(&self, commit: Id) -> Option<Id> {
        self.members
            .iter()
            .find(|member| !member.reverts && member.descendants.contains(commit))
            .map(|member| member.id)
    }

    /// The last revert that the commit reaches.
    pub fn revert_in(&self, commit: Id) -> Option<Id> {
        let reverts = self.members.iter().filter(|member| member.reverts && member.descendants.contains(commit));
        reverts.map(|member| member.id).max_by_key(|&id| self.scene.catalog.graph.position(id))
    }

    /// The change and its copies or, with `reverts`, what undoes them.
    pub fn ids(&self, reverts: bool) -> impl Iterator<Item = Id> {
        self.members.iter().filter(move |member| member.reverts == reverts).map(|member| member.id)
    }

    pub fn matched_by(&self, id: Id) -> Option<CopyMatch> {
        self.members.iter().find(|member| member.id == id)?.matched_by
    }

    pub fn echoes(&self, of_fix: bool) -> impl Iterator<Item = CopyOrRevert> {
        let catalog = self.scene.catalog;
        self.members.iter().filter_map(move |member| {
            let (tags, branches) = catalog.references.split_at(catalog.tags);
            let has_it = |reference: &&Reference| member.descendants.contains(reference.commit);
            // Topic branches, such as a bot's, have longer names than the line that they start from.
            let branch = branches.iter().filter(has_it).min_by_key(|branch| branch.name.matches('/').count());
            let found_on = branch.or_else(|| tags.iter().find(has_it));
            let found_on = found_on.map(|reference| reference.name.clone());
            Some(CopyOrRevert {
                id: member.id,
                of_fix,
                reverts: member.reverts,
                matched_by: member.matched_by?,
                found_on,
            })
        })
    }

    pub fn add(&mut self, id: Id, reverts: bool, matched_by: CopyMatch) {
        self.insert(id, reverts, Some(matched_by));
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    fn knows(&self, id: Id) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    fn insert(&mut self, id: Id, reverts: bool, matched_by: Option<CopyMatch>) {
        if !self.knows(id) {
            self.members.push(Member {
                id,
                reverts,
                matched_by,
                descendants: self.scene.catalog.graph.descendants(id),
            });
        }
    }

    /// Copies of copies are copies, and reverts of reverts are too.
    fn follow_messages(&mut self, imprint: &Imprint<'_>, with_titles: bool) -> Result<()> {
        let (Scene { repo, catalog, .. }, mut next) = (self.scene, 0);
        while let Some(&Member { id, reverts, .. }) = self.members.get(next) {
            next += 1;
            let commit = repo.commit(id)?;
            let sources = Claims::parse(&commit.message).picked_from;
            // A squash of several picks is a copy of each, but they are no copies of each other.
            let squashes = next > 1 && self.is_squash(&sources)?;
            let siblings = sources
                .iter()
                .filter(|_| !squashes)
                .flat_map(|digits| repo.commit_named(digits).into_iter().chain(catalog.picks_of(digits)));
            catalog
                .picks_of(&id.to_string())
                .chain(siblings)
                .for_each(|copy| self.add(copy, reverts, CopyMatch::Trailer));
            for &revert in catalog.reverts_of(id) {
                if !self.knows(revert) && undoes_most_of(repo, revert, id)? {
                    self.add(revert, !reverts, CopyMatch::Trailer);
                }
            }
            if with_titles && !squashes {
                self.follow_titles(next - 1, imprint)?;
            }
        }
        Ok(())
    }

    /// Whether the originals that one message names are different changes, and not a chain of picks of one.
    fn is_squash(&self, sources: &[&str]) -> Result<bool> {
        let Scene { repo, catalog, .. } = self.scene;
        let originals: Vec<Id> = sources.iter().filter_map(|digits| repo.commit_named(digits)).collect();
        for pair in originals.windows(2) {
            if !catalog.picks_of(&pair[0].to_string()).any(|pick| pick == pair[1]) {
                return Ok(true);
            }
        }
        Ok(originals.len() == 1 && repo.parents(originals[0])?.len() > 1)
    }

    fn follow_titles(&mut self, member: usize, imprint: &Imprint<'_>) -> Result<()> {
        let (Scene { repo, catalog, .. }, Member { id, reverts, .. }) = (self.scene, &self.members[member]);
        let (id, reverts) = (*id, *reverts);
        let commit = repo.commit(id)?;
        let namesakes = Some(catalog.same_title(&commit)).filter(|all| all.len() <= MOST_NAMESAKES && member == 0);
        for (matched_by, twins) in [
            (CopyMatch::ChangeId, &*catalog.same_change_id(&commit)),
            (CopyMatch::Authorship, catalog.same_authorship(&commit)),
            (CopyMatch::Subject, namesakes.unwrap_or_default()),
        ] {
            for &twin in twins {
                if self.knows(twin) || self.earlier.contains(twin) {
                    continue;
                }
                let (ours, theirs) = (&commit.author, &repo.commit(twin)?.author);
                let matches = match matched_by {
                    // Imports from other systems give unrelated commits one date and message.
                    CopyMatch::Authorship => {
                        (ours.email == theirs.email || ours.name == theirs.name) && shares_a_file_name(repo, twin, id)?
                    }
                    CopyMatch::Subject => {
                        !self.members[member].descendants.contains(twin)
                            && shares_a_file_name(repo, twin, id)?
                            && repeats_half_of(repo, twin, id)?
                            && !imprint.read(twin)?.is_mostly_old()
                    }
                    _ => true,
                };
                if matches {
                    self.add(twin, reverts, matched_by);
                }
            }
        }
        Ok(())
    }

    /// A pick or a revert of the merge that brought a commit is one of that commit too.
    fn follow_carriers(&mut self, id: Id) -> Result<()> {
        let Scene { repo, catalog, .. } = self.scene;
        for merge in catalog.graph.carriers(&catalog.graph.descendants(id)) {
            let picks = catalog.picks_of(&merge.to_string()).map(|pick| (pick, CopyMatch::Trailer)).collect::<Vec<_>>();
            let twins =
                catalog.same_authorship(&*repo.commit(merge)?).iter().map(|&twin| (twin, CopyMatch::Authorship));
            for (pick, matched_by) in picks.into_iter().chain(twins) {
                if pick != merge && repo.parents(pick)?.len() == 1 && repeats_half_of(repo, pick, id)? {
                    self.add(pick, false, matched_by);
                }
            }
            for &revert in catalog.reverts_of(merge) {
                if undoes_most_of(repo, revert, id)? {
                    self.add(revert, true, CopyMatch::Trailer);
                }
            }
        }
        Ok(())
    }
}
