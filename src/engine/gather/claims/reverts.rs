//! Finds the commits that the fix undoes, whether or not its message says so.

use super::own_history::blamed_in_own_history;
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Basis, Candidate, Change, Evidence, EvidenceKind, FoundBy, Goal, Id, Trail};
use crate::engine::gather::fix::PreparedFix;
use crate::repo::{PatchLines, Repo};
use crate::text::message::NamedCommits;

/// The histories of this many fixed files are searched for a commit that the fix undoes without naming it.
const MAX_FILES_SEARCHED: usize = 8;
/// This many of each file's latest revisions are tried.
const RECENT_REVISIONS: usize = 20;
/// Those revisions may lie at most this many commits back.
const RECENT_COMMITS: u32 = 2000;

/// What came of checking a message's claim to be a revert.
#[derive(Default)]
pub struct CheckedReverts {
    /// The commits that the fix does undo.
    pub commits: Vec<Candidate>,
    /// There is one for each claim that does not hold.
    pub warnings: Vec<String>,
}

/// Returns the commits that the message says it reverts and the diff bears out, with any others that it undoes as well.
pub fn claimed_reverts(fix: &PreparedFix<'_>) -> Result<CheckedReverts> {
    let repo = fix.repo;
    let claims = NamedCommits::parse(fix.whole_message);
    let mut reverts = CheckedReverts::default();
    if !fix.options.declared || !claims.is_revert() {
        return Ok(reverts);
    }
    let claimed = claimed_ancestors(fix, &claims, &mut reverts.warnings)?;
    let changes = unpaired_changes(fix)?;
    if claimed.is_empty() || changes.len() > limits::FIX_FILES {
        return Ok(reverts);
    }
    let mut unexplained = PatchLines::net_by_file(repo, &changes)?;
    let fix_size = unexplained.len();
    for id in claimed {
        if let Some(extent) = cancel_claimed(repo, id, &changes, fix_size, &mut unexplained)? {
            let sentence = format!("the fix says that it reverts this commit, and its diff {}", extent.phrase());
            reverts.commits.push(reverted_candidate(repo, id, sentence)?);
        } else {
            let short = id.to_hex_with_len(12);
            let warning = format!("the message says that it reverts {short}, but the diff does not undo that commit");
            reverts.warnings.push(warning);
        }
    }
    if !reverts.commits.is_empty() && !unexplained.is_empty() {
        let mut others = recent_editors(fix)?;
        others.retain(|&id| reverts.commits.iter().all(|named| named.local_id() != id));
        reverts.commits.extend(exactly_undone(repo, &changes, unexplained, &others)?);
    }
    Ok(reverts)
}

/// Returns the ancestors that the message says it reverts: those with its hashes, or else the one with its subject.
fn claimed_ancestors(fix: &PreparedFix<'_>, claims: &NamedCommits<'_>, warnings: &mut Vec<String>) -> Result<Vec<Id>> {
    let mut claimed = Vec::new();
    for digits in &claims.reverts {
        match blamed_in_own_history(fix, digits)? {
            Some(id) => claimed.push(id),
            None => {
                warnings.push(format!("the message says that it reverts {digits}, which is not in the fix's history"));
            }
        }
    }
    if claimed.is_empty()
        && let Some(quoted) = claims.reverted_subject
    {
        claimed.extend(
            fix.repo.find_recent_ancestor(&[fix.parent], |commit| Ok(is_quoted(&commit.subject_line(), quoted)))?,
        );
    }
    Ok(claimed)
}

/// Tells whether a subject is the quoted one, but for the pull request's number that a squash merge appends.
fn is_quoted(subject: &str, quoted: &str) -> bool {
    subject.strip_prefix(quoted).is_some_and(|rest| rest.is_empty() || rest.starts_with(" (#"))
}

/// How much of a commit the fix undoes.
enum RevertExtent {
    Whole,
    Part,
}

impl RevertExtent {
    fn phrase(&self) -> &'static str {
        match self {
            Self::Whole => "undoes it",
            Self::Part => "undoes part of it",
        }
    }
}

/// Takes out of `unexplained` the fix's lines that undo the claimed commit. Returns `None` unless they are at least half
/// of the smaller of the two patches. Conflicts and follow-ups keep a true revert from reaching all of it.
fn cancel_claimed(
    repo: &Repo,
    claimed: Id,
    fix_changes: &[Change],
    fix_size: usize,
    unexplained: &mut PatchLines,
) -> Result<Option<RevertExtent>> {
    let claimed_changes = repo.changes(claimed)?;
    let in_fixed_files: Vec<Change> =
        claimed_changes.iter().filter(|change| has_file_of(fix_changes, change)).cloned().collect();
    let claimed_lines = PatchLines::net_by_file(repo, &in_fixed_files)?;
    let cancelled = unexplained.cancel(&claimed_lines);
    let is_too_little = 2 * cancelled < fix_size.min(claimed_lines.len()) || (cancelled == 0 && fix_size > 0);
    if in_fixed_files.is_empty() || is_too_little {
        return Ok(None);
    }
    let is_whole = cancelled == claimed_lines.len() && in_fixed_files.len() == claimed_changes.len();
    Ok(Some(if is_whole { RevertExtent::Whole } else { RevertExtent::Part }))
}

