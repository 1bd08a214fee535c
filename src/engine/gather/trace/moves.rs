//! Blocks that a commit moved, within a file or between files.

use std::sync::Arc;

use memchr::memmem;

use super::edit::Edit;
use super::step::Harmless;
use super::{Moves, Rules};
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::base::meter::{self, Task};
use crate::data::{Change, File, FileLine, FileVersion, Id, Path, SkipReason};
use crate::repo::{FileDiff, Memo};
use crate::text::lines::{Text, block_weight, is_blank, line_key};
use crate::text::syntax::{Function, Language, function_at, lex};

/// Letters and digits that make a block a move: git's thresholds for `-M` and `-C`.
const WITHIN_FILE: usize = 20;
const BETWEEN_FILES: usize = 40;
/// Less will do when one function gains the call to the other.
const WITH_ITS_CALL: usize = 6;
const SHORT_HUNK: usize = 12;
/// Places tried for a line that occurs in many.
const MOST_PLACES: usize = 64;
const MOST_NAMESAKES: usize = 8;
/// Commits before a new file in which its namesake may have been deleted.
const RECENT_DELETIONS: usize = 10;

/// The lines that code may have come from, by `line_key`.
#[derive(Default)]
struct MoveIndex {
    files: Vec<File>,
    /// Key, index into `files`, line. Sorted.
    lines: Vec<(u64, u32, u32)>,
    lacks_a_file: bool,
}

impl MoveIndex {
    /// Another file than the traced one, which is passed over if it is damaged.
    fn add_other(&mut self, diff: Result<FileDiff>, whole_file: bool) -> Result<()> {
        match unless_damaged(diff)? {
            Some(diff) => self.add(&diff, whole_file),
            None => self.lacks_a_file = true,
        }
        Ok(())
    }

    fn add(&mut self, diff: &FileDiff, whole_file: bool) {
        let Some(old) = &diff.change.old else { return };
        let lines: Vec<u32> =
            if whole_file { (0..diff.before.len()).collect() } else { diff.removed_lines().collect() };
        let filled = lines.into_iter().filter(|&line| !is_blank(diff.before.line(line)));
        self.lines.extend(filled.map(|line| (line_key(diff.before.line(line)), self.files.len() as u32, line)));
        self.files.push(old.clone());
    }

    fn finish(mut self) -> Arc<Self> {
        self.lines.sort_unstable();
        self.lines.shrink_to_fit();
        Arc::new(self)
    }

