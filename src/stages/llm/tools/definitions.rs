//! Finds where a function of some name is defined, and the commit in which it first was.

use super::paging::{ECHOED_CHARACTERS, clipped};
use super::resolve::resolve_file;
use super::search::{ALL_LINES, MAX_MATCHES, MAX_SEARCHED_BYTES, files_in_the_fix_languages};
use super::toolbox::Toolbox;
use crate::base::error::{Error, Result};
use crate::data::{File, FileLine, FileVersion, Id};
use crate::repo::Repo;
use crate::text::lines::Text;
use crate::text::syntax::{Function, lines_with_word};

/// At most this many definitions of one name are returned, since each is shown whole.
const MAX_DEFINITIONS: usize = 3;

/// A function, together with the version of the file that defines it.
pub struct FunctionDefinition {
    pub version: FileVersion,
    pub function: Function,
}

impl FunctionDefinition {
    /// Returns the function's first line that holds its name, or else its first line.
    pub fn heading_line(&self, repo: &Repo) -> Result<FileLine> {
        let text = repo.text(self.version.blob)?;
        let line = lines_with_word(&text, self.function.lines.clone(), self.function.name.as_bytes()).next();
        Ok(FileLine { version: self.version.clone(), line: line.unwrap_or(self.function.lines.start) })
    }
}

/// Returns the name alone, out of `Class::name()` and the like.
pub fn unqualified(name: &str) -> &str {
    let name = name.split('(').next().unwrap_or_default().trim();
    name.rsplit([':', '.', '#', ' ']).next().unwrap_or_default()
}

/// Returns a file's functions of this name. There are several where it is overloaded, or defined for each platform.
pub fn functions_named(repo: &Repo, file: &File, name: &str) -> Result<Vec<Function>> {
    let text = repo.text(file.blob)?;
    let name = unqualified(name);
    let mut functions = Vec::new();
    if name.is_empty() {
        return Ok(functions);
    }
    for line in lines_with_word(&text, ALL_LINES, name.as_bytes()).take(MAX_MATCHES) {
        functions.extend(repo.function_at(file, line)?.filter(|function| unqualified(&function.name) == name));
    }
    functions.dedup();
    if !functions.is_empty() {
        // A prototype of several lines looks like a function, so one that may be such needs a syntax tree's word for it.
        let outline = repo.outline(&file.path, file.blob)?;
        functions.retain(|function| {
            !may_be_a_prototype(&text, function)
                || outline.as_ref().is_some_and(|outline| outline.functions.contains(function))
        });
    }
    Ok(functions)
}

fn may_be_a_prototype(text: &Text, function: &Function) -> bool {
    let first_brace_or_semicolon = text.span(function.lines.clone()).iter().find(|byte| b"{;".contains(byte));
    first_brace_or_semicolon == Some(&b';')
}

/// Returns a file's longest function of this name, or an error for the model when it has none.
pub fn definition_in(repo: &Repo, version: &FileVersion, name: &str) -> Result<FunctionDefinition> {
    let longest = functions_named(repo, &version.file(), name)?.into_iter().max_by_key(|function| function.lines.len());
    match longest {
        Some(function) => Ok(FunctionDefinition { version: version.clone(), function }),
        None => Err(Error::new(format!("{} defines no function '{}'", version.path, clipped(name, ECHOED_CHARACTERS)))),
    }
}

/// Tells whether a file has a function of this name. A file that cannot be read has none.
pub fn defines(repo: &Repo, version: &FileVersion, name: &str) -> bool {
    definition_in(repo, version, name).is_ok()
}

/// Returns the definitions of a name at a commit: those in the file at `path` if it has any, or else those in the files
/// nearest the fix.
pub fn find_definitions(
    toolbox: &Toolbox,
    commit: Id,
    name: &str,
    path: Option<&str>,
) -> Result<Vec<FunctionDefinition>> {
    let mut definitions = Vec::new();
    if let Some(path) = path
        && let Ok(version) = resolve_file(toolbox, commit, path)
    {
        definitions = all_definitions_in(toolbox.repo(), &version, name)?;
    }
    if definitions.is_empty() {
        definitions = definitions_nearest_the_fix(toolbox, commit, name)?;
    }
    definitions.truncate(MAX_DEFINITIONS);
    Ok(definitions)
}

fn definitions_nearest_the_fix(toolbox: &Toolbox, commit: Id, name: &str) -> Result<Vec<FunctionDefinition>> {
    let repo = toolbox.repo();
    let mut definitions = Vec::new();
    let mut searched_bytes = 0;
    for file in files_in_the_fix_languages(toolbox, commit)? {
        searched_bytes += repo.text(file.blob)?.bytes().len();
        definitions.extend(all_definitions_in(repo, &FileVersion::of(commit, &file), name)?);
        // A definition in a fixed file is surely the one that is meant.
        let is_fixed = toolbox.fixed_files().any(|fixed| fixed.path == file.path);
        let enough = if is_fixed { 1 } else { MAX_DEFINITIONS };
        if definitions.len() >= enough || searched_bytes > MAX_SEARCHED_BYTES {
            break;
        }
    }
    Ok(definitions)
}

fn all_definitions_in(repo: &Repo, version: &FileVersion, name: &str) -> Result<Vec<FunctionDefinition>> {
    let functions = functions_named(repo, &version.file(), name)?;
    Ok(functions.into_iter().map(|function| FunctionDefinition { version: version.clone(), function }).collect())
}

/// Returns the heading of a function in the commit that brought it to its file under this name.
pub fn first_definition(repo: &Repo, version: &FileVersion, name: &str) -> Result<FileLine> {
    repo.prefetch_histories([version])?;
    let mut start = version.clone();
    loop {
        let mut revisions = Vec::new();
        for step in repo.file_history(&start) {
            let (_, revision) = step?;
            revisions.push(revision);
        }
        // Parsing every revision would take seconds, so they are bisected.
        let defining_revisions = revisions.partition_point(|revision| defines(repo, &revision.version, name));
        let oldest = &revisions[defining_revisions.saturating_sub(1)];
        // Where merges mislead the bisection, a parent still has the function, and the search goes on from there.
        match oldest.parents.iter().find(|parent| defines(repo, parent, name)) {
            Some(parent) => start = parent.clone(),
            None => return definition_in(repo, &oldest.version, name)?.heading_line(repo),
        }
    }
}
