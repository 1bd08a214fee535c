//! Finds the function that did a new line's work before that line existed.
//!
//! A flaw often outlives the code that first held it. Where the history of a line ends, the function's own earlier form,
//! or the one that it was renamed, split, moved or copied from, shows where to look next.

use std::cmp::Reverse;

use super::definitions::{FunctionDefinition, defines, definition_in, find_definitions, functions_named};
use super::excerpts::describe_place;
use super::paging::short_id;
use super::toolbox::Toolbox;
use super::vocabulary::{NameSet, names_on_line, names_on_lines};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, FileLine, FileVersion, Id};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{MappedLine, map_back, without_whitespace};
use crate::text::syntax::{Function, Language};

/// At most this many predecessors are followed, one behind the other, since each is a guess.
pub const MAX_PREDECESSORS: usize = 8;
/// Of the files from which the commit removed similar code, only this many are parsed.
const MAX_PARSED_FILES: usize = 4;
/// The commit must have taken this share of a new function's names from an old one for that to be its source.
const MIN_SHARE_OF_A_SPLIT: f32 = 0.3;
/// This is added to the share of an old function that is gone after the commit, since something must have replaced it.
const BONUS_FOR_A_DELETED_FUNCTION: f32 = 0.2;
/// A function of the same name that the commit left in place must have this share of the new function's names.
const MIN_SHARE_OF_A_COPY: f32 = 0.5;
/// A line with fewer bytes than this, without its whitespace, recurs by chance.
const SHORTEST_COPIED_LINE: usize = 20;

/// The function that did a new line's work in the parent of the commit that added the line.
pub struct PredecessorFunction {
    /// Its line that is most like the new one, or else its heading.
    pub spot: FileLine,
    pub name: String,
    pub kind: PredecessorKind,
    /// The commit that added the new line.
    successor_commit: Id,
}

/// How a predecessor relates to the new line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PredecessorKind {
    /// It is the same function in the same file, so only the line is new.
    SameFunction,
    /// It is another function, and its `spot` is a line like the new one, which is worth tracing.
    SimilarLine,
    /// It is another function with no such line.
    OtherFunction,
}

impl PredecessorFunction {
    /// Returns one sentence that tells a model where the predecessor is.
    pub(super) fn describe(&self, repo: &Repo) -> Result<String> {
        let place = describe_place(repo, &self.spot)?;
        Ok(format!("Its likely predecessor at {}^: {place}", short_id(self.successor_commit)))
    }
}

/// Returns the predecessor for a line that its commit added, or `None` when the line is in no function or nothing older
/// resembles that function.
pub fn find_predecessor(toolbox: &Toolbox, new_line: &FileLine) -> Result<Option<PredecessorFunction>> {
    let repo = toolbox.repo();
    let successor_commit = new_line.version.commit;
    let function = repo.function_at(&new_line.version.file(), new_line.line)?;
    let Some(&parent) = repo.parents(successor_commit)?.first() else { return Ok(None) };
    let Some(function) = function else { return Ok(None) };
    let old_file = repo.last_change(&new_line.version)?.parents.first().cloned();

    // Within one function a similar line is a sibling, and the tracer has already looked for a true earlier form.
    if let Some(old_file) = &old_file
        && let Ok(same) = definition_in(repo, old_file, &function.name)
    {
        let spot = same.heading_line(repo)?;
        let kind = PredecessorKind::SameFunction;
        return Ok(Some(PredecessorFunction { spot, name: same.function.name, kind, successor_commit }));
    }

    let search = PredecessorSearch::new(toolbox, new_line, function, parent, old_file)?;
    let Some(other) = search.other_function()? else { return Ok(None) };
    let mut spot = other.heading_line(repo)?;
    let mut kind = PredecessorKind::OtherFunction;
    if let Some(line) = search.similar_line_in(&other)?
        && line != spot.line
    {
        spot.line = line;
        kind = PredecessorKind::SimilarLine;
    }
    Ok(Some(PredecessorFunction { spot, name: other.function.name, kind, successor_commit }))
}

