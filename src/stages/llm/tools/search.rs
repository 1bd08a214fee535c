//! Searches the files of one commit, beginning with those nearest the fix, until enough is found.

use std::cmp::Reverse;
use std::ops::Range;

use super::excerpts::line_as_text;
use super::toolbox::Toolbox;
use crate::base::error::Result;
use crate::data::{File, Id};
use crate::render::put;
use crate::text::lines::Text;
use crate::text::syntax::Language;

/// A search stops after this many matches, which already fill several pages.
pub const MAX_MATCHES: usize = 300;
/// A search stops after this many bytes, so that a call stays quick in a huge repository.
pub const MAX_SEARCHED_BYTES: usize = 256 << 20;
/// This range covers every line of any file.
pub const ALL_LINES: Range<u32> = 0..u32::MAX;

/// One line of a file that a search found.
#[derive(PartialEq, Eq)]
pub struct MatchingLine {
    pub line: u32,
    /// The name of the function that holds the line, if the search reports that.
    pub function: Option<String>,
}

impl MatchingLine {
    pub fn at(line: u32) -> Self {
        Self { line, function: None }
    }
}

/// How much a file matters to the fix. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileRelevance {
    is_source: bool,
    is_fixed: bool,
    is_in_a_fixed_folder: bool,
}

/// Returns the lines that `find_matches` finds in the files, as `path:line: code`, with a note on any file not read.
pub fn search_files(
    toolbox: &Toolbox,
    files: &[File],
    find_matches: impl Fn(&File, &Text) -> Result<Vec<MatchingLine>>,
) -> Result<String> {
    let mut out = String::new();
    let mut match_count = 0;
    let mut searched_bytes = 0;
    let mut unreadable_files = 0;
    for (index, file) in files.iter().enumerate() {
        if match_count >= MAX_MATCHES || searched_bytes >= MAX_SEARCHED_BYTES {
            put!(out, "[cut: {} files were not searched]", files.len() - index);
            break;
        }
        let Ok(text) = toolbox.repo().text(file.blob) else {
            unreadable_files += 1;
            continue;
        };
        let mut matches = find_matches(file, &text)?;
        matches.dedup();
        match_count += matches.len();
        searched_bytes += text.bytes().len();
        for MatchingLine { line, function } in matches {
            let within = function.map(|name| format!(" in {name}")).unwrap_or_default();
            put!(out, "{}:{}{within}: {}", file.path, line + 1, line_as_text(text.line(line).trim_ascii()));
        }
    }
    if unreadable_files > 0 {
        put!(out, "[cut: {unreadable_files} files could not be read]");
    }
    Ok(out)
}

/// Returns the wanted files of a commit. The fixed files and their folders come first and tests last, so that what a
/// search leaves out matters least.
pub fn files_nearest_first(toolbox: &Toolbox, commit: Id, is_wanted: impl Fn(&File) -> bool) -> Result<Vec<File>> {
    let mut files: Vec<File> = toolbox.repo().files(commit)?.into_iter().filter(is_wanted).collect();
    files.sort_by_cached_key(|file| {
        Reverse(FileRelevance {
            is_source: toolbox.is_source(&file.path),
            is_fixed: toolbox.fixed_files().any(|fixed| fixed.path == file.path),
            is_in_a_fixed_folder: toolbox.fixed_files().any(|fixed| fixed.path.folder() == file.path.folder()),
        })
    });
    toolbox.repo().prefetch(files.iter().map(|file| file.blob))?;
    Ok(files)
}

/// Returns the files of a commit whose code could call the fixed code, with those nearest the fix first.
pub fn files_in_the_fix_languages(toolbox: &Toolbox, commit: Id) -> Result<Vec<File>> {
    files_nearest_first(toolbox, commit, |file| {
        let family = Language::of(&file.path).family();
        toolbox.changes.iter().any(|change| Language::of(change.path()).family() == family)
    })
}
