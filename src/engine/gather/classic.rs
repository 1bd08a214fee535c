//! The method `classic`, which is blame with the noise taken out, and `graph`, which adds the blamed commits'
//! neighbours.

use super::fix::{FixProfile, PreparedFix};
use super::history::History;
use super::method_output::MethodOutput;
use super::possible_culprits::PossibleCulprits;
use super::search::{CommitInGraph, FixGraph, GraphTier, build_graph};
use super::trace::TraceRules;
use super::{anchor, blamed, claims};
use crate::base::error::{Error, Result};
use crate::data::{Candidate, Evidence, EvidenceKind, Fix, FoundBy, Options, Subject, Trail};

/// For a fix that only adds code, this many lines are traced on each side of an insertion.
const CONTEXT_LINES: usize = 1;

/// Runs `classic`, which names the owner of each fixed line.
pub fn gather(history: &History, fix: &PreparedFix<'_>) -> Result<MethodOutput> {
    let output = trace_fixed_lines(history, fix)?;
    if let Some(reverted) = claims::silent_reverts(fix, &output.trails)? {
        return Ok(MethodOutput { culprits: PossibleCulprits::Given(reverted), ..output });
    }
    let owners = blamed::group(&output.trails, Trail::owner);
    let candidates =
        owners.iter().map(|owner| owner.candidate(fix.repo, output.trails.len())).collect::<Result<_>>()?;
    Ok(MethodOutput { culprits: PossibleCulprits::Blamed(candidates), ..output })
}

/// Runs `graph`, which names every commit of the graph around the fix, in the graph's order.
pub fn gather_with_neighbours(history: &History, fix: &PreparedFix<'_>) -> Result<MethodOutput> {
    let output = trace_fixed_lines(history, fix)?;
    if output.trails.is_empty() {
        return Ok(output);
    }
    if let Some(reverted) = claims::silent_reverts(fix, &output.trails)? {
        return Ok(MethodOutput { culprits: PossibleCulprits::Given(reverted), ..output });
    }
    let graph = build_graph(fix, &FixProfile::new(fix)?, &output.trails)?;
    let owners = blamed::group(&output.trails, Trail::owner);
    let mut candidates = Vec::new();
    let mut too_late = Vec::new();
    for node in &graph.commits {
        let commit = fix.repo.commit(node.id)?;
        let mut candidate = match owners.iter().find(|owner| owner.id == node.id) {
            Some(owner) => owner.candidate(fix.repo, output.trails.len())?,
            None if fix.options.ignore_revs.contains(&node.id) => continue,
            None if fix.is_too_late(&commit) => {
                too_late.push(node.id);
                continue;
            }
            None if node.tier == GraphTier::BlameAncestor => Candidate::new(commit, FoundBy::BlameAncestor),
            None => Candidate::new(commit, FoundBy::FixAncestor),
        };
        candidate.evidence.extend(shared_with_fix(&graph, node));
        candidates.push(candidate);
    }
    Ok(MethodOutput { culprits: PossibleCulprits::Blamed(candidates), too_late, ..output })
}

/// Returns the graph of the commits, files and functions around a fix.
pub fn graph_around_fix(history: &History, fix: &Fix, options: &Options) -> Result<FixGraph> {
    let parent = fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
    let subject = Subject::Fix(fix.clone());
    let prepared = PreparedFix::new(&history.repo, &subject, *parent, options)?;
    let trails = trace_fixed_lines(history, &prepared)?.trails;
    build_graph(&prepared, &FixProfile::new(&prepared)?, &trails)
}

/// Traces the lines that the fix changes or, when it changes none, those around its insertions.
fn trace_fixed_lines(history: &History, fix: &PreparedFix<'_>) -> Result<MethodOutput> {
    let mut anchors = anchor::changed_code(fix);
    if anchors.is_empty() {
        anchors = anchor::context(fix, CONTEXT_LINES);
    }
    let (anchors, limit_warning) = anchor::within_limit(anchors);
    let rules = TraceRules::classic(fix.options, fix.subject.reported());
    let trails = history.tracer.trace(&history.repo, anchors, &rules)?;
    Ok(MethodOutput::without_culprits(trails, Vec::from_iter(limit_warning)))
}

/// Returns a sentence that names a fixed function, or else a fixed file, that the commit changed too.
fn shared_with_fix(graph: &FixGraph, node: &CommitInGraph) -> Option<Evidence> {
    let shared = match node.functions.first() {
        Some(&index) => {
            let (name, _) = &graph.functions[index];
            format!("the fixed function `{name}`")
        }
        None => graph.files[*node.files.first()?].to_string(),
    };
    Some(Evidence::new(EvidenceKind::Graph, format!("changed {shared} (fitness {:.1})", node.tier.fitness())))
}
