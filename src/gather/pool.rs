//! Tracing, search and evidence for one fix: the pool that `semantic` and `auto` rank.

use super::case::{Case, Findings, Profile};
use super::claims::{self, Pointers};
use super::evidence::{self, Pool, Shortlist};
use super::inquiry::Gathered;
use super::search::Reach;
use super::trace::{Follow, Moves, Rules};
use super::{History, Leads, Ranking, anchor, blamed, classic};
use crate::data::{Anchor, AnchorKind, Candidate, Goal, Id, Method, Options, Spot, Trail};
use crate::error::Result;
use crate::threads::side_by_side;

/// Hunks whose surroundings are traced even though the fix changes lines of its own.
const MOST_CONTEXT_ANCHORS: usize = 60;

/// How far back a commit that another commit blames is looked for.
const CITED_WITHIN: usize = 20_000;

/// How much work a method spends on one fix.
struct Budget {
    follow: Follow,
    moves: Moves,
    reach: Reach,
    /// Commits taken for their wording alone.
    worded: usize,
    /// The latest ancestors, whose diffs are searched whatever files they touch.
    latest: usize,
    shortlist: usize,
}

const SEMANTIC: Budget = Budget {
    follow: Follow::Edits(4),
    moves: Moves::Removed,
    reach: Reach { revisions: 150, recent_commits: 0, related_files: true },
    worded: 0,
    latest: 0,
    shortlist: 30,
};
const REGRESSION: Budget =
    Budget { reach: Reach { recent_commits: 1500, ..SEMANTIC.reach }, worded: 6, latest: 20, ..SEMANTIC };
/// A flaw is usually far older than the last edit of its line, so nothing has a fixed depth.
const VULNERABILITY: Budget = Budget {
    follow: Follow::Edits(usize::MAX),
    moves: Moves::Namesakes,
    reach: Reach { revisions: usize::MAX, recent_commits: 60_000, related_files: true },
    worded: 6,
    latest: 0,
    shortlist: 50,
};

pub(super) fn gather(history: &History, case: &Case<'_>, spare_thread: bool) -> Result<Gathered> {
    let method = case.options.method;
    let budget = match method.goal() {
        Goal::Vulnerability => &VULNERABILITY,
        Goal::Regression if method == Method::Semantic => &SEMANTIC,
        Goal::Regression => &REGRESSION,
    };
    let pointers = if method == Method::Semantic { Pointers::default() } else { claims::pointers(case)? };
    let profile = Profile::new(case)?;
    let trace = || trace_deeply(history, case, &profile, budget);
    let search = || history.searcher.search(case, &profile, budget.reach);
    // In a partial clone, both would fetch the same objects.
    let (traced, found) =
        if spare_thread && !case.repo.is_partial() { side_by_side(trace, || Some(search()))? } else { (trace(), None) };
    let mut traced = traced?;
    traced.warnings = [&profile.warnings[..], &traced.warnings, &pointers.warnings].concat();
    if pointers.declared.is_empty() {
        if traced.trails.is_empty() {
            return Ok(traced);
        }
        if let Some(leads) = claims::silent_reverts(case, &traced.trails)? {
            return Ok(Gathered { leads, ..traced });
        }
    }
    let findings = found.unwrap_or_else(search)?;
    let mut pool = shortlist(history, case, &profile, budget, &traced.trails, findings, &pointers.distances)?;
    if method == Method::Semantic {
        pool.suspects.retain(evidence::Suspect::changed_behaviour);
    }
    let on_a_trail = |id: &Id| traced.trails.iter().flat_map(|trail| &trail.steps).any(|step| step.commit() == *id);
    let too_late =
        pool.too_late.iter().copied().filter(|id| !pointers.declared.contains(id) && on_a_trail(id)).collect();
    let overflow = overflow(case, &traced.trails, &pool)?;
    let ranking = Ranking { pool, declared: pointers.declared, mentioned: pointers.mentioned, overflow };
    Ok(Gathered { leads: Leads::ToRank(Box::new(ranking)), too_late, ..traced })
}

fn deep_rules(options: &Options, reported: Option<i64>, follow: Follow) -> Rules<'_> {
    Rules { refactorings: true, restorations: true, rewrites: true, follow, ..classic::rules(options, reported) }
}

/// Traces the changed lines, their surroundings and what they depend on, past refactorings and through edits.
fn trace_deeply(history: &History, case: &Case<'_>, profile: &Profile, budget: &Budget) -> Result<Gathered> {
    let mut anchors = anchor::changed_code(case);
    anchors.extend(anchor::context(case, 2).into_iter().take(MOST_CONTEXT_ANCHORS));
    if !anchors.is_empty() {
        anchors.extend(anchor::related(case, profile)?);
    }
    let rules = Rules { moves: budget.moves, ..deep_rules(case.options, case.fix.reported, budget.follow) };
    classic::trace(history, anchors, &rules)
}

/// Trails from any lines: to their owners or, with `to_origin`, through every edit and rewrite.
pub fn trace_spots(history: &History, options: &Options, spots: Vec<Spot>, to_origin: bool) -> Result<Vec<Trail>> {
    let rules = deep_rules(options, None, if to_origin { VULNERABILITY.follow } else { Follow::No });
    history.tracer.trace(&history.repo, spots.into_iter().map(Anchor::at).collect(), &rules)
}

/// `named` are commits that must be in the pool, with their distances.
fn shortlist(
    history: &History,
    case: &Case<'_>,
    profile: &Profile,
    budget: &Budget,
    trails: &[Trail],
    mut findings: Findings,
    named: &[(Id, u32)],
) -> Result<Pool> {
    let (repo, goal) = (case.repo, case.options.method.goal());
    history.searcher.include_steps(case, profile, trails, &mut findings)?;
    let mut leads = named.to_vec();
    for (id, distance) in evidence::best_worded(profile, &findings, budget.worded) {
        // A message can name any commit, and only an ancestor can be the culprit.
        let nearby =
            || repo.ancestors(&[case.parent]).take(CITED_WITHIN).filter_map(Result::ok).find(|step| step.0 == id);
        leads.extend(distance.map(|distance| (id, distance)).or_else(nearby));
    }
    if goal == Goal::Vulnerability {
        leads.extend(evidence::first_worded(profile, &findings, budget.worded));
    }
    if case.options.declared {
        leads.extend(evidence::same_issue(case, &findings));
    }
    let latest = repo.ancestors(&[case.parent]).take(budget.latest).collect::<Result<Vec<_>>>()?;
    history.searcher.include_commits(case, profile, &[&leads[..], &latest].concat(), &mut findings)?;
    let shortlist = Shortlist { size: budget.shortlist, prefers_recent: goal == Goal::Regression, kept: &leads };
    evidence::weigh(case, profile, trails, &findings, &shortlist)
}

/// A fix of many lines can have more owners than the shortlist holds. None of them is dropped silently.
fn overflow(case: &Case<'_>, trails: &[Trail], pool: &Pool) -> Result<Vec<Candidate>> {
    let is_changed = |trail: &Trail| trail.anchor.kind == AnchorKind::Removed;
    let changed = trails.iter().filter(|trail| is_changed(trail)).count();
    let owners = blamed::group(trails, |trail| if is_changed(trail) { trail.owner() } else { None });
    let left_out = owners.iter().filter(|owner| pool.suspects.iter().all(|suspect| suspect.id != owner.id));
    left_out.map(|owner| owner.candidate(case.repo, changed)).collect()
}
