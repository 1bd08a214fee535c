//! The labelled examples that weights are fitted to.

use crate::data::{Id, Signals};
use crate::engine::gather::Shortlist;

/// One fix's shortlist, with its right answers marked.
pub struct RankingExample {
    /// The first choice stands for "none of these", and each of the others for a candidate.
    pub(super) choices: Vec<LabelledChoice>,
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
        let lists_a_culprit = shortlist.candidates.iter().any(|candidate| culprits.contains(&candidate.id));
        let mut choices = vec![LabelledChoice { signals: shortlist.none_of_these.clone(), is_right: !lists_a_culprit }];
        for candidate in &shortlist.candidates {
            choices.push(LabelledChoice {
                signals: candidate.signals.clone(),
                is_right: culprits.contains(&candidate.id),
            });
        }
        Some(Self { choices })
    }

    /// Tells whether a culprit is on the shortlist.
    pub(super) fn lists_a_culprit(&self) -> bool {
        let none_of_these = &self.choices[0];
        !none_of_these.is_right
    }
}
