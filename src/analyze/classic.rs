//! `classic`: blame, with the noise taken out.

use super::{Analyzer, blamed};
use crate::anchor;
use crate::case::Case;
use crate::error::Result;
use crate::limits;
use crate::model::{Analysis, Anchor, Confidence, Filters, Source, Trail};
use crate::trace::{Moves, Rules};

impl Analyzer {
    pub(super) fn classic(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        self.trace_classically(case, analysis)?;
        if self.answer_silent_revert(case, analysis)? {
            return Ok(());
        }
        let groups = blamed::group(&analysis.trails, Trail::owner);
        let mut candidates = groups
            .iter()
            .map(|group| group.candidate(&self.repo, analysis.trails.len()))
            .collect::<Result<Vec<_>>>()?;
        candidates.iter_mut().for_each(|candidate| candidate.filters = classic_filters(case));
        if let [only] = &mut candidates[..]
            && only.source != Source::Context
        {
            only.confidence = Confidence::Medium;
        }
        analysis.verdict.extend(candidates.first().map(|best| best.commit.id));
        analysis.candidates = candidates;
        Ok(())
    }

    pub(super) fn trace_classically(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        let mut anchors = anchor::changed_code(case);
        if anchors.is_empty() {
            anchors = anchor::context(case, 1);
        }
        self.trace_into(analysis, anchors, &self.classic_rules(case.fix.reported))
    }

    pub(super) fn classic_rules(&self, reported: Option<i64>) -> Rules<'_> {
        let ignore_revs = Some(&self.options.ignore_revs);
        Rules { whitespace: true, comments: true, ignore_revs, reported, moves: Moves::Removed, ..Rules::default() }
    }

    pub(super) fn trace_into(
        &self,
        analysis: &mut Analysis,
        mut anchors: Vec<Anchor>,
        rules: &Rules<'_>,
    ) -> Result<()> {
        if anchors.len() > limits::ANCHORS {
            analysis.warn(format!(
                "only {} of the fix's {} lines were traced, evenly spread",
                limits::ANCHORS,
                anchors.len()
            ));
            let all = anchors.len();
            anchors = (0..limits::ANCHORS).map(|index| anchors[index * all / limits::ANCHORS].clone()).collect();
        }
        analysis.trails = self.tracer.trace(&self.repo, anchors, rules)?;
        Ok(())
    }
}

pub(super) fn classic_filters(case: &Case<'_>) -> Filters {
    Filters { whitespace: true, comment: true, date: case.fix.reported.is_some() }
}
