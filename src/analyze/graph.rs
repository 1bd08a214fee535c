//! `graph`: blamed commits and their neighbours, in fixed tiers.

use super::Analyzer;
use super::blamed;
use super::classic::classic_filters;
use crate::case::{Case, Profile};
use crate::error::{Error, Result};
use crate::history::{Graph, Tier};
use crate::model::{Algorithm, Analysis, Candidate, Evidence, Fix, SkipReason, Skipped, Source, Status, Trail};

impl Analyzer {
    pub fn graph_of(&self, fix: &Fix) -> Result<Graph> {
        let parent = fix.parents.first().ok_or_else(|| Error::new("the fix has no parent in this repository"))?;
        let case = Case::new(&self.repo, fix, *parent, &self.options, false)?;
        let mut analysis = Analysis::new(fix.clone(), Algorithm::Graph, Status::Found);
        self.trace_classically(&case, &mut analysis)?;
        Graph::build(&case, &Profile::new(&case)?, &analysis.trails, self.options.graph_depth)
    }

    pub(super) fn graph(&self, case: &Case<'_>, analysis: &mut Analysis) -> Result<()> {
        self.trace_classically(case, analysis)?;
        if analysis.trails.is_empty() || self.answer_silent_revert(case, analysis)? {
            return Ok(());
        }
        let graph = Graph::build(case, &Profile::new(case)?, &analysis.trails, self.options.graph_depth)?;
        let groups = blamed::group(&analysis.trails, Trail::owner);
        for node in &graph.commits {
            let commit = self.repo.commit(node.id)?;
            let mut candidate = match groups.iter().find(|group| group.id == node.id) {
                Some(group) => group.candidate(&self.repo, analysis.trails.len())?,
                None if self.options.ignore_revs.contains(&node.id) => continue,
                None if case.fix.reported.is_some() && commit.author.seconds() > case.fix.reported => {
                    analysis.skipped.push(Skipped { commit, reason: SkipReason::AfterReport });
                    continue;
                }
                None => Candidate::new(
                    commit,
                    if node.tier == Tier::BlameAncestor { Source::BlameAncestor } else { Source::FixAncestor },
                ),
            };
            let function =
                node.functions.first().map(|&index| format!("the fixed function `{}`", graph.functions[index].0));
            if let Some(shared) = function.or_else(|| node.files.first().map(|&index| graph.files[index].to_string())) {
                candidate
                    .evidence
                    .push(Evidence::new("graph", format!("changed {shared} (fitness {:.1})", node.tier.fitness())));
            }
            analysis.candidates.push(Candidate { filters: classic_filters(case), ..candidate });
        }
        analysis.verdict.extend(analysis.candidates.first().map(|best| best.commit.id));
        Ok(())
    }
}
