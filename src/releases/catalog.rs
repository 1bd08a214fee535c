//! The tags and branches that count, and an index of what their commits' messages say of each other.

use rustc_hash::FxHashMap;

use crate::data::{Commit, Id, RefFilter};
use crate::error::Result;
use crate::repo::{Reference, Repo};
use crate::text::lines::hash;
use crate::text::message::Claims;

#[derive(Default)]
pub struct Catalog {
    /// Tags in version order, then branches.
    pub references: Vec<Reference>,
    /// How many of them are tags.
    pub tags: usize,
    by_authorship: FxHashMap<u64, Vec<Id>>,
    /// By the first digits of the hash named, which may be of a commit that this clone lacks.
    picks: FxHashMap<String, Vec<(String, Id)>>,
    reverts: FxHashMap<Id, Vec<Id>>,
}

const KEY_DIGITS: usize = 7;

fn authorship(commit: &Commit) -> u64 {
    hash(format!("{}\0{:?}\0{}", commit.author.email, commit.author.seconds(), commit.subject()).as_bytes())
}

impl Catalog {
    pub fn new(repo: &Repo, filter: &RefFilter) -> Result<Self> {
        let mut catalog = Self { references: repo.tags(filter)?, ..Self::default() };
        catalog.tags = catalog.references.len();
        catalog.references.extend(repo.branches(filter)?);
        for step in repo.ancestors(&catalog.tips()) {
            let commit = repo.commit(step?.0)?;
            catalog.by_authorship.entry(authorship(&commit)).or_default().push(commit.id);
            if ["ick", "pstream", "ackport", "Rebased", "evert"].iter().any(|word| commit.message.contains(word)) {
                let claims = Claims::parse(&commit.message);
                for digits in claims.picked_from.iter().map(|digits| digits.to_ascii_lowercase()) {
                    catalog.picks.entry(digits[..KEY_DIGITS].to_owned()).or_default().push((digits, commit.id));
                }
                for reverted in claims.reverts.iter().filter_map(|digits| repo.commit_named(digits)) {
                    catalog.reverts.entry(reverted).or_default().push(commit.id);
                }
            }
        }
        Ok(catalog)
    }

    pub fn tips(&self) -> Vec<Id> {
        self.references.iter().map(|reference| reference.commit).collect()
    }

    pub fn same_authorship(&self, commit: &Commit) -> &[Id] {
        self.by_authorship.get(&authorship(commit)).map_or(&[], Vec::as_slice)
    }

    /// The commits that call themselves copies of the one with these digits.
    pub fn picks_of(&self, digits: &str) -> impl Iterator<Item = Id> {
        let digits = digits.to_ascii_lowercase();
        let named = self.picks.get(&digits[..KEY_DIGITS]).into_iter().flatten();
        named.filter(move |(theirs, _)| theirs.starts_with(&digits) || digits.starts_with(theirs)).map(|(_, id)| *id)
    }

    pub fn reverts_of(&self, id: Id) -> &[Id] {
        self.reverts.get(&id).map_or(&[], Vec::as_slice)
    }
}
