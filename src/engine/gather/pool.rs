//! Tracing, search and evidence for one fix: the pool that `semantic` and `auto` rank.

use std::sync::atomic::{AtomicBool, Ordering};

use super::case::{Case, Findings, Profile};
use super::claims::{self, Pointers};
use super::evidence::{self, Pool, Shortlist};
use super::method_output::MethodOutput;
use super::search::Reach;
use super::trace::{Follow, Moves, Rules};
use super::{History, Leads, Ranking, anchor, blamed, classic, horizon};
use crate::base::error::Result;
use crate::base::meter;
use crate::base::threads::side_by_side;
use crate::data::{Anchor, AnchorKind, Candidate, FileVersion, Goal, Id, Method, Options, Trail};

/// Hunks whose surroundings are traced even though the fix changes lines of its own.
const MOST_CONTEXT_ANCHORS: usize = 60;

/// How far back a commit that another commit blames is looked for.
const CITED_WITHIN: usize = 20_000;

/// Tests and documents of a fix whose histories a partial clone fetches with the rest.
const PREFETCHED_ASIDE: usize = 8;

/// How much work a method spends on one fix.
struct Budget {
    follow: Follow,
    moves: Moves,
    reach: Reach,
    has_horizon: bool,
    /// Commits taken for their wording alone.
    worded: usize,
    /// The latest ancestors, whose diffs are searched whatever files they touch.
    latest: usize,
    shortlist: usize,
}

const SEMANTIC: Budget = Budget {
    follow: Follow::Edits(4),
    moves: Moves::Removed,
    reach: Reach { revisions: 150, recent_commits: 0, horizon: u32::MAX },
    has_horizon: false,
    worded: 0,
    latest: 0,
    shortlist: 30,
};
const REGRESSION: Budget = Budget {
    reach: Reach { recent_commits: 1500, ..SEMANTIC.reach },
    has_horizon: true,
    worded: 6,
    latest: 20,
    ..SEMANTIC
};
/// A flaw is usually far older than the last edit of its line, so nothing has a fixed depth.
const VULNERABILITY: Budget = Budget {
    follow: Follow::Edits(usize::MAX),
    moves: Moves::Namesakes,
    reach: Reach { revisions: usize::MAX, recent_commits: 60_000, horizon: u32::MAX },
    has_horizon: false,
    worded: 6,
    latest: 0,
    shortlist: 50,
};

pub(super) fn gather(history: &History, case: &Case<'_>, spare_thread: bool) -> Result<MethodOutput> {
    let (method, as_text) = (case.options.method, case.as_text());
    let case = as_text.as_ref().unwrap_or(case);
    let budget = match method.goal() {
        Goal::Vulnerability => &VULNERABILITY,
        Goal::Regression if method == Method::Semantic => &SEMANTIC,
        Goal::Regression => &REGRESSION,
    };
    let pointers = if method == Method::Semantic { Pointers::default() } else { claims::pointers(case)? };
    let profile = Profile::new(case)?;
    let (anchors, rules) = anchors_and_rules(case, &profile, budget)?;
    let placings = if anchors.is_empty() { evidence::placings(case)? } else { Vec::new() };
    let (anchors, too_many) = classic::within_limit(anchors);
    let warnings = [&profile.warnings[..], too_many.as_slice(), &pointers.warnings].concat();
    let latest = case.repo.ancestors(&[case.parent]).take(budget.latest).collect::<Result<Vec<_>>>()?;
    let least = case.options.horizon.filter(|_| budget.has_horizon);
    prefetch(case, least.unwrap_or(u32::MAX), &latest);
    let mut walk = history.tracer.start(case.repo, anchors, &rules);
    // In a partial clone, both threads would fetch the same objects.
    let spare_thread = spare_thread && !case.repo.is_partial();
    let horizon = match least {
        Some(least) => with_read_ahead(history, case, spare_thread, || horizon::find(&mut walk, least))??,
        None => u32::MAX,
    };
    let search = || history.searcher.search(case, &profile, Reach { horizon, ..budget.reach });
    let found = if spare_thread {
        let trace = || {
            walk.advance_to(horizon)?;
            // The search takes longer, so this thread reads ahead for the shortlist.
            meter::unmeasured(|| history.searcher.include_commits(case, &profile, &latest, &mut Findings::default()))
        };
        let (traced, (found, work)) = side_by_side(trace, || meter::measure(search))?;
        traced.map(|()| Some((found, work)))?
    } else {
        walk.advance_to(horizon).map(|()| None)?
    };
    let all_trails = walk.trails;
    let trails = all_trails.iter().filter(|trail| !trail.steps.is_empty()).cloned().collect();
    let traced = MethodOutput { trails, warnings, ..MethodOutput::without_trails(Leads::Blamed(Vec::new())) };
    if pointers.declared.is_empty() {
        if traced.trails.is_empty() && placings.is_empty() {
            return Ok(traced);
        }
        if let Some(leads) = claims::silent_reverts(case, &traced.trails)? {
            return Ok(MethodOutput { culprits: leads, ..traced });
        }
    }
    let (findings, work) = found.unwrap_or_else(|| meter::measure(search));
    meter::add(work);
    let named =
        [pointers.distances, placings.iter().map(|placing| (placing.commit, placing.distance)).collect()].concat();
    let mut findings = findings?;
    history.searcher.include_steps(case, &profile, &all_trails, &mut findings)?;
    let kept = [named, worded(case, &profile, budget, &findings, horizon)].concat();
    history.searcher.include_commits(case, &profile, &[&kept[..], &latest].concat(), &mut findings)?;
    let prefers_recent = method.goal() == Goal::Regression;
    let shortlist = Shortlist { size: budget.shortlist, prefers_recent, kept: &kept, placings: &placings };
    let mut pool = evidence::weigh(case, &profile, &all_trails, &findings, &shortlist)?;
    if method == Method::Semantic {
        pool.suspects.retain(evidence::Suspect::changed_behaviour);
    }
    let on_a_trail = |id: &Id| traced.trails.iter().flat_map(|trail| &trail.steps).any(|step| step.commit() == *id);
    let too_late =
        pool.too_late.iter().copied().filter(|id| !pointers.declared.contains(id) && on_a_trail(id)).collect();
    let overflow = overflow(case, &all_trails, &pool)?;
    let horizon = horizon::describe(&all_trails, horizon);
    let ranking = Ranking { pool, declared: pointers.declared, mentioned: pointers.mentioned, overflow, horizon };
    Ok(MethodOutput { culprits: Leads::ToRank(Box::new(ranking)), too_late, ..traced })
}

