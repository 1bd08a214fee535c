//! Tracing, search and evidence for one fix: the pool that `semantic` and `auto` rank.

use std::sync::atomic::Ordering;

use super::Analyzer;
use super::batch::side_by_side;
use crate::anchor;
use crate::case::{Case, Findings, Profile};
use crate::error::Result;
use crate::evidence::{self, Pool, Shortlist};
use crate::history::Reach;
use crate::model::{Algorithm, Analysis, Anchor, AnchorKind, Fix, Id, Spot, Status, Trail};
use crate::trace::{Follow, Moves, Rules};

/// Hunks whose surroundings are traced even though the fix changes lines of its own.
const MOST_CONTEXT_ANCHORS: usize = 60;

/// How far back a commit that another commit blames is looked for.
const CITED_WITHIN: usize = 20_000;

struct Plan {
    follow: Follow,
    moves: Moves,
    reach: Reach,
    /// Commits taken for their wording alone.
    worded: usize,
    /// The latest ancestors, whose diffs are searched whatever files they touch.
    latest: usize,
    shortlist: usize,
}

const SEMANTIC: Plan = Plan {
    follow: Follow::Edits(4),
    moves: Moves::Removed,
    reach: Reach { revisions: 150, recent_commits: 0, related_files: true },
    worded: 0,
    latest: 0,
    shortlist: 30,
};
const AUTO: Plan = Plan { reach: Reach { recent_commits: 1500, ..SEMANTIC.reach }, worded: 6, latest: 20, ..SEMANTIC };
/// A flaw is usually far older than the last edit of its line, so nothing has a fixed depth.
const VULNERABILITY: Plan = Plan {
    follow: Follow::Edits(usize::MAX),
    moves: Moves::Namesakes,
    reach: Reach { revisions: usize::MAX, recent_commits: 60_000, related_files: true },
    worded: 6,
    latest: 0,
    shortlist: 50,
};

impl Analyzer {
    fn plan(&self, algorithm: Algorithm) -> &'static Plan {
        match algorithm {
            _ if self.options.vulnerability => &VULNERABILITY,
            Algorithm::Semantic => &SEMANTIC,
            _ => &AUTO,
        }
    }

    /// Traces now, and gives a way to get the search's findings. With a thread to spare, the two run side by side.
    pub(super) fn trace_and_search<'a>(
        &'a self,
        case: &'a Case<'a>,
        profile: &'a Profile,
        analysis: &mut Analysis,
    ) -> Result<impl FnOnce() -> Result<Findings> + use<'a>> {
        let reach = self.plan(analysis.algorithm).reach;
        let search = move || self.searcher.search(case, profile, reach);
        // In a partial clone, both would fetch the same objects.
        let (traced, found) = if self.has_spare_threads.load(Ordering::Relaxed) && !self.repo.is_partial() {
            let (traced, found) = side_by_side(|| self.trace_deeply(case, profile, analysis), search)?;
            (traced, Some(found))
        } else {
            (self.trace_deeply(case, profile, analysis), None)
        };
        traced.map(|()| move || found.unwrap_or_else(search))
    }

    /// Traces the changed lines, their surroundings and what they depend on, past refactorings and through edits.
    fn trace_deeply(&self, case: &Case<'_>, profile: &Profile, analysis: &mut Analysis) -> Result<()> {
        let mut anchors = anchor::changed_code(case);
        anchors.extend(anchor::context(case, 2).into_iter().take(MOST_CONTEXT_ANCHORS));
        if !anchors.is_empty() {
            anchors.extend(anchor::related(case, profile)?);
        }
        let plan = self.plan(analysis.algorithm);
        let rules = Rules {
            refactorings: true,
            restorations: true,
            rewrites: true,
            follow: plan.follow,
            moves: plan.moves,
            ..self.classic_rules(case.fix.reported)
        };
        self.trace_into(analysis, anchors, &rules)
    }

    /// `named` are commits that must be in the pool, with their distances.
    pub(super) fn pool(
        &self,
        case: &Case<'_>,
        profile: &Profile,
        analysis: &Analysis,
        mut findings: Findings,
        named: &[(Id, u32)],
    ) -> Result<Pool> {
        let plan = self.plan(analysis.algorithm);

        self.searcher.include_steps(case, profile, &analysis.trails, &mut findings)?;
        let mut leads = named.to_vec();
        for (id, distance) in evidence::best_worded(profile, &findings, plan.worded) {
            // A message can name any commit, and only an ancestor can be the culprit.
            let nearby = || {
                self.repo.ancestors(&[case.parent]).take(CITED_WITHIN).filter_map(Result::ok).find(|step| step.0 == id)
            };
            leads.extend(distance.map(|distance| (id, distance)).or_else(nearby));
        }
        if self.options.vulnerability {
            leads.extend(evidence::first_worded(profile, &findings, plan.worded));
        }
        leads.extend(evidence::same_issue(case, &findings).filter(|_| self.options.declared));
        let latest = self.repo.ancestors(&[case.parent]).take(plan.latest).collect::<Result<Vec<_>>>()?;
        self.searcher.include_commits(case, profile, &[&leads[..], &latest].concat(), &mut findings)?;
        let is_ignored = |id: Id| self.options.ignore_revs.contains(&id);
        let shortlist = Shortlist {
            size: plan.shortlist,
            prefers_recent: !self.options.vulnerability,
            kept: &leads,
            is_ignored: &is_ignored,
        };
        evidence::weigh(case, profile, &analysis.trails, &findings, &shortlist)
    }

    /// Trails from any lines: to their owners or, with `to_origin`, through every edit and rewrite.
    pub fn trace_spots(&self, spots: Vec<Spot>, to_origin: bool) -> Result<Vec<Trail>> {
        let anchors = spots
            .into_iter()
            .map(|spot| Anchor { spot, kind: AnchorKind::Removed, site: (0, 0), focus: Vec::new() })
            .collect();
        let follow = if to_origin { VULNERABILITY.follow } else { Follow::No };
        self.tracer.trace(
            &self.repo,
            anchors,
            &Rules { refactorings: true, restorations: true, rewrites: true, follow, ..self.classic_rules(None) },
        )
    }

    /// The pool alone, for fitting weights.
    pub fn pool_of(&self, fix: &Fix) -> Result<Pool> {
        let Some(&parent) = fix.parents.first() else { return Ok(Pool::default()) };
        let case = Case::new(&self.repo, fix, parent, &self.options, false)?;
        let (profile, mut analysis) =
            (Profile::new(&case)?, Analysis::new(fix.clone(), Algorithm::Auto, Status::Found));
        let findings = self.trace_and_search(&case, &profile, &mut analysis)?;
        if analysis.trails.is_empty() {
            Ok(Pool::default())
        } else {
            self.pool(&case, &profile, &analysis, findings()?, &[])
        }
    }
}
