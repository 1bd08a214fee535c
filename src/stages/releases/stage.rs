//! Adds the affected releases to an analysis, with how sure they are and what speaks against them.

use super::bug_fixes::BugFixes;
use super::catalog::{RefCatalog, TrackingContext};
use super::certainty::{self, PossibleRange, ranked_probability};
use super::stated_tags::StatedTags;
use super::survey::RefSurvey;
use super::tag_set::TagSet;
use crate::base::error::Result;
use crate::data::{
    AdvisoryClaims, Analysis, Candidate, Fix, Goal, Id, RangeCertainty, RangeDoubt, UNSHALLOW_HINT, name_of_run,
};
use crate::render::counted;

/// The copies of a rival are searched for from this probability on. A less likely one is judged by ancestry alone.
const SERIOUS_RIVAL_FROM: f64 = 0.1;
/// A warning names at most this many runs of tags.
const MAX_RUNS_NAMED: usize = 4;
/// A warning names a commit by this many digits of its hash.
pub(super) const NAMED_DIGITS: usize = 12;

/// What the stage needs to know besides the analysis.
pub struct ReleaseRequest<'a> {
    /// The verdict gets its releases, and so do this many of the first candidates.
    pub top: usize,
    pub goal: Goal,
    /// These are all the fixes of the subject's flaw, if it has several.
    pub joint_fixes: &'a [Id],
    pub advisory: Option<&'a AdvisoryClaims>,
}

/// What the tags look like under the verdict, and under each candidate that has a probability.
struct TagFindings {
    /// Some answer affects these tags.
    affected: TagSet,
    unsure: TagSet,
    fixed: TagSet,
    /// The answers' own tags, each after the answer's rank.
    of_answers: Vec<(usize, TagSet)>,
    /// This is empty when the answer rests on more than the ranking.
    ranges: Vec<PossibleRange>,
    /// This is the likeliest rival that some release has.
    shipped_rival: Option<Id>,
}

/// Adds the affected releases to the verdict and to the first candidates. An analysis with no candidate learns only
/// where the fix has arrived.
pub fn add(context: TrackingContext<'_>, request: &ReleaseRequest<'_>, mut analysis: Analysis) -> Result<Analysis> {
    let mut survey = RefSurvey::new(context, BugFixes::new(context, &analysis.subject, request.joint_fixes)?)?;
    if analysis.candidates.is_empty() {
        let judged = survey.judge(None)?;
        analysis.releases = Some(survey.releases(&judged)?);
    }
    let findings = judge_candidates(&mut survey, context.catalog, request.top, &mut analysis)?;
    if !context.catalog.tags().is_empty() && !findings.of_answers.is_empty() {
        add_certainty(context, request, &findings, &mut analysis)?;
    }
    for warning in &context.catalog.warnings {
        analysis.warn(warning);
    }
    if context.repo.is_shallow() {
        analysis.warn("this clone is shallow, so releases and branches may be missing or misjudged");
        analysis.hints.push(UNSHALLOW_HINT.into());
    }
    Ok(analysis)
}

/// Gives the candidates that are shown their releases. What it returns is the same however many are shown.
fn judge_candidates(
    survey: &mut RefSurvey<'_>,
    catalog: &RefCatalog,
    top: usize,
    analysis: &mut Analysis,
) -> Result<TagFindings> {
    let tags = catalog.tags();
    let has_rivals = !tags.is_empty() && analysis.answers().all(|answer| ranked_probability(answer).is_some());
    let none = TagSet::of(tags, |_| false);
    let mut findings = TagFindings {
        affected: none.clone(),
        unsure: none,
        fixed: survey.fixed_tags(),
        of_answers: vec![],
        ranges: vec![],
        shipped_rival: None,
    };
    for (rank, candidate) in analysis.candidates.iter_mut().enumerate() {
        let is_answer = analysis.verdict.contains(&candidate.commit.id);
        let probability = ranked_probability(candidate).filter(|_| has_rivals);
        let is_serious = is_answer || probability.is_some_and(|probability| probability >= SERIOUS_RIVAL_FROM);
        let judged = if is_serious || rank < top { Some(survey.judge(Some(candidate))?) } else { None };
        if let Some(judged) = &judged {
            if is_answer || rank < top {
                candidate.releases = Some(survey.releases(judged)?);
            }
            if is_answer {
                findings.affected.add_all(&judged.affected_tags(catalog));
                findings.unsure.add_all(&judged.unsure_tags(catalog));
                findings.of_answers.push((rank, judged.affected_tags(catalog)));
            }
        }
        let Some(probability) = probability else { continue };
        let affected = match &judged {
            Some(judged) if is_serious => judged.affected_tags(catalog),
            _ => survey.unfixed_descendants(candidate)?,
        };
        if findings.shipped_rival.is_none() && !affected.is_empty() {
            findings.shipped_rival = Some(candidate.commit.id);
        }
        findings.ranges.push(PossibleRange { affected, probability });
    }
    Ok(findings)
}

