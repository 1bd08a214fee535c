//! Indexes of the lines from which a commit may have moved code, and the cache that keeps them.

use std::sync::Arc;

use super::rules::MoveDetection;
use crate::base::error::{Result, unless_damaged};
use crate::data::{File, Id, Path};
use crate::repo::{FileDiff, Memo};
use crate::text::lines::{is_blank, line_key};

/// For a line that occurs in many places, only this many are tried.
const MAX_OCCURRENCES: usize = 64;
const CACHE_MEBIBYTES: u64 = 64;
/// The cache assumes that a file's path and id take this many bytes.
const BYTES_PER_FILE: usize = 100;

/// The old lines of some files, which can be looked up by their text whatever its whitespace.
#[derive(Default)]
pub struct MoveIndex {
    files: Vec<File>,
    /// Sorted once the index is built.
    lines: Vec<IndexedLine>,
    /// Whether a file that belongs in the index is missing or corrupt.
    pub lacks_a_file: bool,
}

/// One entry of a `MoveIndex`. The order of the fields is the order of the index.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IndexedLine {
    /// The `line_key` of the line's text.
    key: u64,
    file_index: u32,
    line: u32,
}

/// Which files a `MoveIndex` covers.
#[derive(PartialEq, Eq, Hash)]
pub enum MoveSources {
    /// The old version of the traced file.
    OwnFile { old: File, new_blob: Id },
    /// The files of one language family that differ between two commits.
    ChangedFiles { parent: Id, commit: Id, family: &'static str },
    /// The files of a commit that have the same file name as this path.
    Namesakes { commit: Id, path: Path },
}

/// Keeps the indexes that have been built, since many lines and many fixes meet the same commit.
pub struct MoveIndexCache {
    indexes: Memo<(MoveSources, MoveDetection), Arc<MoveIndex>>,
}

impl MoveIndexCache {
    pub fn new() -> Self {
        Self {
            indexes: Memo::new(CACHE_MEBIBYTES, |index| {
                size_of_val(&*index.lines) + index.files.len() * BYTES_PER_FILE
            }),
        }
    }

    /// Returns the index of these sources. If it is not cached, `add_files` fills a new one.
    pub fn get_or_build(
        &self,
        sources: MoveSources,
        detection: MoveDetection,
        add_files: impl FnOnce(&mut MoveIndex) -> Result<()>,
    ) -> Result<Arc<MoveIndex>> {
        self.indexes.get_or((sources, detection), || {
            let mut index = MoveIndex::default();
            add_files(&mut index)?;
            index.lines.sort_unstable();
            index.lines.shrink_to_fit();
            Ok(Arc::new(index))
        })
    }
}

impl MoveIndex {
    /// Adds the old side of a diff: only its removed lines, or all of them when copies are detected too.
    pub fn add(&mut self, diff: &FileDiff, detection: MoveDetection) {
        let Some(old_file) = &diff.change.old else { return };
        let file_index = self.files.len() as u32;
        let entry = |line: u32| {
            let text = diff.before.line(line);
            (!is_blank(text)).then(|| IndexedLine { key: line_key(text), file_index, line })
        };
        if detection == MoveDetection::Removed {
            self.lines.extend(diff.removed_lines().filter_map(entry));
        } else {
            self.lines.extend((0..diff.before.len()).filter_map(entry));
        }
        self.files.push(old_file.clone());
    }

    /// Adds a file other than the traced one. If it is damaged, that is noted and the trace goes on without it.
    pub fn add_unless_damaged(&mut self, diff: Result<FileDiff>, detection: MoveDetection) -> Result<()> {
        match unless_damaged(diff)? {
            Some(diff) => self.add(&diff, detection),
            None => self.lacks_a_file = true,
        }
        Ok(())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Returns the file and number of each line that equals `text` but for whitespace.
    pub fn occurrences(&self, text: &[u8]) -> impl Iterator<Item = (&File, u32)> {
        let key = line_key(text);
        let first = self.lines.partition_point(|entry| entry.key < key);
        let equal = self.lines[first..].iter().take_while(move |entry| entry.key == key);
        equal.take(MAX_OCCURRENCES).map(|entry| (&self.files[entry.file_index as usize], entry.line))
    }
}
