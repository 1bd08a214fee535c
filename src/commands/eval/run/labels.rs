//! Finds the fixes whose culprit is known, either from their own messages or from a list.

use serde_json::json;

use crate::base::error::{Context, Error, Result};
use crate::base::threads::in_order;
use crate::commands::command::{Command, EvalOptions};
use crate::commands::console::Console;
use crate::commands::eval::LabelledFix;
use crate::commands::outcome::ActionOutcome;
use crate::commands::range::RevisionRange;
use crate::data::{Fix, Id};
use crate::input::ListedFix;
use crate::render::json_line;
use crate::repo::Repo;
use crate::session::settings::Settings;
use crate::session::thread_count;

/// Runs `git szz eval --labels`, whose output `eval --input` can read.
pub fn print(
    command: &Command,
    options: &EvalOptions,
    repo_name: &str,
    console: &mut Console,
) -> Result<ActionOutcome> {
    let repo = Repo::discover()?;
    let threads = thread_count(command.threads, &Settings::of(&repo)?, &[]);
    let fixes = declared_in(&repo, &options.revisions, threads)?;
    for labelled in sample_evenly(fixes, command.filter.max_count.unwrap_or(usize::MAX)) {
        let label = json!({
            "repo_name": repo_name,
            "fix_commit_hash": labelled.fix.id.map(|id| id.to_string()),
            "bug_commit_hash": labelled.culprits.iter().map(Id::to_string).collect::<Vec<_>>(),
        });
        console.write(&(json_line(&label) + "\n"))?;
    }
    Ok(ActionOutcome::Success)
}

/// Returns the first `count` fixes in the order of their hashes, which samples the whole history evenly.
pub fn sample_evenly(mut fixes: Vec<LabelledFix>, count: usize) -> Vec<LabelledFix> {
    fixes.sort_by_key(|labelled| labelled.fix.id);
    fixes.truncate(count);
    fixes
}

/// Returns the fixes of a range whose messages declare their culprits.
pub fn declared_in(repo: &Repo, revisions: &[String], threads: usize) -> Result<Vec<LabelledFix>> {
    let commits = RevisionRange::of_revisions(revisions).commits(repo)?;
    let mut fixes = Vec::new();
    in_order(
        &commits,
        threads,
        |&id| LabelledFix::declared_by(repo, id),
        |_, labelled| {
            fixes.extend(labelled?);
            Ok(())
        },
    )?;
    Ok(fixes)
}

/// Returns the fix and the culprits that an entry of a list names, or an error that says where the entry is.
pub fn from_entry(repo: &Repo, entry: &ListedFix) -> Result<LabelledFix> {
    match &entry.fault {
        Some(fault) => Err(fault.clone()),
        None => resolve_entry(repo, entry).context(|| &entry.place),
    }
}

fn resolve_entry(repo: &Repo, entry: &ListedFix) -> Result<LabelledFix> {
    let names: Vec<&str> = std::iter::once(&entry.name).chain(&entry.culprits).map(String::as_str).collect();
    let mut culprits = repo.resolve_all(&names)?.into_iter().collect::<Result<Vec<Id>>>()?;
    let fix = culprits.remove(0);
    if culprits.is_empty() {
        return Err(Error::new("no bug_commit_hash"));
    }
    LabelledFix::new(repo, Fix { reported: entry.reported, ..repo.fix(fix)? }, culprits)
}
