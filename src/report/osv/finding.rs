//! What the analysis of one fix adds to an OSV record.

use serde_json::{Value, json};

use crate::data::{Analysis, Candidate, Confidence, HexId, RecordedUnsureRef, Releases};
use crate::report::record::{record_unsure_ref, rounded};

/// Says how good a fix's best answer is. Two of these compare by confidence first, and then by probability.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct AnswerStrength {
    confidence: Confidence,
    probability: Option<f64>,
}

/// One answer for one fix, with the releases that it makes affected. A fix with no answer has one finding too.
pub struct OsvFinding {
    pub repo_url: String,
    pub confidence: Confidence,
    pub releases: Releases,
    /// The finding's entry in the record's `database_specific` section.
    pub details: Value,
    /// This describes the best answer of the same fix, and is `None` when the fix has no answer.
    strength_of_fix: Option<AnswerStrength>,
}

impl OsvFinding {
    /// Returns a finding for each set of releases that the analysis holds.
    pub fn from_analysis(analysis: &Analysis, repo_url: &str) -> Vec<Self> {
        let mut findings = Vec::new();
        for answer in analysis.answers() {
            if let Some(releases) = &answer.releases {
                findings.push(Self::new(analysis, Some(answer), releases, repo_url));
            }
        }
        if let Some(releases) = &analysis.releases {
            findings.push(Self::new(analysis, None, releases, repo_url));
        }
        findings
    }

    fn new(analysis: &Analysis, answer: Option<&Candidate>, releases: &Releases, repo_url: &str) -> Self {
        let evidence: Vec<&String> =
            answer.iter().flat_map(|answer| &answer.evidence).map(|evidence| &evidence.text).collect();
        let unsure_tags: Vec<RecordedUnsureRef> =
            releases.unsure.iter().filter(|unsure| unsure.is_tag).map(record_unsure_ref).collect();
        let details = json!({
            "fix": analysis.subject.fix_id().map(HexId::new),
            "introduced": answer.map(|answer| HexId::new(answer.commit.id)),
            "origin": releases.origin.name(),
            "confidence": answer.map(|answer| answer.confidence().name()),
            "probability": answer.and_then(Candidate::probability).map(rounded),
            "evidence": evidence,
            "warnings": analysis.warnings,
            "unsure": unsure_tags,
        });
        let best = analysis.answers().next();
        Self {
            repo_url: repo_url.to_owned(),
            confidence: answer.map_or(Confidence::Low, Candidate::confidence),
            releases: releases.clone(),
            details,
            strength_of_fix: best
                .map(|best| AnswerStrength { confidence: best.confidence(), probability: best.probability() }),
        }
    }

    /// Tells whether this finding adds to the affected range of a record that has these findings.
    ///
    /// Many of a flaw's fixes only harden the code, and the guess at their culprit must not widen the range. So an
    /// answer counts only if it is likelier right than wrong, or if no other fix in its repository has a better one.
    pub fn counts_among(&self, findings: &[Self]) -> bool {
        if self.strength_of_fix.is_some_and(|strength| strength.confidence > Confidence::Low) {
            return true;
        }
        !findings.iter().any(|other| other.repo_url == self.repo_url && other.strength_of_fix > self.strength_of_fix)
    }
}
