//! `classic`, which is blame with the noise taken out, and `graph`, which adds the blamed commits' neighbours.

use super::case::{Case, Profile};
use super::method_output::MethodOutput;
use super::trace::{Moves, Rules};
use super::{History, Leads, Neighbourhood, Tier, anchor, blamed, claims};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::{Anchor, Candidate, Evidence, EvidenceKind, Fix, FoundBy, Options, Subject, Trail};

pub(super) fn rules(options: &Options, reported: Option<i64>) -> Rules<'_> {
    let ignore_revs = Some(&options.ignore_revs);
    Rules { whitespace: true, comments: true, ignore_revs, reported, moves: Moves::Removed, ..Rules::default() }
}

/// Past the limit, with a warning, the largest files are thinned out, and in each file the largest hunks.
pub(super) fn within_limit(anchors: Vec<Anchor>) -> (Vec<Anchor>, Option<String>) {
    let (all, most) = (anchors.len(), limits::ANCHORS);
    if all <= most {
        return (anchors, None);
    }
    let mut order: Vec<usize> = (0..all).collect();
    order.sort_by_key(|&at| anchors[at].site);
    let mut kept = Vec::new();
    for (file, share) in fair_shares(order.chunk_by(|&a, &b| anchors[a].site.0 == anchors[b].site.0), most) {
        for (hunk, share) in fair_shares(file.chunk_by(|&a, &b| anchors[a].site == anchors[b].site), share) {
            kept.extend((0..share).map(|index| hunk[index * hunk.len() / share]));
        }
    }
    kept.sort_unstable();
    let warning = format!("only {most} of the fix's {all} lines were traced, evenly spread over its largest changes");
    (kept.into_iter().map(|at| anchors[at].clone()).collect(), Some(warning))
}

/// Each group with its part of the budget: an equal one, and what the small groups leave over.
fn fair_shares<'a>(groups: impl Iterator<Item = &'a [usize]>, mut budget: usize) -> Vec<(&'a [usize], usize)> {
    let mut groups: Vec<&[usize]> = groups.collect();
    groups.sort_by_key(|group| group.len());
    let share = |(waiting, group): (usize, &'a [usize])| {
        let share = group.len().min(budget.div_ceil(waiting));
        budget -= share;
        (group, share)
    };
    (1..=groups.len()).rev().zip(groups).map(share).collect()
}

fn trace_fixed_lines(history: &History, case: &Case<'_>) -> Result<MethodOutput> {
    let changed = anchor::changed_code(case);
    let (anchors, warning) = within_limit(if changed.is_empty() { anchor::context(case, 1) } else { changed });
    let trails = history.tracer.trace(&history.repo, anchors, &rules(case.options, case.subject.reported()))?;
    Ok(MethodOutput {
        trails,
        warnings: Vec::from_iter(warning),
        ..MethodOutput::without_trails(Leads::Blamed(Vec::new()))
    })
}

pub(super) fn gather(history: &History, case: &Case<'_>) -> Result<MethodOutput> {
    let traced = trace_fixed_lines(history, case)?;
    if let Some(leads) = claims::silent_reverts(case, &traced.trails)? {
        return Ok(MethodOutput { culprits: leads, ..traced });
    }
    let owners = blamed::group(&traced.trails, Trail::owner);
    let candidates =
        owners.iter().map(|owner| owner.candidate(case.repo, traced.trails.len())).collect::<Result<_>>()?;
    Ok(MethodOutput { culprits: Leads::Blamed(candidates), ..traced })
}

pub(super) fn gather_with_neighbours(history: &History, case: &Case<'_>) -> Result<MethodOutput> {
    let traced = trace_fixed_lines(history, case)?;
    if traced.trails.is_empty() {
        return Ok(traced);
    }
    if let Some(leads) = claims::silent_reverts(case, &traced.trails)? {
        return Ok(MethodOutput { culprits: leads, ..traced });
    }
    let around = Neighbourhood::build(case, &Profile::new(case)?, &traced.trails, case.options.graph_depth)?;
    let owners = blamed::group(&traced.trails, Trail::owner);
    let (mut candidates, mut too_late) = (Vec::new(), Vec::new());
    for node in &around.commits {
        let commit = case.repo.commit(node.id)?;
        let mut candidate = match owners.iter().find(|owner| owner.id == node.id) {
            Some(owner) => owner.candidate(case.repo, traced.trails.len())?,
            None if case.options.ignore_revs.contains(&node.id) => continue,
            None if case.is_too_late(&commit) => {
                too_late.push(node.id);
                continue;
            }
            None if node.tier == Tier::BlameAncestor => Candidate::new(commit, FoundBy::BlameAncestor),
            None => Candidate::new(commit, FoundBy::FixAncestor),
        };
        let function =
            node.functions.first().map(|&index| format!("the fixed function `{}`", around.functions[index].0));
        if let Some(shared) = function.or_else(|| node.files.first().map(|&index| around.files[index].to_string())) {
            let sentence = format!("changed {shared} (fitness {:.1})", node.tier.fitness());
            candidate.evidence.push(Evidence::new(EvidenceKind::Graph, sentence));
        }
        candidates.push(candidate);
    }
    Ok(MethodOutput { culprits: Leads::Blamed(candidates), too_late, ..traced })
}

/// The commits, files and functions around a fix.
#[deprecated(note = "rename: graph_around_fix")]
pub fn neighbourhood(history: &History, fix: &Fix, options: &Options) -> Result<Neighbourhood> {
    let parent = fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
    let subject = Subject::Fix(fix.clone());
    let case = Case::new(&history.repo, &subject, *parent, options)?;
    let trails = trace_fixed_lines(history, &case)?.trails;
    Neighbourhood::build(&case, &Profile::new(&case)?, &trails, options.graph_depth)
}
