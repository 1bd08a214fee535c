//! What can be read of one commit without knowing any other. Commits are read like this on many threads at once.

use std::collections::BTreeSet;

use super::metrics::{ChangeMetrics, LineMetrics};
use crate::base::error::{Result, unless_damaged};
use crate::data::{Change, Id};
use crate::repo::Repo;

/// Who made a commit and when, and which files it changes.
pub struct AuthoredChanges {
    pub parents: Vec<Id>,
    /// The author's canonical address, or else name, in lower case.
    pub author: String,
    /// The author's date in seconds, if the commit has a valid one.
    pub date: Option<i64>,
    /// The list is empty for a merge, whose commits count themselves, and at the boundary of a shallow clone.
    pub changes: Vec<Change>,
    /// Tells whether a damaged object kept renames from being paired.
    is_damaged: bool,
}

impl AuthoredChanges {
    pub fn read(repo: &Repo, id: Id) -> Result<Self> {
        let parents = repo.parents(id)?;
        let author = repo.mailmapped(&repo.commit(id)?.author);
        let identity = if author.email.is_empty() { &author.name } else { &author.email };
        let has_own_changes = parents.len() <= 1 && !repo.is_shallow_boundary(id);
        let unpaired = if has_own_changes { repo.changes(id)? } else { Default::default() };
        let patch = unless_damaged(repo.paired(&unpaired))?;
        Ok(Self {
            parents,
            author: identity.to_lowercase(),
            date: author.seconds(),
            is_damaged: patch.is_none(),
            changes: patch.map_or_else(|| unpaired.to_vec(), |patch| patch.changes),
        })
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// Returns the top-level folders that the commit changes. The files at the top make one more.
    pub fn subsystems(&self) -> BTreeSet<&[u8]> {
        self.changes.iter().filter_map(|change| change.path().folder().split(|&byte| byte == b'/').next()).collect()
    }

    /// Returns the metrics of the commit's size and spread, with those of its past left at zero.
    pub fn size_metrics(&self, repo: &Repo) -> Result<ChangeMetrics> {
        let folders: BTreeSet<&[u8]> = self.changes.iter().map(|change| change.path().folder()).collect();
        Ok(ChangeMetrics {
            subsystems: self.subsystems().len(),
            directories: folders.len(),
            files: self.changes.len(),
            lines: if self.is_damaged { None } else { unless_damaged(self.line_metrics(repo))? },
            ..ChangeMetrics::default()
        })
    }

    fn line_metrics(&self, repo: &Repo) -> Result<LineMetrics> {
        let mut metrics = LineMetrics::default();
        let mut changed_lines_by_file = Vec::new();
        for change in &self.changes {
            let diff = repo.file_diff(change)?;
            let added = diff.added_lines().count();
            let deleted = diff.removed_lines().count();
            metrics.added += added;
            metrics.deleted += deleted;
            metrics.before += diff.before.len() as usize;
            if added + deleted > 0 {
                changed_lines_by_file.push((added + deleted) as f64);
            }
        }
        metrics.entropy = entropy(&changed_lines_by_file);
        Ok(metrics)
    }
}

/// Returns the entropy in bits of the shares that these amounts have of their total.
fn entropy(amounts: &[f64]) -> f64 {
    let total: f64 = amounts.iter().sum();
    let mut bits = 0.0;
    for amount in amounts {
        bits += amount / total * (total / amount).log2();
    }
    bits
}
