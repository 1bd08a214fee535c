//! Commits that the fix undoes, whether or not its message says so.

use std::collections::BTreeMap;

use super::{find_ancestor, in_own_history};
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Basis, Candidate, Change, Evidence, EvidenceKind, FoundBy, Goal, Id, Path, Trail};
use crate::engine::gather::Leads;
use crate::engine::gather::case::Case;
use crate::repo::Repo;
use crate::text::lines::{hash, is_blank, line_key};
use crate::text::message::Claims;

/// How much of a claimed revert must show in the diffs. Conflicts and follow-ups keep it below all.
const CONVINCING: f64 = 0.5;
/// Recent revisions of a fixed file that are tried as its exact inverse, and how far back they may lie.
const RECENT_REVISIONS: usize = 20;
const RECENT_COMMITS: u32 = 2000;

/// Lines added (positive) and removed (negative), by path and content.
#[derive(Clone, Default)]
struct Tally(BTreeMap<(Path, u64), i32>);

impl Tally {
    fn of(repo: &Repo, changes: &[Change]) -> Result<Self> {
        let mut tally = Self::default();
        repo.prefetch_changes(changes)?;
        for change in changes {
            let mut count = |key: u64, by: i32| *tally.0.entry((change.path().clone(), key)).or_default() += by;
            let Some(diff) = unless_damaged(repo.file_diff(change))?.filter(|diff| diff.opaque().is_none()) else {
                change.old.iter().for_each(|file| count(hash(file.blob.as_bytes()), -1));
                change.new.iter().for_each(|file| count(hash(file.blob.as_bytes()), 1));
                continue;
            };
            for (text, lines, by) in [
                (&diff.before, diff.removed_lines().collect::<Vec<_>>(), -1),
                (&diff.after, diff.added_lines().collect(), 1),
            ] {
                lines
                    .into_iter()
                    .map(|line| text.line(line))
                    .filter(|line| !is_blank(line))
                    .for_each(|line| count(line_key(line), by));
            }
        }
        tally.0.retain(|_, count| *count != 0);
        Ok(tally)
    }

    fn size(&self) -> i32 {
        self.0.values().map(|count| count.abs()).sum()
    }

    /// Cancels the lines that undo `other`, and says how many did.
    fn cancel(&mut self, other: &Self) -> i32 {
        let mut cancelled = 0;
        for (key, theirs) in &other.0 {
            if let Some(ours) = self.0.get_mut(key).filter(|ours| ours.signum() == -theirs.signum()) {
                let shared = ours.abs().min(theirs.abs());
                *ours += shared * theirs.signum();
                cancelled += shared;
            }
        }
        cancelled
    }
}

#[derive(Default)]
pub struct Reverts {
    pub commits: Vec<Candidate>,
    pub warnings: Vec<String>,
}

/// The commits that the message says it reverts and the diff bears out, with any others that it undoes as well.
pub fn claimed_reverts(case: &Case<'_>) -> Result<Reverts> {
    let (repo, claims) = (case.repo, Claims::parse(case.whole_message));
    let mut reverts = Reverts::default();
    if !case.options.declared || !claims.is_revert() {
        return Ok(reverts);
    }
    let mut claimed = Vec::new();
    for digits in &claims.reverts {
        match in_own_history(case, digits)? {
            Some(id) => claimed.push(id),
            None => reverts
                .warnings
                .push(format!("the message says that it reverts {digits}, which is not in the fix's history")),
        }
    }
    if let (true, Some(subject)) = (claimed.is_empty(), claims.reverted_subject) {
        // A squash merge appends the pull request's number to the subject.
        let titled =
            |own: &str| own.strip_prefix(subject).is_some_and(|rest| rest.is_empty() || rest.starts_with(" (#"));
        claimed.extend(find_ancestor(case, |commit| titled(&commit.subject()))?);
    }
    let changes = own_changes(case)?;
    if claimed.is_empty() || changes.len() > limits::FIX_FILES {
        return Ok(reverts);
    }
    let mut remaining = Tally::of(repo, &changes)?;
    let own_size = remaining.size();
    for id in claimed {
        let their_changes = repo.changes(id)?;
        let shared_files: Vec<Change> = their_changes
            .iter()
            .filter(|theirs| changes.iter().any(|ours| ours.path() == theirs.path()))
            .cloned()
            .collect();
        let theirs = Tally::of(repo, &shared_files)?;
        let cancelled = remaining.cancel(&theirs);
        if shared_files.is_empty()
            || f64::from(cancelled) < CONVINCING * f64::from(own_size.min(theirs.size()))
            || (cancelled == 0 && own_size > 0)
        {
            reverts.warnings.push(format!(
                "the message says that it reverts {}, but the diff does not undo that commit",
                id.to_hex_with_len(12)
            ));
        } else {
            let extent = if cancelled == theirs.size() && shared_files.len() == their_changes.len() {
                "undoes it"
            } else {
                "undoes part of it"
            };
            reverts.commits.push(reverted(
                repo,
                id,
                format!("the fix says that it reverts this commit, and its diff {extent}"),
            )?);
        }
    }
    if !reverts.commits.is_empty() && remaining.size() > 0 {
        let named: Vec<Id> = reverts.commits.iter().map(Candidate::local_id).collect();
        let others: Vec<Id> = recent_commits(case)?.into_iter().filter(|id| !named.contains(id)).collect();
        reverts.commits.extend(undone_by(repo, &changes, remaining, &others)?);
    }
    Ok(reverts)
}

