//! Turns the names that a model gives into commits, files and lines, and refuses any that lie after the fix.

use super::arguments::ToolArguments;
use super::paging::{ECHOED_CHARACTERS, clipped, short_id};
use super::toolbox::Toolbox;
use crate::base::error::{Error, Result};
use crate::data::{FileLine, FileVersion, Id, Path};

/// A shorter prefix could match a commit that the model never saw.
const FEWEST_HASH_DIGITS: usize = 7;
/// Git's ways of spelling "the first parent of" are these.
const PARENT_SUFFIXES: [&str; 4] = ["^", "~", "^1", "~1"];
/// An error repeats this many characters of a path that the model gave.
const ECHOED_PATH_CHARACTERS: usize = 200;

/// Tells whether the model means the fix itself, by the word `fix` or by its hash.
pub fn names_the_fix(toolbox: &Toolbox, name: &str) -> bool {
    name == "fix"
        || (name.len() >= FEWEST_HASH_DIGITS && toolbox.fix.id.is_some_and(|id| id.to_string().starts_with(name)))
}

/// Returns the commit that a model names, or an error for the model when it does not come before the fix.
///
/// The name is a hash or the word `parent`, perhaps with `^` after it. Names of refs are not read, since they lead to
/// later commits.
pub fn resolve_ancestor(toolbox: &Toolbox, name: &str) -> Result<Id> {
    let name = name.trim();
    let not_an_ancestor = || {
        let name = clipped(name, ECHOED_CHARACTERS);
        Error::new(format!("'{name}' is not an ancestor of the fix; use an id that a tool has shown"))
    };
    let Some(child_name) = PARENT_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)) else {
        return ancestor_named(toolbox, name)?.ok_or_else(not_an_ancestor);
    };
    if names_the_fix(toolbox, child_name) {
        return Ok(toolbox.parent);
    }
    let child = ancestor_named(toolbox, child_name)?.ok_or_else(not_an_ancestor)?;
    toolbox.repo().parents(child)?.first().copied().ok_or_else(|| Error::new(format!("{child_name} has no parent")))
}

/// Returns the ancestor of the fix that a hash or the word `parent` names, or `None` when there is none.
fn ancestor_named(toolbox: &Toolbox, name: &str) -> Result<Option<Id>> {
    let named = match name {
        "parent" => Some(toolbox.parent),
        _ if name.len() >= FEWEST_HASH_DIGITS => toolbox.repo().commit_named(name),
        _ => None,
    };
    let Some(named) = named else { return Ok(None) };
    // A cherry-picked candidate is listed under its original's id, which need not be an ancestor.
    let candidate = toolbox.analysis.candidates.iter().find(|candidate| candidate.commit.id == named);
    let id = candidate.map_or(named, |candidate| candidate.local_id());
    Ok(toolbox.repo().dag().reaches(&[toolbox.parent], id)?.then_some(id))
}

/// Returns the file at a path that a model gave, as [`file_at`] finds it.
pub fn resolve_file(toolbox: &Toolbox, commit: Id, path: &str) -> Result<FileVersion> {
    file_at(toolbox, commit, &Path::new(path.trim().trim_start_matches("./")))
}

/// Returns a file at a commit, by the name that it had then or the one that it has just before the fix.
pub fn file_at(toolbox: &Toolbox, commit: Id, path: &Path) -> Result<FileVersion> {
    let repo = toolbox.repo();
    if let Some(file) = repo.file_at(commit, path)? {
        return Ok(FileVersion::of(commit, &file));
    }
    let missing = format!("{} has no file '{}'", short_id(commit), clipped(&path.to_string(), ECHOED_PATH_CHARACTERS));
    let Some(latest) = repo.file_at(toolbox.parent, path)? else { return Err(Error::new(missing)) };
    let latest = FileVersion::of(toolbox.parent, &latest);
    repo.prefetch_histories([&latest])?;
    // Each earlier name of the file is tried at the commit.
    let mut oldest = latest.clone();
    for step in repo.file_history(&latest) {
        let (_, revision) = step?;
        if revision.version.path != oldest.path
            && let Some(file) = repo.file_at(commit, &revision.version.path)?
        {
            return Ok(FileVersion::of(commit, &file));
        }
        oldest = revision.version.clone();
    }
    Err(Error::new(format!("{missing}; it begins in {}", short_id(oldest.commit))))
}

/// Returns the commit of the `commit` argument, which by default is the fix's parent.
pub fn commit_argument(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<Id> {
    match arguments.text("commit") {
        None => Ok(toolbox.parent),
        Some(name) if names_the_fix(toolbox, name) => {
            Err(Error::new("this tool reads the code before the fix; leave 'commit' out, or name an ancestor"))
        }
        Some(name) => resolve_ancestor(toolbox, name),
    }
}

/// Returns the file of the `path` argument at the `commit` argument.
pub fn file_argument(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<FileVersion> {
    resolve_file(toolbox, commit_argument(toolbox, arguments)?, arguments.required_text("path"))
}

/// Returns the line of that file whose number, counted from 1, is in the argument called `parameter`.
pub fn line_argument(toolbox: &Toolbox, arguments: &ToolArguments<'_>, parameter: &str) -> Result<FileLine> {
    let version = file_argument(toolbox, arguments)?;
    let length = toolbox.repo().text(version.blob)?.len();
    match arguments.number(parameter) {
        Some(number) if (1..=length).contains(&number) => Ok(FileLine { version, line: number - 1 }),
        _ => Err(Error::new(format!("give a line from 1 to {length}"))),
    }
}
