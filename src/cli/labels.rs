//! The fixes of a history that declare their culprits.

use serde_json::json;

use super::args::Eval;
use super::console::Console;
use super::{range, workspace};
use crate::base::error::Result;
use crate::base::threads::in_order;
use crate::commands::eval::Labelled;
use crate::data::Id;
use crate::render::json_line;
use crate::repo::Repo;
use crate::session::settings::Settings;

/// `git szz eval --labels`
pub fn print(args: &Eval, repo_name: &str, console: &mut Console) -> Result<()> {
    let repo = Repo::discover()?;
    let threads = workspace::threads(args.jobs, &Settings::of(&repo)?, &[]);
    let mut labelled = declared(&repo, &args.range, threads)?;
    // Hash order samples the whole history evenly.
    labelled.sort_by_key(|one| one.fix.id);
    labelled.iter().take(args.max_count.unwrap_or(usize::MAX)).try_for_each(|one| {
        let (fix, culprits) = (one.fix.id.as_ref().map(Id::to_string), one.culprits.iter().map(Id::to_string));
        let label =
            json!({"repo_name": repo_name, "fix_commit_hash": fix, "bug_commit_hash": Vec::from_iter(culprits)});
        console.write(&(json_line(&label) + "\n"))
    })
}

pub fn declared(repo: &Repo, revisions: &[String], threads: usize) -> Result<Vec<Labelled>> {
    let mut found = Vec::new();
    let commits = range::commits(repo, revisions, None, None)?;
    in_order(
        &commits,
        threads,
        |&id| Labelled::declared_by(repo, id),
        |_, labelled| {
            found.extend(labelled?);
            Ok(())
        },
    )?;
    Ok(found)
}
