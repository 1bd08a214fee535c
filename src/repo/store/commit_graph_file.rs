//! The file that `git commit-graph write` makes, which gives a commit's tree and parents without opening the commit.

use std::path::Path;

use super::bloom::{BloomFilters, FilterLocation, FilterVersions, PathHashes};
use crate::data::Id;

/// A number that is never lower for a commit than for any of its ancestors, whatever their dates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generation(u32);

impl Generation {
    pub const LOWEST: Self = Self(0);
    /// This is the generation of a commit that the commit-graph file lacks. It is the highest, since that file holds
    /// all the ancestors of its commits.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// The file has 30 bits for a generation, and gives this one to every commit that would need more.
    const CAPPED: Self = Self((1 << 30) - 1);

    /// Tells whether the commit's generation is strictly higher than its parents'. Early versions of git wrote only 0.
    pub fn is_exact(self) -> bool {
        Self::LOWEST < self && self < Self::CAPPED
    }
}

/// The place of a commit in the commit-graph file.
pub type GraphFilePlace = gix::commitgraph::Position;

/// A list with an entry for each parent of a commit. For the usual one or two, it allocates nothing.
pub type PerParent<T> = smallvec::SmallVec<[T; 2]>;

/// The facts about one commit that a walk needs.
pub struct CommitRecord {
    pub tree: Id,
    pub parents: PerParent<Id>,
    /// The place of each parent in the commit-graph file, which spares a search for it. It is empty when not known.
    pub parent_places: PerParent<GraphFilePlace>,
    pub generation: Generation,
    /// The Bloom filter of the paths that differ from the first parent, if git has written one.
    pub filter: Option<FilterLocation>,
}

/// Git's commit-graph file, or the chain of files into which it is split.
pub struct CommitGraphFile {
    commits: gix::commitgraph::Graph,
    filters: BloomFilters,
}

impl CommitGraphFile {
    /// Opens the file in `objects/info`. Returns `None` when there is none, or when it is damaged: git too passes
    /// a damaged one over.
    pub fn open(info_folder: &Path, hash: gix::hash::Kind, versions: FilterVersions) -> Option<Self> {
        let commits = gix::commitgraph::at(info_folder, hash, None).ok()?;
        Some(Self { commits, filters: BloomFilters::open(info_folder, versions) })
    }

    /// Returns what the file says of a commit, or `None` when it lacks the commit or its entry is damaged.
    pub fn record(&self, id: Id, known_place: Option<GraphFilePlace>) -> Option<CommitRecord> {
        let position = known_place.or_else(|| self.commits.lookup(id))?;
        let commit = self.commits.commit_at(position);
        let parent_places: PerParent<_> = commit.iter_parents().map(Result::ok).collect::<Option<_>>()?;
        let parents = parent_places.iter().map(|&place| self.id_at(place)).collect::<Option<_>>()?;
        let gix::commitgraph::Position(position) = position;
        Some(CommitRecord {
            tree: commit.root_tree_id().to_owned(),
            parents,
            parent_places,
            generation: Generation(commit.generation()),
            filter: self.filters.locate(id, position as usize),
        })
    }

    pub fn generation(&self, id: Id) -> Generation {
        self.commits.commit_by_id(id).map_or(Generation::UNKNOWN, |commit| Generation(commit.generation()))
    }

    /// Tells whether a commit's filter shows that the path is the same as in its first parent.
    pub fn rules_out(&self, filter: &FilterLocation, path: &PathHashes) -> bool {
        self.filters.rules_out(filter, path)
    }

    /// Returns the commit at a position, or `None` for a position past the end, which only a damaged file names.
    fn id_at(&self, position: gix::commitgraph::Position) -> Option<Id> {
        let end = gix::commitgraph::Position(self.commits.num_commits());
        (position < end).then(|| self.commits.id_at(position).to_owned())
    }
}
