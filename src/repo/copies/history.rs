//! A history in which families are looked for. It is loaded, and its messages are read, as far as each search needs.

use std::sync::{Arc, RwLock};

use super::family::CopyFamily;
use super::family_search::FamilySearch;
use super::fingerprint::ChangeFingerprint;
use super::rules::named_sources;
use super::same_patch::find_same_patches;
use super::scope::FamilyScope;
use super::search::Copies;
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::Repo;
use crate::repo::dag::{GrowingSubgraph, Subgraph};

/// The commits that some tips reach, ready for many searches. No answer depends on what earlier searches have read.
pub struct SearchedHistory {
    pub graph: GrowingSubgraph,
    copies: RwLock<Copies>,
    reads_more_messages: bool,
}

impl SearchedHistory {
    pub fn new(tips: Vec<Id>) -> Self {
        Self { graph: GrowingSubgraph::new(tips), copies: RwLock::default(), reads_more_messages: true }
    }

    /// Returns a history in which only these messages are searched.
    pub(super) fn limited_to(copies: Copies, tips: Vec<Id>) -> Self {
        Self { graph: GrowingSubgraph::new(tips), copies: RwLock::new(copies), reads_more_messages: false }
    }

    /// Returns every commit that applies or undoes a change.
    ///
    /// `own_ids` are the ids under which the change is known already, of which the last must be the one that the
    /// fingerprint was taken from. An uncommitted change has none, and so has an empty family. A commit that has only
    /// its patch in common with the change is found if one of `tips` reaches it.
    pub fn family(
        &self,
        repo: &Repo,
        own_ids: &[Id],
        fingerprint: &ChangeFingerprint<'_>,
        tips: &[Id],
    ) -> Result<CopyFamily> {
        let mut bases = Vec::from_iter(fingerprint.base);
        let graph = self.graph_above_each(repo, &bases)?;
        let earlier = graph.ancestors(repo, &bases)?;
        let Some(&change) = own_ids.last() else { return Ok(CopyFamily::new(graph, own_ids, earlier)) };
        let same_patches = find_same_patches(repo, change, fingerprint, tips, &earlier)?;
        // A copy that is found may be older than the change, and so lead to commits that were out of the scope.
        loop {
            let scope = FamilyScope::new(repo, self.graph_above_each(repo, &bases)?, change, fingerprint, &bases)?;
            self.read_messages(repo, &scope)?;
            let copies = self.copies.read().expect("no holder panics");
            let search = FamilySearch::new(repo, &copies, &scope, fingerprint, own_ids);
            let family = search.gather(change, &same_patches)?;
            let wider = widened_bases(repo, &bases, &family, change)?;
            if wider == bases {
                return Ok(family);
            }
            bases = wider;
        }
    }

    /// Returns a subgraph that leaves out only commits which all the bases reach. With none, it is the whole history.
    fn graph_above_each(&self, repo: &Repo, bases: &[Id]) -> Result<Arc<Subgraph>> {
        let Some((&last, others)) = bases.split_last() else { return self.graph.whole(repo) };
        for &base in others {
            self.graph.above(repo, &[base])?;
        }
        self.graph.above(repo, &[last])
    }

    fn read_messages(&self, repo: &Repo, scope: &FamilyScope<'_>) -> Result<()> {
        if !self.reads_more_messages {
            return Ok(());
        }
        let mut unread = scope.commits_to_read()?;
        {
            let copies = self.copies.read().expect("no holder panics");
            unread.retain(|&id| !copies.index.contains(id));
        }
        if unread.is_empty() { Ok(()) } else { self.copies.write().expect("no holder panics").add(repo, unread) }
    }
}

/// Returns the bases together with the commits that the members were made to. It returns none when nothing bounds the
/// search: a member is a first commit, or names a source that the clone lacks and that may be of any age.
fn widened_bases(repo: &Repo, bases: &[Id], family: &CopyFamily, change: Id) -> Result<Vec<Id>> {
    let mut wider = bases.to_vec();
    if bases.is_empty() {
        return Ok(wider);
    }
    let after_change = family.graph.descendants(change);
    for member in family.members() {
        let commit = repo.commit(member.id)?;
        let names_absent_source = named_sources(&commit).iter().any(|digits| repo.commit_named(digits).is_none());
        match repo.parents(member.id)?.first() {
            Some(base) if !names_absent_source => {
                if !after_change.contains(member.id) && !wider.contains(base) {
                    wider.push(*base);
                }
            }
            _ => return Ok(Vec::new()),
        }
    }
    Ok(wider)
}

#[cfg(test)]
mod tests;
