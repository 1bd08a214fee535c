//! Answers the tools that take the name of a function or another symbol: `read_function`, `locate_symbol` and `callers`.

use super::arguments::ToolArguments;
use super::definitions::{FunctionDefinition, find_definitions, first_definition, unqualified};
use super::excerpts::numbered_lines;
use super::paging::{ECHOED_CHARACTERS, clipped, short_id};
use super::predecessor::{MAX_PREDECESSORS, find_predecessor};
use super::resolve::commit_argument;
use super::search::{ALL_LINES, MAX_MATCHES, MatchingLine, files_in_the_fix_languages, search_files};
use super::toolbox::Toolbox;
use crate::base::error::{Error, Result};
use crate::data::{File, FileLine, Id};
use crate::render::put;
use crate::repo::Repo;
use crate::text::lines::Text;
use crate::text::syntax::{Language, declares, function_at, lex, lines_with_word};

/// Returns the code of the functions of a name, or explains why there is none at the commit.
pub fn read_function(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let name = arguments.required_text("name");
    let path = arguments.text("path");
    let commit = commit_argument(toolbox, arguments)?;
    let definitions = find_definitions(toolbox, commit, name, path)?;
    if definitions.is_empty() {
        return explain_missing_function(toolbox, commit, name, path);
    }
    definitions.iter().map(|definition| function_code(toolbox.repo(), definition)).collect()
}

fn function_code(repo: &Repo, definition: &FunctionDefinition) -> Result<String> {
    let FunctionDefinition { version, function } = definition;
    let code = numbered_lines(&*repo.text(version.blob)?, function.lines.clone());
    Ok(format!(
        "{}, {} (lines {}-{})\n{code}",
        version.path,
        function.name,
        function.lines.start + 1,
        function.lines.end
    ))
}

/// Says of a function that is not at a commit when it came, and what stood in its place. It fails when the code just
/// before the fix has no such function either.
pub fn explain_missing_function(toolbox: &Toolbox, commit: Id, name: &str, path: Option<&str>) -> Result<String> {
    let repo = toolbox.repo();
    let shown_name = clipped(unqualified(name), ECHOED_CHARACTERS);
    let shown_commit = short_id(commit);
    let later_definitions =
        if commit == toolbox.parent { Vec::new() } else { find_definitions(toolbox, toolbox.parent, name, path)? };
    let Some(later) = later_definitions.first() else {
        return Err(Error::new(format!("no function '{shown_name}' was found at {shown_commit}; try grep")));
    };
    let beginning = first_definition(repo, &later.version, name)?;
    if repo.dag().reaches(&[commit], beginning.version.commit)? {
        return Ok(format!("No definition of {shown_name} was found at {shown_commit}; try grep."));
    }
    let heading = toolbox.heading(beginning.version.commit)?;
    let mut out = format!("{shown_name} did not exist yet at {shown_commit}. It begins in {heading}\n");
    if let Some(predecessor) = predecessor_at(toolbox, commit, beginning)? {
        put!(out, "Its likely predecessor there: {}", function_code(repo, &predecessor)?.trim_end());
    }
    Ok(out)
}

/// Goes back from a function's first definition, through one predecessor after another, and returns the first of them
/// that exists at the commit.
fn predecessor_at(toolbox: &Toolbox, commit: Id, mut beginning: FileLine) -> Result<Option<FunctionDefinition>> {
    for _ in 0..MAX_PREDECESSORS {
        let Some(predecessor) = find_predecessor(toolbox, &beginning)? else { break };
        let path = predecessor.spot.version.path.to_string();
        let definitions = find_definitions(toolbox, commit, &predecessor.name, Some(&path))?;
        if let Some(definition) = definitions.into_iter().next() {
            return Ok(Some(definition));
        }
        beginning = first_definition(toolbox.repo(), &predecessor.spot.version, &predecessor.name)?;
    }
    Ok(None)
}

/// Returns the lines that define or declare a name.
pub fn locate_symbol(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let name = arguments.required_text("name");
    let commit = commit_argument(toolbox, arguments)?;
    let files = files_in_the_fix_languages(toolbox, commit)?;
    let listing = search_files(toolbox, &files, |file, text| Ok(declarations_in(file, text, name.trim())))?;
    if listing.is_empty() {
        // Only of a function can we tell when it came. For any other name the answer stays empty.
        return Ok(explain_missing_function(toolbox, commit, name, None).unwrap_or_default());
    }
    Ok(listing)
}

fn declarations_in(file: &File, text: &Text, name: &str) -> Vec<MatchingLine> {
    let language = Language::of(&file.path);
    let starts_the_function = |line: u32| {
        function_at(language, text, line).is_some_and(|function| function.lines.start == line && function.name == name)
    };
    lines_with_word(text, ALL_LINES, name.as_bytes())
        .take(MAX_MATCHES)
        .filter(|&line| declares(&lex(language, text, line..line + 1), name.as_bytes()) || starts_the_function(line))
        .map(MatchingLine::at)
        .collect()
}

/// Returns the lines that use a name. Every use counts, since a function is also called through a pointer or a table.
pub fn callers(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let name = unqualified(arguments.required_text("name"));
    if name.is_empty() {
        return Err(Error::new("give the name of a function"));
    }
    let files = files_in_the_fix_languages(toolbox, commit_argument(toolbox, arguments)?)?;
    search_files(toolbox, &files, |file, text| uses_in(toolbox.repo(), file, text, name))
}

fn uses_in(repo: &Repo, file: &File, text: &Text, name: &str) -> Result<Vec<MatchingLine>> {
    let language = Language::of(&file.path);
    let mut uses = Vec::new();
    let mut start_of_last_definition = None;
    for line in lines_with_word(text, ALL_LINES, name.as_bytes()).take(MAX_MATCHES) {
        let tokens = lex(language, text, line..line + 1);
        // The word may be only in a comment or a string.
        if tokens.iter().all(|token| token.text != name.as_bytes()) {
            continue;
        }
        let Some(function) = repo.function_at(file, line)? else {
            let is_declaration = declares(&tokens, name.as_bytes()) && tokens[0].text != name.as_bytes();
            if !is_declaration {
                uses.push(MatchingLine::at(line));
            }
            continue;
        };
        // The first mention within a function of that name is its own heading.
        if function.name == name && start_of_last_definition != Some(function.lines.start) {
            start_of_last_definition = Some(function.lines.start);
            continue;
        }
        uses.push(MatchingLine { line, function: Some(function.name) });
    }
    Ok(uses)
}
