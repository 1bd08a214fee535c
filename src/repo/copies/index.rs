//! Looks commits up by what their messages say, so that a search for copies compares only a few of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::is_same_hash;
use crate::base::error::Result;
use crate::data::{Commit, Id};
use crate::repo::Repo;
use crate::text::lines::hash;
use crate::text::message::{NamedCommits, change_ids, may_name_pick_or_revert, title_key};

/// A hash in a message has at least this many digits.
const SHORTEST_HASH: usize = 7;

/// An index of some commits' messages. Each list keeps the order in which its commits were added.
#[derive(Default)]
pub struct MessageIndex {
    commits: FxHashSet<Id>,
    by_title: FxHashMap<u64, Vec<Id>>,
    by_title_and_time: FxHashMap<TitleAndTime, Vec<Id>>,
    by_change_id: FxHashMap<u64, Vec<Id>>,
    /// The key is the first digits of the source's hash, since this clone may lack that commit.
    picks_by_source: FxHashMap<String, Vec<DeclaredPick>>,
    reverts_by_reverted: FxHashMap<Id, Vec<Id>>,
}

/// The hash of a commit's title, with its author time.
#[derive(PartialEq, Eq, Hash)]
struct TitleAndTime {
    title: u64,
    seconds: Option<i64>,
}

/// A commit that calls itself a copy, with the hash of its source as its message spells it.
struct DeclaredPick {
    id: Id,
    source: String,
}

impl MessageIndex {
    /// Adds a commit, and returns the commits that its message says it was picked from, if the clone has them.
    pub fn add(&mut self, repo: &Repo, id: Id) -> Result<Vec<Id>> {
        let commit = repo.commit(id)?;
        self.commits.insert(id);
        let title = title_hash(&commit);
        self.by_title.entry(title).or_default().push(id);
        self.by_title_and_time.entry(TitleAndTime { title, seconds: commit.author.seconds() }).or_default().push(id);
        for change_id in change_ids(&commit.message) {
            self.by_change_id.entry(hash(change_id.as_bytes())).or_default().push(id);
        }
        let mut sources = Vec::new();
        if may_name_pick_or_revert(&commit.message) {
            let claims = NamedCommits::parse(&commit.message);
            for source in claims.picked_from {
                sources.extend(repo.commit_cited(source));
                let pick = DeclaredPick { id, source: source.to_owned() };
                self.picks_by_source.entry(first_digits(source)).or_default().push(pick);
            }
            for reverted in claims.reverts.iter().filter_map(|digits| repo.commit_named(digits)) {
                self.reverts_by_reverted.entry(reverted).or_default().push(id);
            }
        }
        Ok(sources)
    }

    pub fn contains(&self, id: Id) -> bool {
        self.commits.contains(&id)
    }

    pub fn with_same_title(&self, commit: &Commit) -> &[Id] {
        self.by_title.get(&title_hash(commit)).map_or(&[], Vec::as_slice)
    }

    pub fn with_same_title_and_time(&self, commit: &Commit) -> &[Id] {
        let key = TitleAndTime { title: title_hash(commit), seconds: commit.author.seconds() };
        self.by_title_and_time.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn with_same_change_id(&self, commit: &Commit) -> Vec<Id> {
        let lists = change_ids(&commit.message).filter_map(|id| self.by_change_id.get(&hash(id.as_bytes())));
        lists.flatten().copied().collect()
    }

    /// Returns the commits that call themselves copies of the one with this hash, which may be abbreviated.
    pub fn picks_of(&self, digits: &str) -> Vec<Id> {
        let picks = self.picks_by_source.get(&first_digits(digits)).into_iter().flatten();
        picks.filter(|pick| is_same_hash(&pick.source, digits)).map(|pick| pick.id).collect()
    }

    /// Returns the commits that say that they revert this one.
    pub fn reverts_of(&self, id: Id) -> &[Id] {
        self.reverts_by_reverted.get(&id).map_or(&[], Vec::as_slice)
    }
}

fn title_hash(commit: &Commit) -> u64 {
    hash(title_key(&commit.subject_line()).as_bytes())
}

fn first_digits(digits: &str) -> String {
    digits[..SHORTEST_HASH].to_ascii_lowercase()
}
