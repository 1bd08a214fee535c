//! The commits to step past: `.git-blame-ignore-revs`, `blame.ignoreRevsFile` and the options.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::input::Source;
use crate::repo::Repo;

pub const CONVENTIONAL_FILE: &str = ".git-blame-ignore-revs";

/// What a caller says about commits to step past.
#[derive(Debug, Clone, Default)]
pub struct Ignores {
    /// Whether the files that git and convention name are read.
    pub automatic: Option<bool>,
    pub revisions: Vec<String>,
    /// An empty name drops the files before it.
    pub files: Vec<OsString>,
}

/// Hashes that name nothing are normal, as squash merges leave them behind, so they are named only on request.
pub fn load(
    repo: &Repo,
    ignores: &Ignores,
    automatic_by_default: bool,
    name_dead_entries: bool,
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<Id>> {
    let named_files = ignores.files.rsplit(|name| name.is_empty()).next().unwrap_or_default();
    let mut sources = Vec::new();
    if ignores.automatic.unwrap_or(automatic_by_default) && named_files.len() == ignores.files.len() {
        sources = automatic_sources(repo, warnings)?;
    }
    for name in named_files {
        // Git takes the name from the top of the work tree; someone in a subfolder may mean either.
        let (here, from_top) = (PathBuf::from(name), repo.path_from_top(&name.to_string_lossy()));
        sources.push(Source::read(if from_top.exists() { &from_top } else { &here })?);
    }
    let mut ids = BTreeSet::new();
    for source in &sources {
        for (line, word) in entries(source) {
            if !(4..=64).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                warnings
                    .push(source.error_at(line, format!("'{word}' is not a commit hash; skipping the line")).message);
            } else if let Some(id) = repo.commit_named(word) {
                ids.insert(id);
            } else if name_dead_entries {
                warnings.push(
                    source.error_at(line, format!("{word} matches no single commit, so it ignores nothing")).message,
                );
            }
        }
    }
    for name in &ignores.revisions {
        ids.insert(
            repo.resolve(name)
                .map_err(|cause| Error { message: format!("cannot find revision {name} to ignore"), ..cause })?,
        );
    }
    Ok(ids)
}

/// The first word of each line. Git is stricter: it refuses a short hash, and text after one.
fn entries(source: &Source) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(source.text.lines()).filter_map(|(number, line)| {
        let mut words = line.split('#').next()?.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
        Some((number, words.find(|word| !word.is_empty())?))
    })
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
