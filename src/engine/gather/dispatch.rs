//! Preparing a fix, handing it to the method that was asked for, and completing what the method found.

use super::facts::GatheredFacts;
use super::fix::PreparedFix;
use super::history::History;
use super::method_output::MethodOutput;
use super::possible_culprits::PossibleCulprits;
use super::{anchor, claims, classic, commit_facts, published, ranked};
use crate::base::error::Result;
use crate::data::{
    GatherRequest, Id, MERGE_NOTE, Method, PublishedMethod, SkipReason, Trail, UNSHALLOW_HINT, fixed_lines,
};
use crate::text::message::{NamedCommits, is_reapply};

/// Gathers the facts about a fix. The lines of a bug with no fix are treated as a fix that would delete them.
pub fn gather_as_fix(history: &History, request: &GatherRequest<'_>) -> Result<GatheredFacts> {
    let repo = &history.repo;
    let GatherRequest { subject, options, .. } = *request;
    let blank = GatheredFacts::blank(subject.clone(), options.method.offline());
    let Some(parent) = subject.buggy_commit() else {
        return Ok(explain_missing_parent(history, blank));
    };
    // A declared culprit is hidden from inference, since the title quoted after its hash would lead the search to it.
    let may_read_whole_message = options.declared && NamedCommits::parse(subject.message()).culprits.is_empty();
    let studied = if may_read_whole_message { subject.clone() } else { repo.blinded(subject)? };
    let fix = PreparedFix { whole_message: subject.message(), ..PreparedFix::new(repo, &studied, parent, options)? };

    let MethodOutput { trails, mut culprits, too_late, warnings } = run_method(history, &fix, request)?;
    if culprits.is_empty() {
        culprits = PossibleCulprits::Nothing(why_no_culprit(&fix, &trails, &too_late));
    }
    let merge_note = subject.is_merge().then(|| MERGE_NOTE.to_owned());
    Ok(GatheredFacts {
        commit_facts: commit_facts::look_up(history, &fix, &trails, &culprits)?,
        passed_over: commit_facts::passed_over(repo, &trails, &too_late)?,
        omits_code: fix.omits_code,
        warnings: merge_note.into_iter().chain(fix.warnings).chain(warnings).collect(),
        trails: trails.into(),
        possible_culprits: culprits,
        too_late,
        ..blank
    })
}

/// Returns `blank` with the reason why its fix has no parent to trace from.
fn explain_missing_parent(history: &History, blank: GatheredFacts) -> GatheredFacts {
    if blank.subject.fix_id().is_some_and(|id| history.repo.is_shallow_boundary(id)) {
        let nothing = PossibleCulprits::Nothing("the fix's parent is missing from this shallow clone");
        GatheredFacts { possible_culprits: nothing, hints: vec![UNSHALLOW_HINT.into()], ..blank }
    } else {
        GatheredFacts {
            possible_culprits: PossibleCulprits::Nothing("the fix is a first commit, so nothing came before it"),
            ..blank
        }
    }
}

/// Runs the method of the options. It first tries what the user or the message says, since that needs no tracing.
fn run_method(history: &History, fix: &PreparedFix<'_>, request: &GatherRequest<'_>) -> Result<MethodOutput> {
    let options = fix.options;
    if !options.assumed.is_empty() {
        return Ok(MethodOutput::without_trails(PossibleCulprits::Given(claims::assumed_culprits(fix)?)));
    }
    if let Method::Published(variant) = options.method {
        return published::gather(history, fix, variant);
    }
    if options.declared && is_reapply(fix.whole_message) {
        let nothing = PossibleCulprits::Nothing("the commit reapplies a reverted change, so it is not a fix");
        return Ok(MethodOutput::without_trails(nothing));
    }
    let reverts = claims::claimed_reverts(fix)?;
    let output = match options.method {
        _ if !reverts.commits.is_empty() => MethodOutput::without_trails(PossibleCulprits::Given(reverts.commits)),
        Method::Classic => classic::gather(history, fix)?,
        Method::Graph => classic::gather_with_neighbours(history, fix)?,
        _ => ranked::gather(history, fix, request.spare_thread)?,
    };
    Ok(MethodOutput { warnings: [reverts.warnings, output.warnings].concat(), ..output })
}

/// Returns the sentence that tells the user why the method named no commit.
fn why_no_culprit(fix: &PreparedFix<'_>, trails: &[Trail], too_late: &[Id]) -> &'static str {
    let mut skip_reasons = fixed_lines(trails).flat_map(|trail| trail.steps.iter().map_while(|step| step.skipped));
    if !too_late.is_empty() || skip_reasons.any(|reason| reason == SkipReason::AfterReport) {
        "the fixed lines were written after the bug was reported"
    } else if !trails.is_empty() {
        "the fixed lines come only from large commits or merges, which this method never names"
    } else if fix.options.method == Method::Published(PublishedMethod::Ra) && !anchor::removed_code(fix).is_empty() {
        "the fix only refactors the lines that it removes"
    } else {
        fix.why_nothing_to_trace()
    }
}
