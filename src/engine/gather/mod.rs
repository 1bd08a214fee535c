//! Everything that must be read from history before a culprit can be chosen. Nothing here ranks.

mod anchor;
mod blamed;
mod case;
mod claims;
mod classic;
mod dossier;
mod evidence;
mod horizon;
mod inquiry;
mod pool;
mod published;
mod search;
mod symptom;
mod trace;

pub use claims::{Declaration, Form};
pub use classic::neighbourhood;
pub use dossier::Dossier;
pub use evidence::{Pool, Suspect};
pub use inquiry::{Inquiry, Leads, Ranking};
pub use pool::{trace_edits_within, trace_spots};
pub use search::{Neighbourhood, Tier, history_of_lines};
pub use symptom::{Complaint, before_the_fix, good_commits};

use crate::base::error::Result;
use crate::base::meter;
use crate::data::{
    GatherRequest, Id, MERGE_NOTE, Method, PublishedMethod, SkipReason, Trail, UNSHALLOW_HINT, fixed_lines,
};
use crate::repo::Repo;
use crate::text::message::{Claims, is_reapply};
use case::Case;
use inquiry::Gathered;
use search::Searcher;
use trace::Tracer;

/// A repository, and the caches that its requests share. It knows no options.
pub struct History {
    pub repo: Repo,
    tracer: Tracer,
    searcher: Searcher,
}

impl History {
    pub fn new(repo: Repo) -> Self {
        Self { repo, tracer: Tracer::new(), searcher: Searcher::new() }
    }
}

pub fn gather(history: &History, request: &GatherRequest<'_>) -> Result<Inquiry> {
    let (inquiry, reading) = meter::measure(|| match request.subject.symptom() {
        Some(symptom) => symptom::gather(history, request, symptom),
        None => gather_case(history, request),
    });
    Ok(Inquiry { work: reading.work(), ..inquiry? })
}

fn gather_case(history: &History, request: &GatherRequest<'_>) -> Result<Inquiry> {
    let (repo, subject, options) = (&history.repo, request.subject, request.options);
    let blank = Inquiry::blank(subject.clone(), options.method.offline());
    let Some(parent) = subject.buggy_commit() else {
        return Ok(if subject.fix_id().is_some_and(|id| repo.is_shallow_boundary(id)) {
            let leads = Leads::Nothing("the fix's parent is missing from this shallow clone");
            Inquiry { leads, hints: vec![UNSHALLOW_HINT.into()], ..blank }
        } else {
            Inquiry { leads: Leads::Nothing("the fix is a first commit, so nothing came before it"), ..blank }
        });
    };
    // The subject quoted after a hash would lead the search to the same commit.
    let is_seen = options.declared && Claims::parse(subject.message()).culprits.is_empty();
    let studied = if is_seen { subject.clone() } else { repo.blinded(subject)? };
    let case = Case { whole_message: subject.message(), ..Case::new(repo, &studied, parent, options)? };
    let Gathered { trails, leads, too_late, warnings } = by_method(history, &case, request.spare_thread)?;
    let leads = if leads.is_empty() { Leads::Nothing(why_nothing(&case, &trails, &too_late)) } else { leads };
    let merge_note = subject.is_merge().then(|| MERGE_NOTE.to_owned());
    Ok(Inquiry {
        dossiers: dossier::compile(history, &case, &trails, &leads)?,
        passed_over: dossier::passed_over(repo, &trails, &too_late)?,
        omits_code: case.omits_code,
        warnings: merge_note.into_iter().chain(case.warnings).chain(warnings).collect(),
        trails: trails.into(),
        leads,
        too_late,
        ..blank
    })
}

/// Cheapest explanation first: what the user or the message says needs no tracing.
fn by_method(history: &History, case: &Case<'_>, spare_thread: bool) -> Result<Gathered> {
    let options = case.options;
    if !options.assumed.is_empty() {
        return Ok(Gathered::untraced(Leads::Given(claims::assumed(case)?)));
    }
    if let Method::Published(variant) = options.method {
        return published::gather(history, case, variant);
    }
    if options.declared && is_reapply(case.whole_message) {
        return Ok(Gathered::untraced(Leads::Nothing("the commit reapplies a reverted change, so it is not a fix")));
    }
    let reverts = claims::claimed_reverts(case)?;
    let gathered = match options.method {
        _ if !reverts.commits.is_empty() => Gathered::untraced(Leads::Given(reverts.commits)),
        Method::Classic => classic::gather(history, case)?,
        Method::Graph => classic::gather_with_neighbours(history, case)?,
        _ => pool::gather(history, case, spare_thread)?,
    };
    Ok(Gathered { warnings: [reverts.warnings, gathered.warnings].concat(), ..gathered })
}

fn why_nothing(case: &Case<'_>, trails: &[Trail], too_late: &[Id]) -> &'static str {
    let in_the_way = fixed_lines(trails).flat_map(|trail| trail.steps.iter().map_while(|step| step.skipped));
    if !too_late.is_empty() || { in_the_way }.any(|reason| reason == SkipReason::AfterReport) {
        "the fixed lines were written after the bug was reported"
    } else if !trails.is_empty() {
        "the fixed lines come only from large commits or merges, which this method never names"
    } else if case.options.method == Method::Published(PublishedMethod::Ra) && !anchor::removed_code(case).is_empty() {
        "the fix only refactors the lines that it removes"
    } else {
        case.why_nothing()
    }
}
