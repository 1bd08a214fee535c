//! What the fixes say of each commit.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{Confidence, Id, Saved, SavedLine, SelectedBy, Stamp};

#[derive(Debug, Clone, Default)]
pub struct Label {
    /// The fixes whose answer it is, with their dates.
    fixes: Vec<(Option<Stamp>, Id)>,
    /// The best among those answers.
    pub confidence: Option<Confidence>,
    pub paths: BTreeSet<String>,
    pub lines: BTreeSet<SavedLine>,
    /// For each fix that has it as a candidate, the chance that the fix is one and this is its culprit.
    chances: Vec<Option<f64>>,
}

impl Label {
    pub fn is_buggy(&self) -> bool {
        !self.fixes.is_empty()
    }

    /// Oldest first.
    pub fn fixes(&self) -> Vec<&(Option<Stamp>, Id)> {
        let mut fixes: Vec<_> = self.fixes.iter().collect();
        fixes.sort_by_key(|(date, id)| (date.as_ref().map_or(i64::MAX, |date| date.seconds), *id));
        fixes
    }

    /// That at least one of the fixes repairs it. `None` when only methods without probabilities blame it.
    pub fn probability(&self) -> Option<f64> {
        let mut known: Vec<f64> = self.chances.iter().flatten().copied().collect();
        // One order, so that shards round alike.
        known.sort_by(f64::total_cmp);
        let innocent: f64 = known.iter().map(|chance| 1.0 - chance).product();
        (known.len() == self.chances.len() || innocent == 0.0).then_some(1.0 - innocent)
    }
}

#[derive(Default)]
pub struct Labels {
    pub of: FxHashMap<Id, Label>,
    pub fixes: FxHashSet<Id>,
}

impl Labels {
    /// Answers of less confidence than `least` add to a probability, and make no commit buggy.
    pub fn add(&mut self, saved: &Saved, least: Confidence) {
        let Some(fix) = saved.fix.id.map(|id| id.0) else { return };
        if !saved.fix.is_selected_by(&[SelectedBy::All]) {
            self.fixes.insert(fix);
        }
        // An answer that was declared, reverted or proved owes nothing to the ranking, and leaves its rivals no chance.
        let is_certain =
            |confidence: Confidence, probability: Option<f64>| confidence == Confidence::High && probability.is_none();
        let is_settled = saved.answers().any(|answer| is_certain(answer.confidence, answer.probability));
        for candidate in &saved.candidates {
            let is_answer = saved.verdict.contains(&candidate.id);
            if !is_answer && (is_settled || candidate.probability.is_none()) {
                continue;
            }
            let chance =
                if is_certain(candidate.confidence, candidate.probability) { Some(1.0) } else { candidate.probability };
            for id in [candidate.id].into_iter().chain(candidate.picked_as) {
                let label = self.of.entry(id.0).or_default();
                label.chances.push(chance.map(|chance| chance * saved.fix.probability.unwrap_or(1.0)));
                if is_answer && candidate.confidence >= least {
                    label.fixes.push((saved.fix.date.clone(), fix));
                    label.confidence = label.confidence.max(Some(candidate.confidence));
                    if id.0 == candidate.local_id() {
                        label.paths.extend(candidate.culprit_paths.iter().cloned());
                        label.lines.extend(candidate.culprit_lines.iter().cloned());
                    }
                }
            }
        }
    }
}
