//! What every method's answer gets at the end: skipped commits, boundaries, originals, and a reason for having none.

use rustc_hash::FxHashSet;

use super::{Analyzer, baselines};
use crate::case::Case;
use crate::error::Result;
use crate::message::pattern;
use crate::model::{
    Algorithm, Analysis, Anchor, AnchorKind, Confidence, Evidence, Id, SkipReason, Skipped, Source, Spot, Status, Stop,
    Trail, fixed_lines,
};
use crate::repo::FileDiff;
use crate::trace::Rules;

pub const UNSHALLOW: &str = "run 'git fetch --unshallow' to bring the rest of the history";

impl Analyzer {
    pub(super) fn finish(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        self.list_skipped(analysis)?;
        self.mark_plain_hits(case, analysis)?;
        self.mark_missing_history(analysis);
        if !baselines::is_published(analysis.algorithm) {
            self.flag_listed(analysis);
            self.flag_import(analysis)?;
            self.follow_cherry_picks(analysis)?;
        }
        for candidate in &mut analysis.candidates {
            candidate.lines.sort();
            candidate.lines.dedup();
        }
        if analysis.candidates.is_empty() && analysis.status == Status::Found {
            let all = |reason: SkipReason| analysis.skipped.iter().any(|skipped| skipped.reason == reason);
            analysis.status = Status::Nothing(String::from(if all(SkipReason::AfterReport) {
                "the fixed lines were written after the bug was reported"
            } else if !analysis.trails.is_empty() {
                "the fixed lines come only from large commits or merges, which this method never names"
            } else if analysis.algorithm == Algorithm::Ra && !crate::anchor::removed_code(case).is_empty() {
                "the fix only refactors the lines that it removes"
            } else {
                case.why_nothing(&self.options)
            }));
        }
        Ok(())
    }

    fn list_skipped(&self, analysis: &mut Analysis) -> Result<()> {
        let mut seen: FxHashSet<Id> =
            analysis.skipped.iter().map(|skipped| skipped.commit.id).chain(analysis.verdict.iter().copied()).collect();
        let best = analysis.candidates.first().map(|best| best.commit.id);
        let to_best = |trail: &Trail| trail.steps.iter().position(|step| Some(step.commit()) == best);
        let to_owner = |trail: &Trail| trail.steps.iter().take_while(|step| step.skipped.is_some()).count();
        // What lies beyond both, or on a trail that only gathers evidence, was never in the way of an answer.
        let before_owners = fixed_lines(&analysis.trails).flat_map(|trail| &trail.steps[..to_owner(trail)]);
        let before_best = analysis.trails.iter().flat_map(|trail| &trail.steps[..to_best(trail).unwrap_or(0)]);
        for step in before_best.chain(before_owners) {
            if let Some(reason) = step.skipped.filter(|_| seen.insert(step.commit())) {
                analysis.skipped.push(Skipped { commit: self.repo.commit(step.commit())?, reason });
            }
        }
        Ok(())
    }

