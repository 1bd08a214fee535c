//! Finds the reverts that take one change back together. Taking only the revert of a repair, and not that of the
//! commit which it repaired, would bring a bug back.

use super::branch::Branch;
use super::fix_finder::FixFinder;
use super::later::named_by;
use crate::base::error::{Result, unless_damaged};
use crate::data::{Confidence, Id};
use crate::repo::Repo;
use crate::text::message::{NamedCommits, is_reapply, may_name_pick_or_revert};

/// A commit of an upstream line that reverts others.
struct UpstreamRevert {
    id: Id,
    targets: Vec<Id>,
    /// The commits that its message names in any way, and those that its targets say they mend.
    related: Vec<Id>,
}

/// Returns each series of reverts that has one of the `chosen` commits, oldest first. Its other members may lie
/// anywhere upstream.
pub fn revert_series(finder: &FixFinder<'_>, branch: &Branch<'_>, chosen: &[Id]) -> Result<Vec<Vec<Id>>> {
    let repo = branch.scene.repo;
    if read_reverts(repo, chosen.iter().copied())?.is_empty() {
        return Ok(Vec::new());
    }
    let mut reverts = read_reverts(repo, branch.unreached_commits())?;
    if reverts.len() > 1 {
        for revert in reverts.iter_mut().filter(|revert| chosen.contains(&revert.id)) {
            revert.related.extend(culprits_of(finder, &revert.targets)?);
        }
    }
    let mut all_series: Vec<Vec<Id>> = Vec::new();
    for (position, revert) in reverts.iter().enumerate() {
        let mut series = vec![revert.id];
        for earlier in &reverts[..position] {
            if belong_together(repo, earlier, revert)? {
                series.extend(all_series.extract_if(.., |members| members.contains(&earlier.id)).flatten());
            }
        }
        series.sort_by_key(|&id| branch.graph.position(id));
        all_series.push(series);
    }
    all_series.retain(|members| members.len() > 1 && members.iter().any(|id| chosen.contains(id)));
    Ok(all_series)
}

fn read_reverts(repo: &Repo, commits: impl Iterator<Item = Id>) -> Result<Vec<UpstreamRevert>> {
    let mut reverts = Vec::new();
    for id in commits {
        let Some(commit) = unless_damaged(repo.commit(id))? else { continue };
        if !may_name_pick_or_revert(&commit.message) || is_reapply(&commit.message) || repo.parents(id)?.len() != 1 {
            continue;
        }
        let named = NamedCommits::parse(&commit.message);
        let resolved =
            |hashes: &[&str]| -> Vec<Id> { hashes.iter().filter_map(|hash| repo.commit_named(hash)).collect() };
        if named.is_revert() {
            let targets = resolved(&named.reverts);
            let mut related = [resolved(&named.mentions), resolved(&named.culprits)].concat();
            for &target in &targets {
                related.extend(named_by(repo, target)?);
            }
            reverts.push(UpstreamRevert { id, targets, related });
        }
    }
    Ok(reverts)
}

/// Returns the likely culprits of those of the commits that are fixes.
fn culprits_of(finder: &FixFinder<'_>, commits: &[Id]) -> Result<Vec<Id>> {
    let mut culprits = Vec::new();
    for &id in commits {
        if let Some(fix) = unless_damaged(finder.fix(id))?.filter(|fix| fix.grounds.is_some()) {
            let analysis = finder.session.find_culprit(&fix.into());
            let likely = analysis.answers().filter(|answer| answer.confidence() > Confidence::Low);
            culprits.extend(likely.map(|answer| answer.local_id()));
        }
    }
    Ok(culprits)
}

/// Tells whether the earlier revert clears the way for the later one. It does when it takes back a repair of what the
/// later one reverts, or when one person made the two in a row, in the same file.
fn belong_together(repo: &Repo, earlier: &UpstreamRevert, later: &UpstreamRevert) -> Result<bool> {
    // A revert of a revert takes it back, and is no further step of it.
    if later.targets.contains(&earlier.id) {
        return Ok(false);
    }
    let is_about =
        |one: &UpstreamRevert, other: &UpstreamRevert| one.related.iter().any(|id| other.targets.contains(id));
    if is_about(earlier, later) || is_about(later, earlier) {
        return Ok(true);
    }
    if repo.parents(later.id)?[0] != earlier.id
        || repo.commit(later.id)?.author.email != repo.commit(earlier.id)?.author.email
    {
        return Ok(false);
    }
    let later_changes = repo.changes(later.id)?;
    Ok(repo.changes(earlier.id)?.iter().any(|change| later_changes.iter().any(|other| other.path() == change.path())))
}
