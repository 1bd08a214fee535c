//! The walk that measures commits. It goes through their whole history once, with parents before their children.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ancestry::AncestorTracker;
use super::commit_changes::AuthoredChanges;
use super::history_log::HistoryLog;
use super::metrics::ChangeMetrics;
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::data::Id;
use crate::repo::Repo;

/// Returns the metrics of each commit, apart from those at the boundary of a shallow clone, whose changes are unknown.
/// `on_measured` is called after each, to show progress.
pub fn measure(
    repo: &Repo,
    commits: &[Id],
    threads: usize,
    mut on_measured: impl FnMut(),
) -> Result<FxHashMap<Id, ChangeMetrics>> {
    let wanted: FxHashSet<Id> = commits.iter().copied().collect();
    let mut walk = repo.dag().range(commits, &[])?;
    walk.reverse();
    let mut tracker = AncestorTracker::new(repo, &walk)?;
    let mut log = HistoryLog::default();
    let mut metrics_by_commit = FxHashMap::default();
    in_order(
        &walk,
        threads,
        |&id| read_commit(repo, id, &wanted),
        |&id, result| {
            let (commit, size_metrics) = result?;
            let ancestors = tracker.take_ancestors(&commit.parents);
            if let Some(mut metrics) = size_metrics {
                log.measure_files(&commit, &ancestors, &mut metrics);
                log.measure_author(&commit, &ancestors, &mut metrics);
                metrics_by_commit.insert(id, metrics);
                on_measured();
            }
            let turn = log.add(id, &commit, &ancestors);
            tracker.keep(id, turn, ancestors);
            Ok(())
        },
    )?;
    Ok(metrics_by_commit)
}

/// Reads a commit, with the metrics of its size if it is to be measured and is not merely an ancestor of one that is.
fn read_commit(repo: &Repo, id: Id, wanted: &FxHashSet<Id>) -> Result<(AuthoredChanges, Option<ChangeMetrics>)> {
    let commit = AuthoredChanges::read(repo, id)?;
    if !wanted.contains(&id) || repo.is_shallow_boundary(id) {
        return Ok((commit, None));
    }
    let size_metrics = commit.size_metrics(repo)?;
    Ok((commit, Some(size_metrics)))
}