pub fn deep_rules(options: &Options, reported: Option<i64>, follow: Follow) -> Rules<'_> {
    Rules { refactorings: true, restorations: true, rewrites: true, follow, ..classic::rules(options, reported) }
}

/// The changed lines, their surroundings and what they depend on, and how to trace them.
fn anchors_and_rules<'a>(case: &Case<'a>, profile: &Profile, budget: &Budget) -> Result<(Vec<Anchor>, Rules<'a>)> {
    let deep = deep_rules(case.options, case.subject.reported(), budget.follow);
    let rules = Rules { moves: budget.moves, as_text: case.is_text, ..deep };
    let mut anchors = anchor::changed_code(case);
    anchors.extend(anchor::context(case, 2).into_iter().take(MOST_CONTEXT_ANCHORS));
    if case.is_text && anchors.is_empty() {
        // Layout is what such a fix repairs, so it is blamed plainly.
        return Ok((
            anchor::layout(case),
            Rules { whitespace: false, comments: false, refactorings: false, follow: Follow::No, ..rules },
        ));
    } else if !case.is_text && !anchors.is_empty() {
        anchors.extend(anchor::related(case, profile)?);
    }
    Ok((anchors, Rules { refactorings: !case.is_text, ..rules }))
}

/// In a partial clone, one fetch brings most of what the stages would ask for in turn.
fn prefetch(case: &Case<'_>, horizon: u32, latest: &[(Id, u32)]) {
    let changes = case.files.iter().map(|file| &file.change).chain(case.set_aside.iter().take(PREFETCHED_ASIDE));
    let starts: Vec<FileVersion> =
        changes.filter_map(|change| Some(FileVersion::of(case.parent, change.old.as_ref()?))).collect();
    // A stage that needs what could not be fetched will say so.
    let _ = case.repo.prefetch_around(&starts, horizon, latest.iter().map(|(id, _)| *id));
}

/// While `work` runs, a spare thread reads the commits that it and the search are about to need.
fn with_read_ahead<T>(history: &History, case: &Case<'_>, spare_thread: bool, work: impl FnOnce() -> T) -> Result<T> {
    if !spare_thread {
        return Ok(work());
    }
    let (done, messages) = (AtomicBool::new(false), REGRESSION.reach.recent_commits);
    let then_stop = || (work(), done.store(true, Ordering::Relaxed)).0;
    // Whoever needs a commit that cannot be read will say so.
    let read = || history.searcher.read_ahead(case.repo, case.parent, messages, || !done.load(Ordering::Relaxed)).ok();
    Ok(side_by_side(then_stop, read)?.0)
}

/// The commits that messages alone lead to, with their distances.
fn worded(case: &Case<'_>, profile: &Profile, budget: &Budget, findings: &Findings, horizon: u32) -> Vec<(Id, u32)> {
    let mut leads = Vec::new();
    for (id, distance) in evidence::best_worded(profile, findings, budget.worded) {
        // A message can name any commit, and only an ancestor can be the culprit.
        let nearby = || {
            let ancestors = case.repo.ancestors(&[case.parent]).take(CITED_WITHIN).filter_map(Result::ok);
            ancestors.take_while(|step| step.1 <= horizon).find(|step| step.0 == id)
        };
        leads.extend(distance.map(|distance| (id, distance)).or_else(nearby));
    }
    if case.options.method.goal() == Goal::Vulnerability {
        leads.extend(evidence::first_worded(profile, findings, budget.worded));
    }
    if case.options.declared {
        leads.extend(evidence::same_issue(case, findings));
    }
    leads
}

/// A fix of many lines can have more owners than the shortlist holds. None of them is dropped silently.
fn overflow(case: &Case<'_>, trails: &[Trail], pool: &Pool) -> Result<Vec<Candidate>> {
    let is_changed = |trail: &Trail| trail.anchor.kind == AnchorKind::Removed;
    let changed = trails.iter().filter(|trail| is_changed(trail)).count();
    let owners = blamed::group(trails, |trail| if is_changed(trail) { trail.owner() } else { None });
    let left_out = owners.iter().filter(|owner| pool.suspects.iter().all(|suspect| suspect.id != owner.id));
    left_out.map(|owner| owner.candidate(case.repo, changed)).collect()
}
