//! The commits to step past: `.git-blame-ignore-revs`, `blame.ignoreRevsFile` and the options.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::args::Method;
use crate::error::{Error, Result};
use crate::input::{Source, read_ignore_list};
use crate::model::Id;
use crate::repo::Repo;

const CONVENTIONAL_FILE: &str = ".git-blame-ignore-revs";

/// With `automatic` off, only what the options name.
pub fn load(repo: &Repo, method: &Method, automatic: bool, warnings: &mut Vec<String>) -> Result<BTreeSet<Id>> {
    let named_files = method.ignore_revs_file.rsplit(|name| name.is_empty()).next().unwrap_or_default();
    let mut sources = Vec::new();
    if automatic && named_files.len() == method.ignore_revs_file.len() {
        sources = automatic_sources(repo, warnings)?;
    }
    for name in named_files {
        // Git takes the name from the top of the work tree; someone in a subfolder may mean either.
        let (here, from_top) = (PathBuf::from(name), repo.path_from_top(&name.to_string_lossy()));
        sources.push(Source::read(if from_top.exists() { &from_top } else { &here })?);
    }
    let mut ids = BTreeSet::new();
    for source in &sources {
        let (hashes, faults) = read_ignore_list(source);
        // A hash that names nothing is normal: squash merges leave dead ones behind.
        ids.extend(hashes.into_iter().filter_map(|digits| repo.commit_named(digits)));
        warnings.extend(faults.into_iter().map(|fault| fault.message));
    }
    for name in &method.ignore_rev {
        ids.insert(
            repo.resolve(name)
                .map_err(|cause| Error { message: format!("cannot find revision {name} to ignore"), ..cause })?,
        );
    }
    Ok(ids)
}

fn automatic_sources(repo: &Repo, warnings: &mut Vec<String>) -> Result<Vec<Source>> {
    const KEY: &str = "blame.ignoreRevsFile";
    let configured = repo.config.list(KEY);
    let mut names = configured.iter().map(|value| value.string()).collect::<Result<Vec<_>>>()?;
    let conventional = format!(":(optional){CONVENTIONAL_FILE}");
    if configured.len() == repo.config.all(KEY).count() && !names.contains(&CONVENTIONAL_FILE) {
        names.push(&conventional);
    }
    let mut sources = Vec::new();
    for name in names {
        let (name, optional) = name.strip_prefix(":(optional)").map_or((name, false), |name| (name, true));
        let in_project = !name.starts_with(['/', '~']) && !name.contains("..");
        let bytes = if in_project { repo.project_file(name)? } else { None };
        let configured_file =
            || (name != CONVENTIONAL_FILE).then(|| std::fs::read(repo.path_from_top(name)).ok()).flatten();
        match bytes.or_else(configured_file) {
            Some(bytes) => sources.push(Source::decode(name.to_owned(), &bytes)?),
            None if optional => {}
            None => warnings.push(format!("could not open '{name}', which {KEY} names")),
        }
    }
    warnings.dedup();
    Ok(sources)
}
