//! The result of gathering.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::commit_facts::Dossier;
use super::possible_culprits::Leads;
use crate::data::{Commit, Id, Method, Subject, Trail, WorkCounts};

/// Everything that was read from history about one subject. It is all that `decide` needs, so `decide` reads nothing.
#[deprecated(note = "rename: GatheredFacts")]
pub struct Inquiry {
    pub subject: Subject,
    pub method: Method,
    pub trails: Arc<[Trail]>,
    #[deprecated(note = "rename: possible_culprits")]
    pub leads: Leads,
    /// The commits that were left out because they were written after the bug was reported.
    pub too_late: Vec<Id>,
    /// What the repository says about each of the possible culprits.
    #[deprecated(note = "rename: commit_facts")]
    pub dossiers: FxHashMap<Id, Dossier>,
    /// The commits that came too late, or that a trail stepped past.
    pub passed_over: FxHashMap<Id, Arc<Commit>>,
    /// Whether some of the fix's code was past a limit, and so went untraced.
    pub omits_code: bool,
    pub warnings: Vec<String>,
    pub hints: Vec<String>,
    pub work: WorkCounts,
}

impl Inquiry {
    /// Returns facts that hold no trail and no possible culprit.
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
