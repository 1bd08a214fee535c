//! The tracing for `--algorithm=auto` and `semantic`: which lines they trace, how far, and what a spare thread does meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};

use super::effort::MethodEffort;
use super::fix::{FixProfile, PreparedFix, SearchResults};
use super::search::{FixSearch, SearchLimits};
use super::trace::{FollowEdits, TraceRules, TraceWalk};
use super::{anchor, horizon};
use crate::base::error::Result;
use crate::base::meter::{self, WorkLog};
use crate::base::threads::side_by_side;
use crate::data::{Anchor, FileVersion, Trail};
use crate::repo::Ancestor;

/// This many lines of code are traced on each side of a hunk that adds code.
const CONTEXT_LINES: usize = 2;
/// Only this many such lines are traced in all, since the fix may well change lines of its own too.
const MAX_CONTEXT_ANCHORS: usize = 60;
/// A partial clone fetches the histories of this many of the fix's tests and documents along with the rest.
const MAX_PREFETCHED_TESTS_AND_DOCS: usize = 8;

/// The trails of one fix, with the search if a spare thread has already done it.
pub struct TracedFix {
    /// One trail for each anchor. A line that is older than the horizon has no step.
    pub trails: Vec<Trail>,
    /// How many commits back the trails go at most.
    pub horizon: u32,
    pub early_search: Option<MeasuredSearch>,
}

/// The outcome of a search, with its work. Neither its work nor its failure counts unless its results are needed, so
/// that the answer is the same with or without a spare thread.
pub struct MeasuredSearch {
    results: Result<SearchResults>,
    work: WorkLog,
}

impl MeasuredSearch {
    pub fn run(search: FixSearch<'_>, effort: &MethodEffort, horizon: u32) -> Self {
        let (results, work) = meter::measure(|| search.run(SearchLimits { horizon, ..effort.search }));
        Self { results, work }
    }

    /// Counts the search's work as this thread's, and returns its results.
    pub fn accept(self) -> Result<SearchResults> {
        meter::add(self.work);
        self.results
    }
}

/// Returns anchors for the changed lines, their surroundings and what they depend on, and the rules to trace them by.
pub fn anchors_and_rules<'a>(
    fix: &PreparedFix<'a>,
    profile: &FixProfile,
    effort: &MethodEffort,
) -> Result<(Vec<Anchor>, TraceRules<'a>)> {
    let rules = TraceRules {
        most_revisions: effort.revisions_traced,
        moves: effort.moves,
        as_text: fix.changes_no_code,
        skip_refactorings: !fix.changes_no_code,
        ..TraceRules::semantic(fix.options, fix.subject.reported(), effort.follow)
    };
    let mut anchors = anchor::changed_code(fix);
    anchors.extend(anchor::context(fix, CONTEXT_LINES).into_iter().take(MAX_CONTEXT_ANCHORS));
    if fix.changes_no_code && anchors.is_empty() {
        // This fix changes only whitespace, so a commit that changed only whitespace must not be skipped.
        let plain = TraceRules { skip_whitespace: false, skip_comments: false, follow: FollowEdits::No, ..rules };
        return Ok((anchor::layout(fix), plain));
    }
    if !fix.changes_no_code && !anchors.is_empty() {
        anchors.extend(anchor::related(fix, profile)?);
    }
    Ok((anchors, rules))
}

/// Finds the horizon, and advances the walk to it. With a spare thread, the search runs at the same time. `latest`
/// holds the fix's latest ancestors, which the caller is about to read.
pub fn trace_to_horizon(
    mut walk: TraceWalk<'_>,
    search: FixSearch<'_>,
    effort: &MethodEffort,
    latest: &[Ancestor],
    has_spare_thread: bool,
) -> Result<TracedFix> {
    let fix = search.fix;
    let least_horizon = if effort.has_horizon { fix.options.horizon } else { None };
    prefetch(fix, least_horizon.unwrap_or(u32::MAX), latest);
    // In a partial clone, both threads would fetch the same objects.
    let uses_spare_thread = has_spare_thread && !fix.repo.is_partial();
    let horizon = match least_horizon {
        Some(least) if uses_spare_thread => find_horizon_reading_ahead(&mut walk, least, search, effort)?,
        Some(least) => horizon::find(&mut walk, least)?,
        None => u32::MAX,
    };
    if !uses_spare_thread {
        walk.advance_to(horizon)?;
        return Ok(TracedFix { trails: walk.trails, horizon, early_search: None });
    }
    let trace = || {
        walk.advance_to(horizon)?;
        // The search takes longer, so this thread goes on to fill the caches for the shortlist.
        meter::unmeasured(|| search.add_commits(latest.iter().copied(), &mut SearchResults::default()))
    };
    let (traced, early_search) = side_by_side(trace, || MeasuredSearch::run(search, effort, horizon))?;
    traced?;
    Ok(TracedFix { trails: walk.trails, horizon, early_search: Some(early_search) })
}

/// In a partial clone, fetches at once most of what the later steps would ask for in turn.
fn prefetch(fix: &PreparedFix<'_>, horizon: u32, latest: &[Ancestor]) {
    let old_files = fix.changes_with_set_aside(MAX_PREFETCHED_TESTS_AND_DOCS).filter_map(|change| change.old.as_ref());
    let starts: Vec<FileVersion> = old_files.map(|file| FileVersion::of(fix.parent, file)).collect();
    // A failure is ignored here, since a step that needs what could not be fetched will report it.
    let _ = fix.repo.prefetch_around(&starts, horizon, latest.iter().map(|ancestor| ancestor.id));
}

/// Finds the horizon, while a spare thread reads the commits that the walk and the search are about to need.
fn find_horizon_reading_ahead(
    walk: &mut TraceWalk<'_>,
    least: u32,
    search: FixSearch<'_>,
    effort: &MethodEffort,
) -> Result<u32> {
    let is_found = AtomicBool::new(false);
    let find = || {
        let horizon = horizon::find(walk, least);
        is_found.store(true, Ordering::Relaxed);
        horizon
    };
    let read_ahead = || {
        let is_wanted = || !is_found.load(Ordering::Relaxed);
        // A failure is ignored here, since whoever needs a commit that cannot be read will report it.
        let _ = search.searcher.read_ahead(search.fix.repo, search.fix.parent, effort.search.recent_commits, is_wanted);
    };
    let (horizon, ()) = side_by_side(find, read_ahead)?;
    horizon
}
