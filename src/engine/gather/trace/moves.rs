//! Finding where a commit moved a block of lines from, within a file or between files.
//!
//! A block's *weight* is the number of letters and digits in the run of lines that the two places share. The heavier it
//! is, the less likely the match is chance.

use std::sync::Arc;

use memchr::memmem;

use super::counterpart::source_of_kept_tokens;
use super::edit::ExaminedEdit;
use super::equivalent_line::EquivalentLine;
use super::move_index::{MoveIndex, MoveSources};
use super::rules::{MoveDetection, TraceRules};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::meter::{self, WorkKind};
use crate::data::{Change, File, FileLine, FileVersion, Id, SkipReason};
use crate::repo::Repo;
use crate::text::lines::{Text, block_weight, map_range_back};
use crate::text::syntax::{Function, Language, function_at, lex};

/// A block of this weight counts as moved within a file. It is git's threshold for `blame -M`.
const WEIGHT_WITHIN_FILE: usize = 20;
/// A block of this weight counts as moved between files. It is git's threshold for `blame -C`.
const WEIGHT_BETWEEN_FILES: usize = 40;
/// This little will do for a block that was extracted or inlined, since the call bears the move out.
const WEIGHT_WITH_CALL: usize = 6;
/// In a hunk of at most this many lines, a line that keeps most of its tokens was edited where it stood.
const SHORT_HUNK_LINES: usize = 12;
/// Only this many files with a new file's name are searched for its lines.
const MAX_NAMESAKES: usize = 8;
/// A new file's namesake may have been deleted in this many commits before it.
const RECENT_DELETIONS: usize = 10;

/// The old place of a line, with the weight of the block that matches around it.
struct BlockSource {
    old: FileLine,
    weight: usize,
}

/// Indexed files, with the commit that holds them.
struct FilesAtCommit {
    commit: Id,
    index: Arc<MoveIndex>,
}

/// Returns where the line stood before the commit moved it, or `None` when it was not moved.
pub fn moved_from(edit: &ExaminedEdit<'_>, line: u32, rules: &TraceRules<'_>) -> Result<Option<EquivalentLine>> {
    if let Some(source) = source_in_own_file(edit, line, rules.moves)?
        && source.weight >= WEIGHT_WITH_CALL
    {
        let reason = kind_of_move(edit, rules, line, &source.old)?;
        let has_call = matches!(reason, Some(SkipReason::Extract | SkipReason::Inline));
        if source.weight >= WEIGHT_WITHIN_FILE || has_call {
            return reason.map(|reason| describe_move(edit, rules, line, reason, source.old)).transpose();
        }
    }
    // Searching the commit's other files costs more than all else, and a line edited where it stood did not move.
    if rules.skip_refactorings && is_edited_in_place(edit, line) {
        return Ok(None);
    }
    match source_in_other_files(edit, line, rules.moves)? {
        Some(source) if source.weight >= WEIGHT_BETWEEN_FILES => {
            let reason = kind_of_move(edit, rules, line, &source.old)?.unwrap_or(SkipReason::Moved);
            describe_move(edit, rules, line, reason, source.old).map(Some)
        }
        _ => Ok(None),
    }
}

/// Returns the place in another file of a distinctive line, even when too little came with it to call it a move.
pub fn taken_from_other_file(edit: &ExaminedEdit<'_>, line: u32, detection: MoveDetection) -> Result<Option<FileLine>> {
    let source = source_in_other_files(edit, line, detection)?;
    Ok(source.filter(|source| source.weight >= WEIGHT_WITHIN_FILE).map(|source| source.old))
}

fn is_edited_in_place(edit: &ExaminedEdit<'_>, line: u32) -> bool {
    let is_short = |index: usize| edit.diff.hunks[index].after.len() <= SHORT_HUNK_LINES;
    edit.hunk_index(line).is_some_and(is_short) && source_of_kept_tokens(edit, line, &[]).is_some()
}

fn source_in_own_file(edit: &ExaminedEdit<'_>, line: u32, detection: MoveDetection) -> Result<Option<BlockSource>> {
    let Some(parent) = edit.parent else { return Ok(None) };
    let Some(old_file) = &edit.diff.change.old else { return Ok(None) };
    let sources = MoveSources::OwnFile { old: old_file.clone(), new_blob: edit.version.blob };
    let index = edit.move_indexes.get_or_build(sources, detection, |index| {
        index.add(edit.diff, detection);
        Ok(())
    })?;
    heaviest_block(edit, line, &[FilesAtCommit { commit: parent, index }], None)
}

