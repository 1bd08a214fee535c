//! The methods that rank, `semantic` and `auto`: they trace, search, and weigh the evidence for a shortlist of commits.

use super::claims::{self, NamedAncestors};
use super::effort::MethodEffort;
use super::evidence::{self, Shortlist, ShortlistRequest, WordRarity};
use super::fix::{FixProfile, PreparedFix, SearchResults};
use super::history::History;
use super::method_output::MethodOutput;
use super::possible_culprits::{PossibleCulprits, RankingInput};
use super::ranked_trace::{MeasuredSearch, TracedFix, anchors_and_rules, trace_to_horizon};
use super::search::FixSearch;
use super::{anchor, blamed, horizon};
use crate::base::error::Result;
use crate::data::{AnchorKind, Candidate, Goal, Id, Method, Trail};
use crate::repo::Ancestor;

/// A commit that another commit's message blames is looked for among this many ancestors of the fix.
const CITED_WITHIN: usize = 20_000;

/// Returns the trails of a fix and its shortlist. There is no shortlist when the fix turns out to be a revert, or gives
/// nothing to go by.
pub fn gather(history: &History, fix: &PreparedFix<'_>, has_spare_thread: bool) -> Result<MethodOutput> {
    let as_text = fix.as_text();
    let fix = as_text.as_ref().unwrap_or(fix);
    let effort = MethodEffort::of(fix.options.method);
    let named =
        if fix.options.method == Method::Semantic { NamedAncestors::default() } else { claims::named_ancestors(fix)? };
    let profile = FixProfile::new(fix)?;
    let search = FixSearch { searcher: &history.searcher, fix, profile: &profile };

    let (anchors, rules) = anchors_and_rules(fix, &profile, effort)?;
    // A fix with no line to trace may still point at the commits that put its files where they are.
    let placings = if anchors.is_empty() { evidence::path_origins(fix)? } else { Vec::new() };
    let (anchors, limit_warning) = anchor::within_limit(anchors);
    let warnings = [&profile.warnings[..], limit_warning.as_slice(), &named.warnings].concat();
    let latest = fix.repo.dag().ancestors(&[fix.parent]).take(effort.latest_commits).collect::<Result<Vec<_>>>()?;
    let walk = history.tracer.start(fix.repo, anchors, &rules);
    let TracedFix { trails, horizon, early_search } =
        trace_to_horizon(walk, search, effort, &latest, has_spare_thread)?;
    let trails_with_steps = trails.iter().filter(|trail| !trail.steps.is_empty()).cloned().collect();
    let output = MethodOutput::without_culprits(trails_with_steps, warnings);

    if named.declared.is_empty() {
        if output.trails.is_empty() && placings.is_empty() {
            return Ok(output);
        }
        if let Some(reverted) = claims::silent_reverts(fix, &output.trails)? {
            return Ok(MethodOutput { culprits: PossibleCulprits::Given(reverted), ..output });
        }
    }

    let mut results = early_search.unwrap_or_else(|| MeasuredSearch::run(search, effort, horizon)).accept()?;
    search.add_trail_steps(&trails, &mut results)?;
    let mut kept = named.distances.clone();
    kept.extend(placings.iter().map(|placing| (placing.commit, placing.distance)));
    let rarity = WordRarity::in_messages(&profile, &results);
    kept.extend(found_by_wording(search, effort, &results, &rarity, horizon));
    search.add_commits(kept.iter().map(|&(id, distance)| Ancestor { id, distance }).chain(latest), &mut results)?;
    let prefers_recent = fix.options.method.goal() == Goal::Regression;
    let request = ShortlistRequest {
        size: effort.shortlist_size,
        prefers_recent,
        kept: &kept,
        named: &named.distances,
        path_origins: &placings,
    };
    let shortlist = evidence::build_shortlist(fix, &profile, &trails, &results, rarity, &request)?;
    with_shortlist(output, fix, shortlist, named, &trails, horizon)
}

/// Completes the output with all that `decide` needs to rank the shortlist. `trails` includes those with no step.
fn with_shortlist(
    output: MethodOutput,
    fix: &PreparedFix<'_>,
    mut shortlist: Shortlist,
    named: NamedAncestors,
    trails: &[Trail],
    horizon: u32,
) -> Result<MethodOutput> {
    if fix.options.method == Method::Semantic {
        shortlist.candidates.retain(evidence::UnrankedCandidate::changed_behaviour);
    }
    let is_on_a_trail = |id: &Id| trails.iter().flat_map(|trail| &trail.steps).any(|step| step.commit() == *id);
    let too_late =
        shortlist.too_late.iter().copied().filter(|id| !named.declared.contains(id) && is_on_a_trail(id)).collect();
    let ranking = RankingInput {
        overflow: owners_left_out(fix, trails, &shortlist)?,
        horizon: horizon::describe(trails, horizon),
        declared: named.declared,
        mentioned: named.mentioned,
        shortlist,
    };
    Ok(MethodOutput { culprits: PossibleCulprits::ToRank(Box::new(ranking)), too_late, ..output })
}

/// Returns the commits that messages alone lead to, each with its distance.
fn found_by_wording(
    search: FixSearch<'_>,
    effort: &MethodEffort,
    results: &SearchResults,
    rarity: &WordRarity,
    horizon: u32,
) -> Vec<(Id, u32)> {
    let FixSearch { fix, profile, .. } = search;
    let mut commits = Vec::new();
    for (id, known_distance) in evidence::commits_worded_alike(profile, results, rarity, effort.commits_by_wording) {
        // A message can name any commit, and only an ancestor can be the culprit.
        if let Some(distance) = known_distance.or_else(|| distance_of_ancestor(fix, id, horizon)) {
            commits.push((id, distance));
        }
    }
    if fix.options.method.goal() == Goal::Vulnerability {
        commits.extend(evidence::first_commits_with_rare_words(profile, results, rarity, effort.commits_by_wording));
    }
    if fix.options.declared {
        commits.extend(evidence::commits_citing_same_issue(fix, results));
    }
    commits
}

/// Returns how far before the fix a commit lies, or `None` when it is no ancestor within the horizon.
fn distance_of_ancestor(fix: &PreparedFix<'_>, commit: Id, horizon: u32) -> Option<u32> {
    for Ancestor { id, distance } in fix.repo.dag().ancestors(&[fix.parent]).take(CITED_WITHIN).flatten() {
        if distance > horizon {
            break;
        }
        if id == commit {
            return Some(distance);
        }
    }
    None
}

/// Returns the owners of changed lines that are not on the shortlist. A fix of many lines can have more owners than the
/// shortlist holds, and none of them is dropped silently.
fn owners_left_out(fix: &PreparedFix<'_>, trails: &[Trail], shortlist: &Shortlist) -> Result<Vec<Candidate>> {
    let is_changed = |trail: &Trail| trail.anchor.kind == AnchorKind::Removed;
    let changed_lines = trails.iter().filter(|trail| is_changed(trail)).count();
    let owners = blamed::group(trails, |trail| if is_changed(trail) { trail.owner() } else { None });
    let left_out = owners.iter().filter(|owner| shortlist.candidates.iter().all(|suspect| suspect.id != owner.id));
    left_out.map(|owner| owner.candidate(fix.repo, changed_lines)).collect()
}
