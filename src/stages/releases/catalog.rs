//! The tags and branches that count, and an index of what their commits' messages say of each other. A batch builds
//! it once.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use crate::base::error::Result;
use crate::data::{Commit, Id, RefFilter};
use crate::repo::{Reference, Repo};
use crate::text::lines::hash;
use crate::text::message::{Claims, change_ids, title_key};

#[derive(Default)]
pub struct Catalog {
    /// Tags in version order, then branches.
    pub references: Vec<Reference>,
    /// How many of them are tags.
    pub tags: usize,
    /// About globs that match nothing.
    pub warnings: Vec<String>,
    pub graph: Graph,
    by_title: FxHashMap<u64, Vec<Id>>,
    by_authorship: FxHashMap<(u64, Option<i64>), Vec<Id>>,
    by_change_id: FxHashMap<u64, Vec<Id>>,
    /// By the first digits of the hash named, which may be of a commit that this clone lacks.
    picks: FxHashMap<String, Vec<(String, Id)>>,
    reverts: FxHashMap<Id, Vec<Id>>,
}

const KEY_DIGITS: usize = 7;

fn title(commit: &Commit) -> u64 {
    hash(title_key(&commit.subject()).as_bytes())
}

impl Catalog {
    pub fn new(repo: &Repo, filter: &RefFilter) -> Result<Self> {
        let (tags, branches) = (repo.tags(filter)?, repo.branches(filter)?);
        let names = |references: &[Reference]| references.iter().map(|one| one.name.clone()).collect::<Vec<_>>();
        let mut warnings = Vec::new();
        if tags.is_empty() {
            warnings.push("no tag counts as a release: the repository has none, or --tags matches none".into());
        } else {
            warnings.extend(filter.idle_tag_globs(&names(&tags)).map(|glob| format!("--tags '{glob}' matches no tag")));
        }
        let idle = filter.idle_branch_globs(&names(&branches));
        warnings.extend(idle.map(|glob| format!("--branches '{glob}' matches no branch")));
        Ok(Self { tags: tags.len(), warnings, ..Self::of(repo, [tags, branches].concat(), &[])? })
    }

    /// For these refs, all taken as branches. The history of `others` is indexed too.
    pub fn of(repo: &Repo, references: Vec<Reference>, others: &[Id]) -> Result<Self> {
        let mut catalog = Self { references, ..Self::default() };
        let graph = Graph::new(repo, &[&catalog.tips(), others].concat())?;
        for &id in graph.ids() {
            let commit = repo.commit(id)?;
            let title = title(&commit);
            catalog.by_title.entry(title).or_default().push(id);
            catalog.by_authorship.entry((title, commit.author.seconds())).or_default().push(id);
            for change in change_ids(&commit.message) {
                catalog.by_change_id.entry(hash(change.as_bytes())).or_default().push(id);
            }
            if ["ick", "pstream", "ackport", "Rebased", "evert"].iter().any(|word| commit.message.contains(word)) {
                let claims = Claims::parse(&commit.message);
                for digits in claims.picked_from.iter().map(|digits| digits.to_ascii_lowercase()) {
                    catalog.picks.entry(digits[..KEY_DIGITS].to_owned()).or_default().push((digits, id));
                }
                for reverted in claims.reverts.iter().filter_map(|digits| repo.commit_named(digits)) {
                    catalog.reverts.entry(reverted).or_default().push(id);
                }
            }
        }
        Ok(Self { graph, ..catalog })
    }

    pub fn tips(&self) -> Vec<Id> {
        self.references.iter().map(|reference| reference.commit).collect()
    }

    pub fn same_title(&self, commit: &Commit) -> &[Id] {
        self.by_title.get(&title(commit)).map_or(&[], Vec::as_slice)
    }

    /// The same title and author time.
    pub fn same_authorship(&self, commit: &Commit) -> &[Id] {
        self.by_authorship.get(&(title(commit), commit.author.seconds())).map_or(&[], Vec::as_slice)
    }

    pub fn same_change_id(&self, commit: &Commit) -> Vec<Id> {
        let lists = change_ids(&commit.message).filter_map(|change| self.by_change_id.get(&hash(change.as_bytes())));
        lists.flatten().copied().collect()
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