fn source_in_other_files(edit: &ExaminedEdit<'_>, line: u32, detection: MoveDetection) -> Result<Option<BlockSource>> {
    let Some(parent) = edit.parent else { return Ok(None) };
    // No match can be heavier than the block matched with itself, so a light block needs no index.
    let new_place: (&Text, u32) = (&edit.diff.after, line);
    if block_weight(new_place, new_place, |line| edit.writes(line)) < WEIGHT_WITHIN_FILE {
        return Ok(None);
    }
    let own_file = edit.diff.change.old.as_ref();
    let mut sources = vec![changed_files(edit, parent, detection)?];
    if detection == MoveDetection::Namesakes && own_file.is_none() {
        sources.push(namesakes(edit, parent)?);
    }
    let heaviest = heaviest_block(edit, line, &sources, own_file)?;
    if heaviest.is_none() && sources.iter().any(|files| files.index.lacks_a_file) {
        edit.missed_a_source.set(true);
    }
    Ok(heaviest)
}

/// Returns the occurrence of the line, outside the file `excluded`, around which the heaviest block matches.
fn heaviest_block(
    edit: &ExaminedEdit<'_>,
    line: u32,
    sources: &[FilesAtCommit],
    excluded: Option<&File>,
) -> Result<Option<BlockSource>> {
    let new_text: &Text = &edit.diff.after;
    let mut heaviest: Option<BlockSource> = None;
    for files in sources {
        for (file, old_line) in files.index.occurrences(new_text.line(line)) {
            if Some(file) == excluded {
                continue;
            }
            let old_text = edit.repo.text(file.blob)?;
            let weight = block_weight((new_text, line), (&old_text, old_line), |line| edit.writes(line));
            if heaviest.as_ref().is_none_or(|heaviest| weight > heaviest.weight) {
                let old = FileLine { version: FileVersion::of(files.commit, file), line: old_line };
                heaviest = Some(BlockSource { old, weight });
            }
        }
    }
    Ok(heaviest)
}

/// Indexes the old versions of the files that the commit changes, in the traced file's family of languages.
fn changed_files(edit: &ExaminedEdit<'_>, parent: Id, detection: MoveDetection) -> Result<FilesAtCommit> {
    let commit = edit.version.commit;
    let family = edit.diff.language.family();
    let index =
        edit.move_indexes.get_or_build(MoveSources::ChangedFiles { parent, commit, family }, detection, |index| {
            let changes = edit.repo.changes_between(Some(parent), commit)?;
            let mut sources: Vec<&Change> = changes
                .iter()
                .filter(|change| change.old.is_some() && Language::of(change.path()).family() == family)
                .collect();
            // Deleted files are the likeliest sources, so they are the last to fall to the limit.
            sources.sort_by_key(|change| change.new.is_some());
            sources.truncate(limits::MOVE_FILES);
            edit.repo.prefetch_changes(sources.iter().copied())?;
            for change in sources {
                index.add_unless_damaged(edit.repo.file_diff(change), detection)?;
            }
            Ok(())
        })?;
    meter::note(WorkKind::Diffs, (parent, commit, family), index.file_count() as u32);
    Ok(FilesAtCommit { commit: parent, index })
}

/// Indexes the files that have the traced file's name, as they were in the parent or just before one was deleted.
fn namesakes(edit: &ExaminedEdit<'_>, parent: Id) -> Result<FilesAtCommit> {
    let file_name = edit.version.path.file_name();
    let commit = before_recent_deletion(edit.repo, parent, file_name)?.unwrap_or(parent);
    let sources = MoveSources::Namesakes { commit, path: edit.version.path.clone() };
    let index = edit.move_indexes.get_or_build(sources, MoveDetection::Namesakes, |index| {
        let files = edit.repo.files(commit)?.into_iter().filter(|file| file.path.file_name() == file_name);
        for file in files.take(MAX_NAMESAKES) {
            let deletion = edit.repo.file_diff(&Change { old: Some(file), new: None });
            index.add_unless_damaged(deletion, MoveDetection::Namesakes)?;
        }
        Ok(())
    })?;
    Ok(FilesAtCommit { commit, index })
}