/// The commits of which the fix is the exact inverse, whatever its message says. The blamed ones are tried first.
pub fn silent_reverts(case: &Case<'_>, trails: &[Trail]) -> Result<Option<Leads>> {
    let changes = own_changes(case)?;
    if !case.options.declared || case.options.method.goal() == Goal::Vulnerability || changes.len() > limits::FIX_FILES
    {
        return Ok(None);
    }
    let mut blamed: Vec<(u32, Id)> =
        trails.iter().map(|trail| (trail.steps[0].distance, trail.steps[0].commit())).collect();
    blamed.sort_unstable();
    blamed.dedup_by_key(|(_, id)| *id);
    let blamed: Vec<Id> = blamed.into_iter().map(|(_, id)| id).collect();
    let mut suspects = blamed.clone();
    suspects.extend(recent_commits(case)?.into_iter().filter(|id| !blamed.contains(id)));
    // Most fixes are no revert, and paths alone show it.
    let mut possible = Vec::new();
    for id in suspects {
        if touches_only(&case.repo.changes(id)?, &changes) {
            possible.push(id);
        }
    }
    if possible.is_empty() {
        return Ok(None);
    }
    let undone = undone_by(case.repo, &changes, Tally::of(case.repo, &changes)?, &possible)?;
    Ok((!undone.is_empty()).then_some(Leads::Given(undone)))
}

fn reverted(repo: &Repo, id: Id, sentence: impl Into<String>) -> Result<Candidate> {
    let evidence = vec![Evidence::new(EvidenceKind::Revert, sentence)];
    Ok(Candidate { basis: Basis::Revert, evidence, ..Candidate::new(repo.commit(id)?, FoundBy::Revert) })
}

fn own_changes(case: &Case<'_>) -> Result<Vec<Change>> {
    Ok(match case.subject.fix_id() {
        Some(id) => case.repo.changes(id)?.to_vec(),
        None => case.subject.uncommitted_changes().to_vec(),
    })
}

fn touches_only(theirs: &[Change], ours: &[Change]) -> bool {
    theirs.len() <= ours.len() && theirs.iter().all(|change| ours.iter().any(|own| own.path() == change.path()))
}

/// The suspects that `remaining` undoes whole, if together they leave nothing of it.
fn undone_by(repo: &Repo, changes: &[Change], mut remaining: Tally, suspects: &[Id]) -> Result<Vec<Candidate>> {
    let mut undone = Vec::new();
    for &id in suspects {
        let their_changes = repo.changes(id)?;
        if !touches_only(&their_changes, changes) || repo.parents(id)?.len() != 1 {
            continue;
        }
        let (theirs, mut after) = (Tally::of(repo, &their_changes)?, remaining.clone());
        if theirs.size() > 0 && after.cancel(&theirs) == theirs.size() {
            remaining = after;
            undone.push(reverted(repo, id, "the fix undoes exactly what this commit did")?);
        }
    }
    Ok(if remaining.size() == 0 { undone } else { Vec::new() })
}

fn recent_commits(case: &Case<'_>) -> Result<Vec<Id>> {
    let mut found = Vec::new();
    for start in case.files.iter().filter_map(|file| case.before(file)).take(8) {
        for step in case.repo.file_history(&start).within(RECENT_COMMITS).take(RECENT_REVISIONS) {
            let (distance, revision) = step?;
            found.push((distance, revision.version.commit));
        }
    }
    found.sort_unstable();
    let mut commits: Vec<Id> = Vec::new();
    for (_, id) in found {
        if !commits.contains(&id) {
            commits.push(id);
        }
    }
    Ok(commits)
}