    /// Plain blame also sees the comments, blank lines and tests that were not anchors.
    fn mark_plain_hits(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        let removed = analysis.trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed);
        let mut hits: FxHashSet<Id> = removed.map(|trail| trail.steps[0].commit()).collect();
        let mut touched = FxHashSet::default();
        for candidate in analysis
            .candidates
            .iter()
            .filter(|candidate| analysis.algorithm != Algorithm::B && !hits.contains(&candidate.commit.id))
        {
            touched.extend(
                self.repo.changes(candidate.commit.id)?.iter().map(|change| change.path().file_name().to_vec()),
            );
        }
        let changes =
            case.files.iter().map(|file| &file.change).chain(case.set_aside.iter().take(crate::limits::FIX_FILES));
        for change in
            changes.filter(|change| change.old.as_ref().is_some_and(|old| touched.contains(old.path.file_name())))
        {
            hits.extend(self.plain_blame(case, &self.repo.file_diff(change)?)?);
        }
        for candidate in &mut analysis.candidates {
            candidate.classic_szz_hit = hits.contains(&candidate.commit.id);
        }
        Ok(())
    }

    fn plain_blame(&self, case: &Case<'_>, file: &FileDiff) -> Result<Vec<Id>> {
        let Some(version) = case.before(file) else { return Ok(Vec::new()) };
        let anchor = |line: u32| Anchor {
            spot: Spot { version: version.clone(), line },
            kind: AnchorKind::Removed,
            site: (0, 0),
            focus: Vec::new(),
        };
        let trails = self.tracer.trace(&self.repo, file.removed_lines().map(anchor).collect(), &Rules::default())?;
        Ok(trails.iter().map(|trail| trail.steps[0].commit()).collect())
    }

    /// Where the fixed lines' own authors lie in missing history, no inferred answer is better than low. Where only
    /// the search beyond them is cut short, none is high.
    fn mark_missing_history(&self, analysis: &mut Analysis) {
        for candidate in &mut analysis.candidates {
            candidate.boundary = self.repo.is_shallow_boundary(candidate.commit.id);
            if candidate.boundary && candidate.source > Source::Declared {
                candidate.evidence =
                    vec![Evidence::new("boundary", "this shallow clone's history ends here; the code may be older")];
            }
        }
        let is_cut = |trail: &Trail| matches!(trail.stop, Stop::Shallow | Stop::Limit);
        let hides_owner =
            |trail: &Trail| is_cut(trail) && trail.owner().is_none_or(|owner| std::ptr::eq(owner, trail.last()));
        let is_doubtful =
            fixed_lines(&analysis.trails).any(hides_owner) || analysis.answers().any(|answer| answer.boundary);
        let stops_at = |stop: Stop| analysis.trails.iter().any(|trail| trail.stop == stop);
        let (is_shallow, is_limited) = (
            stops_at(Stop::Shallow) || analysis.candidates.iter().any(|candidate| candidate.boundary),
            stops_at(Stop::Limit),
        );
        if is_shallow {
            analysis.warn("history is cut off in this shallow clone; the culprit may lie beyond the boundary");
            analysis.hints.push(UNSHALLOW.into());
        }
        if is_limited {
            analysis.warn("a trail stops at a version of its file that is binary or too large to compare");
        }
        for candidate in analysis
            .candidates
            .iter_mut()
            .filter(|candidate| (is_shallow || is_limited) && candidate.source > Source::Declared)
        {
            let ceiling = if is_doubtful || candidate.boundary { Confidence::Low } else { Confidence::Medium };
            // The probabilities assume a whole history.
            (candidate.confidence, candidate.probability) = (candidate.confidence.min(ceiling), None);
        }
    }

    fn flag_listed(&self, analysis: &mut Analysis) {
        for candidate in
            analysis.candidates.iter_mut().filter(|candidate| self.options.ignore_revs.contains(&candidate.commit.id))
        {
            if candidate.source > Source::Declared {
                candidate
                    .evidence
                    .push(Evidence::new("ignore-revs", "it is listed as a commit to ignore, but it added this code"));
                candidate.confidence = candidate.confidence.min(Confidence::Medium);
            }
        }
    }

    /// A first commit, a squash or a large import stands for history that the repository does not hold.
    fn flag_import(&self, analysis: &mut Analysis) -> Result<()> {
        const IMPORT_FILES: usize = 100;
        let Some(best) =
            analysis.candidates.first_mut().filter(|best| best.source > Source::Declared && !best.boundary)
        else {
            return Ok(());
        };
        let id = best.commit.id;
        let mut fixed = fixed_lines(&analysis.trails).peekable();
        if fixed.peek().is_none() || !fixed.all(|trail| trail.last().commit() == id) {
            return Ok(());
        }
        let says_so =
            pattern!(r"(?i-u)\A(squash|import\b|initial (import|commit|revision|checkin))|\nSquashed commit of")
                .is_match(&best.commit.message);
        if says_so
            || self.repo.parents(id)?.is_empty()
            || self.repo.changes(id)?.iter().filter(|change| change.old.is_none()).count() >= IMPORT_FILES
        {
            best.evidence.insert(
                best.evidence.len().min(1),
                Evidence::new(
                    "import",
                    "every trail ends in this squash, import or first commit; the code may be older",
                ),
            );
        }
        Ok(())
    }

    fn follow_cherry_picks(&self, analysis: &mut Analysis) -> Result<()> {
        for candidate in &mut analysis.candidates {
            let local = candidate.commit.id;
            let original = self.repo.original_of(local)?;
            if original != local {
                (candidate.commit, candidate.picked_as) = (self.repo.commit(original)?, Some(local));
                analysis.verdict.iter_mut().filter(|id| **id == local).for_each(|id| *id = original);
            }
        }
        let mut seen = FxHashSet::default();
        analysis.candidates.retain(|candidate| seen.insert(candidate.commit.id));
        seen.clear();
        analysis.verdict.retain(|id| seen.insert(*id));
        Ok(())
    }
}