/// Returns the parent of the commit, at or shortly before `tip`, that deleted a file of this name.
fn before_recent_deletion(repo: &Repo, tip: Id, file_name: &[u8]) -> Result<Option<Id>> {
    let deletes_namesake = |change: &Change| change.new.is_none() && change.path().file_name() == file_name;
    for ancestor in repo.dag().ancestors(&[tip]).take(RECENT_DELETIONS) {
        let commit = ancestor?.id;
        if let [parent] = repo.parents(commit)?[..]
            && repo.changes(commit)?.iter().any(deletes_namesake)
        {
            return Ok(Some(parent));
        }
    }
    Ok(None)
}

/// Returns whether the line was extracted, inlined or simply moved. Returns `None` for a move inside one function,
/// where order is behaviour. Rules that know no refactorings take every move for a simple one.
fn kind_of_move(
    edit: &ExaminedEdit<'_>,
    rules: &TraceRules<'_>,
    line: u32,
    source: &FileLine,
) -> Result<Option<SkipReason>> {
    if !rules.skip_refactorings {
        return Ok(Some(SkipReason::Moved));
    }
    let old_text = edit.repo.text(source.version.blob)?;
    let new_text = &edit.diff.after;
    let old_function = enclosing_function(edit.repo, &source.version, &old_text, source.line)?;
    let new_function = enclosing_function(edit.repo, edit.version, new_text, line)?;
    let Some((old, new)) = old_function.zip(new_function) else { return Ok(Some(SkipReason::Moved)) };
    Ok(if old.name == new.name {
        whole_function_moved(edit, source, &old, &new).then_some(SkipReason::Moved)
    } else if is_split_from(&new, &old, &old_text, new_text) {
        Some(SkipReason::Extract)
    } else if is_split_from(&old, &new, new_text, &old_text) {
        Some(SkipReason::Inline)
    } else {
        Some(SkipReason::Moved)
    })
}

/// Returns the function around a line. The file is parsed only when a look at its text finds none.
fn enclosing_function(repo: &Repo, version: &FileVersion, text: &Text, line: u32) -> Result<Option<Function>> {
    match function_at(Language::of(&version.path), text, line) {
        Some(function) => Ok(Some(function)),
        None => repo.function_at(&version.file(), line),
    }
}

/// Tells whether the function's head moved too, so that the line did not merely change places inside it.
fn whole_function_moved(edit: &ExaminedEdit<'_>, source: &FileLine, old: &Function, new: &Function) -> bool {
    let head = new.lines.start;
    edit.diff.change.old != Some(source.version.file())
        || edit.writes(head)
        || !old.lines.contains(&map_range_back(&edit.diff.hunks, &(head..head + 1)).start)
}

/// Tells whether `helper` is absent from the text `joined`, while the text `split` defines it, calls it, and still has
/// `caller`.
fn is_split_from(helper: &Function, caller: &Function, joined: &Text, split: &Text) -> bool {
    let mentions = |text: &Text, function: &Function| memmem::find_iter(text.bytes(), &function.name).count();
    mentions(joined, helper) == 0 && mentions(split, helper) > 1 && mentions(split, caller) > 0
}

/// Completes the answer for a moved line, by checking whether its function was edited on the way.
fn describe_move(
    edit: &ExaminedEdit<'_>,
    rules: &TraceRules<'_>,
    line: u32,
    reason: SkipReason,
    old: FileLine,
) -> Result<EquivalentLine> {
    let old_text = edit.repo.text(old.version.blob)?;
    let mut edited_around = false;
    if rules.skip_refactorings && reason == SkipReason::Moved {
        let old_body = function_body(edit.diff.language, &old_text, old.line);
        let new_body = function_body(edit.diff.language, &edit.diff.after, line);
        edited_around = old_body.is_some() && new_body.is_some() && old_body != new_body;
    }
    Ok(EquivalentLine { edited_around, ..EquivalentLine::new(reason, old) })
}

/// Returns the hashes of the tokens of the function around a line, without punctuation. The head is left out, since a
/// function that changes files often changes its name or its visibility.
fn function_body(language: &Language, text: &Text, line: u32) -> Option<Vec<u64>> {
    let lines = function_at(language, text, line)?.lines;
    let tokens = lex(language, text, lines.start + 1..lines.end);
    Some(tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.hash).collect())
}
