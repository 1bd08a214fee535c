//! Choosing which of a fix's files to trace, and reading their diffs within the limits.
//!
//! Source files are read first. If they change code, everything else is set aside. Otherwise the fix lies in its tests,
//! documents or generated files, so those are read too. The published methods set no file aside.

use super::importance::FileImportance;
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Change, FileRole, Options};
use crate::engine::select::only_raises_own_version;
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Opaque, Whitespace, beyond_encoding};

/// Data beyond this many files, or this many changed lines, would drown the code that the fix changes beside it.
const MAX_DATA_FILES: usize = 20;
const MAX_DATA_LINES: usize = 500;
/// A code generator leaves its marker within this many lines of the top.
const HEADER_LINES: u32 = 5;

/// The files of a fix, divided into those to trace and the rest. `PreparedFix` describes the fields.
#[derive(Default)]
pub struct SelectedFiles {
    pub files: Vec<FileDiff>,
    pub set_aside: Vec<Change>,
    pub omits_code: bool,
    pub warnings: Vec<String>,
}

/// A selection in progress.
struct FileSelector<'a> {
    repo: &'a Repo,
    /// Whether the method is a published one, which takes every file as it is.
    takes_every_file: bool,
    selected: SelectedFiles,
    /// The files for which the limits left no room.
    over_limit: Vec<Change>,
}

/// Which source files are put off, to be traced only if no other changes code.
#[derive(Clone, Copy)]
enum Postpone {
    Nothing,
    /// A file in which only the project's version goes up counts as generated.
    Generated,
    /// When the fix has more files than the limit, those with no code to trace must not take up its room either.
    GeneratedOrUntraceable,
}

/// Reads the diffs of the files among `changes` that are worth tracing.
pub fn select_files(repo: &Repo, options: &Options, changes: Vec<Change>) -> Result<SelectedFiles> {
    let takes_every_file = options.method.is_published();
    let mut selector =
        FileSelector { repo, takes_every_file, selected: SelectedFiles::default(), over_limit: Vec::new() };

    let (source, others): (Vec<_>, Vec<_>) = changes
        .into_iter()
        .filter(|change| change.old.iter().chain(&change.new).any(|file| options.pathspec.matches(&file.path)))
        .partition(|change| takes_every_file || options.roles.of(change.path()) == FileRole::Source);
    let postpone = if takes_every_file {
        Postpone::Nothing
    } else if source.len() > limits::FIX_FILES {
        Postpone::GeneratedOrUntraceable
    } else {
        Postpone::Generated
    };
    let postponed = selector.load(source, postpone)?;
    if selector.selected.files.iter().any(changes_code) {
        selector.selected.set_aside = [others, postponed].concat();
        if !takes_every_file {
            selector.set_bulk_aside(FileImportance::Data, MAX_DATA_FILES, MAX_DATA_LINES);
            selector.set_bulk_aside(FileImportance::Unknown, limits::FIX_FILES, limits::ANCHORS);
        }
    } else {
        selector.load([postponed, others].concat(), Postpone::Nothing)?;
    }
    Ok(selector.finish())
}

