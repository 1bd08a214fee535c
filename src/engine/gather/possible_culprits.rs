//! The commits that a method puts forward, in the form that tells `decide` what to do with them.

use super::claims::Declarations;
use super::evidence::Shortlist;
use crate::data::{Candidate, Horizon, Id};

/// The commits that could be the culprit.
pub enum PossibleCulprits {
    /// There is none, for the reason given, which is shown to the user.
    Nothing(&'static str),
    /// The fix reverts these commits, or the user named them. Together they are the answer.
    Given(Vec<Candidate>),
    /// Blame found these commits. The one nearest to the fix comes first.
    Blamed(Vec<Candidate>),
    /// The commits have signals, by which `decide` has yet to rank them.
    ToRank(Box<RankingInput>),
}

/// What `decide` needs in order to rank the commits that `semantic` or `auto` shortlisted.
pub struct RankingInput {
    /// The shortlisted commits, with their signals.
    pub shortlist: Shortlist,
    /// The ancestors that the fix's message names as the cause.
    pub declared: Declarations,
    /// The ancestors that the fix's message names without blaming them.
    pub mentioned: Vec<Id>,
    /// The authors of changed lines for which the shortlist had no room.
    pub overflow: Vec<Candidate>,
    /// How far back the trails went, or `None` when the horizon cut none of them.
    pub horizon: Option<Horizon>,
}

impl PossibleCulprits {
    pub(super) fn ids(&self) -> Vec<Id> {
        match self {
            Self::Nothing(_) => Vec::new(),
            Self::Given(candidates) | Self::Blamed(candidates) => candidates.iter().map(Candidate::local_id).collect(),
            Self::ToRank(ranking) => {
                let shortlisted = ranking.shortlist.candidates.iter().map(|suspect| suspect.id);
                let overflow = ranking.overflow.iter().map(Candidate::local_id);
                shortlisted.chain(overflow).chain(ranking.declared.ids()).collect()
            }
        }
    }

    /// Returns how far back the trails went, or `None` when no horizon cut any of them.
    pub fn horizon(&self) -> Option<Horizon> {
        match self {
            Self::ToRank(ranking) => ranking.horizon,
            _ => None,
        }
    }

    /// Returns a distance from the fix within which all the commits lie, or `u32::MAX` when none is known.
    pub(super) fn greatest_distance(&self) -> u32 {
        match self {
            Self::ToRank(ranking) if ranking.overflow.is_empty() => {
                let furthest = ranking.shortlist.candidates.iter().map(|suspect| suspect.distance).max().unwrap_or(0);
                // A file's history can take a longer way through merges than the one by which a commit was found.
                ranking.horizon.map_or(u32::MAX, |horizon| horizon.distance.max(furthest))
            }
            _ => u32::MAX,
        }
    }

    /// Tells whether there is no commit, and no reason for that has been given yet.
    pub(super) fn is_empty(&self) -> bool {
        !matches!(self, Self::Nothing(_)) && self.ids().is_empty()
    }
}