/// What is known about a function that is new to its file, while its predecessor is sought.
struct PredecessorSearch<'a> {
    toolbox: &'a Toolbox,
    new_line: &'a FileLine,
    new_function: Function,
    /// The identifiers in the new function.
    new_names: NameSet,
    language: &'static Language,
    /// The first parent of the new line's commit.
    parent: Id,
    /// The new line's file before that commit, or `None` when the commit created it.
    old_file: Option<FileVersion>,
}

/// An old function from which a commit removed lines.
struct ShrunkFunction {
    function: Function,
    /// The identifiers on the removed lines.
    removed_names: NameSet,
}

impl<'a> PredecessorSearch<'a> {
    fn new(
        toolbox: &'a Toolbox,
        new_line: &'a FileLine,
        new_function: Function,
        parent: Id,
        old_file: Option<FileVersion>,
    ) -> Result<Self> {
        let language = Language::of(&new_line.version.path);
        let text = toolbox.repo().text(new_line.version.blob)?;
        let new_names = names_on_lines(language, &text, new_function.lines.clone());
        Ok(Self { toolbox, new_line, new_function, new_names, language, parent, old_file })
    }

    /// Tries each way in which a new function can descend from an old one, beginning with the surest.
    fn other_function(&self) -> Result<Option<FunctionDefinition>> {
        for way in [Self::renamed_from, Self::split_from, Self::moved_from, Self::copied_from] {
            if let Some(definition) = way(self)? {
                return Ok(Some(definition));
            }
        }
        Ok(None)
    }

    /// Returns the function of the old file in which most of the new function's lines already stood.
    fn renamed_from(&self) -> Result<Option<FunctionDefinition>> {
        let Some(old_file) = &self.old_file else { return Ok(None) };
        let change = Change { old: Some(old_file.file()), new: Some(self.new_line.version.file()) };
        let diff = self.toolbox.repo().file_diff(&change)?;
        // Lines without a name, such as a lone brace, are alike in all functions.
        let mut lines_with_names = 0;
        let mut kept_lines = Vec::new();
        for line in self.new_function.lines.clone() {
            if names_on_line(diff.language, &diff.after, line).is_empty() {
                continue;
            }
            lines_with_names += 1;
            if let MappedLine::Kept(old_line) = map_back(&diff.hunks, line) {
                kept_lines.push(old_line);
            }
        }
        let most_are_kept = 2 * kept_lines.len() > lines_with_names;
        if !most_are_kept || diff.opaque().is_some() {
            return Ok(None);
        }
        definition_around(self.toolbox.repo(), old_file, kept_lines[kept_lines.len() / 2])
    }

    /// Returns the function, in any file, from which the commit removed most of the new function's names.
    fn split_from(&self) -> Result<Option<FunctionDefinition>> {
        let mut best = None;
        let mut best_share = 0.0;
        for diff in self.diffs_that_remove_similar_code()? {
            let Some(old_file) = &diff.change.old else { continue };
            for shrunk in shrunk_functions(self.toolbox.repo(), &diff, old_file)? {
                let share = self.share_taken_from(&diff, &shrunk)?;
                if share >= MIN_SHARE_OF_A_SPLIT && share > best_share {
                    let version = FileVersion::of(self.parent, old_file);
                    best = Some(FunctionDefinition { version, function: shrunk.function });
                    best_share = share;
                }
            }
        }
        Ok(best)
    }

    /// Returns the commit's few diffs whose removed lines share the most names with the new function.
    fn diffs_that_remove_similar_code(&self) -> Result<Vec<FileDiff>> {
        let repo = self.toolbox.repo();
        let mut changes = repo.patch(self.new_line.version.commit)?.changes;
        changes.retain(|change| change.old.is_some() && Language::of(change.path()).family() == self.language.family());
        let mut diffs: Vec<FileDiff> =
            changes.iter().take(limits::MOVE_FILES).map(|change| repo.file_diff(change)).collect::<Result<_>>()?;
        diffs.sort_by_cached_key(|diff| Reverse(removed_names(diff).intersection(&self.new_names).count()));
        diffs.truncate(MAX_PARSED_FILES);
        Ok(diffs)
    }

