//! The graph of commits, files and functions around a fix, as the AgenticSZZ paper draws it.

use std::collections::BTreeSet;

use crate::data::{Id, Path};

/// The commits that blame names for a fix and their neighbours in the fixed files' histories, with the files and
/// functions that each shares with the fix.
#[derive(Debug, Default)]
pub struct FixGraph {
    /// The fixed files, by their names in the fix's parent.
    pub files: Vec<Path>,
    /// The name of each fixed function, with the index of its file.
    pub functions: Vec<(String, usize)>,
    /// The commits in order of tier. Within a tier, those that share a function come first, and then the nearest.
    pub commits: Vec<CommitInGraph>,
}

/// One commit of a `FixGraph`, with its edges.
#[derive(Debug)]
pub struct CommitInGraph {
    pub id: Id,
    pub tier: GraphTier,
    /// How many commits were walked between the fix and this one.
    pub distance: u32,
    /// The fixed files that it changes, as indices into the graph's files.
    pub files: BTreeSet<usize>,
    /// The fixed functions that it changes, as indices into the graph's functions.
    pub functions: BTreeSet<usize>,
    /// The nearest commits of the graph that descend from it. `None` stands for the fix.
    pub precedes: BTreeSet<Option<Id>>,
}

/// Why a commit is in the graph. The tiers that are likelier to hold the culprit sort first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GraphTier {
    /// Blame names it for a fixed line.
    Blamed,
    /// It comes shortly before a blamed commit in the file's history.
    BlameAncestor,
    /// It lies between the oldest blamed commit and the fix.
    FixAncestor,
}

impl CommitInGraph {
    /// Returns a node that has no edge yet.
    pub(super) fn new(id: Id, tier: GraphTier, distance: u32) -> Self {
        Self { id, tier, distance, files: BTreeSet::new(), functions: BTreeSet::new(), precedes: BTreeSet::new() }
    }
}

impl GraphTier {
    /// Returns the score that AgenticSZZ gives to the commits of this tier.
    pub fn fitness(self) -> f64 {
        match self {
            Self::Blamed => 1.0,
            Self::BlameAncestor => 0.6,
            Self::FixAncestor => 0.3,
        }
    }
}
