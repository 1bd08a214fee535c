//! What gathering hands on: all that deciding needs, so that it reads nothing more.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dossier, Pool};
use crate::data::{Candidate, Commit, Horizon, Id, Method, Subject, Trail, WorkCounts};

pub struct Inquiry {
    pub subject: Subject,
    pub method: Method,
    pub trails: Arc<[Trail]>,
    pub leads: Leads,
    /// Commits left out for being written after the bug was reported.
    pub too_late: Vec<Id>,
    /// One for each of the leads.
    pub dossiers: FxHashMap<Id, Dossier>,
    /// The commits that came too late, or that a trail stepped past.
    pub passed_over: FxHashMap<Id, Arc<Commit>>,
    /// Whether some of the fix's code was past a limit.
    pub omits_code: bool,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
    pub work: WorkCounts,
}

impl Inquiry {
    /// With no leads.
    pub fn blank(subject: Subject, method: Method) -> Self {
        Self {
            subject,
            method,
            trails: Arc::default(),
            leads: Leads::Blamed(Vec::new()),
            too_late: Vec::new(),
            dossiers: FxHashMap::default(),
            passed_over: FxHashMap::default(),
            omits_code: false,
            warnings: Vec::new(),
            hints: Vec::new(),
            work: WorkCounts::default(),
        }
    }
}

/// The commits that could be the culprit.
pub enum Leads {
    /// None, and why.
    Nothing(&'static str),
    /// Reverted or assumed: together they are the answer.
    Given(Vec<Candidate>),
    /// Nearest to the fix first.
    Blamed(Vec<Candidate>),
    ToRank(Box<Ranking>),
}

pub struct Ranking {
    pub pool: Pool,
    /// Ancestors that the fix's message names: as the cause, and without blame.
    pub declared: super::claims::Declarations,
    pub mentioned: Vec<Id>,
    /// Owners of changed lines for whom the shortlist had no room.
    pub overflow: Vec<Candidate>,
    pub horizon: Option<Horizon>,
}

impl Leads {
    pub(super) fn ids(&self) -> Vec<Id> {
        match self {
            Self::Nothing(_) => Vec::new(),
            Self::Given(candidates) | Self::Blamed(candidates) => candidates.iter().map(Candidate::local_id).collect(),
            Self::ToRank(ranking) => {
                let shortlisted = ranking.pool.suspects.iter().map(|suspect| suspect.id);
                let overflow = ranking.overflow.iter().map(Candidate::local_id);
                shortlisted.chain(overflow).chain(ranking.declared.ids()).collect()
            }
        }
    }

    /// A distance within which all of them lie.
    pub(super) fn reach(&self) -> u32 {
        match self {
            Self::ToRank(ranking) if ranking.overflow.is_empty() => {
                let furthest = ranking.pool.suspects.iter().map(|suspect| suspect.distance).max().unwrap_or(0);
                // A file's history can take a longer way through merges than the one by which a commit was found.
                ranking.horizon.map_or(u32::MAX, |horizon| horizon.distance.max(furthest))
            }
            _ => u32::MAX,
        }
    }

    /// Whether there is none, and no reason is known yet.
    pub(super) fn is_empty(&self) -> bool {
        !matches!(self, Self::Nothing(_)) && self.ids().is_empty()
    }
}

/// What one method found.
pub(super) struct Gathered {
    pub trails: Vec<Trail>,
    pub leads: Leads,
    pub too_late: Vec<Id>,
    pub warnings: Vec<String>,
}

impl Gathered {
    pub fn untraced(leads: Leads) -> Self {
        Self { trails: Vec::new(), leads, too_late: Vec::new(), warnings: Vec::new() }
    }
}
