//! Finds the fixes that belong to one security advisory.

use std::collections::BTreeMap;

use super::job::Job;
use super::runner::{JobDepth, JobRunner};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::commands::console::Console;
use crate::data::{Id, RefFilter};
use crate::input::Advisory;
use crate::repo::Repo;
use crate::stages::releases::StatedTags;

/// A shorter hash in an advisory could match a commit by chance.
const MIN_DIGITS: usize = 7;
/// A message lists at most this many hashes, each by this many digits.
const MAX_LISTED: usize = 10;
const LISTED_DIGITS: usize = 12;

/// What the fixes of one flaw have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FlawKey {
    repo_name: Option<String>,
    /// The CVE that they cite, or `None` when an advisory is given and so all the fixes are its own.
    cve: Option<String>,
}

/// Returns the fixes to take when the user names none. They are those at which the advisory's ranges end, or else those
/// that it calls fixes, or else the commits that it links to. This clone may lack some of them.
pub fn default_fixes(repo: &Repo, advisory: &Advisory, console: &mut Console) -> Result<Vec<String>> {
    let names = |ids: Vec<Id>| ids.iter().map(Id::to_string).collect();
    let ends_of_ranges = advisory.record.as_ref().map_or(&[][..], |record| &record.fixes);
    for hashes in [ends_of_ranges, &advisory.claims.fixes] {
        let present = commits_in_clone(repo, hashes, console);
        if !present.is_empty() {
            return Ok(names(present));
        }
    }
    let Some(record) = &advisory.record else {
        if advisory.claims.fixes.is_empty() {
            console.warn("no fix is named, so HEAD is taken as the advisory's");
        } else {
            let named = short_list(&advisory.claims.fixes);
            console.warn(&format!("this clone lacks the advisory's fixes ({named}), so HEAD is taken as its fix"));
        }
        return Ok(vec!["HEAD".into()]);
    };
    let linked = if advisory.claims.fixes.is_empty() {
        likely_fixes(repo, advisory, &record.linked_commits, console)?
    } else {
        Vec::new()
    };
    if linked.is_empty() {
        let named = if advisory.claims.fixes.is_empty() { &record.linked_commits } else { &advisory.claims.fixes };
        return Err(no_fix_error(repo, named));
    }
    let linked: Vec<String> = names(linked);
    console.warn(&format!(
        "the advisory marks no commit as its fix, so we take what it links to: {}",
        short_list(&linked)
    ));
    Ok(linked)
}

/// Returns those of the commits that the clone has. If it has some, there is a warning of the others.
fn commits_in_clone(repo: &Repo, hashes: &[String], console: &mut Console) -> Vec<Id> {
    let mut present = Vec::new();
    let mut absent = Vec::new();
    for hash in hashes {
        match repo.commit_named(hash).filter(|_| hash.len() >= MIN_DIGITS) {
            Some(id) if present.contains(&id) => {}
            Some(id) => present.push(id),
            None => absent.push(hash.clone()),
        }
    }
    if !present.is_empty() && !absent.is_empty() {
        console.warn(&format!("passing over fixes that this clone lacks: {}", short_list(&absent)));
    }
    present
}

/// Returns the linked commits that can be fixes. Advisories link to the culprit in the same way, so a commit that is
/// called the culprit is left out. So is one that an affected release has, unless that holds of them all.
fn likely_fixes(repo: &Repo, advisory: &Advisory, linked: &[String], console: &mut Console) -> Result<Vec<Id>> {
    let mut commits = commits_in_clone(repo, linked, console);
    commits.retain(|&id| !advisory.claims.culprits.iter().any(|hash| repo.commit_named(hash) == Some(id)));
    if commits.len() < 2 {
        return Ok(commits);
    }
    let tags = repo.tags(&RefFilter::default())?;
    let affected_releases = StatedTags::new(repo, &advisory.claims, &tags)?.affected_commits(&tags);
    let mut unshipped = Vec::new();
    for &id in &commits {
        if !repo.dag().reaches(&affected_releases, id)? {
            unshipped.push(id);
        }
    }
    Ok(if unshipped.is_empty() { commits } else { unshipped })
}

/// Returns the error for a record that gives no fix to examine. `named` are the hashes that might have been fixes.
fn no_fix_error(repo: &Repo, named: &[String]) -> Error {
    let absent: Vec<String> =
        named.iter().filter(|hash| hash.len() < MIN_DIGITS || repo.commit_named(hash).is_none()).cloned().collect();
    let error = if absent.is_empty() {
        Error::new("the advisory names no fix commit: it has no GIT range that ends, and no link to a fix")
    } else {
        Error::new(format!("this clone has none of the advisory's fixes: {}", short_list(&absent)))
            .hint("fetch the branches that have them")
    };
    error.hint("name the fix yourself: git szz --advisory <file> <fix>")
}

fn short_list(hashes: &[String]) -> String {
    let listed: Vec<String> =
        hashes.iter().take(MAX_LISTED).map(|hash| hash.chars().take(LISTED_DIGITS).collect()).collect();
    listed.join(", ") + if hashes.len() > listed.len() { ", …" } else { "" }
}

/// Returns the groups of two or more fixes that repair one flaw together. Under an advisory, all the fixes in a
/// repository are one group. Otherwise those that cite the same CVE are.
pub fn joint_fixes(runner: &mut JobRunner<'_>, jobs: &[Job], console: &mut Console) -> Result<Vec<Vec<Id>>> {
    let has_advisory = runner.reports.advisory.is_some();
    let mut groups: BTreeMap<FlawKey, Vec<Id>> = BTreeMap::new();
    runner.run(jobs, JobDepth::Select, console, |result, _| {
        let Some(fix) = result.analysis.as_ref().and_then(|analysis| analysis.subject.fix()) else { return Ok(()) };
        let cve = if has_advisory { None } else { fix.cve() };
        if let Some(id) = fix.id
            && (has_advisory || cve.is_some())
        {
            let key = FlawKey { repo_name: result.job.repo_name().map(str::to_owned), cve: cve.map(str::to_owned) };
            groups.entry(key).or_default().push(id);
        }
        Ok(())
    })?;
    let most = limits::JOINT_FIXES;
    if let Some(count) = groups.values().map(Vec::len).find(|&count| count > most) {
        let message = format!("{count} fixes belong to one advisory, which is more than the limit of {most}");
        return Err(Error::new(message).hint("name the commits that fix the flaw, or the merge that brought them"));
    }
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}
