//! Answers the tools that list commits, with the newest first: `pickaxe`, `function_history` and `log`.

use regex::{Regex, RegexBuilder};

use super::arguments::{MAX_PATTERN_BYTES, ToolArguments};
use super::definitions::{definition_in, find_definitions, first_definition};
use super::functions::explain_missing_function;
use super::predecessor::find_predecessor;
use super::resolve::{commit_argument, file_argument, file_at, resolve_file};
use super::toolbox::Toolbox;
use crate::base::error::{Context, Result};
use crate::data::{FileVersion, Id};
use crate::engine::gather::history_of_lines;
use crate::render::put;
use crate::repo::Revision;

/// At most this many revisions of one file are read, so that a call stays quick.
const MAX_REVISIONS: usize = 3000;
/// `log` reads at most this many messages, for the same reason.
const MAX_MESSAGES: usize = 100_000;
/// `log` stops after this many matching messages, which is more than a model will page through.
const MAX_MATCHING_MESSAGES: usize = 1000;
/// Without a path, `pickaxe` searches the history of this many of the fixed files.
const MAX_DEFAULT_FILES: usize = 6;
/// From this length on, the end of a list may be off the page.
const LONG_LIST: usize = 15;

/// A line of `pickaxe`'s answer. These are sorted by distance, so that the histories of several files interleave.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PickaxeMatch {
    /// The number of commits from where the search starts.
    distance: u32,
    description: String,
}

/// Lists the commits that change how often a text occurs in a file, as `git log -S` does.
pub fn pickaxe(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let repo = toolbox.repo();
    let commit = commit_argument(toolbox, arguments)?;
    let files: Vec<FileVersion> = match arguments.text("path") {
        Some(path) => vec![resolve_file(toolbox, commit, path)?],
        None => {
            let fixed_files = toolbox.fixed_files().take(MAX_DEFAULT_FILES);
            fixed_files.filter_map(|file| file_at(toolbox, commit, &file.path).ok()).collect()
        }
    };
    repo.prefetch_histories(&files)?;

    let mut matches = Vec::new();
    let mut note = String::new();
    for file in &files {
        for (index, step) in repo.file_history(file).take(MAX_REVISIONS).enumerate() {
            let (distance, revision) = step?;
            if let Some(description) = describe_change_in_count(toolbox, &revision, arguments.required_text("text"))? {
                matches.push(PickaxeMatch { distance, description });
            }
            if index + 1 == MAX_REVISIONS {
                note = format!("[cut: only the latest {MAX_REVISIONS} revisions of a file are searched]");
            }
        }
    }
    matches.sort();
    Ok(commit_list(matches.into_iter().map(|matched| matched.description).collect()) + &note)
}

/// Returns a revision's heading with the counts of a text before and after it, or `None` when it changed no count. A
/// merge changes the count only if it differs from that of every parent.
fn describe_change_in_count(toolbox: &Toolbox, revision: &Revision, text: &str) -> Result<Option<String>> {
    let count_in = |version: &FileVersion| -> Result<usize> {
        Ok(memchr::memmem::find_iter(toolbox.repo().text(version.blob)?.bytes(), text).count())
    };
    let after = count_in(&revision.version)?;
    let mut counts_before: Vec<usize> = revision.parents.iter().map(count_in).collect::<Result<_>>()?;
    if counts_before.is_empty() {
        counts_before.push(0);
    }
    if counts_before.contains(&after) {
        return Ok(None);
    }
    let heading = toolbox.heading(revision.version.commit)?;
    Ok(Some(format!("{heading} ({} -> {after} in {})", counts_before[0], revision.version.path)))
}

/// Lists the commits that changed a function, or explains why there is no such function at the commit.
pub fn function_history(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let commit = commit_argument(toolbox, arguments)?;
    let name = arguments.required_text("function");
    let path = arguments.text("path");
    match find_definitions(toolbox, commit, name, path)?.first() {
        Some(definition) => function_log(toolbox, &definition.version, name),
        None => explain_missing_function(toolbox, commit, name, path),
    }
}

