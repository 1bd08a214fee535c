//! Finds the commit that fixed a bug, when the `--good` commit is newer than the one with the bug.

use super::confirmation::{CarefulTester, Unreliability};
use super::positions::CommitPositions;
use super::search::{CommitSearch, SearchEnd};
use crate::base::error::Result;
use crate::data::{Id, TestResult};
use crate::repo::Repo;

/// How a search for the fix ended.
pub enum FixSearchEnd {
    /// The test begins to pass at one of these commits, which are listed newest first.
    Among(Vec<Id>),
    Unreliable(Unreliability),
}

/// A commit at which the test fails, and a descendant of it at which the test passes.
#[derive(Clone, Copy)]
pub struct RepairedRange {
    failing: Id,
    passing: Id,
}

impl RepairedRange {
    /// Returns the range up to the first of the good commits that comes after the buggy one, if any does.
    pub fn up_to_good(repo: &Repo, buggy_commit: Id, good: &[Id]) -> Result<Option<Self>> {
        for &passing in good {
            if repo.dag().reaches(&[passing], buggy_commit)? {
                return Ok(Some(Self { failing: buggy_commit, passing }));
            }
        }
        Ok(None)
    }
}

/// Searches the descendants of the failing commit only, since another commit may pass for never having had the bug.
pub fn find_fix(repo: &Repo, tester: &mut CarefulTester<'_, '_>, mut range: RepairedRange) -> Result<FixSearchEnd> {
    loop {
        let positions = CommitPositions::between(repo, range.failing, range.passing)?;
        let suspects = match CommitSearch::for_fix(repo, &positions)?.run(tester)? {
            SearchEnd::Settled(result) => positions.ids(&result.suspects),
            SearchEnd::Unreliable(reason) => return Ok(FixSearchEnd::Unreliable(reason)),
        };
        let [found] = suspects[..] else { return Ok(FixSearchEnd::Among(suspects)) };
        match repaired_branch(repo, tester, &positions, found)? {
            Some(branch) => range = branch,
            None => return Ok(FixSearchEnd::Among(suspects)),
        }
    }
}

/// Returns the branch that a merge brought in, if the test fails where that branch began and passes at its end.
fn repaired_branch(
    repo: &Repo,
    tester: &mut CarefulTester<'_, '_>,
    searched: &CommitPositions,
    merge: Id,
) -> Result<Option<RepairedRange>> {
    let (failing_parents, other_parents): (Vec<Id>, Vec<Id>) =
        repo.parents(merge)?.iter().copied().partition(|&parent| searched.position(parent).is_some());
    for passing in other_parents {
        let Some(&oldest) = repo.dag().range(&[passing], &failing_parents)?.last() else { continue };
        let Some(failing) = repo.parents(oldest)?.first().copied() else { continue };
        if tester.result_at(passing)? == TestResult::Pass && tester.result_at(failing)? == TestResult::Fail {
            return Ok(Some(RepairedRange { failing, passing }));
        }
    }
    Ok(None)
}