/// Returns the commits of which the fix is the exact inverse, whatever its message says, or `None` when it is no revert.
/// The commits that the trails blame are tried first.
pub fn silent_reverts(fix: &PreparedFix<'_>, trails: &[Trail]) -> Result<Option<Vec<Candidate>>> {
    let repo = fix.repo;
    let changes = unpaired_changes(fix)?;
    if !fix.options.declared || fix.options.method.goal() == Goal::Vulnerability || changes.len() > limits::FIX_FILES {
        return Ok(None);
    }
    let mut by_distance: Vec<(u32, Id)> =
        trails.iter().map(|trail| (trail.steps[0].distance, trail.steps[0].commit())).collect();
    by_distance.sort_unstable();
    let mut blamed: Vec<Id> = by_distance.into_iter().map(|(_, id)| id).collect();
    blamed.dedup();
    let mut others = recent_editors(fix)?;
    others.retain(|id| !blamed.contains(id));
    // Most fixes are no revert, and paths alone show it.
    let mut suspects = Vec::new();
    for id in blamed.into_iter().chain(others) {
        if stays_within(&repo.changes(id)?, &changes) {
            suspects.push(id);
        }
    }
    if suspects.is_empty() {
        return Ok(None);
    }
    let undone = exactly_undone(repo, &changes, PatchLines::net_by_file(repo, &changes)?, &suspects)?;
    Ok((!undone.is_empty()).then_some(undone))
}

/// Returns the suspects that the fix's `unexplained` lines undo whole, or none unless they explain all those lines.
fn exactly_undone(
    repo: &Repo,
    fix_changes: &[Change],
    mut unexplained: PatchLines,
    suspects: &[Id],
) -> Result<Vec<Candidate>> {
    let mut undone = Vec::new();
    for &id in suspects {
        let changes = repo.changes(id)?;
        if !stays_within(&changes, fix_changes) || repo.parents(id)?.len() != 1 {
            continue;
        }
        let lines = PatchLines::net_by_file(repo, &changes)?;
        let mut left_over = unexplained.clone();
        if !lines.is_empty() && left_over.cancel(&lines) == lines.len() {
            unexplained = left_over;
            undone.push(reverted_candidate(repo, id, "the fix undoes exactly what this commit did")?);
        }
    }
    Ok(if unexplained.is_empty() { undone } else { Vec::new() })
}

fn reverted_candidate(repo: &Repo, id: Id, sentence: impl Into<String>) -> Result<Candidate> {
    let evidence = vec![Evidence::new(EvidenceKind::Revert, sentence)];
    Ok(Candidate { basis: Basis::Revert, evidence, ..Candidate::new(repo.commit(id)?, FoundBy::Revert) })
}

/// Returns every file that the fix changes, with a rename as a deletion and an addition.
fn unpaired_changes(fix: &PreparedFix<'_>) -> Result<Vec<Change>> {
    Ok(match fix.subject.fix_id() {
        Some(id) => fix.repo.changes(id)?.to_vec(),
        None => fix.subject.uncommitted_changes().to_vec(),
    })
}

/// Tells whether a commit's changes touch only files that the fix touches.
fn stays_within(changes: &[Change], fix_changes: &[Change]) -> bool {
    changes.len() <= fix_changes.len() && changes.iter().all(|change| has_file_of(fix_changes, change))
}

fn has_file_of(changes: &[Change], wanted: &Change) -> bool {
    changes.iter().any(|change| change.path() == wanted.path())
}

/// Returns the commits that last changed the fixed files, nearest first.
fn recent_editors(fix: &PreparedFix<'_>) -> Result<Vec<Id>> {
    let mut by_distance = Vec::new();
    for version in fix.files.iter().filter_map(|file| fix.version_before(file)).take(MAX_FILES_SEARCHED) {
        for step in fix.repo.file_history(&version).within(RECENT_COMMITS).take(RECENT_REVISIONS) {
            let (distance, revision) = step?;
            by_distance.push((distance, revision.version.commit));
        }
    }
    by_distance.sort_unstable();
    let mut editors = Vec::new();
    for (_, id) in by_distance {
        if !editors.contains(&id) {
            editors.push(id);
        }
    }
    Ok(editors)
}