impl FileSelector<'_> {
    /// Reads diffs, the most important first, until a limit is reached. They join the selection in their given order.
    /// Returns the changes that were postponed.
    fn load(&mut self, changes: Vec<Change>, postpone: Postpone) -> Result<Vec<Change>> {
        let mut queue: Vec<(usize, Change)> = changes.into_iter().enumerate().collect();
        queue.sort_by_cached_key(|(_, change)| FileImportance::of(change.path()));
        let mut loaded: Vec<(usize, FileDiff)> = Vec::new();
        let mut postponed = Vec::new();
        let mut bytes: usize = self.selected.files.iter().map(size_in_bytes).sum();
        for (turn, (position, change)) in queue.iter().enumerate() {
            if self.selected.files.len() + loaded.len() >= limits::FIX_FILES || bytes > limits::FIX_BYTES {
                self.over_limit.push(change.clone());
                continue;
            }
            if turn % limits::FIX_FILES == 0 {
                self.repo.prefetch_changes(queue[turn..].iter().take(limits::FIX_FILES).map(|(_, change)| change))?;
            }
            let Some(file) = self.read_diff(change, &loaded)? else { continue };
            bytes += size_in_bytes(&file);
            let file = if self.takes_every_file { file } else { without_reencoding(file) };
            if postpone.applies_to(&file) {
                postponed.push(file.change);
            } else {
                loaded.push((*position, file));
            }
        }
        loaded.sort_by_key(|(position, _)| *position);
        self.selected.files.extend(loaded.into_iter().map(|(_, file)| file));
        Ok(postponed)
    }

    /// Returns a file's diff, or `None` for a damaged data file when code is already `loaded`. Code is read first, and
    /// a fix that changes some can be understood without its data.
    fn read_diff(&mut self, change: &Change, loaded: &[(usize, FileDiff)]) -> Result<Option<FileDiff>> {
        let diff = self.repo.file_diff(change);
        let can_do_without = diff.is_err()
            && FileImportance::of(change.path()) == FileImportance::Data
            && !self.takes_every_file
            && loaded.iter().any(|(_, file)| is_edited_code(file));
        let diff = if can_do_without { unless_damaged(diff)? } else { Some(diff?) };
        match &diff {
            None => self.warn(format!("{} was not traced: a version of it is missing or corrupt", change.path())),
            Some(file) if [&file.before, &file.after].iter().any(|text| text.opaque == Some(Opaque::TooLarge)) => {
                let mebibytes = limits::FILE_BYTES >> 20;
                self.warn(format!("{} was not traced: the limit for a file is {mebibytes} MiB", file.path()));
            }
            Some(_) => {}
        }
        Ok(diff)
    }

    /// Sets the files of one kind aside when there is too much of them, and the fix edits a more important file.
    fn set_bulk_aside(&mut self, kind: FileImportance, most_files: usize, most_lines: usize) {
        let SelectedFiles { files, set_aside, warnings, .. } = &mut self.selected;
        let is_of_kind = |change: &Change| FileImportance::of(change.path()) == kind;
        let mut file_count = self.over_limit.iter().filter(|change| is_of_kind(change)).count();
        let mut line_count = 0;
        for file in files.iter().filter(|file| file.change.old.is_some() && is_of_kind(&file.change)) {
            file_count += 1;
            line_count += file.removed_lines().count();
        }
        let is_more_important_edit =
            |file: &FileDiff| file.change.old.is_some() && FileImportance::of(file.path()) < kind && changes_code(file);
        if (file_count <= most_files && line_count <= most_lines) || !files.iter().any(is_more_important_edit) {
            return;
        }
        let first_new = set_aside.len();
        set_aside.extend(files.extract_if(.., |file| is_of_kind(&file.change)).map(|file| file.change));
        set_aside.extend(self.over_limit.extract_if(.., |change| is_of_kind(change)));
        warnings.push(match &set_aside[first_new..] {
            [only] => format!("{} was taken for data and not traced, as the fix also changes code", only.path()),
            several => {
                format!("{} files were taken for data and not traced, as the fix also changes code", several.len())
            }
        });
    }

    /// Records what the limits left out, and returns the selection.
    fn finish(mut self) -> SelectedFiles {
        let too_large = self.selected.files.iter().filter(|file| file.opaque() == Some(Opaque::TooLarge));
        let mut untraced = self.over_limit.iter().chain(too_large.map(|file| &file.change));
        self.selected.omits_code =
            untraced.any(|change| change.old.is_some() && FileImportance::of(change.path()) == FileImportance::Code);
        if !self.over_limit.is_empty() {
            self.warn(format!(
                "{} files were not traced: the limit for one fix is {} files and {} MiB",
                self.over_limit.len(),
                limits::FIX_FILES,
                limits::FIX_BYTES >> 20
            ));
        }
        self.selected
    }

    fn warn(&mut self, warning: String) {
        self.selected.warnings.push(warning);
    }
}

impl Postpone {
    fn applies_to(self, file: &FileDiff) -> bool {
        let is_routine = || is_generated(file) || only_raises_own_version(file);
        match self {
            Self::Nothing => false,
            Self::Generated => is_routine(),
            Self::GeneratedOrUntraceable => is_routine() || file.change.old.is_none() || !changes_code(file),
        }
    }
}

/// Tells whether the diff changes more than comments and layout. Where indentation is syntax, any hunk that replaces
/// code counts.
pub fn changes_code(file: &FileDiff) -> bool {
    file.hunks.iter().any(|hunk| {
        let old = file.old_tokens(&hunk.before);
        let new = file.new_tokens(&hunk.after);
        (file.language.indented && !old.is_empty())
            || !old.iter().map(|token| token.hash).eq(new.iter().map(|token| token.hash))
    })
}

fn is_edited_code(file: &FileDiff) -> bool {
    FileImportance::of(file.path()) != FileImportance::Data && file.change.old.is_some() && changes_code(file)
}

/// Tells whether the file opens with one of the two markers that code generators agree on.
fn is_generated(file: &FileDiff) -> bool {
    let header = file.after.span(0..HEADER_LINES);
    let has = |marker: &str| memchr::memmem::find(header, marker.as_bytes()).is_some();
    // The second marker is written with either "Generated" or "generated".
    has("@generated") || (has("enerated") && has("DO NOT EDIT"))
}

/// Returns the diff without the hunks that come from an editor saving the file in another encoding. If those are all
/// that it has, they are the fix, and they stay.
fn without_reencoding(file: FileDiff) -> FileDiff {
    match beyond_encoding(&file.before, &file.after, Whitespace::Counts) {
        Some(hunks) if !hunks.is_empty() && file.change.old.is_some() && file.opaque().is_none() => {
            FileDiff { hunks: hunks.into(), ..file }
        }
        _ => file,
    }
}

fn size_in_bytes(file: &FileDiff) -> usize {
    file.before.bytes().len() + file.after.bytes().len()
}
