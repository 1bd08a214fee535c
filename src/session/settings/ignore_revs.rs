//! Reads the commits that tracing steps past, from `.git-blame-ignore-revs`, `blame.ignoreRevsFile` and the flags.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::Path;

use super::choices::IgnoreRevsChoices;
use super::method::MethodSettings;
use crate::base::error::{Error, Result};
use crate::data::Id;
use crate::input::InputFile;
use crate::repo::Repo;

/// Forges read a file of this name without being told to, and so do we.
pub const CONVENTIONAL_FILE: &str = ".git-blame-ignore-revs";
/// This setting of git's names more such files.
pub const GIT_KEY: &str = "blame.ignoreRevsFile";
/// In git config, this prefix marks a file that need not exist.
pub const OPTIONAL_PREFIX: &str = ":(optional)";
/// A hash has at least as many digits as git's shortest abbreviation, and at most as many as SHA-256.
const HASH_LENGTHS: RangeInclusive<usize> = 4..=64;

/// What to do about a listed hash that names no commit. Those are normal, since squash merges leave them behind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownHashes {
    PassOver,
    Warn,
}

/// Returns the commits to step past. A bad line of a file gives a warning, and a bad revision in a flag is an error.
pub fn load(
    repo: &Repo,
    choices: &IgnoreRevsChoices,
    settings: &MethodSettings,
    unknown_hashes: UnknownHashes,
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<Id>> {
    // An empty name drops all the files before it, the automatic ones included.
    let given_names = choices.files.rsplit(|name| name.is_empty()).next().unwrap_or_default();
    let has_empty_name = given_names.len() < choices.files.len();
    let mut files = Vec::new();
    if choices.automatic.unwrap_or(settings.ignore_revs) && !has_empty_name {
        files = read_automatic_files(repo, warnings)?;
    }
    for name in given_names {
        files.push(read_given_file(repo, name)?);
    }
    let mut ids = BTreeSet::new();
    for file in &files {
        ids.extend(commits_in(repo, file, unknown_hashes, warnings));
    }
    for name in &choices.revisions {
        let reword = |cause: Error| Error { message: format!("cannot find revision {name} to ignore"), ..cause };
        ids.insert(repo.resolve(name).map_err(reword)?);
    }
    Ok(ids)
}

/// Reads a file of `--ignore-revs-file`. Git takes the name from the top of the work tree, but someone in a subfolder may
/// mean it from there, so that is tried second.
fn read_given_file(repo: &Repo, name: &OsStr) -> Result<InputFile> {
    let from_top = repo.path_from_top(&name.to_string_lossy());
    InputFile::read(if from_top.exists() { &from_top } else { Path::new(name) })
}

fn commits_in(repo: &Repo, file: &InputFile, unknown_hashes: UnknownHashes, warnings: &mut Vec<String>) -> Vec<Id> {
    let mut ids = Vec::new();
    for (number, line) in (1..).zip(file.text.lines()) {
        let Some(word) = first_word(line) else { continue };
        let mut warn = |cause: String| warnings.push(file.error_at(number, cause).message);
        if !looks_like_a_hash(word) {
            warn(format!("'{word}' is not a commit hash; skipping the line"));
        } else if let Some(id) = repo.commit_named(word) {
            ids.push(id);
        } else if unknown_hashes == UnknownHashes::Warn {
            warn(format!("{word} matches no single commit, so it ignores nothing"));
        }
    }
    ids
}

/// Returns the first word before any comment. Git is stricter: it refuses a short hash, and text after one.
fn first_word(line: &str) -> Option<&str> {
    let ends_a_word = |character: char| character.is_whitespace() || character == ',' || character == ';';
    line.split('#').next()?.split(ends_a_word).find(|word| !word.is_empty())
}

fn looks_like_a_hash(word: &str) -> bool {
    HASH_LENGTHS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Reads the files that git config names, and the conventional one unless an empty value has cleared the list.
fn read_automatic_files(repo: &Repo, warnings: &mut Vec<String>) -> Result<Vec<InputFile>> {
    let configured = repo.config.list(GIT_KEY);
    let was_cleared = configured.len() < repo.config.values_of(GIT_KEY).count();
    let mut entries = configured.iter().map(|value| value.string()).collect::<Result<Vec<_>>>()?;
    let conventional_entry = format!("{OPTIONAL_PREFIX}{CONVENTIONAL_FILE}");
    if !was_cleared && !entries.contains(&CONVENTIONAL_FILE) {
        entries.push(&conventional_entry);
    }
    let mut files = Vec::new();
    for entry in entries {
        let name = entry.strip_prefix(OPTIONAL_PREFIX).unwrap_or(entry);
        if let Some(bytes) = read_configured_file(repo, name)? {
            files.push(InputFile::decode(name.to_owned(), &bytes)?);
        } else if !entry.starts_with(OPTIONAL_PREFIX) {
            warnings.push(format!("could not open '{name}', which {GIT_KEY} names"));
        }
    }
    warnings.dedup();
    Ok(files)
}

/// Returns the project's file of this name, or else the one on the disk, or `None` when there is neither. The
/// conventional file is only ever taken from the project.
fn read_configured_file(repo: &Repo, name: &str) -> Result<Option<Vec<u8>>> {
    let may_be_in_project = !name.starts_with(['/', '~']) && !name.contains("..");
    if may_be_in_project && let Some(bytes) = repo.project_file(name)? {
        return Ok(Some(bytes));
    }
    if name == CONVENTIONAL_FILE {
        return Ok(None);
    }
    Ok(std::fs::read(repo.path_from_top(name)).ok())
}
