//! The labelled examples that weights are fitted to.

use crate::data::{Id, Signals};
use crate::engine::gather::Shortlist;

/// One fix's shortlist, with its right answers marked.
pub struct RankingExample {
    /// The first choice stands for "none of these", and each of the others for a candidate.
    pub(super) choices: Vec<LabelledChoice>,
    /// How many commits before the fix its oldest shortlisted culprit lies, if any is shortlisted.
    pub culprit_distance: Option<u32>,
}

/// An example, with how much it counts in one fit. The importances of a fit's examples average 1.
#[derive(Clone, Copy)]
pub struct WeightedExample<'a> {
    pub example: &'a RankingExample,
    pub importance: f32,
}

/// One answer that the ranking could give for a fix.
pub(super) struct LabelledChoice {
    pub signals: Signals,
    pub is_right: bool,
}

impl RankingExample {
    /// Returns `None` for an empty shortlist, which leaves nothing to choose between.
    pub fn new(shortlist: &Shortlist, culprits: &[Id]) -> Option<Self> {
        if shortlist.candidates.is_empty() {
            return None;
        }
        let listed_culprits = shortlist.candidates.iter().filter(|candidate| culprits.contains(&candidate.id));
        let culprit_distance = listed_culprits.map(|culprit| culprit.distance).max();
        let lists_a_culprit = culprit_distance.is_some();
        let mut choices = vec![LabelledChoice { signals: shortlist.none_of_these.clone(), is_right: !lists_a_culprit }];
        for candidate in &shortlist.candidates {
            choices.push(LabelledChoice {
                signals: candidate.signals.clone(),
                is_right: culprits.contains(&candidate.id),
            });
        }
        Some(Self { choices, culprit_distance })
    }

    /// Tells whether a culprit is on the shortlist.
    pub(super) fn lists_a_culprit(&self) -> bool {
        self.culprit_distance.is_some()
    }
}
