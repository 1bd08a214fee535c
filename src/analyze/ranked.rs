//! `auto` and `semantic`: one pool, two ways of putting it in order.

use super::classic::classic_filters;
use super::{Analyzer, blamed};
use crate::case::{Case, Profile};
use crate::error::Result;
use crate::evidence::{Pool, Suspect};
use crate::message::Claims;
use crate::model::{
    Algorithm, Analysis, AnchorKind, Candidate, Confidence, Contribution, Evidence, Id, Signal, Signals, SkipReason,
    Skipped, Source,
};
use crate::{precheck, rank};

/// Added to the score of a commit that the message mentions, or that cites the same issue. Neither can be fitted,
/// because blind evaluation hides both; each multiplies the odds by about four.
const MENTION_BONUS: f32 = 1.5;
/// The lead over the runner-up at which `semantic` is fairly sure.
const CLEAR_LEAD: f32 = 1.5;

/// An ancestor that the fix's message points to.
struct Pointer {
    id: Id,
    distance: u32,
    declared: bool,
}

impl Analyzer {
    pub(super) fn ranked(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        let profile = Profile::new(case)?;
        profile.warnings.iter().for_each(|warning| analysis.warn(warning));
        let findings = self.trace_and_search(case, &profile, analysis)?;
        let is_semantic = analysis.algorithm == Algorithm::Semantic;
        let pointers = if is_semantic { Vec::new() } else { self.pointers(case, analysis)? };
        let declared: Vec<Id> = pointers.iter().filter(|pointer| pointer.declared).map(|pointer| pointer.id).collect();
        if declared.is_empty() && (analysis.trails.is_empty() || self.answer_silent_revert(case, analysis)?) {
            return Ok(());
        }
        let pool = self.pool(
            case,
            &profile,
            analysis,
            findings()?,
            &pointers.iter().map(|pointer| (pointer.id, pointer.distance)).collect::<Vec<_>>(),
        )?;
        for &id in pool.too_late.iter().filter(|id| !declared.contains(id)) {
            if analysis.trails.iter().any(|trail| trail.steps.iter().any(|step| step.commit() == id)) {
                analysis.skipped.push(Skipped { commit: self.repo.commit(id)?, reason: SkipReason::AfterReport });
            }
        }
        analysis.candidates =
            if is_semantic { self.by_rule(case, pool)? } else { self.by_model(case, pool, &pointers)? };
        self.keep_direct_hits(case, analysis)?;
        for &id in declared.iter().rev() {
            let inferred = analysis
                .candidates
                .iter()
                .position(|candidate| candidate.commit.id == id)
                .map(|at| analysis.candidates.remove(at));
            let mut candidate = inferred.unwrap_or(Candidate::new(self.repo.commit(id)?, Source::Declared));
            let agreement = candidate
                .percent()
                .filter(|_| !analysis.trails.is_empty())
                .map(|percent| format!("; inference alone gives it {percent}"));
            candidate.evidence.insert(
                0,
                Evidence::new(
                    "declared",
                    format!("the fix's message names it as the cause{}", agreement.unwrap_or_default()),
                ),
            );
            analysis.candidates.insert(
                0,
                Candidate { source: Source::Declared, confidence: Confidence::High, probability: None, ..candidate },
            );
        }
        if declared.is_empty() {
            analysis.verdict.extend(analysis.candidates.first().map(|best| best.commit.id));
            analysis.bisect = self.bisect_command(case, &analysis.candidates)?;
        } else {
            analysis.candidates[declared.len()..]
                .iter_mut()
                .for_each(|other| other.confidence = other.confidence.min(Confidence::Medium));
            analysis.verdict = declared;
        }
        Ok(())
    }