/// Says of each answer how sure its tags are, and warns of whatever speaks against them.
fn add_certainty(
    context: TrackingContext<'_>,
    request: &ReleaseRequest<'_>,
    findings: &TagFindings,
    analysis: &mut Analysis,
) -> Result<()> {
    let tags = context.catalog.tags();
    let mut possible = certainty::likely_enough(tags, &findings.ranges);
    let mut doubts = Vec::new();
    if !findings.unsure.is_empty() {
        doubts.push(RangeDoubt::UnsureTags);
    }
    if context.repo.is_shallow() {
        doubts.push(RangeDoubt::ShallowClone);
    }
    if findings.affected.is_empty() && findings.unsure.is_empty() && should_have_shipped(request, analysis) {
        doubts.push(RangeDoubt::NeverShipped);
        possible.add_all(&certainty::likely_enough(tags, &certainty::given_a_release(&findings.ranges)));
        analysis.warn(never_shipped_warning(findings.shipped_rival));
    }
    if let Some(advisory) = request.advisory {
        let stated = StatedTags::new(context.repo, advisory, tags)?;
        let disagreements = disagreements(&stated, findings, context.catalog);
        if !disagreements.is_empty() {
            doubts.push(RangeDoubt::Disputed);
        }
        // A pre-release that has the fix is inside the advisory's range only because of how versions sort.
        possible.add_all(&stated.affected.without(&findings.fixed.without(&stated.compared)));
        disagreements.into_iter().chain(stated.warning).for_each(|warning| analysis.warn(warning));
    }
    let possibly_affected = possible.without(&findings.affected).without(&findings.unsure).runs(tags);
    for (rank, affected) in &findings.of_answers {
        let answer = &mut analysis.candidates[*rank];
        let agreement = certainty::agreement_on(affected, &findings.ranges);
        let certainty = RangeCertainty {
            in_culprits: certainty::confidence_in_culprits(answer, agreement),
            agreement: answer.probability().map(|_| agreement),
            doubts: doubts.clone(),
            possibly_affected: possibly_affected.clone(),
        };
        if let Some(releases) = &mut answer.releases {
            releases.certainty = Some(certainty);
        }
    }
    Ok(())
}

/// Tells whether it would be surprising if no release had the bug. A flaw with an advisory or a CVE was published for
/// someone's sake. Under `--vulnerability` alone that is only likely, so a culprit that is known is not doubted.
fn should_have_shipped(request: &ReleaseRequest<'_>, analysis: &Analysis) -> bool {
    let is_published = request.advisory.is_some() || analysis.subject.fix().and_then(Fix::cve).is_some();
    let is_inferred = |answer: &Candidate| !answer.basis.is_given();
    is_published || (request.goal == Goal::Vulnerability && analysis.answers().any(is_inferred))
}

fn never_shipped_warning(shipped_rival: Option<Id>) -> String {
    let warning = "no release is affected, which is seldom true of a published flaw: the culprit may be older";
    match shipped_rival {
        Some(id) => format!("{warning}; the likeliest candidate in a release is {}", id.to_hex_with_len(NAMED_DIGITS)),
        None => format!("{warning}, or tags may be missing"),
    }
}

/// Returns a sentence for the tags that only the advisory lists, and one for those that only the verdict affects. A tag
/// that is unsure disagrees with nothing.
fn disagreements(stated: &StatedTags, findings: &TagFindings, catalog: &RefCatalog) -> Vec<String> {
    let compared = stated.compared.without(&findings.unsure);
    let named = |set: TagSet| name_runs(&set.runs_among(&compared, catalog.tags()));
    let only_stated = named(stated.affected.without(&findings.affected));
    let only_found = named(findings.affected.without(&stated.affected));
    let more = only_stated.map(|tags| format!("the advisory disagrees: it also lists {tags} as affected"));
    let fewer = only_found.map(|tags| format!("the advisory disagrees: it does not list {tags} as affected"));
    more.into_iter().chain(fewer).collect()
}

/// Returns text such as `v1.0 to v1.4, v2.0 (6 tags)`, or `None` when there is no run.
fn name_runs(runs: &[Vec<String>]) -> Option<String> {
    let names: Vec<String> = runs.iter().take(MAX_RUNS_NAMED).map(|run| name_of_run(run)).collect();
    let more = if runs.len() > names.len() { ", …" } else { "" };
    match runs.iter().map(Vec::len).sum() {
        0 => None,
        1 => Some(names.concat()),
        count => Some(format!("{}{more} ({})", names.join(", "), counted(count, "tag", "tags"))),
    }
}
