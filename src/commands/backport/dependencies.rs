//! Finds the commits that must come before a fix that cannot simply be picked.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::picks::{ConflictingLines, TrialBranch};
use crate::base::error::Result;
use crate::data::{AfterDependencies, Dependency, DependencyKind, Id, Path};
use crate::repo::{Repo, Revision};
use crate::text::lines::{Hunk, Whitespace, map_range_back};

/// A longer chain is no backport any more, and only its last links are named.
const MAX_DEPENDENCIES: usize = 8;
/// A dependency that changes more files than this is named, but not tried.
const MAX_FILES: usize = 100;

/// A needed fix that cannot simply be picked.
pub struct BlockedPick<'a> {
    pub id: Id,
    /// The branch with the clean picks that come before this one.
    pub onto: &'a TrialBranch<'a>,
    /// The commits that the fix waits for in any case.
    pub awaited: &'a [Dependency],
}

/// The commits that must come before a fix, oldest first, and how the fix fares after them.
pub struct DependencyChain {
    pub dependencies: Vec<Dependency>,
    pub afterwards: AfterDependencies,
}

/// What comes of picking a chain and then the fix.
enum ChainTrial<'a> {
    /// No code stands in the way.
    Passes(AfterDependencies),
    /// This commit cannot be picked onto what came before it.
    StopsAt(Id, TrialBranch<'a>),
    /// A commit of the chain is too large to try.
    Untried,
}

impl<'a> BlockedPick<'a> {
    /// Picks first the commits that wrote the conflicting lines or define the missing names, then those that they need,
    /// and so on, until the fix applies. If it never does, only the direct dependencies are named.
    pub fn find_dependencies(&self) -> Result<DependencyChain> {
        let mut direct = self.awaited.to_vec();
        self.add_needs(self.id, self.onto, &mut direct)?;
        let mut chain = direct.clone();
        while !chain.is_empty() && chain.len() <= MAX_DEPENDENCIES {
            let length_before = chain.len();
            match self.try_chain(&chain)? {
                ChainTrial::Passes(afterwards) => return self.shortened(chain, afterwards),
                ChainTrial::StopsAt(id, onto) => self.add_needs(id, &onto, &mut chain)?,
                ChainTrial::Untried => {}
            }
            if chain.len() == length_before {
                break;
            }
        }
        direct.drain(..direct.len().saturating_sub(MAX_DEPENDENCIES));
        Ok(DependencyChain { dependencies: direct, afterwards: AfterDependencies::Blocked })
    }

    /// Picks the chain and then the fix. A conflict in documentation stops nothing, since no feature is worth picking
    /// for its sake.
    fn try_chain(&self, chain: &[Dependency]) -> Result<ChainTrial<'a>> {
        let repo = self.onto.ground.branch.scene.repo;
        let mut trial = self.onto.clone();
        let mut afterwards = AfterDependencies::Clean;
        for id in chain.iter().map(|dependency| dependency.id).chain([self.id]) {
            if id != self.id && repo.changes(id)?.len() > MAX_FILES {
                return Ok(ChainTrial::Untried);
            }
            let merged = trial.try_pick(id)?;
            if !trial.conflicts_in_code(&merged).is_empty() || !trial.missing_names(id)?.is_empty() {
                return Ok(ChainTrial::StopsAt(id, trial));
            }
            if !merged.conflicts.is_empty() {
                afterwards = AfterDependencies::DocsConflict;
            }
            trial.accept(id, &merged);
        }
        Ok(ChainTrial::Passes(afterwards))
    }

    /// Drops from a chain that applies each commit that only came near the lines, and is not needed after all.
    fn shortened(&self, dependencies: Vec<Dependency>, afterwards: AfterDependencies) -> Result<DependencyChain> {
        let mut chain = DependencyChain { dependencies: dependencies.clone(), afterwards };
        for spare in dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Lines) {
            let shorter: Vec<Dependency> =
                chain.dependencies.iter().filter(|kept| kept.id != spare.id).cloned().collect();
            if !shorter.is_empty()
                && let ChainTrial::Passes(afterwards) = self.try_chain(&shorter)?
            {
                chain = DependencyChain { dependencies: shorter, afterwards };
            }
        }
        Ok(chain)
    }

    /// Adds to the chain what the commit `id` needs in order to go onto a branch. The chain stays ordered oldest first.
    fn add_needs(&self, id: Id, onto: &TrialBranch<'_>, chain: &mut Vec<Dependency>) -> Result<()> {
        for missing in onto.missing_names(id)? {
            if chain.iter().all(|known| known.id != missing.settled_by) {
                chain.push(Dependency::new(missing.settled_by, missing.kind));
            }
        }
        let conflicts: Vec<Path> = onto.conflicts_in_code(&onto.try_pick(id)?);
        if !conflicts.is_empty() {
            for lines in onto.conflicting_lines(id, &conflicts)? {
                self.add_editors(lines, chain)?;
            }
        }
        chain.sort_by_key(|dependency| onto.ground.branch.graph.position(dependency.id));
        Ok(())
    }

    /// Adds to the chain the commits that changed these lines since the fork and that the branch lacks.
    fn add_editors(&self, start: ConflictingLines, chain: &mut Vec<Dependency>) -> Result<()> {
        let branch = self.onto.ground.branch;
        let repo = branch.scene.repo;
        let longest_chain = chain.len() + MAX_DEPENDENCIES;
        let mut pending = vec![start];
        let mut visited = FxHashSet::default();
        while chain.len() <= longest_chain
            && let Some(lines) = pending.pop()
        {
            if branch.history.contains(lines.version.commit) {
                continue;
            }
            let revision = repo.last_change(&lines.version)?;
            let id = revision.version.commit;
            if branch.history.contains(id) || !visited.insert(id) {
                continue;
            }
            let touches_lines = follow_into_parents(repo, &revision, &lines, &mut pending)?;
            let is_new = chain.iter().all(|known| known.id != id) && !self.onto.picked.contains(&id);
            if touches_lines && is_new && repo.parents(id)?.len() == 1 && branch.copy_of(id)?.is_none() {
                chain.push(Dependency::new(id, DependencyKind::Lines));
            }
        }
        Ok(())
    }
}

/// Adds to `pending` where the lines stand in each parent of a revision, and tells whether the revision touched them.
fn follow_into_parents(
    repo: &Repo,
    revision: &Revision,
    lines: &ConflictingLines,
    pending: &mut Vec<ConflictingLines>,
) -> Result<bool> {
    let mut touches_lines = revision.parents.is_empty();
    for parent in &revision.parents {
        let ranges = match repo.hunks(parent.blob, lines.version.blob, Whitespace::Counts)? {
            Some(hunks) => {
                touches_lines |= hunks.iter().any(|hunk| lines.ranges.iter().any(|range| adjoins(hunk, range)));
                lines.ranges.iter().map(|range| map_range_back(&hunks, range)).collect()
            }
            // Any change to a file that is not text touches all of it.
            None => {
                touches_lines = true;
                lines.ranges.clone()
            }
        };
        pending.push(ConflictingLines { version: parent.clone(), ranges });
    }
    Ok(touches_lines)
}

/// Tells whether a hunk overlaps the lines or lies right next to them, which is enough for git to see a conflict.
fn adjoins(hunk: &Hunk, lines: &Range<u32>) -> bool {
    hunk.after.start <= lines.end && lines.start <= hunk.after.end
}