    /// Returns the share of the new function's names that the commit took from an old function.
    fn share_taken_from(&self, diff: &FileDiff, shrunk: &ShrunkFunction) -> Result<f32> {
        if let Some(new_file) = &diff.change.new
            && !functions_named(self.toolbox.repo(), new_file, &shrunk.function.name)?.is_empty()
        {
            return Ok(self.share_found_in(&shrunk.removed_names));
        }
        let all_names = names_on_lines(diff.language, &diff.before, shrunk.function.lines.clone());
        Ok(self.share_found_in(&all_names) + BONUS_FOR_A_DELETED_FUNCTION)
    }

    /// Returns a similar function of the same name in another file, as a move that takes two commits leaves one.
    fn moved_from(&self) -> Result<Option<FunctionDefinition>> {
        for definition in find_definitions(self.toolbox, self.parent, &self.new_function.name, None)? {
            let text = self.toolbox.repo().text(definition.version.blob)?;
            let names =
                names_on_lines(Language::of(&definition.version.path), &text, definition.function.lines.clone());
            if self.share_found_in(&names) >= MIN_SHARE_OF_A_COPY {
                return Ok(Some(definition));
            }
        }
        Ok(None)
    }

    /// Returns the function of the old file that had the very same line, if the file had that line only once.
    fn copied_from(&self) -> Result<Option<FunctionDefinition>> {
        let Some(old_file) = &self.old_file else { return Ok(None) };
        let repo = self.toolbox.repo();
        let new_text = repo.text(self.new_line.version.blob)?;
        let code = new_text.line(self.new_line.line);
        let old_text = repo.text(old_file.blob)?;
        let equal_lines: Vec<u32> = (0..old_text.len())
            .filter(|&line| without_whitespace(old_text.line(line)).eq(without_whitespace(code)))
            .collect();
        match equal_lines[..] {
            [line] if without_whitespace(code).count() >= SHORTEST_COPIED_LINE => {
                definition_around(repo, old_file, line)
            }
            _ => Ok(None),
        }
    }

    /// Returns the first line of an old function that shares the most names with the new line, if it has more than two
    /// thirds of them.
    fn similar_line_in(&self, old: &FunctionDefinition) -> Result<Option<u32>> {
        let repo = self.toolbox.repo();
        let new_text = repo.text(self.new_line.version.blob)?;
        let wanted = names_on_line(self.language, &new_text, self.new_line.line);
        let old_text = repo.text(old.version.blob)?;
        let shared_names = |line: u32| names_on_line(self.language, &old_text, line).intersection(&wanted).count();
        let most_similar = old.function.lines.clone().min_by_key(|&line| Reverse(shared_names(line)));
        Ok(most_similar.filter(|&line| 3 * shared_names(line) > 2 * wanted.len()))
    }

    /// Returns the share of the new function's names that are among these.
    fn share_found_in(&self, names: &NameSet) -> f32 {
        self.new_names.intersection(names).count() as f32 / self.new_names.len().max(1) as f32
    }
}

/// Returns the function around a line, or `None` when there is none that can later be found by its name.
fn definition_around(repo: &Repo, version: &FileVersion, line: u32) -> Result<Option<FunctionDefinition>> {
    Ok(match repo.function_at(&version.file(), line)? {
        Some(function) if defines(repo, version, &function.name) => {
            Some(FunctionDefinition { version: version.clone(), function })
        }
        _ => None,
    })
}

fn removed_names(diff: &FileDiff) -> NameSet {
    diff.hunks.iter().flat_map(|hunk| names_on_lines(diff.language, &diff.before, hunk.before.clone())).collect()
}

/// Returns each function of a diff's old file that loses lines.
fn shrunk_functions(repo: &Repo, diff: &FileDiff, old_file: &File) -> Result<Vec<ShrunkFunction>> {
    let mut functions: Vec<ShrunkFunction> = Vec::new();
    for line in diff.removed_lines().take(limits::ANCHORS) {
        if let Some(current) = functions.last_mut()
            && current.function.lines.contains(&line)
        {
            current.removed_names.extend(names_on_line(diff.language, &diff.before, line));
        } else if let Some(function) = repo.function_at(old_file, line)?
            && functions_named(repo, old_file, &function.name).is_ok_and(|defined| defined.contains(&function))
        {
            let removed_names = names_on_line(diff.language, &diff.before, line);
            functions.push(ShrunkFunction { function, removed_names });
        }
    }
    Ok(functions)
}