    fn places(&self, text: &[u8]) -> impl Iterator<Item = (&File, u32)> {
        let key = line_key(text);
        let equal = self.lines[self.lines.partition_point(|entry| entry.0 < key)..]
            .iter()
            .take_while(move |entry| entry.0 == key);
        equal.take(MOST_PLACES).map(|&(_, file, line)| (&self.files[file as usize], line))
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Scope {
    File(File, Id),
    /// The files of one language family that differ between two commits.
    Commit(Id, Id, &'static str),
    /// A commit's files that have this path's file name.
    Namesakes(Id, Path),
}

pub struct MoveIndexes(Memo<(Scope, Moves), Arc<MoveIndex>>);

impl MoveIndexes {
    pub fn new() -> Self {
        Self(Memo::new(64, |index| size_of_val(&*index.lines) + index.files.len() * 100))
    }
}

impl Edit<'_> {
    pub fn moved_from(&self, line: u32, rules: &Rules<'_>) -> Result<Option<Harmless>> {
        let within = self.best_source(line, rules.moves, false)?;
        if let Some((weight, spot)) = within.filter(|(weight, _)| *weight >= WITH_ITS_CALL) {
            let reason = if rules.refactorings { self.kind_of_move(line, &spot)? } else { Some(SkipReason::Moved) };
            if weight >= WITHIN_FILE || reason.is_some_and(|reason| reason != SkipReason::Moved) {
                return reason.map(|reason| self.moved(line, reason, spot, rules)).transpose();
            }
        }
        // Searching the commit's other files costs more than all else, and a line edited where it stood did not move.
        if rules.refactorings && self.is_edited_in_place(line) {
            return Ok(None);
        }
        let Some((_, spot)) = self.best_source(line, rules.moves, true)?.filter(|(weight, _)| *weight >= BETWEEN_FILES)
        else {
            return Ok(None);
        };
        let reason = if rules.refactorings { self.kind_of_move(line, &spot)? } else { None };
        self.moved(line, reason.unwrap_or(SkipReason::Moved), spot, rules).map(Some)
    }

    fn moved(&self, line: u32, reason: SkipReason, source: FileLine, rules: &Rules<'_>) -> Result<Harmless> {
        let (language, old_text, new_text) =
            (self.diff.language, self.repo.text(source.version.blob)?, &self.diff.after);
        // The head is left out: a function that changes files often changes its name or its visibility.
        let body = |text: &Text, line: u32| {
            let lines = function_at(language, text, line)?.lines;
            let tokens = lex(language, text, lines.start + 1..lines.end);
            Some(tokens.iter().filter(|token| !token.is_punctuation()).map(|token| token.hash).collect::<Vec<u64>>())
        };
        let edited_around = rules.refactorings
            && reason == SkipReason::Moved
            && body(&old_text, source.line).zip(body(new_text, line)).is_some_and(|(old, new)| old != new);
        Ok(Harmless { edited_around, ..Harmless::new(reason, source) })
    }

    fn is_edited_in_place(&self, line: u32) -> bool {
        let is_short = |index: usize| self.diff.hunks[index].after.len() <= SHORT_HUNK;
        self.hunk_index(line).is_some_and(is_short) && self.holder_of_kept_tokens(line, &[]).is_some()
    }

    /// A distinctive line that left another file, though too little came with it to call it a move.
    pub fn rewritten_from(&self, line: u32, moves: Moves) -> Result<Option<FileLine>> {
        Ok(self.best_source(line, moves, true)?.filter(|(weight, _)| *weight >= WITHIN_FILE).map(|(_, spot)| spot))
    }

    /// The heaviest block through this line, in this file or in the commit's other files.
    fn best_source(&self, line: u32, moves: Moves, elsewhere: bool) -> Result<Option<(usize, FileLine)>> {
        let Some(parent) = self.parent else { return Ok(None) };
        let written = |line: u32| self.hunk_index(line).is_some();
        let after: &Text = &self.diff.after;
        if elsewhere && block_weight((after, line), (after, line), written) < WITHIN_FILE {
            return Ok(None);
        }
        let index = if elsewhere { self.commit_index(parent, moves)? } else { self.file_index(moves)? };
        let mut sources = vec![(parent, index)];
        if elsewhere && moves == Moves::Namesakes && self.diff.change.old.is_none() {
            sources.push(self.namesake_index(parent)?);
        }
        let places =
            sources.iter().flat_map(|(holder, index)| index.places(after.line(line)).map(|place| (*holder, place)));
        let mut best: Option<(usize, FileLine)> = None;
        for (holder, (file, old_line)) in places {
            if elsewhere && Some(file) == self.diff.change.old.as_ref() {
                continue;
            }
            let weight = block_weight((after, line), (&*self.repo.text(file.blob)?, old_line), written);
            if best.as_ref().is_none_or(|best| weight > best.0) {
                best = Some((weight, FileLine { version: FileVersion::of(holder, file), line: old_line }));
            }
        }
        if best.is_none() && sources.iter().any(|(_, index)| index.lacks_a_file) {
            self.missed_a_source.set(true);
        }
        Ok(best)
    }

    fn file_index(&self, moves: Moves) -> Result<Arc<MoveIndex>> {
        let Some(old) = &self.diff.change.old else { return Ok(Arc::default()) };
        self.tracer.move_indexes.0.get_or((Scope::File(old.clone(), self.version.blob), moves), || {
            let mut index = MoveIndex::default();
            index.add(self.diff, moves != Moves::Removed);
            Ok(index.finish())
        })
    }

    fn commit_index(&self, parent: Id, moves: Moves) -> Result<Arc<MoveIndex>> {
        let (commit, family) = (self.version.commit, self.diff.language.family());
        let index = self.tracer.move_indexes.0.get_or((Scope::Commit(parent, commit, family), moves), || {
            let changes = self.repo.changes_between(Some(parent), commit)?;
            let mut sources: Vec<&Change> = changes
                .iter()
                .filter(|change| change.old.is_some() && Language::of(change.path()).family() == family)
                .collect();
            // Past the limit, deleted files are the likeliest sources.
            sources.sort_by_key(|change| change.new.is_some());
            sources.truncate(limits::MOVE_FILES);
            self.repo.prefetch_changes(sources.iter().copied())?;
            let mut index = MoveIndex::default();
            for change in sources {
                index.add_other(self.repo.file_diff(change), moves != Moves::Removed)?;
            }
            Ok(index.finish())
        })?;
        meter::note(Task::Diffs, (parent, commit, family), index.files.len() as u32);
        Ok(index)
    }

    /// The files with this file's name, and the commit that holds them: the parent, unless one was just deleted.
    fn namesake_index(&self, parent: Id) -> Result<(Id, Arc<MoveIndex>)> {
        let is_namesake = |path: &Path| path.file_name() == self.version.path.file_name();
        let mut holder = parent;
        for step in self.repo.ancestors(&[parent]).take(RECENT_DELETIONS) {
            let (commit, _) = step?;
            if let [before] = self.repo.parents(commit)?[..]
                && self.repo.changes(commit)?.iter().any(|change| change.new.is_none() && is_namesake(change.path()))
            {
                holder = before;
                break;
            }
        }
        let key = (Scope::Namesakes(holder, self.version.path.clone()), Moves::Namesakes);
        let index = self.tracer.move_indexes.0.get_or(key, || {
            let mut index = MoveIndex::default();
            for file in self.repo.files(holder)?.into_iter().filter(|file| is_namesake(&file.path)).take(MOST_NAMESAKES)
            {
                index.add_other(self.repo.file_diff(&Change { old: Some(file), new: None }), true)?;
            }
            Ok(index.finish())
        })?;
        Ok((holder, index))
    }

    /// `None` for a move inside one function, where order is behaviour.
    fn kind_of_move(&self, line: u32, source: &FileLine) -> Result<Option<SkipReason>> {
        let (old_text, new_text) = (self.repo.text(source.version.blob)?, &self.diff.after);
        let function = |version: &FileVersion, text: &Text, line: u32| match function_at(
            Language::of(&version.path),
            text,
            line,
        ) {
            None => self.repo.function_at(&version.file(), line),
            found => Ok(found),
        };
        let (Some(old), Some(new)) =
            (function(&source.version, &old_text, source.line)?, function(self.version, new_text, line)?)
        else {
            return Ok(Some(SkipReason::Moved));
        };
        let mentions = |text: &Text, function: &Function| memmem::find_iter(text.bytes(), &function.name).count();
        let same_file = self.diff.change.old == Some(source.version.file());
        Ok(if old.name == new.name {
            let whole_function_moved = !same_file || self.hunk_index(new.lines.start).is_some() || {
                let header =
                    crate::text::lines::map_range_back(&self.diff.hunks, &(new.lines.start..new.lines.start + 1));
                !old.lines.contains(&header.start)
            };
            whole_function_moved.then_some(SkipReason::Moved)
        } else if mentions(&old_text, &new) == 0 && mentions(new_text, &new) > 1 && mentions(new_text, &old) > 0 {
            Some(SkipReason::Extract)
        } else if mentions(new_text, &old) == 0 && mentions(&old_text, &old) > 1 && mentions(&old_text, &new) > 0 {
            Some(SkipReason::Inline)
        } else {
            Some(SkipReason::Moved)
        })
    }
}
