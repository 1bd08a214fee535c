//! The published variants of SZZ, as presets of the anchors and the tracer.

use std::cmp::Reverse;

use super::{Analyzer, blamed};
use crate::anchor;
use crate::case::Case;
use crate::error::Result;
use crate::model::{Algorithm, Analysis, Anchor, Confidence, Filters, Trail};
use crate::trace::{Follow, Moves, Rules};

/// AG-SZZ's bound on a commit that can be a culprit.
const LARGE_COMMIT_FILES: usize = 20;

pub fn is_published(algorithm: Algorithm) -> bool {
    use Algorithm::{Ag, B, L, Ma, R, Ra, V};
    matches!(algorithm, B | Ag | Ma | R | L | Ra | V)
}

impl Analyzer {
    pub(super) fn baseline(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        let algorithm = analysis.algorithm;
        let ag = Rules { whitespace: true, most_files: Some(LARGE_COMMIT_FILES), ..Rules::default() };
        let ma = Rules { moves: Moves::Copied, merges: true, ..ag };
        let (anchors, rules) = match algorithm {
            Algorithm::B => (anchor::removed_lines(case), Rules::default()),
            Algorithm::V => (anchor::removed_code(case), Rules { follow: Follow::SimilarLines, ..Rules::default() }),
            Algorithm::Ag => (anchor::removed_code(case), ag),
            Algorithm::Ra => (self.unrefactored_code(case)?, Rules { refactorings: true, ..ma }),
            _ => (anchor::removed_code(case), ma),
        };
        let trails = self.tracer.trace(&self.repo, anchors, &rules)?;
        let groups = blamed::group(
            &trails,
            |trail: &Trail| if algorithm == Algorithm::V { trail.steps.last() } else { trail.owner() },
        );
        let filters = Filters {
            whitespace: rules.whitespace,
            comment: algorithm != Algorithm::B,
            date: case.fix.reported.is_some(),
        };
        for group in &groups {
            let mut candidate = group.candidate(&self.repo, trails.len())?;
            candidate.filters = filters;
            // As published, the report date drops a commit and does not trace on through it.
            if filters.date && candidate.commit.author.seconds() > case.fix.reported {
                analysis.skipped.push(crate::model::Skipped {
                    commit: candidate.commit,
                    reason: crate::model::SkipReason::AfterReport,
                });
            } else {
                analysis.candidates.push(candidate);
            }
        }
        match algorithm {
            Algorithm::R => analysis.candidates.sort_by_key(|candidate| Reverse(candidate.commit.committer.seconds())),
            Algorithm::L if analysis.candidates.len() > 1 => {
                let sized = analysis
                    .candidates
                    .drain(..)
                    .map(|candidate| Ok((self.repo.lines_changed(candidate.commit.id)?, candidate)));
                let mut sized = sized.collect::<Result<Vec<_>>>()?;
                sized.sort_by_key(|(size, _)| Reverse(*size));
                analysis.candidates = sized.into_iter().map(|(_, candidate)| candidate).collect();
            }
            _ => {}
        }
        if let [only] = &mut analysis.candidates[..] {
            only.confidence = Confidence::Medium;
        }
        let answers = if matches!(algorithm, Algorithm::R | Algorithm::L) { 1 } else { usize::MAX };
        analysis.verdict = analysis.candidates.iter().take(answers).map(|candidate| candidate.commit.id).collect();
        analysis.trails = trails;
        Ok(())
    }

    fn unrefactored_code(&self, case: &Case<'_>) -> Result<Vec<Anchor>> {
        let mut kept = Vec::new();
        for anchors in anchor::removed_code(case).chunk_by(|a, b| a.site.0 == b.site.0) {
            kept.extend(self.tracer.without_refactored(
                &self.repo,
                case.fix.id,
                &case.files[anchors[0].site.0],
                anchors,
            )?);
        }
        Ok(kept)
    }
}