/// Says where a file's function began and what came before it, and lists the commits that changed it.
pub fn function_log(toolbox: &Toolbox, version: &FileVersion, name: &str) -> Result<String> {
    let repo = toolbox.repo();
    let lines = definition_in(repo, version, name)?.function.lines;
    let mut entries = Vec::new();
    for (_, spot) in history_of_lines(repo, version, lines, usize::MAX)? {
        entries.push(format!("{} ({}:{})", toolbox.heading(spot.version.commit)?, spot.version.path, spot.line + 1));
    }
    let beginning = first_definition(repo, version, name)?;
    let mut out = format!("It did not exist in this file before {}\n", toolbox.heading(beginning.version.commit)?);
    if let Some(predecessor) = find_predecessor(toolbox, &beginning)? {
        put!(out, "{}", predecessor.describe(repo)?);
    }
    Ok(out + &commit_list(entries))
}

/// Lists the commits of a file or of the whole history, or those among them whose message matches a pattern.
pub fn log(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let pattern = arguments.text("pattern").map(compile_message_pattern).transpose()?;
    if arguments.text("path").is_some() {
        file_log(toolbox, &file_argument(toolbox, arguments)?, pattern.as_ref())
    } else {
        commit_log(toolbox, commit_argument(toolbox, arguments)?, pattern.as_ref())
    }
}

fn compile_message_pattern(source: &str) -> Result<Regex> {
    RegexBuilder::new(source).case_insensitive(true).size_limit(MAX_PATTERN_BYTES).build().context(|| "bad pattern")
}

fn commit_log(toolbox: &Toolbox, start: Id, pattern: Option<&Regex>) -> Result<String> {
    let mut entries = Vec::new();
    for (read, step) in toolbox.repo().dag().ancestors(&[start]).ids().enumerate() {
        if read == MAX_MESSAGES || entries.len() == MAX_MATCHING_MESSAGES {
            return Ok(commit_list(entries) + &format!("[cut: only the latest {read} commits were read]"));
        }
        let commit = step?;
        if message_matches(toolbox, commit, pattern)? {
            entries.push(toolbox.heading(commit)?);
        }
    }
    Ok(commit_list(entries))
}

/// Lists the commits that changed a file, through its renames. With a pattern, their messages must match it.
pub fn file_log(toolbox: &Toolbox, start: &FileVersion, pattern: Option<&Regex>) -> Result<String> {
    toolbox.repo().prefetch_histories([start])?;
    let mut entries = Vec::new();
    for (read, step) in toolbox.repo().file_history(start).enumerate() {
        if read == MAX_REVISIONS {
            let note = format!("[cut: only the latest {MAX_REVISIONS} revisions of a file are read]");
            return Ok(commit_list(entries) + &note);
        }
        let (_, revision) = step?;
        let version = &revision.version;
        if message_matches(toolbox, version.commit, pattern)? {
            let old_name = if version.path == start.path { String::new() } else { format!(" (as {})", version.path) };
            entries.push(toolbox.heading(version.commit)? + &old_name);
        }
    }
    Ok(commit_list(entries))
}

/// Tells whether a commit's message matches the pattern, if there is one. It must also match as the model would see it,
/// so that a blind model cannot search for what was scrubbed.
fn message_matches(toolbox: &Toolbox, commit: Id, pattern: Option<&Regex>) -> Result<bool> {
    let message = &toolbox.repo().commit(commit)?.message;
    Ok(pattern.is_none_or(|pattern| pattern.is_match(message) && pattern.is_match(&toolbox.visible_message(message))))
}

/// Returns the entries, one on each line. A long list first names its oldest entry, which is often the one that matters.
fn commit_list(entries: Vec<String>) -> String {
    let mut out = String::new();
    if entries.len() >= LONG_LIST
        && let Some(oldest) = entries.last()
    {
        put!(out, "{} commits, newest first. The oldest listed: {oldest}", entries.len());
    }
    for entry in entries {
        put!(out, "{entry}");
    }
    out
}
