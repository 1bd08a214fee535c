//! Compares an answer with the culprit and the fix that an advisory names, and warns where they differ.

use super::stage::NAMED_DIGITS;
use crate::base::error::Result;
use crate::data::{AdvisoryClaims, Analysis, Doubt, Id, RefFilter};
use crate::repo::{Copies, CopyRule, Repo};

/// An advisory may name a commit by its copy on any branch, so every rule counts.
const COPY_RULES: [CopyRule; 4] =
    [CopyRule::Trailer, CopyRule::ChangeId, CopyRule::Authorship, CopyRule::TitleAndLines];
/// A warning names at most this many of the advisory's commits.
const MAX_NAMED: usize = 3;

/// Adds a warning if the advisory names only other fixes, and one if it names only other culprits. `joint_fixes` are
/// all the fixes that were given for the flaw.
pub fn compare_with_stated_commits(
    repo: &Repo,
    claims: &AdvisoryClaims,
    joint_fixes: &[Id],
    analysis: &mut Analysis,
) -> Result<()> {
    if claims.culprits.is_empty() && claims.fixes.is_empty() {
        return Ok(());
    }
    let releases: Vec<Id> = repo.tags(&RefFilter::default())?.iter().map(|tag| tag.commit).collect();
    if let Some(fix) = analysis.subject.fix_id() {
        let stated = resolve(repo, &claims.fixes);
        if !stated.is_empty() && !agrees(repo, &stated, &[&[fix], joint_fixes].concat(), &releases)? {
            analysis.warn(format!("the advisory disagrees: it names {} as the fix", name_commits(repo, &stated)?));
        }
    }
    compare_culprits(repo, claims, &releases, analysis)
}

fn compare_culprits(repo: &Repo, claims: &AdvisoryClaims, releases: &[Id], analysis: &mut Analysis) -> Result<()> {
    let mut stated = resolve(repo, &claims.culprits);
    if let ([hash, ..], []) = (&claims.culprits[..], &stated[..]) {
        analysis.warn(format!("the advisory names {hash:.NAMED_DIGITS$} as the culprit, which this clone lacks"));
    }
    let answers: Vec<Id> = analysis.answers().map(|answer| answer.local_id()).collect();
    if agrees(repo, &stated, &answers, releases)? {
        return Ok(());
    }
    // Records that were converted from version numbers start at a release's commit, and blame that for nothing.
    stated.retain(|id| !releases.contains(id));
    let Some(first) = stated.first() else { return Ok(()) };
    analysis.warn(format!("the advisory disagrees: it names {} as the culprit", name_commits(repo, &stated)?));
    analysis.hints.push(format!("to take its word, add --assume {}", first.to_hex_with_len(NAMED_DIGITS)));
    for candidate in &mut analysis.candidates {
        if !stated.contains(&candidate.commit.id) && !stated.contains(&candidate.local_id()) {
            candidate.doubts.push(Doubt::Overruled);
        }
    }
    Ok(())
}

fn resolve(repo: &Repo, hashes: &[String]) -> Vec<Id> {
    let mut ids = Vec::new();
    for id in hashes.iter().filter_map(|hash| repo.commit_named(hash)) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}

/// Tells whether one of the stated commits stands for one of ours.
fn agrees(repo: &Repo, stated: &[Id], ours: &[Id], releases: &[Id]) -> Result<bool> {
    for &theirs in stated {
        for &our in ours {
            let is_release_with_it = releases.contains(&theirs) && repo.dag().reaches(&[theirs], our)?;
            if is_release_with_it || is_same_change(repo, theirs, our)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Tells whether two commits are one, or copies of each other, or a merge and a commit that it brings.
fn is_same_change(repo: &Repo, first: Id, second: Id) -> Result<bool> {
    Ok(first == second
        || Copies::is_copy(repo, &*repo.commit(first)?, &*repo.commit(second)?, &COPY_RULES)?
        || brings(repo, first, second)?
        || brings(repo, second, first)?)
}

fn brings(repo: &Repo, merge: Id, commit: Id) -> Result<bool> {
    let parents = repo.parents(merge)?;
    let [first_parent, merged @ ..] = &parents[..] else { return Ok(false) };
    Ok(!merged.is_empty() && repo.dag().reaches(merged, commit)? && !repo.dag().reaches(&[*first_parent], commit)?)
}

/// Returns text such as `0516ce7786e9 ("Add an option")`.
fn name_commits(repo: &Repo, ids: &[Id]) -> Result<String> {
    let mut names = Vec::new();
    for id in ids.iter().take(MAX_NAMED) {
        names.push(format!("{} (\"{}\")", id.to_hex_with_len(NAMED_DIGITS), repo.commit(*id)?.subject_line()));
    }
    Ok(names.join(", ") + if ids.len() > MAX_NAMED { ", …" } else { "" })
}