    /// A fix of many lines can have more owners than the shortlist holds. None of them is dropped silently.
    fn keep_direct_hits(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        let changed = analysis.trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed).count();
        for group in
            blamed::group(&analysis.trails, |trail| trail.owner().filter(|_| trail.anchor.kind == AnchorKind::Removed))
        {
            if analysis.candidates.iter().all(|candidate| candidate.commit.id != group.id) {
                analysis
                    .candidates
                    .push(Candidate { filters: classic_filters(case), ..group.candidate(&self.repo, changed)? });
            }
        }
        Ok(())
    }

    fn pointers(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<Vec<Pointer>> {
        let mut pointers: Vec<Pointer> = Vec::new();
        if !self.options.declared {
            return Ok(pointers);
        }
        let claims = Claims::parse(&case.fix.message);
        for (digits, declared) in claims
            .culprits
            .iter()
            .map(|digits| (digits, true))
            .chain(claims.mentions.iter().take(5).map(|digits| (digits, false)))
        {
            match precheck::in_own_history(case, digits)? {
                Some(id) if pointers.iter().all(|known| known.id != id) => {
                    pointers.push(Pointer {
                        id,
                        distance: self.repo.distance(&[case.parent], id)?.unwrap_or_default(),
                        declared,
                    });
                }
                None if declared && digits.contains(|c: char| c.is_ascii_alphabetic()) => {
                    analysis.warn(format!("the message blames {digits}, which is not in the fix's history"));
                }
                _ => {}
            }
        }
        Ok(pointers)
    }

    fn by_model(&self, case: &Case<'_>, pool: Pool, pointers: &[Pointer]) -> Result<Vec<Candidate>> {
        let mut reference = Signals::default();
        for (signal, suspect) in
            pool.suspects.iter().flat_map(|suspect| Signal::ALL.iter().map(move |&signal| (signal, suspect)))
        {
            reference[signal] += suspect.signals[signal] / pool.suspects.len() as f32;
        }
        let (mut scores, mut candidates) = (Vec::new(), Vec::new());
        for mut suspect in pool.suspects {
            let mut contributions = rank::explain(&self.weights, &suspect.signals, &reference);
            let mentioned = pointers.iter().any(|pointer| pointer.id == suspect.id && !pointer.declared);
            if mentioned {
                suspect.evidence.push((0.65, Evidence::new("mention", "the fix's message mentions it")));
            }
            let pointed_at = mentioned || suspect.evidence.iter().any(|(_, evidence)| evidence.kind == "issue");
            if pointed_at {
                contributions.insert(
                    0,
                    Contribution {
                        signal: "mentioned",
                        meaning: "the fix's message points to it or its issue",
                        value: 1.0,
                        effect: MENTION_BONUS,
                    },
                );
            }
            scores.push(rank::score(&self.weights, &suspect.signals) + if pointed_at { MENTION_BONUS } else { 0.0 });
            candidates.push(Candidate { contributions, ..self.candidate(case, suspect)? });
        }
        scores.push(rank::score(&self.weights, &pool.outside));
        for (candidate, probability) in candidates.iter_mut().zip(self.weights.probabilities(&scores)) {
            (candidate.probability, candidate.confidence) = (Some(probability), rank::confidence(probability));
        }
        candidates.sort_by(|a, b| b.probability.unwrap_or(0.0).total_cmp(&a.probability.unwrap_or(0.0)));
        Ok(candidates)
    }

    fn by_rule(&self, case: &Case<'_>, pool: Pool) -> Result<Vec<Candidate>> {
        let changed_behaviour = |suspect: &Suspect| {
            use Signal::*;
            [
                Depth,
                ContextEdited,
                UseWritten,
                DefinitionWritten,
                ControlOwned,
                RemovedGuard,
                RemovedGuardFar,
                RemovedLineLocal,
            ]
            .iter()
            .any(|&signal| suspect.signals[signal] > 0.0)
        };
        let mut scored: Vec<(f32, Suspect)> = pool
            .suspects
            .into_iter()
            .filter(changed_behaviour)
            .map(|suspect| (rank::semantic_score(&suspect.signals), suspect))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.distance.cmp(&b.1.distance)));
        let is_clear = scored.get(1).is_none_or(|runner_up| scored[0].0 - runner_up.0 >= CLEAR_LEAD);
        let mut candidates = Vec::new();
        for (_, suspect) in scored {
            let terms = rank::SEMANTIC_RULE.iter().map(|&(signal, weight)| {
                Contribution::new(signal, suspect.signals[signal], weight * suspect.signals[signal])
            });
            let confidence = if is_clear && candidates.is_empty() { Confidence::Medium } else { Confidence::Low };
            candidates.push(Candidate {
                confidence,
                contributions: Contribution::largest_first(terms),
                ..self.candidate(case, suspect)?
            });
        }
        Ok(candidates)
    }

    fn candidate(&self, case: &Case<'_>, mut suspect: Suspect) -> Result<Candidate> {
        suspect.evidence.sort_by(|a, b| b.0.total_cmp(&a.0));
        // That it changed the file or the function goes without saying beside two better reasons.
        if suspect.evidence.len() > 2 {
            suspect.evidence.retain(|(_, evidence)| evidence.kind != "history");
        }
        let mut evidence: Vec<Evidence> = suspect.evidence.into_iter().map(|(_, evidence)| evidence).collect();
        if evidence.is_empty() {
            evidence.push(Evidence::new("history", format!("it lies {} commits before the fix", suspect.distance + 1)));
        }
        let (lines, spots, filters) = (suspect.lines, suspect.spots, classic_filters(case));
        Ok(Candidate {
            lines,
            spots,
            evidence,
            filters,
            ..Candidate::new(self.repo.commit(suspect.id)?, suspect.source)
        })
    }

    /// The bug is there just before the fix, and not before both of the two likeliest commits.
    fn bisect_command(&self, case: &Case<'_>, candidates: &[Candidate]) -> Result<Option<String>> {
        let [best, runner_up, ..] = candidates else { return Ok(None) };
        if !best
            .probability
            .zip(runner_up.probability)
            .is_some_and(|(best, runner_up)| rank::is_close_call(best, runner_up))
        {
            return Ok(None);
        }
        let (one, other) = (best.commit.id, runner_up.commit.id);
        let mut command = format!("git bisect start {}", case.parent.to_hex_with_len(12));
        for (id, rival) in [(one, other), (other, one)] {
            if !self.repo.reaches(&[id], rival)? {
                // A first commit has no parent; if the bug is not in it, bisection finds the other.
                let good = self.repo.parents(id)?.first().copied().unwrap_or(id);
                command += &format!(" {}", good.to_hex_with_len(12));
            }
        }
        Ok(Some(command))
    }
}
