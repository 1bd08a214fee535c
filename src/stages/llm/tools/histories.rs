//! Tools that list commits, newest first.

use regex::{Regex, RegexBuilder};

use super::functions::absent;
use super::{Arguments, Toolbox};
use crate::base::error::{Context, Error, Result};
use crate::data::{FileVersion, Id};
use crate::engine::gather::history_of_lines;
use crate::render::put;

/// Revisions of one file that are read, messages that are searched, and matches among those that are listed.
const REVISIONS: usize = 3000;
const MESSAGES: usize = 100_000;
const MATCHES: usize = 1000;
/// From this length on, the end of a list may be off the page.
const LONG_LIST: usize = 15;

pub fn pickaxe(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (repo, needle, commit) = (tools.repo(), arguments.given("text"), tools.commit_in(arguments)?);
    let starts: Vec<FileVersion> = match arguments.text("path") {
        Some(path) => vec![tools.version(commit, path)?],
        None => {
            tools.fixed_files().take(6).filter_map(|file| tools.version_of(commit, file.path.clone()).ok()).collect()
        }
    };
    repo.prefetch_histories(&starts)?;
    let count = |version: &FileVersion| {
        Ok::<_, Error>(memchr::memmem::find_iter(repo.text(version.blob)?.bytes(), needle).count())
    };
    let (mut found, mut note) = (Vec::new(), String::new());
    for (read, step) in starts.iter().flat_map(|start| repo.file_history(start).enumerate().take(REVISIONS)) {
        let (distance, revision) = step?;
        let (after, before) =
            (count(&revision.version)?, revision.parents.iter().map(count).collect::<Result<Vec<_>>>()?);
        if !before.contains(&after) && after + before.len() > 0 {
            let (heading, before) = (tools.heading(revision.version.commit)?, before.first().unwrap_or(&0));
            found.push((distance, format!("{heading} ({before} -> {after} in {})", revision.version.path)));
        }
        if read + 1 == REVISIONS {
            note = format!("[cut: only the latest {REVISIONS} revisions of a file are searched]");
        }
    }
    found.sort();
    Ok(listed(found.into_iter().map(|(_, line)| line).collect()) + &note)
}

pub fn function_history(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let (commit, name, path) = (tools.commit_in(arguments)?, arguments.given("function"), arguments.text("path"));
    match tools.definitions(commit, name, path)?.first() {
        Some((version, _)) => tools.function_log(version, name),
        None => absent(tools, commit, name, path),
    }
}

pub fn log(tools: &Toolbox, arguments: &Arguments<'_>) -> Result<String> {
    let compile = |source: &str| RegexBuilder::new(source).case_insensitive(true).size_limit(1 << 20).build();
    let pattern = arguments.text("pattern").map(compile).transpose().context(|| "bad pattern")?;
    if arguments.text("path").is_some() {
        return tools.file_log(&tools.version_in(arguments)?, pattern.as_ref());
    }
    let (mut found, mut note) = (Vec::new(), String::new());
    for (read, step) in tools.repo().ancestors(&[tools.commit_in(arguments)?]).enumerate() {
        if read == MESSAGES || found.len() == MATCHES {
            note = format!("[cut: only the latest {read} commits were read]");
            break;
        }
        found.extend(tools.heading_if(step?.0, pattern.as_ref())?);
    }
    Ok(listed(found) + &note)
}

/// A long list begins with its oldest entry, which is often the one that matters.
fn listed(entries: Vec<String>) -> String {
    let oldest = entries.last().filter(|_| entries.len() >= LONG_LIST);
    let summary = oldest.map(|oldest| format!("{} commits, newest first. The oldest listed: {oldest}", entries.len()));
    summary.into_iter().chain(entries).map(|line| line + "\n").collect()
}

impl Toolbox {
    /// When blind, a message must also match as the model would see it.
    fn heading_if(&self, id: Id, pattern: Option<&Regex>) -> Result<Option<String>> {
        let message = &self.repo().commit(id)?.message;
        let matches =
            pattern.is_none_or(|pattern| pattern.is_match(message) && pattern.is_match(&self.message(message)));
        matches.then(|| self.heading(id)).transpose()
    }

    pub(super) fn file_log(&self, start: &FileVersion, pattern: Option<&Regex>) -> Result<String> {
        self.repo().prefetch_histories([start])?;
        let (mut found, mut note) = (Vec::new(), String::new());
        for (read, step) in self.repo().file_history(start).enumerate() {
            if read == REVISIONS {
                note = format!("[cut: only the latest {REVISIONS} revisions of a file are read]");
                break;
            }
            let version = step?.1.version.clone();
            let name = if version.path == start.path { String::new() } else { format!(" (as {})", version.path) };
            found.extend(self.heading_if(version.commit, pattern)?.map(|heading| heading + &name));
        }
        Ok(listed(found) + &note)
    }

    pub(super) fn function_log(&self, version: &FileVersion, name: &str) -> Result<String> {
        let edits = history_of_lines(self.repo(), version, self.function_named(version, name)?.lines, usize::MAX)?;
        let mut entries = Vec::new();
        for (_, spot) in &edits {
            entries.push(format!("{} ({}:{})", self.heading(spot.version.commit)?, spot.version.path, spot.line + 1));
        }
        let birth = self.birth(version, name)?;
        let mut out = format!("It did not exist in this file before {}\n", self.heading(birth.version.commit)?);
        if let Some(forerunner) = self.forerunner(&birth)? {
            put!(out, "{}", self.introduced(&forerunner)?);
        }
        Ok(out + &listed(entries))
    }
}
