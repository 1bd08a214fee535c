//! The fixes that belong to one advisory.

use std::collections::BTreeMap;

use super::console::Console;
use super::jobs::Job;
use super::worker::{Outcome, Worker};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::data::Id;
use crate::input::Advisory;
use crate::repo::Repo;

/// The fixes to take when the user names none: a record's own, of which this clone may lack some.
pub fn fixes(repo: &Repo, advisory: &Advisory, console: &mut Console) -> Result<Vec<String>> {
    let Some(record) = &advisory.record else {
        console.say("warning", "no fix is named, so HEAD is taken as the advisory's");
        return Ok(vec!["HEAD".into()]);
    };
    let commit = |digits: &String| repo.commit_named(digits).filter(|_| digits.len() >= 7);
    for named in [&record.fixes, &record.linked_fixes] {
        let (present, absent): (Vec<&String>, Vec<&String>) = named.iter().partition(|digits| commit(digits).is_some());
        if !present.is_empty() {
            if !absent.is_empty() {
                console.say("warning", &format!("passing over fixes that this clone lacks: {}", listed(&absent)));
            }
            return Ok(present.into_iter().filter_map(commit).map(|id| id.to_string()).collect());
        }
    }
    let named: Vec<&String> = record.fixes.iter().chain(&record.linked_fixes).collect();
    let error = match named[..] {
        [] => Error::new("the advisory names no fix commit: it has no GIT range that ends, and no link to a fix"),
        _ => Error::new(format!("this clone has none of the advisory's fixes: {}", listed(&named)))
            .hint("fetch the branches that have them"),
    };
    Err(error.hint("name the fix yourself: git szz --advisory <file> <fix>"))
}

fn listed(hashes: &[&String]) -> String {
    let short: Vec<String> = hashes.iter().take(10).map(|digits| digits.chars().take(12).collect()).collect();
    short.join(", ") + if hashes.len() > short.len() { ", …" } else { "" }
}

/// The fixes that make one record: in each repository, all of them under an advisory, else those that cite one CVE.
pub fn groups(worker: &mut Worker<'_>, jobs: &[Job], console: &mut Console) -> Result<Vec<Vec<Id>>> {
    let (mut groups, all_together) = (BTreeMap::<_, Vec<Id>>::new(), worker.advisory.is_some());
    worker.work(jobs, false, console, |Outcome { job, analysis, .. }, _| {
        if let Some(fix) = analysis.as_ref().and_then(|analysis| analysis.subject.fix())
            && let Some((id, cve)) = fix.id.zip(if all_together { Some("") } else { fix.cve() })
        {
            groups.entry((job.repo_name().map(str::to_owned), cve.to_owned())).or_default().push(id);
        }
        Ok(())
    })?;
    if let Some(group) = groups.values().find(|group| group.len() > limits::JOINT_FIXES) {
        let (count, most) = (group.len(), limits::JOINT_FIXES);
        return Err(Error::new(format!(
            "{count} fixes belong to one advisory, which is more than the limit of {most}"
        ))
        .hint("name the commits that fix the flaw, or the merge that brought them"));
    }
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}
