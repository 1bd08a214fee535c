//! Finds the commits that must come before a pick that conflicts.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::branch::Branch;
use super::picks::{Conflict, ConflictingLines, PickResult, TrialBranch};
use crate::base::error::Result;
use crate::data::{Id, PickOutcome};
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
    pub onto: TrialBranch<'a>,
    pub conflicts: Vec<Conflict>,
    /// The blocked fixes that this one mends, and so waits for in any case.
    pub awaited: Vec<Id>,
}

impl BlockedPick<'_> {
    /// Picks the commits that wrote the conflicting lines first, then those that they conflict over, and so on, until
    /// the fix applies. If it never does, only the direct dependencies are named.
    pub fn find_dependencies(&self, branch: &Branch<'_>) -> Result<PickOutcome> {
        let repo = branch.scene.repo;
        let paths = self.conflicts.iter().map(|conflict| conflict.path.clone()).collect();
        let mut direct = self.awaited.clone();
        self.add_editors(branch, &self.conflicts, &mut direct)?;
        let mut chain = direct.clone();
        while !chain.is_empty() && chain.len() <= MAX_DEPENDENCIES {
            let Some(conflicts) = self.first_conflicts(repo, &chain)? else {
                let depends_on = self.shortened(repo, chain)?;
                return Ok(PickOutcome { conflicts: paths, depends_on, clean_after_dependencies: true });
            };
            let length_before = chain.len();
            self.add_editors(branch, &conflicts, &mut chain)?;
            if chain.len() == length_before {
                break;
            }
        }
        direct.drain(..direct.len().saturating_sub(MAX_DEPENDENCIES));
        Ok(PickOutcome { conflicts: paths, depends_on: direct, clean_after_dependencies: false })
    }

    /// Picks the chain and then the fix. Returns the conflicts of the first pick that fails, or `None` when all apply.
    /// A commit that is too large to try fails with no conflicts.
    fn first_conflicts(&self, repo: &Repo, chain: &[Id]) -> Result<Option<Vec<Conflict>>> {
        let mut trial = self.onto.clone();
        for &id in chain.iter().chain([&self.id]) {
            if id != self.id && repo.changes(id)?.len() > MAX_FILES {
                return Ok(Some(Vec::new()));
            }
            if let PickResult::Conflicts(conflicts) = trial.pick(id)? {
                return Ok(Some(conflicts));
            }
        }
        Ok(None)
    }

    /// Drops from a chain that applies each commit that only came near the lines, and is not needed after all.
    fn shortened(&self, repo: &Repo, mut chain: Vec<Id>) -> Result<Vec<Id>> {
        for spare in chain.clone().into_iter().filter(|id| !self.awaited.contains(id)) {
            let shorter: Vec<Id> = chain.iter().copied().filter(|&id| id != spare).collect();
            if !shorter.is_empty() && self.first_conflicts(repo, &shorter)?.is_none() {
                chain = shorter;
            }
        }
        Ok(chain)
    }

    /// Adds to the chain the commits that changed the conflicting lines since the fork and that the branch lacks. The
    /// chain stays ordered oldest first.
    fn add_editors(&self, branch: &Branch<'_>, conflicts: &[Conflict], chain: &mut Vec<Id>) -> Result<()> {
        for lines in conflicts.iter().filter_map(|conflict| conflict.lines.clone()) {
            self.add_editors_of_lines(branch, lines, chain)?;
        }
        chain.sort_by_key(|&id| branch.graph.position(id));
        Ok(())
    }

    fn add_editors_of_lines(&self, branch: &Branch<'_>, start: ConflictingLines, chain: &mut Vec<Id>) -> Result<()> {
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
            let is_new = !chain.contains(&id) && !self.onto.picked.contains(&id);
            if touches_lines && is_new && repo.parents(id)?.len() == 1 && branch.copy_of(id)?.is_none() {
                chain.push(id);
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
