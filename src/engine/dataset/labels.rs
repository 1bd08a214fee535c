//! The labels of the dataset: what the analyses of later fixes say of each commit.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{AnalysisRecord, Confidence, HexId, Id, RecordedCandidate, RecordedDate, RecordedLine, SelectedBy};

/// What the fixes say of one commit: whether they blame it for a bug, how surely, and in which places.
#[derive(Debug, Clone, Default)]
pub struct BugLabel {
    /// The date and the id of each fix that names the commit as its culprit.
    fixes: Vec<(Option<RecordedDate>, Id)>,
    /// The highest confidence with which one of those fixes names it.
    pub confidence: Option<Confidence>,
    /// The files in which the commit wrote the bugs.
    pub paths: BTreeSet<String>,
    /// The lines on which it wrote them.
    pub lines: BTreeSet<RecordedLine>,
    /// For each fix that has the commit as a candidate, this holds the chance that it truly is a fix and that the
    /// commit is its culprit. The chance is `None` when the method gives no probabilities.
    chances: Vec<Option<f64>>,
}

impl BugLabel {
    pub fn is_buggy(&self) -> bool {
        !self.fixes.is_empty()
    }

    /// Returns the date and the id of each fix that blames the commit, with the oldest first and the undated last.
    pub fn fixes(&self) -> Vec<&(Option<RecordedDate>, Id)> {
        let mut fixes: Vec<_> = self.fixes.iter().collect();
        fixes.sort_by_key(|(date, id)| (date.as_ref().map_or(i64::MAX, |date| date.seconds), *id));
        fixes
    }

    /// Returns the probability that at least one of the fixes repairs the commit. Returns `None` when a method without
    /// probabilities blames it, unless another fix makes it certain.
    pub fn probability(&self) -> Option<f64> {
        let mut known_chances: Vec<f64> = self.chances.iter().flatten().copied().collect();
        // They are multiplied in one order, so that the results of shards round alike however they are joined.
        known_chances.sort_by(f64::total_cmp);
        let chance_of_innocence: f64 = known_chances.iter().map(|chance| 1.0 - chance).product();
        let is_known = known_chances.len() == self.chances.len() || chance_of_innocence == 0.0;
        is_known.then_some(1.0 - chance_of_innocence)
    }
}

/// The labels of all commits, gathered from the analyses of one fix after another.
#[derive(Default)]
pub struct BugLabels {
    /// The label of each commit that some fix has as a candidate.
    pub by_commit: FxHashMap<Id, BugLabel>,
    /// The commits that were taken for fixes, and not merely analysed because all commits were.
    pub fixes: FxHashSet<Id>,
}

impl BugLabels {
    /// Adds what one analysis says. An answer of less than `least_confidence` adds to a commit's probability, but does
    /// not make it buggy.
    pub fn add(&mut self, record: &AnalysisRecord, least_confidence: Confidence) {
        let Some(fix) = record.fix.commit_id() else { return };
        if !record.fix.is_selected_by(&[SelectedBy::All]) {
            self.fixes.insert(fix);
        }
        let has_certain_answer = record.answers().any(is_certain);
        for candidate in &record.candidates {
            let is_answer = record.verdict.contains(&candidate.id);
            if !is_answer && (has_certain_answer || candidate.probability.is_none()) {
                continue;
            }
            let chance_as_culprit = if is_certain(candidate) { Some(1.0) } else { candidate.probability };
            let chance = chance_as_culprit.map(|chance| chance * record.fix.probability.unwrap_or(1.0));
            // A culprit that was cherry-picked is labelled under both of its ids.
            for id in std::iter::once(candidate.id).chain(candidate.picked_as).map(HexId::id) {
                let label = self.by_commit.entry(id).or_default();
                label.chances.push(chance);
                if is_answer && candidate.confidence >= least_confidence {
                    label.fixes.push((record.fix.date.clone(), fix));
                    label.confidence = label.confidence.max(Some(candidate.confidence));
                    // The places were traced in the fix's own history, and may differ in another copy.
                    if id == candidate.local_id() {
                        label.paths.extend(candidate.culprit_paths.iter().cloned());
                        label.lines.extend(candidate.culprit_lines.iter().cloned());
                    }
                }
            }
        }
    }
}

/// Tells whether the candidate was declared, reverted or proved. Such an answer owes nothing to the ranking, and leaves
/// its rivals no chance.
fn is_certain(candidate: &RecordedCandidate) -> bool {
    candidate.confidence == Confidence::High && candidate.probability.is_none()
}
