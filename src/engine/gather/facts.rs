//! The result of gathering.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::commit_facts::CommitFacts;
use super::possible_culprits::PossibleCulprits;
use crate::data::{Commit, Id, Method, Subject, Trail, WorkCounts};

/// Everything that was read from history about one subject. It is all that `decide` needs, so `decide` reads nothing.
pub struct GatheredFacts {
    pub subject: Subject,
    pub method: Method,
    pub trails: Arc<[Trail]>,
    pub possible_culprits: PossibleCulprits,
    /// The commits that were left out because they were written after the bug was reported.
    pub too_late: Vec<Id>,
    /// What the repository says about each of the possible culprits.
    pub commit_facts: FxHashMap<Id, CommitFacts>,
    /// The commits that came too late, or that a trail stepped past.
    pub passed_over: FxHashMap<Id, Arc<Commit>>,
    /// Whether some of the fix's code was past a limit, and so went untraced.
    pub omits_code: bool,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
    pub work: WorkCounts,
}

impl GatheredFacts {
    /// Returns facts that hold no trail and no possible culprit.
    pub fn blank(subject: Subject, method: Method) -> Self {
        Self {
            subject,
            method,
            trails: Arc::default(),
            possible_culprits: PossibleCulprits::Blamed(Vec::new()),
            too_late: Vec::new(),
            commit_facts: FxHashMap::default(),
            passed_over: FxHashMap::default(),
            omits_code: false,
            warnings: Vec::new(),
            hints: Vec::new(),
            work: WorkCounts::default(),
        }
    }
}
