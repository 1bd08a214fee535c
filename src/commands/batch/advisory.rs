//! Finds the fixes that belong to one security advisory.

use std::collections::BTreeMap;

use super::job::Job;
use super::runner::{JobDepth, JobRunner};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::commands::console::Console;
use crate::data::Id;
use crate::input::Advisory;
use crate::repo::Repo;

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

/// Returns the fixes to take when the user names none. They are those at which the advisory's ranges end or, failing
/// that, those that it links to. This clone may lack some of them.
pub fn default_fixes(repo: &Repo, advisory: &Advisory, console: &mut Console) -> Result<Vec<String>> {
    let Some(record) = &advisory.record else {
        console.warn("no fix is named, so HEAD is taken as the advisory's");
        return Ok(vec!["HEAD".into()]);
    };
    for hashes in [&record.fixes, &record.linked_fixes] {
        let mut present = Vec::new();
        let mut absent = Vec::new();
        for hash in hashes {
            match repo.commit_named(hash) {
                Some(id) if hash.len() >= MIN_DIGITS => present.push(id.to_string()),
                _ => absent.push(hash),
            }
        }
        if !present.is_empty() {
            if !absent.is_empty() {
                console.warn(&format!("passing over fixes that this clone lacks: {}", short_list(&absent)));
            }
            return Ok(present);
        }
    }
    let named: Vec<&String> = record.fixes.iter().chain(&record.linked_fixes).collect();
    let error = if named.is_empty() {
        Error::new("the advisory names no fix commit: it has no GIT range that ends, and no link to a fix")
    } else {
        Error::new(format!("this clone has none of the advisory's fixes: {}", short_list(&named)))
            .hint("fetch the branches that have them")
    };
    Err(error.hint("name the fix yourself: git szz --advisory <file> <fix>"))
}

fn short_list(hashes: &[&String]) -> String {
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
